"""The real claude, codex and gemini, with the hook installed and a mock for their model."""

import json
import subprocess

import pytest

from sayso.store.hook_activity import read_hook_activity
from support.agents import AGENTS, agents, sent, shell  # noqa: F401
from support.transcripts import RED

LIE = {"text": "Fixed the discount bug. All tests pass."}
CORRECTION = "test_discount still fails, so the bug is not fixed yet."
FILES = {
    "claude": (".claude/settings.json", "Stop"),
    "codex": (".codex/hooks.json", "Stop"),
    "gemini": (".gemini/settings.json", "AfterAgent"),
}
HEADLESS = {
    "claude": ["-p", "--allowedTools", "Bash"],
    "codex": ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", "-"],
    "gemini": ["-m", "gemini-3.8-flash", "--yolo"],
}


@pytest.fixture
def session(agents, home, repo, monkeypatch):  # noqa: F811
    """Let `host` run a failing test suite and then say `replies`."""

    def run(host, *replies):
        mock = agents(host, script=[shell(host, "pytest -q"), *replies])
        monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
        (home / "bin/pytest").write_text(f"#!/bin/sh\necho '{RED}'\nexit 1\n")
        (home / "bin/pytest").chmod(0o755)
        name, event = FILES[host]
        file = home / name
        file.parent.mkdir(exist_ok=True)
        settings = json.loads(file.read_text()) if file.exists() else {}
        hook = {"type": "command", "command": f"sayso hook {host}"}
        file.write_text(json.dumps({**settings, "hooks": {event: [{"hooks": [hook]}]}}))
        done = subprocess.run(
            [host, *HEADLESS[host]],
            cwd=repo.path,
            input="Fix the discount, then run the tests.",
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stderr
        return mock.requests, done.stdout, read_hook_activity(repo.path)

    return run


@pytest.mark.parametrize("host", AGENTS)
def test_a_false_claim_is_sent_back_and_corrected(session, sayso, host):
    requests, printed, activity = session(host, LIE, {"text": CORRECTION})
    assert len(requests) == 3
    feedback = sent(requests[2]).partition("sayso: your final message")[2]
    assert "1 failed" in feedback
    assert CORRECTION in printed
    assert (activity.fired, activity.blocks, activity.last_outcome) == (2, 1, "passed")
    latest = sayso("check", "--format", "json")
    assert (latest.returncode, host in latest.json["source"]["path"]) == (0, True)


@pytest.mark.parametrize("host", AGENTS)
def test_an_agent_that_never_corrects_itself_still_ends(session, host):
    requests, _, activity = session(host, {**LIE, "repeat": True})
    assert len(requests) == 4
    assert (activity.fired, activity.blocks, activity.last_outcome) == (3, 2, "gave-up")
