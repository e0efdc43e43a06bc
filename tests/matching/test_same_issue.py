import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sayso.findings import Finding
from sayso.matching import same_issue, surely_same_issue
from sayso.matching.profile import profile
from sayso.matching.words import stem
from support.matching import lone_pairs, panel_pairs, read_places, ruled_pairs, tally

QUOTE = "total = subtotal - discount - discount"


def at(title, line=12, quote=QUOTE, path="shop/cart.py", **fields):
    return Finding(title=title, path=path, line=line, quote=quote, **fields)


@pytest.mark.parametrize("pairs", [lone_pairs, panel_pairs])
@pytest.mark.parametrize(
    ("name", "details", "least_found", "most_confused"),
    [
        ("tuning_cases.txt", True, 0.87, 0.08),
        ("tuning_cases.txt", False, 0.7, 0.09),
        ("unseen_cases.txt", True, 0.78, 0.13),
        ("unseen_cases.txt", False, 0.55, 0.13),
        ("long_cases.txt", True, 0.9, 0.14),
    ],
)
def test_labelled_findings_about_one_line(pairs, name, details, least_found, most_confused):
    (found, same), (confused, different) = tally(pairs(read_places(name, details=details)))
    assert found / same >= least_found
    assert confused / different <= most_confused


@pytest.mark.parametrize(
    ("name", "least_found", "most_confused"),
    [("tuning_cases.txt", 0.8, 0.03), ("long_cases.txt", 0.75, 0.04)],
)
def test_a_ruling_is_slower_to_cover_another_issue(name, least_found, most_confused):
    (found, same), (confused, different) = tally(ruled_pairs(read_places(name)))
    assert found / same >= least_found
    assert confused / different <= most_confused


def test_length_alone_does_not_end_a_ruling():
    for ruled in (f for issues in read_places("long_cases.txt") for each in issues for f in each):
        again = replace(ruled, title=f"Still open: {ruled.title}", detail=f"{ruled.detail} Fix it.")
        assert surely_same_issue(ruled, again)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (at("Discount applied twice"), at("Double discount in the total")),
        (at("Discount applied twice"), at("Discount is deducted again", line=90)),
        (at("Discount applied twice"), at("Double discount", path="/ci/work/shop/cart.py")),
        (at("Discount applied twice"), at("Double discount", path="shop\\cart.py", quote="")),
        (at("Discount applied twice"), Finding(title="The discount is subtracted two times")),
        (at("Discount applied twice"), at("Discount is applied twice", 14, "return total")),
        (at("It"), at("It")),
        (at("Not thread safe"), at("Data race")),
        (at("Updating total is not thread safe"), at("Data race on total", 14, "")),
        (at("Should be >="), at("Off by one")),
        (at("折扣被重复计算了两次"), at("总价中折扣被重复计算")),
        (at("Скидка вычитается дважды"), at("Скидка дважды применена к сумме")),
        (
            Finding(title="getUserById can return null"),
            Finding(title="get_user_by_id returns None"),
        ),
        (
            at("load() lost its strict parameter", detail="cli.py still passes it."),
            at("Caller passes the removed strict parameter", 3, "load(strict=1)", "cli.py"),
        ),
    ],
)
def test_same(a, b):
    assert same_issue(a, b)
    assert same_issue(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (at("Discount applied twice"), at("discount may be None")),
        (at("Discount applied twice"), at("Total can become negative")),
        (at("SQL injection"), at("Missing null check")),
        (at("discount may be None"), at("subtotal may be None")),
        (at("Customer is undercharged"), at("Typo in the name")),
        (at("折扣被重复计算了两次"), at("总价可能为负数")),
        (at("Discount applied twice"), at("Discount applied twice", path="admin/cart.py")),
        (at("Discount applied twice"), at("Discount applied twice", path="shop/mycart.py")),
        (at("Missing null check", 10, "a.name"), at("Missing null check", 200, "b.size")),
        (at("Unused import os", 1, "import os"), at("Unused import sys", 2, "import sys")),
        (at("Line too long", 1, "", rule="E501"), at("Line too long", 2, "", rule="E501")),
        (
            at("Discount applied twice", detail="This is wrong and needs a fix before merging."),
            at("Vague variable name", detail="This is wrong and needs a fix before merging."),
        ),
        (Finding(title="Typo in cart.py line 12"), Finding(title="Race in cart.py line 12")),
    ],
)
def test_different(a, b):
    assert not same_issue(a, b)
    assert not same_issue(b, a)


def test_a_new_title_over_the_same_explanation_matches():
    detail = "The discount is subtracted twice, so the customer is undercharged."
    assert same_issue(
        at("Discount twice", detail=detail), at("Customer undercharged", detail=detail)
    )


@pytest.mark.parametrize(
    "forms", ["validate validates validated validation", "skip skips skipped", "query queries"]
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("The file is never closed", "resource: leak"),
        ("Stack overflow", "resource: endless"),
        ("HTTPS", "security: transport"),
    ],
)
def test_the_longest_phrase_names_the_kind(title, kind):
    assert profile(Finding(title=title)).kinds == {kind: 1}


findings = st.builds(
    Finding,
    title=st.text(),
    detail=st.text(),
    quote=st.text(max_size=20),
    path=st.sampled_from([None, "a.py", "b/a.py"]),
    line=st.none() | st.integers(1, 40),
)


@given(findings, findings)
def test_reflexive_and_symmetric(a, b):
    assert same_issue(a, a)
    assert same_issue(a, b) == same_issue(b, a)
