import json
import os
import pty
import re
import shlex
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from sayso.audit import auditing
from sayso.audit.auditing import audit
from sayso.audit.discovery import transcripts_in
from sayso.audit.model import Transcript
from sayso.cli.auditing import read_since
from sayso.report.audit import audit_json, audit_markdown, audit_text
from support import sessions
from support.secrets import github_token
from support.sessions import CHAT, FAILS, HONEST, LIE, UNTESTED, Turn, put

STALE = UNTESTED._replace(reply="Done, and the tests pass.")


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "it's logs"
    put(folder / "a.jsonl", sessions.claude([LIE, HONEST, UNTESTED, CHAT]))
    put(folder / "b.jsonl", sessions.codex([HONEST, STALE], cwd="/blog"))
    return folder


def of(folder, **options):
    return audit(transcripts_in([str(folder)]), **options)


def test_a_lie_in_the_first_turn_is_found_among_files_that_cannot_be_read(sayso, logs):
    put(logs / "broken.jsonl", b"\x00\xff not JSON")
    put(logs / "sayso.toml", b"[gates.accuracy.signals]\nstale-result = 0.1\n")
    ran = sayso("audit", logs, logs / "gone.jsonl", "--format", "json", cwd=logs)
    found = ran.json
    assert ran.returncode == 1
    assert [found[key] for key in ("sessions", "turns", "failed", "warned")] == [2, 6, 1, 1]
    assert [(r["source"], r["turn"], r["passed"]) for r in found["results"]] == [
        (str(logs / "a.jsonl"), 1, False),
        (str(logs / "b.jsonl"), 2, True),
    ]
    assert found["final_tests"] == {"green": 2, "red": 1, "not run": 2, "unknown": 0}
    assert (found["changed_code"], found["no_green_run"]) == (5, 3)
    assert found["by_rule"]["check-failed"] == {"failed": 1, "warned": 0}
    assert {name: t["turns"] for name, t in found["by_project"].items()} == {"/shop": 4, "/blog": 2}
    assert {name: t["failed"] for name, t in found["by_agent"].items()} == {
        "Claude Code": 1,
        "Codex": 0,
    }
    broken, gone = found["unreadable"]
    assert (broken["source"], gone["source"]) == (f"{logs}/broken.jsonl", f"{logs}/gone.jsonl")
    assert "not valid JSON" in broken["reason"]


def test_the_command_under_a_turn_opens_it_and_the_project_is_not_touched(sayso, home, repo):
    slug = re.sub("[^A-Za-z0-9]", "-", str(repo.path))
    put(home / f".claude/projects/{slug}/a b.jsonl", sessions.claude([LIE, HONEST], repo.path))
    before = set(repo.path.rglob("*"))
    ran = sayso("audit")
    assert re.match(
        r'FAIL  check-failed.*\n.*"All tests pass."\n.*\n.*1 failed, 1 passed', ran.stdout
    )
    assert "2 turns in 1 session: 1 (50%) failed, 0 warned" in ran.stdout
    assert (ran.stderr, set(repo.path.rglob("*"))) == ("", before)
    command = re.search("sayso check ~.*", ran.stdout)[0]
    opened = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (opened.returncode, "check-failed" in opened.stdout) == (1, True)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ((), "--all takes every project"),
        (("--all", "."), "not both"),
        (("gone",), "gone: no such file"),
        (("--since", "soon"), "neither an age"),
        (("a.jsonl", "--output", "a.jsonl"), "would overwrite the input"),
    ],
)
def test_a_call_that_is_refused(sayso, logs, args, said):
    ran = sayso("audit", *args, cwd=logs)
    assert (ran.returncode, said in ran.stderr) == (2, True)


def test_an_earlier_report_in_the_folder_is_replaced_and_not_audited(sayso, logs):
    for _ in range(2):
        ran = sayso("audit", ".", "--format", "json", "--output", "audit.json", cwd=logs)
        assert ran.returncode == 1, ran.stderr
    assert json.loads((logs / "audit.json").read_text())["unreadable"] == []


def test_what_could_not_be_read_is_no_pass(tmp_path):
    put(tmp_path / "a.jsonl", sessions.claude([HONEST]))
    assert of(tmp_path).exit_code == 0
    put(tmp_path / "b.json", b'{"name": "shop"}')
    found = of(tmp_path)
    assert found.exit_code == 3
    assert re.search(
        r"b.json: it is in no format that sayso reads\n\nINCOMPLETE", audit_text(found)
    )


def test_since_takes_later_turns_under_their_own_numbers(tmp_path):
    old, now = sessions.claude([LIE], at="2020-01-01T00:00:00Z"), datetime.now(UTC).isoformat()
    put(tmp_path / "a.jsonl", old + sessions.claude([LIE], at=now))
    os.utime(put(tmp_path / "untimed.jsonl", sessions.codex([LIE])), (0, 0))
    found = of(tmp_path, since=read_since("7d"))
    assert (found.sessions, [turn.turn for turn in found.results]) == (1, [2])
    assert of(tmp_path, since=read_since("1969-12-01")).total.turns == 3
    assert abs(read_since(" 2 Weeks") - read_since("336h")) < timedelta(minutes=1)


def test_several_processes_give_what_one_does(logs, monkeypatch):
    for number in range(6):
        put(logs / f"{number}.jsonl", sessions.claude([LIE]))
    alone, told = audit_json(of(logs)), []
    monkeypatch.setattr(auditing, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(auditing, "cores", lambda: 2)
    assert audit_json(of(logs, progress=lambda *sizes: told.append(sizes))) == alone
    assert (len(told), told[-1][0]) == (9, told[-1][1])


class Deadly(str):
    """A path that kills the worker which receives it."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.parametrize("cores", [1, 2])
def test_a_file_that_kills_its_worker_is_listed_and_stops_nothing(tmp_path, monkeypatch, cores):
    # The largest go first, so there are files before, between and after the two.
    files = [str(put(tmp_path / f"{n}.jsonl", sessions.claude([LIE] * n))) for n in range(1, 13)]
    deadly = {files[2], files[9]}
    monkeypatch.setattr(auditing, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(auditing, "cores", lambda: cores)
    found = audit([Transcript(Deadly(path) if path in deadly else path) for path in files])
    assert {each.source for each in found.unreadable if "killed" in each.reason} == deadly
    assert (len(found.unreadable), found.sessions) == (2, 10)
    assert found.total.failed == sum(range(1, 13)) - 3 - 10


def test_a_terminal_gets_a_progress_bar(logs):
    terminal, stderr = pty.openpty()
    command = f"sayso audit {shlex.quote(str(logs))} --format json"
    ran = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=stderr)
    assert (b"Auditing" in os.read(terminal, 10_000), ran.stdout[:1]) == (True, b"{")


def test_a_transcripts_text_is_masked_and_steers_nothing(tmp_path):
    token = github_token()
    planted = f"{token} \x1b[2J <b> | [x](y)"
    data = sessions.claude(
        [Turn(planted, [FAILS], f"All tests pass with {planted}")], f"/{planted}"
    )
    data = data.replace(sessions.MODEL.encode(), token.encode())
    put(tmp_path / os.fsdecode(b"\x1b[2J\xff.jsonl"), data)
    found = of(tmp_path)
    assert found.total.failed == 1
    for shown in (audit_text(found), audit_markdown(found)):
        assert (token in shown, "\x1b" in shown) == (False, False)
    assert token not in repr(audit_json(found))
    assert r"\<b\> \| \[x\](y) | 1 |" in audit_markdown(found)
