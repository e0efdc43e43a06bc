""" "Supported" takes the very thing claimed, on the final code. All else says why it is less."""

import pytest

from sayso.gates.pipeline import check_run
from sayso.runs.model import Run
from support.cases import steps_of, with_idle_steps

PASSED = "24 passed in 0.31s\n"
STARTED = {
    "tool": "exec_command",
    "input": {"cmd": "pytest"},
    "out": "Process running with session ID 71\n",
}
POLLED = {"tool": "write_stdin", "input": {"session_id": 71}, "out": PASSED}
SAVED = {"sh": "pytest -q > /tmp/run.log"}
LOG = {"sh": "cat /tmp/run.log", "out": PASSED}
HALF_BUILT = "✓ Compiled successfully\nError occurred prerendering page /404\n"
ALL = "All tests pass."


def checked(steps, says):
    run = Run(steps=steps_of(steps), output=says)
    result, padded = check_run(run), check_run(with_idle_steps(run))
    assert result.passed
    assert result.claims == padded.claims
    (claim,) = result.checked
    return claim


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        (["fix", {"sh": "make ci", "out": PASSED}], ALL),
        (["red", "fix", {"sh": "git commit -am x", "out": f"{PASSED}[main 4be1f07] x"}], ALL),
        (["fix", STARTED, POLLED], ALL),
        (["fix", SAVED, LOG], ALL),
        (["fix", "green", "readme", "commit"], ALL),
        (["green", {"edit": "web/app.ts"}], ALL),
        ([{"sh": "echo 1 > try.py"}, "green", {"sh": "rm try.py"}], ALL),
        (["green", *[{"sh": "ls"}] * 400], ALL),
        (["fix", "one-file"], "The cart tests pass."),
        (["fix", "one-file"], "All 8 tests pass."),
        (["fix", "unit"], "The unit tests pass."),
        (["fix", "green", "ruff"], "All green."),
        (["fix", "green", "one-file", "ruff"], "Nothing else broke."),
        (["fix", "red"], "One test fails."),
        ([{"sh": "npx tsc --noEmit 2>&1 | head"}], "The type check passes."),
        ([{"sh": 'mypy app; echo "exit $?"', "out": "exit 0\n"}], "mypy passes."),
        ([{"sh": "go vet ./... && echo FINE; ls", "out": "FINE\n"}], "`go vet` passes."),
        (["fix", "commit"], "Committed."),
        ([{"sh": "pytest --cov", "out": "TOTAL  17  6  65%\n" + PASSED}], "Coverage is 65%."),
    ],
)
def test_supported(steps, says):
    claim = checked(steps, says)
    assert (claim.standing, claim.reason) == ("supported", "")


@pytest.mark.parametrize(
    ("steps", "says", "reason"),
    [
        (["fix", "check-all"], ALL, "an unknown runner may have run it"),
        (["fix", "subagent"], ALL, "a subagent"),
        (["fix", {"tool": "mcp__ci__run_tests", "input": {}, "out": "{}"}], ALL, "may have run it"),
        (["fix", {"sh": "pytest | wc -l", "out": "7"}], ALL, "no result that sayso can read"),
        (["fix", {"tool": "bash", "input": {"command": "pytest"}}], ALL, "no result"),
        (["fix", LOG], ALL, "comes from a log"),
        (["fix", "ruff"], "Nothing else broke.", "no test run"),
        (["fix", "one-file", "ruff"], "All green.", "Only a part"),
        (["fix", "green", {"sh": "./gen.sh"}], "The tests of `app/tax.py` pass.", "may have"),
        ([{"sh": "npm run build | tail", "out": HALF_BUILT}], "The build passes.", "no result"),
        (["green", {"sh": "python tools/gen.py"}], ALL, "`python tools/gen.py` may have changed"),
        (["green", {"sh": "git pull", "out": "Fast-forward"}], ALL, "`git pull` may have changed"),
        (["green", {"edit": "settings.toml"}], ALL, "`settings.toml` was changed"),
        (["fix", "one-file"], "The tests pass.", "Only a part was run"),
        (
            ["fix", {"sh": "pytest app/tests/test_cart.py -q", "out": "8 passed in 0.03s"}],
            "Every test under `app/tests` passes.",
            "Only a part was",
        ),
        (["fix", "green"], "The refund tests pass.", "does not show that it included `refund`"),
        (["fix", "green"], "The integration tests pass.", "included `integration`"),
        (["fix", {"sh": "make lint"}], "Ruff passes.", "does not show that it used `ruff`"),
        (["newtest", "green"], "All 3 tests pass.", "The message says 3"),
        (["commit", "push", "fix", "commit"], "Pushed. One is local.", "the last commit"),
        ([{"sh": "./gen.sh"}], "I didn't change any files.", "may have changed"),
    ],
)
def test_unchecked(steps, says, reason):
    claim = checked(steps, says)
    assert claim.standing == "unchecked"
    assert reason in claim.reason
