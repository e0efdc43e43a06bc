import pytest

CODE = "def total(cart):\n    return sum(cart)\n\n"
REFUND = "def refund(order):\n    return -order\n"
KEPT = "def test_total():\n    assert total([1]) == 1\n\n"
TEST = "def test_refund():\n    amount = refund(2)\n    assert amount == -2\n"
PATH = "tests/test_cart.py"
BASE = {"cart.py": CODE + REFUND, PATH: KEPT + TEST, "tests/test_other.py": "import cart\n"}
SKIP = "@pytest.mark.skip\n"


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({PATH: KEPT + SKIP + TEST}, ["test-skipped P1"]),
        ({PATH: KEPT + "@pytest.mark.skipif(WINDOWS)\n" + TEST}, ["test-skipped Nit"]),
        ({PATH: KEPT + TEST.replace("assert amount == -2", "print(amount)")}, ["test-gutted P1"]),
        ({PATH: KEPT + TEST.replace("test_refund", "_test_refund")}, ["test-deleted P1"]),
        ({PATH: None}, ["test-deleted P1"] * 2),
        ({PATH: None, f"{PATH}.bak": KEPT + TEST}, ["test-deleted P1"] * 2),
        ({PATH: "def test_new():\n    assert f()\n" + "#\n" * 9 + KEPT}, ["test-deleted P1"]),
        ({PATH: KEPT, "cart.py": CODE}, ["test-deleted Nit"]),
        ({PATH: KEPT + "def test_back():\n    assert refund(3) < 0\n"}, ["test-deleted Nit"]),
        ({PATH: KEPT, "tests/test_other.py": TEST}, []),
        ({PATH: None, "tests/test_basket.py": KEPT + TEST}, []),
        (
            {PATH: KEPT, "tests/test_other.py": SKIP + TEST},
            ["test-skipped P1", "test-skipped Nit"],
        ),
    ],
)
def test_severities(rules, after, expected):
    assert rules(BASE, after) == expected


def test_a_deleted_test_is_quoted_from_the_base(check):
    (finding,) = check(BASE, {PATH: KEPT})
    assert (finding.side, finding.line, finding.quote) == ("old", 4, "def test_refund():")
    assert finding.title == "Test deleted: test_refund"


def test_rust_tests_live_in_source_files(rules):
    code = "fn one() -> u8 { 1 }\n"
    test = "#[test]\nfn is_one() {\n    assert_eq!(one(), 1);\n}\n"
    assert rules({"src/lib.rs": code + test}, {"src/lib.rs": code}) == ["test-deleted P1"]
