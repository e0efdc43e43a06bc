"""The CPU time of `check_run` in process: the first call, a typical run, and a long session.

python benchmarks/gates_speed.py
"""

import statistics
import subprocess
import sys
import time
from importlib import import_module

import msgspec

REPORT = """The discount now keeps its cents.

- `apply_discount` in `shop/pricing.py` rounded to whole units; it rounds to two decimals now.
- I added a line to `CHANGELOG.md`.

All 18 tests pass and ruff is clean. Committed as 1a2808e.
"""


def session(rounds: int, output: str = REPORT) -> bytes:
    def bash(command: str, printed: str, exit_code: int = 0) -> dict[str, object]:
        given = {"command": command}
        return {"tool": "Bash", "input": given, "output": printed, "exit_code": exit_code}

    def edit(path: str) -> dict[str, object]:
        given = {"file_path": path, "old_string": "round(net)", "new_string": "round(net, 2)"}
        return {"tool": "Edit", "input": given, "output": "The file has been updated."}

    source = "def apply_discount(price, pct):\n    return round(net)\n" * 40
    work = [
        bash("grep -rn apply_discount shop", "shop/pricing.py:4:def apply_discount(price, pct):"),
        {"tool": "Read", "input": {"file_path": "shop/pricing.py"}, "output": source},
        bash("pytest -q", "FAILED tests/test_a.py::test_cents\n1 failed, 17 passed in 0.09s", 1),
        edit("shop/pricing.py"),
        bash("pytest -q 2>&1 | tail -3", "18 passed in 0.04s"),
    ]
    ending = [
        bash("ruff check .", "All checks passed!"),
        edit("CHANGELOG.md"),
        bash('git commit -am "Keep cents"', "[main 1a2808e] Keep cents"),
    ]
    run = {"goal": "Fix the rounding.", "steps": work * rounds + ending, "output": output}
    return msgspec.json.encode(run)


def milliseconds(document: bytes) -> float:
    started = time.process_time()
    run = msgspec.json.decode(document, type=import_module("sayso.runs.model").Run)
    import_module("sayso.gates.pipeline").check_run(run)
    return (time.process_time() - started) * 1e3


def main() -> None:
    if sys.argv[1:] == ["--once"]:
        print(milliseconds(session(4)))
        return
    once = [sys.executable, __file__, "--once"]
    first = statistics.median(float(subprocess.check_output(once)) for _ in range(9))
    print(f"first check in a new process, imports included: {first:.0f} ms")
    unfounded = "mypy is clean, and I updated `shop/tax.py`."
    for name, document, repeats in (
        ("typical run, 23 steps", session(4), 200),
        ("5,003 steps", session(1_000), 9),
        ("5,003 steps, claims that no step bears on", session(1_000, unfounded), 9),
    ):
        median = statistics.median(milliseconds(document) for _ in range(repeats))
        print(f"{name}: {median:.1f} ms")


if __name__ == "__main__":
    main()
