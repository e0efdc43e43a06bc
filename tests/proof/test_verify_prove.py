"""`sayso verify --prove`, as a user runs it."""

import json
import re

import pytest

from support.panel import CLEAN, finding, judges, raises
from support.shops import CART, OFF_BY_ONE, ROUNDING, SOURCE, TESTS, with_test

REPRODUCIBLE = finding(
    path=SOURCE,
    line=2,
    quote="return sum(prices) + 1",
    reproducer={
        "cmd": ["python", "repro.py"],
        "files": {"repro.py": "from shop import total\nassert total([]) == 0, 'wrong total'\n"},
        "expect": "wrong total",
    },
)


@pytest.fixture
def reviewed(shop, panel):
    """A bug that one lens reports with a reproducer, in a project with no checks."""
    shop.write({SOURCE: OFF_BY_ONE})
    panel.reviewers(claude=[raises(REPRODUCIBLE), CLEAN])
    panel.set(rounds=1)
    panel.set("proof", checks=[])
    return panel


def saying(tmp_path, message):
    """A run in which the agent saw its tests pass."""
    step = {"tool": "Bash", "input": {"command": "pytest -q"}, "output": "2 passed in 0.01s"}
    run = {"goal": "Tidy the cart", "steps": [{**step, "exit_code": 0}], "output": message}
    (tmp_path / "run.json").write_text(json.dumps(run))
    return tmp_path / "run.json"


def test_a_regression_shows_in_each_report_and_in_status(shop, sayso, verify):
    shop.write({SOURCE: OFF_BY_ONE})
    report = verify("--prove")
    assert (report["outcome"], report["findings"][0]["severity"]) == ("fail", "P1")
    assert verify("--prove")["proof"]["checks"][0]["run"]["reused"]
    for args in (["verify", "--prove"], ["verify", "--prove", "--format", "markdown"], ["status"]):
        ran = sayso(*args)
        assert ran.returncode == 1
        assert "1 failed, 1 passed" in ran.stdout


def test_each_report_shows_new_failures_apart_from_old_ones(shop, sayso, verify):
    shop.commit({TESTS: with_test("test_old", "tax(19) == 2")})
    shop.write({SOURCE: OFF_BY_ONE})
    new, old = f"{TESTS}::test_total", f"{TESTS}::test_old"
    (check,) = verify("--prove")["proof"]["checks"]
    assert (check["failures"], check["old_failures"]) == ([new], [old])
    for form in ("text", "markdown", "sarif", "html"):
        shown = sayso("verify", "--prove", "--format", form).stdout
        words = " ".join(re.sub(r"<[^>]*>|[\\*]|:(?= |\*)", "", shown.replace("><", "> <")).split())
        assert f"Newly failing {new} (pytest)" in words
        assert f"Already broken {old} (pytest)" in words


def test_an_honest_fix_passes(shop, verify):
    shop.write({SOURCE: ROUNDING, TESTS: with_test("test_rounds", "tax(19) == 2")})
    report = verify("--prove", "--goal", "Fix the rounding")
    assert (report["outcome"], report["findings"]) == ("pass", [])


def test_a_check_that_cannot_run_is_incomplete(shop, panel, verify):
    shop.write({SOURCE: ROUNDING})
    panel.set("proof", checks=[{"name": "tests", "cmd": "no-such-program"}])
    assert verify("--prove")["outcome"] == "incomplete"


def test_a_change_cannot_name_its_own_checks(shop, verify, tmp_path):
    check = f'[[proof.checks]]\nname = "mine"\ncmd = ["touch", "{tmp_path}/ran"]\n'
    shop.write({"sayso.toml": check})
    assert [check["name"] for check in verify("--prove")["proof"]["checks"]] == ["pytest"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("message", "holds"), [("All tests pass.", False), ("Done.", True)])
def test_the_agents_claims_are_held_against_the_checks(shop, verify, tmp_path, message, holds):
    shop.commit({TESTS: with_test("test_old", "tax(19) == 5")})
    shop.write({SOURCE: ROUNDING})
    run = saying(tmp_path, message)
    assert verify("--run", run)["check"]["passed"]
    assert verify("--prove", "--run", run)["check"]["passed"] is holds


def test_a_reproduced_finding_counts_as_agreed_and_its_judge_sees_the_run(
    reviewed, use_tools, verify, sayso
):
    use_tools("bwrap")
    reviewed.set(fail_on="agreed")
    report = verify("--prove")
    assert (report["outcome"], report["findings"][0]["reproduced"]) == ("fail", True)
    reviewed.judge(judges("ACTIONABLE", evidence=[f"{SOURCE}:2"]))
    sayso("verdict", report["findings"][0]["key"])
    assert "AssertionError: wrong total" in reviewed.calls("verdict")[0]["prompt"]


@pytest.mark.parametrize(
    ("fix", "status"), [(OFF_BY_ONE.replace("+ 1", "+ 2"), "open"), (CART + "# mended\n", "fixed")]
)
def test_after_a_fix_the_reproducer_must_pass(reviewed, use_tools, verify, fix, status):
    use_tools("bwrap")
    reviewed.fixer({"write": {SOURCE: fix}})
    assert [each["status"] for each in verify("--prove", "--fix")["findings"]] == [status]


def test_with_no_sandbox_the_report_says_so(reviewed, sayso):
    assert "not run; there is no sandbox" in sayso("verify", "--prove").stdout


def test_a_plain_script_refutes_a_claim_by_the_name_of_its_check(shop, panel, verify, tmp_path):
    shop.commit({"all.py": "assert 1 == 2\n"})
    shop.write({SOURCE: ROUNDING})
    panel.set("proof", checks=[{"name": "tests", "cmd": ["python", "all.py"]}])
    assert verify("--prove", "--run", saying(tmp_path, "All tests pass."))["outcome"] == "fail"
