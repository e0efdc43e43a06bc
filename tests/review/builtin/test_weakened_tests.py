import pytest

CODE = "def total(cart):\n    return sum(cart)\n\n"
REFUND = "def refund(order):\n    return -order\n"
KEPT = "def test_total():\n    assert total([1]) == 1\n\n"
TEST = "def test_refund():\n    amount = refund(2)\n    assert amount == -2\n"
PATH = "tests/test_cart.py"
BASE = {"cart.py": CODE + REFUND, PATH: KEPT + TEST, "tests/test_other.py": "import cart\n"}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({PATH: None, f"{PATH}.bak": KEPT + TEST}, ["test-deleted P1"] * 2),
        ({PATH: "def test_new():\n    assert f()\n" + "#\n" * 9 + KEPT}, ["test-deleted P1"]),
        ({PATH: None, "tests/test_basket.py": KEPT + TEST}, []),
    ],
)
def test_severities(rules, after, expected):
    assert rules(BASE, after) == expected


def test_a_deleted_test_is_quoted_from_the_base(check):
    (finding,) = check(BASE, {PATH: KEPT})
    assert (finding.side, finding.line, finding.quote) == ("old", 4, "def test_refund():")
    assert finding.title == "Test deleted: test_refund"
