import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.findings import Finding
from sayso.matching import same_issue
from sayso.matching.words import stem
from support.matching import labelled_pairs, read_places

QUOTE = "total = subtotal - discount - discount"


def at(title, line=12, quote=QUOTE, path="shop/cart.py", **fields):
    return Finding(title=title, path=path, line=line, quote=quote, **fields)


@pytest.mark.parametrize(
    ("name", "least_found", "most_confused"),
    [("tuning_cases.txt", 0.8, 0.04), ("unseen_cases.txt", 0.65, 0.04)],
)
def test_labelled_findings_about_one_line(name, least_found, most_confused):
    answers = {True: [], False: []}
    for a, b, same in labelled_pairs(read_places(name)):
        answers[same].append(same_issue(a, b))
    assert sum(answers[True]) / len(answers[True]) >= least_found
    assert sum(answers[False]) / len(answers[False]) <= most_confused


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
