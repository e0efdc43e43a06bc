"""A person gets words, and a pipe keeps the lines that programs read."""

import json
import subprocess

import click

from sayso.cli.app import app
from sayso.cli.jobs import JOBS
from sayso.findings import short_id
from sayso.report.timeline import timeline_text
from sayso.store.firings import Firing, Remark
from support.panel import KEY, finding, judges, raises
from support.people import at_terminal


def test_help_lists_every_command_once_under_its_job():
    context = click.Context(app)
    shown = [n for n in app.list_commands(context) if not app.get_command(context, n).hidden]
    assert sorted(name for names in JOBS.values() for name in names) == shown
    assert "Start here:\n  init " in app.get_help(context)


def test_bash_completes_commands_options_choices_and_paths(tmp_path):
    script = """
        eval "$(sayso completion bash)"
        compopt() { echo "$2"; }
        for line in "ini" "audit --si" "install cod" "check ses"; do
            COMP_WORDS=(sayso $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=()
            _sayso_completion sayso; echo "${COMPREPLY[@]}"
        done
    """
    ran = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.split() == ["init", "--since", "codex", "default"], ran.stderr


def test_a_plan_is_text_unless_json_is_asked_for(shop):
    assert at_terminal(shop.path, "plan")[1].startswith("1 file since ")
    assert json.loads(at_terminal(shop.path, "plan", "--format", "json")[1])["files"] == ["cart.py"]


def test_a_verdict_and_the_log(shop, panel, sayso):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges("ACTIONABLE"))
    sayso("verify")
    code, verdict = at_terminal(shop.path, "verdict", KEY)
    assert (code, "FIX REQUIRED  the judge upholds" in verdict, "key=" in verdict) == (
        1,
        True,
        False,
    )
    assert f"sayso verdict {short_id(KEY)} --rebuttal" in verdict
    at_terminal(shop.path, "waive", KEY, "--reason", "The launch offer | a=b")
    at_terminal(shop.path, "unwaive", KEY)

    log = " ".join(at_terminal(shop.path, "log")[1].split())
    assert "verify failed 1 of 1 finding open, reviewed by one" in log
    assert f"judge fix required {short_id(KEY)} P2 {KEY}, at confidence" in log
    assert f"person waived {short_id(KEY)} P2 {KEY}: The launch offer / a=b" in log
    assert f"person unwaived {short_id(KEY)}" in log
    assert sayso("log").stdout.startswith("[VERIFY] outcome=fail | ")


def test_the_timeline_keeps_the_last_firings_and_their_text_stays_text():
    lie = Remark(standing="fails", text="1 test failed", claim="All \x1b[2Jpass")
    firings = [
        Firing(id=f"h{day}", timestamp=f"2026-03-0{day}T12:00:00Z", host="codex", **fields)
        for day, fields in (
            (1, {"outcome": "passed", "receipt": "too old"}),
            (2, {"outcome": "blocked", "signals": (lie,)}),
            (3, {"outcome": "passed", "receipt": "2 tests passed"}),
        )
    ]
    text = timeline_text([], firings, limit=2, color=False)
    assert text.index('pass": 1 test failed') < text.index("2 tests passed")
    assert ("too old" in text, "\x1b" in text, text.count("2026-03-")) == (False, False, 2)
