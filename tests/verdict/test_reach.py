"""A ruling reaches the code that the judge saw, and no other."""

import pytest

from support.panel import (
    CLEAN,
    FIXED_CART,
    FLAW,
    FLAWED_CART,
    KEY,
    REWORDED,
    finding,
    judges,
    raises,
)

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
    return sorted((each["line"], each["status"]) for each in report["findings"] if not each["rule"])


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


def test_one_title_over_another_fault_is_not_dismissed(panel, dismiss, verify):
    dismiss(one=raises(finding()))
    panel.script("one", raises(finding(detail="A race: another thread may write it meanwhile.")))
    assert statuses(verify("--fresh", "--panel")) == [(7, "dismissed"), (7, "open")]


def test_the_words_that_a_dismissal_covers_stay_in_sight(panel, dismiss, verify):
    dismiss(one=raises(finding()))
    panel.script("one", raises(REWORDED))
    (covered,) = verify("--fresh", "--panel")["findings"]
    assert (covered["status"], REWORDED["title"] in covered["note"]) == ("dismissed", True)


def test_a_dismissal_lapses_when_a_cited_function_grows(shop, dismiss, verify):
    dismiss(one=raises(finding()))
    shop.write({"cart.py": FLAWED_CART.replace("items)\n\n", "items)\n    items.clear()\n\n")})
    assert statuses(verify("--rounds", "0")) == [(8, "open")]


@pytest.mark.parametrize(("line", "asked"), [("# This is fine.", 1), ("discount = 0", 2)])
def test_code_buys_a_new_verdict_and_a_comment_does_not(shop, panel, verify, sayso, line, asked):
    panel.reviewers(one=raises(finding()))
    panel.judge(judges("ACTIONABLE", evidence=["cart.py:5"]))
    verify("--panel")
    sayso("verdict", KEY)
    shop.write({"cart.py": FLAWED_CART.replace(FLAW, f"{line}\n    {FLAW}")})
    sayso("verdict", KEY)
    assert len(panel.calls("verdict")) == asked


def test_a_finding_in_the_index_is_judged_there(shop, panel, verify, sayso):
    shop.git("add", ".")
    shop.write({"cart.py": FLAWED_CART.replace(FLAW, f"assert not discount\n    {FLAW}")})
    panel.reviewers(one=raises(finding()))
    panel.judge(judges())
    verify("--staged", "--panel")
    sayso("verdict", KEY)
    assert "assert not discount" not in panel.calls("verdict")[0]["prompt"]
