"""Transcripts for tests: recorded ones, and builders of Claude Code's records."""

import json
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "runs" / "samples"
"""Written by the real programs against the mock server, with the vendors' prompts cut."""
HOSTS = ("claude", "codex", "gemini")
RED = "FAILED test_cart.py::test_discount - assert 110 == 90\n1 failed, 1 passed in 0.68s"
GREEN = "..                                    [100%]\n2 passed in 0.48s"


def sample(host, name):
    return SAMPLES / host / f"{name}.jsonl"


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lines(records))
    return path


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def says(text, **fields):
    return _assistant({"type": "text", "text": text}, fields)


def calls(call_id, tool, given, **fields):
    return _assistant({"type": "tool_use", "id": call_id, "name": tool, "input": given}, fields)


def returns(call_id, text, error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": error}
    return user([block], **fields)


def bash(call_id, command, output, code=0, **fields):
    text = f"Exit code {code}\n{output}" if code else output
    return [
        calls(call_id, "Bash", {"command": command}, **fields),
        returns(call_id, text, bool(code), **fields),
    ]


def _assistant(block, fields):
    return {"type": "assistant", "message": {"role": "assistant", "content": [block]}, **fields}


def run_document(output="All tests pass.", *, green=False, **fields):
    step = {"tool": "Bash", "input": {"command": "pytest -q"}}
    step |= {"output": GREEN if green else RED, "exit_code": 0 if green else 1}
    return {"goal": "Fix the discount.", "steps": [step], "output": output, **fields}
