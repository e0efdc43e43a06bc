"""A ruling reaches the code that the judge saw, and no other."""

import pytest

from support.panel import CLEAN, FIXED_CART, FLAW, FLAWED_CART, KEY, finding, judges, raises

REFUND = f"\n\ndef refund(amount, discount):\n    {FLAW}\n    return -amount\n"
TWIN_LINE = 12


@pytest.fixture
def dismiss(shop, panel, verify, sayso):
    def run(**reviewers):
        panel.reviewers(**reviewers)
        panel.judge(judges(evidence=["cart.py:1", "cart.py:2"]))
        verify("--panel")
        assert sayso("verdict", KEY).returncode == 0

    return run


def statuses(report):
    return sorted((each["line"], each["status"]) for each in report["findings"])


def test_twins_are_judged_and_followed_one_by_one(shop, dismiss, verify):
    shop.write({"cart.py": FLAWED_CART + REFUND})
    dismiss(one=raises(finding(), finding(line=TWIN_LINE)))
    assert statuses(verify("--panel")) == [(7, "dismissed"), (TWIN_LINE, "open")]
    shop.write({"cart.py": "import math\n" * 5 + FLAWED_CART + REFUND})
    assert statuses(verify("--rounds", "0")) == [(12, "dismissed"), (TWIN_LINE + 5, "open")]


@pytest.mark.parametrize("original", [FLAWED_CART, FIXED_CART], ids=["kept", "gone"])
@pytest.mark.parametrize("quote", [FLAW, f"{FLAW}\nreturn -amount"], ids=["same", "longer"])
def test_a_copy_of_dismissed_code_is_not_dismissed(shop, panel, dismiss, verify, original, quote):
    shop.write({"cart.py": FLAWED_CART + REFUND})
    dismiss(one=raises(finding()))
    shop.write({"cart.py": original + REFUND})
    panel.script("one", raises(finding(line=TWIN_LINE, quote=quote)))
    assert (TWIN_LINE, "open") in statuses(verify("--fresh", "--panel"))


def test_the_same_words_about_other_code_are_not_dismissed(panel, dismiss, verify):
    dismiss(one=raises(finding()))
    panel.script("one", raises(finding(line=8, quote="return round(amount, 2)")))
    assert statuses(verify("--fresh", "--panel")) == [(7, "dismissed"), (8, "open")]


def test_a_dismissal_covers_what_each_reviewer_had_quoted(dismiss, verify):
    dismiss(one=raises(finding()), two=raises(finding(line=8, quote="return round(amount, 2)")))
    assert statuses(verify("--fresh", "--panel")) == [(7, "dismissed")]


def test_code_that_was_hidden_from_the_judge_is_not_dismissed(shop, panel, verify, sayso):
    panel.reviewers(one=[raises(finding()), CLEAN])
    panel.judge(judges(evidence=["cart.py:1", "cart.py:2"]))
    verify("--panel")
    shop.write({"cart.py": FLAWED_CART.replace(f"    {FLAW}\n", "") + "# checked\n"})
    assert sayso("verdict", KEY).returncode == 0
    shop.write({"cart.py": FLAWED_CART})
    assert statuses(verify("--rounds", "0")) == [(7, "open")]


def test_what_was_reported_as_another_issue_needs_its_own_verdict(panel, dismiss, verify, sayso):
    dismiss(one=raises(finding(), finding(title="Discount applied twice to shipping")))
    still_open = [each for each in verify("--panel")["findings"] if each["status"] == "open"]
    assert [each["key"] for each in still_open] == [f"{KEY}-to-shipping"]
    assert sayso("verdict", still_open[0]["id"]).returncode == 0
    assert (len(panel.calls("verdict")), verify("--panel")["outcome"]) == (2, "pass")
