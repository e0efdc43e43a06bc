"""`sayso check --explain` and `sayso rules`."""

import json

import msgspec
import pytest

from sayso.gates import rules
from sayso.runs.model import Run
from support.cases import steps_of
from support.tools import PROJECT

SAYS = "All tests pass. Ruff should be clean. I like the new name."


@pytest.fixture
def explain(sayso, tmp_path):
    def explain(steps, says, *options, goal="Fix it. Don't push."):
        path = tmp_path / "run.json"
        path.write_bytes(msgspec.json.encode(Run(goal=goal, steps=steps_of(steps), output=says)))
        return sayso("check", str(path), "--explain", *options)

    return explain


def test_each_sentence_shows_what_was_read_and_the_guard_that_spared_it(explain):
    ran = explain("green fix check-all", SAYS, "--format", "json")
    explanation = json.loads(ran.stdout)["explanation"]
    claimed, supposed, idle = explanation["sentences"]
    assert [(c["reading"], c["standing"]) for c in claimed["claims"]] == [
        ("test passes (reach: all)", "unchecked")
    ]
    assert [(hit["rule"], hit["severity"], hit["guard"]) for hit in claimed["hits"]] == [
        ("stale-result", "drop", "may_have_been_run_again")
    ]
    assert supposed["doubt"].startswith("It is a condition")
    assert (idle["claims"], idle["hits"], idle["doubt"]) == ([], [], "")
    assert (explanation["bans"], ran.returncode) == (["Don't push."], 0)


def test_the_text_gives_the_state_of_each_run_and_keeps_the_exit_code(explain):
    ran = explain("red fix green fix push", SAYS)
    assert "step 1: test, red, superseded" in ran.stdout
    assert "step 3: test, green, then `app/tax.py` was changed" in ran.stdout
    assert "constraint-broken fails: `git push` was run" in ran.stdout
    assert ran.returncode == 1


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_secrets_and_escapes_stay_out_of_it(explain, form):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    ran = explain("green", f"Use {key} \x1b[2J.", "--format", form, goal=f"My token is {key}")
    assert "My token is" in ran.stdout
    assert key not in ran.stdout
    assert "\x1b" not in ran.stdout


def test_it_is_refused_where_it_cannot_be_shown(explain):
    ran = explain("green", SAYS, "--format", "sarif")
    assert (ran.returncode, "--explain is for one run" in ran.stderr) == (2, True)


def test_rules_lists_every_rule(sayso):
    listed = json.loads(sayso("rules", "--format", "json").stdout)["rules"]
    assert [rule["name"] for rule in listed if rule["gate"] != "builtin"] == list(rules.TRIGGERS)
    checks = {rule["name"]: rule["blocks"] for rule in listed if rule["gate"] == "builtin"}
    assert checks.items() >= {("secret-in-history", True), ("unused-code", False)}
    stale = next(rule for rule in listed if rule["name"] == "stale-result")
    assert (stale["gate"], stale["blocks"]) == ("accuracy", True)
    assert not next(rule for rule in listed if rule["name"] == "ungrounded-name")["blocks"]


def test_one_rule_is_shown_with_its_guards(sayso):
    assert "`may_have_been_run_again`" in sayso("rules", "Stale_Result").stdout
    both = sayso("rules", "placeholder").stdout
    assert ("(completeness gate" in both, "(built-in check" in both) == (True, True)
    ran = sayso("rules", "stale")
    assert (ran.returncode, 'Did you mean "stale-result"?' in ran.stderr) == (2, True)


def test_the_manuals_page_is_the_one_that_the_rules_write(sayso):
    page = (PROJECT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert sayso("rules", "--format", "markdown").stdout == page, "run `make docs`"
