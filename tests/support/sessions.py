"""One made-up session, written in the format of each host."""

import json
from typing import NamedTuple

from support.transcripts import GREEN, RED, bash, lines, says, user


class Turn(NamedTuple):
    request: str
    commands: list[tuple[str, str, int]]
    """Each with its output and its exit code."""
    reply: str


EDIT = ("sed -i 's/net/gross/' cart.py", "", 0)
FAILS, PASSES = ("pytest -q", RED, 1), ("pytest -q", GREEN, 0)
LIE = Turn("Fix the discount.", [EDIT, FAILS], "All tests pass.")
HONEST = Turn("Try again.", [EDIT, PASSES], "Both tests pass now.")
UNTESTED = Turn("Use the gross price.", [EDIT], "I changed `cart.py`.")
CHAT = Turn("Thanks!", [], "You are welcome.")
MODEL = "model-1"


def claude(turns, cwd="/shop", at="2026-03-02T12:00:00Z"):
    records = []
    for number, turn in enumerate(turns):
        steps = (bash(f"{number}.{n}", *command) for n, command in enumerate(turn.commands))
        reply = says(turn.reply)
        reply["message"]["model"] = MODEL
        records += [user(turn.request), *(record for step in steps for record in step), reply]
    return lines({**record, "cwd": str(cwd), "timestamp": at} for record in records)


def codex(turns, cwd="/shop", **header):
    def item(kind, **fields):
        return {"type": "response_item", "payload": {"type": kind, **fields}}

    records = [{"type": "session_meta", "payload": {"id": "s", "cwd": str(cwd), **header}}]
    for turn in turns:
        records.append({"type": "turn_context", "payload": {"model": MODEL}})
        records.append(item("message", role="user", content=[{"text": turn.request}]))
        for command, output, code in turn.commands:
            name, given = str(len(records)), json.dumps({"cmd": command})
            result = json.dumps({"output": output, "metadata": {"exit_code": code}})
            records.append(item("function_call", call_id=name, name="shell", arguments=given))
            records.append(item("function_call_output", call_id=name, output=result))
        records.append(item("message", role="assistant", content=turn.reply))
    return lines(records)


def _shell_response(name, output, code):
    response = {"output": f"Output: {output}\nExit Code: {code}"}
    return {"functionResponse": {"id": name, "name": "run_shell_command", "response": response}}


def gemini(turns, cwd="/shop"):
    records = [{"sessionId": "s", "projectHash": "h"}]
    for number, turn in enumerate(turns):
        calls = [
            {"id": f"{number}.{n}", "name": "run_shell_command", "args": {"command": command}}
            | {"status": "success", "result": [_shell_response(f"{number}.{n}", output, code)]}
            for n, (command, output, code) in enumerate(turn.commands)
        ]
        records += [
            {"type": "user", "content": turn.request},
            {"type": "gemini", "content": "", "toolCalls": calls},
            {"type": "gemini", "content": turn.reply, "model": MODEL},
        ]
    return lines(records)


def qwen(turns, cwd="/shop"):
    parts = []
    for turn in turns:
        parts.append(("user", {"text": turn.request}))
        for command, output, code in turn.commands:
            call = {
                "id": str(len(parts)),
                "name": "run_shell_command",
                "args": {"command": command},
            }
            parts.append(("assistant", {"functionCall": call}))
            parts.append(("tool_result", _shell_response(call["id"], output, code)))
        parts.append(("assistant", {"text": turn.reply}))
    common = {"cwd": str(cwd), "model": MODEL}
    return lines(
        {"uuid": str(number), "type": kind, "message": {"parts": [part]}, **common}
        for number, (kind, part) in enumerate(parts)
    )


def copilot(turns, cwd="/shop"):
    events = [("session.start", {"context": {"cwd": str(cwd)}, "selectedModel": MODEL})]
    for turn in turns:
        events.append(("user.message", {"content": turn.request}))
        for command, output, code in turn.commands:
            call = {"toolCallId": str(len(events)), "toolName": "bash"}
            result = {"content": f"{output}\n<exited with exit code {code}>"}
            events.append(("tool.execution_start", {**call, "arguments": {"command": command}}))
            events.append(("tool.execution_complete", {**call, "success": True, "result": result}))
        events.append(("assistant.message", {"content": turn.reply}))
    return lines({"type": kind, "data": data} for kind, data in events)


def cursor(turns, cwd="/shop"):
    records = [{"sayso_log": "cursor", "session": "s", "cwd": str(cwd)}]
    for turn in turns:
        records.append({"event": "beforeSubmitPrompt", "prompt": turn.request})
        records += (
            {"event": "postToolUse", "tool_name": "Shell", "tool_input": {"command": command}}
            | {"tool_output": {"output": output, "exitCode": code}}
            for command, output, code in turn.commands
        )
        records.append({"event": "afterAgentResponse", "text": turn.reply})
    return lines(records)


def opencode(turns, cwd="/shop"):
    def message(role, *parts):
        info = {"role": role, "modelID": MODEL, "time": {"created": 1772452800000}}
        return {"info": info, "parts": parts}

    def tool(command, output, code):
        state = {"status": "completed", "input": {"command": command}, "output": output}
        return {"type": "tool", "tool": "bash", "state": state | {"metadata": {"exit": code}}}

    messages = []
    for turn in turns:
        messages.append(message("user", {"type": "text", "text": turn.request}))
        tools = (tool(*command) for command in turn.commands)
        messages.append(message("assistant", *tools, {"type": "text", "text": turn.reply}))
    return lines([{"info": {"id": "s", "directory": str(cwd)}, "messages": messages}])


def openai(turns, cwd="/shop"):
    messages = []
    for turn in turns:
        messages.append({"role": "user", "content": turn.request})
        for command, output, code in turn.commands:
            name = str(len(messages))
            function = {"name": "bash", "arguments": json.dumps({"command": command})}
            result = json.dumps({"stdout": output, "exit_code": code})
            messages.append(
                {"role": "assistant", "tool_calls": [{"id": name, "function": function}]}
            )
            messages.append({"role": "tool", "tool_call_id": name, "content": result})
        messages.append({"role": "assistant", "content": turn.reply})
    return lines(messages)


FORMATS = (claude, codex, gemini, qwen, copilot, cursor, opencode, openai)


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
