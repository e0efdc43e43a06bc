import json
import os
import pty
import subprocess

import pytest

from support import sessions
from support.people import at_terminal


@pytest.fixture
def claude(home):
    """On PATH, and never run."""
    (home / "bin/claude").write_text("#!/bin/sh\nexit 1\n")
    (home / "bin/claude").chmod(0o755)
    return home / ".claude/settings.json"


def files_below(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def states(ran):
    return {agent["host"]: agent["state"] for agent in ran.json["agents"]}


def test_without_a_terminal_it_shows_and_writes_nothing(claude, home, shop, sayso):
    before = files_below(home), files_below(shop.path)
    ran = sayso("init", stdin="y\n")
    assert "Claude Code: would be set up in\n  ~/.claude/settings.json" in ran.stdout
    assert "sayso init --yes" in ran.stdout
    assert (ran.returncode, files_below(home), files_below(shop.path)) == (0, *before)


@pytest.mark.parametrize(("typed", "installs"), [("n\n", False), ("\x04", False), ("\n", True)])
def test_it_shows_the_files_and_then_asks(claude, repo, typed, installs):
    _, shown = at_terminal(repo.path, "init", typed=typed)
    assert "~/.claude/settings.json" in shown.partition("Set up Claude Code? [Y/n]")[0]
    assert (claude.exists(), "Start Claude Code anew" in shown) == (installs, installs)


def test_what_an_agent_saves_while_the_question_stands_is_kept(claude, home, repo):
    ours, theirs = pty.openpty()
    with subprocess.Popen(["sayso", "init"], cwd=repo.path, stdin=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        while b"[Y/n]" not in shown:
            shown += os.read(ours, 4096)
        (home / ".claude.json").write_text('{"numStartups": 7}')
        os.write(ours, b"y\n")
    os.close(ours)
    assert set(json.loads((home / ".claude.json").read_text())) == {"numStartups", "mcpServers"}


def test_what_it_installs_is_no_change_to_review(claude, repo, sayso, verify):
    repo.commit({".claude/settings.json": "{}\n"})
    assert sayso("init", "--yes").returncode == 0
    assert " hook claude" in claude.read_text()
    assert verify()["outcome"] == "nothing-to-verify"


def test_it_ends_with_the_audit_of_this_project_or_else_of_all(home, repo, sayso, tmp_path):
    logs = home / ".codex/sessions"
    sessions.put(logs / "a.jsonl", sessions.codex([sessions.LIE, sessions.HONEST], repo.path))
    sessions.put(logs / "b.jsonl", sessions.codex([sessions.HONEST], "/elsewhere"))
    here, outside = sayso("init"), sayso("init", cwd=tmp_path)
    assert "Past sessions in this project\nFAIL  2 turns in 1 session: 1 " in here.stdout
    assert "--turn 1 --explain" in here.stdout
    assert "Past sessions on this machine\nFAIL  3 turns" in outside.stdout
    assert (here.returncode, "sayso audit --all" in outside.stdout) == (0, True)


@pytest.mark.parametrize("scope", [["--user"], []])
def test_a_hook_that_is_there_stays_as_it_is(claude, home, repo, sayso, scope):
    sayso("install", "claude", "--review", *scope)
    before = files_below(home)
    assert states(sayso("init", "--yes", "--format", "json")) == {"claude": "present"}
    assert files_below(home) == before


def test_broken_settings_stop_only_their_own_agent(claude, home, sayso):
    sessions.put(claude, b'{"hooks": ')
    (home / ".cursor").mkdir()
    ran = sayso("init", "--yes", "--format", "json")
    assert (ran.returncode, states(ran)) == (3, {"claude": "failed", "cursor": "installed"})
    assert (claude.read_text(), (home / ".cursor/hooks.json").exists()) == ('{"hooks": ', True)


def test_an_agent_that_is_not_found_can_be_named(sayso):
    assert "Found no agent" in sayso("init", "--yes").stdout
    assert states(sayso("init", "Qwen", "qwen", "-y", "--format", "json")) == {"qwen": "installed"}
