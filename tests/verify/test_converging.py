import pytest

from support.in_process import verified
from support.panel import BROKEN, CLEAN, FIXED_CART, OTHER_ISSUE, finding, judges, raises


def statuses(report):
    return [each["status"] for each in report["findings"]]


@pytest.mark.parametrize(
    ("fail_on", "severity", "outcome"),
    [
        ("P0", "P1", "pass"),
        ("p1", "P1", "fail"),
        ("P1", "P2", "pass"),
        ("any", "Nit", "pass"),
        ("Nit", "Nit", "fail"),
    ],
)
def test_only_what_fails_keeps_the_rounds_going(shop, panel, fail_on, severity, outcome):
    panel.reviewers(one=raises(finding(severity=severity)), two=CLEAN)
    panel.set(fail_on=fail_on)
    assert verified(shop)["outcome"] == outcome
    assert panel.called == (["one", "two"] if outcome == "fail" else ["one"])


def test_a_nit_that_fails_stays_until_it_is_fixed(shop, panel):
    panel.reviewers(one=[raises(finding(severity="Nit")), CLEAN])
    panel.set(fail_on="Nit", rounds=1)
    verified(shop)
    shop.write({"other.py": "OTHER = 1\n"})
    assert verified(shop, "--fresh")["outcome"] == "fail"
    shop.write({"cart.py": FIXED_CART})
    assert verified(shop)["outcome"] == "pass"


@pytest.mark.parametrize("setting", ['fail_on = "P1"', "judge_lone = true"])
def test_a_change_does_not_excuse_its_own_findings(shop, panel, setting):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges())
    shop.write({"sayso.toml": f"[verify]\n{setting}\n"})
    assert verified(shop, "--rounds", 1)["outcome"] == "fail"


def test_a_dismissed_lone_finding_passes_and_ends_later_rounds(shop, panel, sayso):
    panel.reviewers(one=raises(finding()), two=CLEAN)
    panel.judge(judges())
    report = verified(shop, "--judge")
    assert (report["outcome"], statuses(report)) == ("pass", ["dismissed"])
    assert report["usage"]["input_tokens"] > sum(
        r["usage"]["input_tokens"] for r in report["rounds"]
    )
    assert "[DISMISS_VERDICT]" in sayso("log").stdout
    assert verified(shop, "--judge", "--fresh")["outcome"] == "pass"
    assert panel.called == ["one", "two", "judge", "one"]


def test_the_judge_gets_no_agreed_or_grave_finding_and_no_second_try(shop, panel):
    grave = finding(
        severity="P1", title="Rounding loses cents", detail="", quote="round(amount, 2)"
    )
    panel.reviewers(one=raises(finding(), OTHER_ISSUE, grave), two=raises(finding()))
    panel.judge(judges("ACTIONABLE"), judges())
    panel.set(judge_lone=True)
    for _ in range(2):
        assert statuses(verified(shop, "--panel")) == ["open"] * 3
    (call,) = panel.calls("verdict")
    assert OTHER_ISSUE["title"] in call["prompt"]


def test_a_judge_that_fails_excuses_nothing(shop, panel):
    panel.reviewers(one=raises(finding()))
    panel.judge(BROKEN)
    report = verified(shop, "--judge", "--rounds", 1)
    assert (report["outcome"], "went unjudged" in report["notes"][0]) == ("fail", True)


def test_the_budget_covers_the_judge(shop, panel):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges())
    verified(shop, "--rounds", 1)
    assert "budget" in verified(shop, "--judge", "--rounds", 1, "--budget", 10)["notes"][0]
    assert panel.called == ["one"]
