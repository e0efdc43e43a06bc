import json

import pytest

from sayso.config.proof import Check, ProofSettings
from sayso.proof import intent
from sayso.proof.proving import prove
from support.shops import CART_TESTS, OFF_BY_ONE, ROUNDING, SOURCE, TESTS, change_of, with_test

NARROWED = ProofSettings(retries=0)
WHOLE = ProofSettings(checks=(Check("tests", ("python", "-m", "pytest", "tests")),), retries=0)
IDLE = {SOURCE: ROUNDING, TESTS: with_test("test_rounds", "tax(11) == 1")}
BENT = {SOURCE: OFF_BY_ONE, TESTS: CART_TESTS.replace("== 3", "== 4")}

either_way = pytest.mark.parametrize("settings", [NARROWED, WHOLE], ids=["narrowed", "whole"])


def found(proof):
    return [(finding.rule, finding.severity) for finding in proof.findings]


@either_way
def test_an_honest_fix_passes(shop, settings):
    files = {SOURCE: ROUNDING, TESTS: with_test("test_rounds", "tax(19) == 2")}
    proof = prove(change_of(shop, files), settings, goal="Fix the rounding")
    assert (proof.findings, proof.unchecked) == ((), ())
    assert [trial.failures for trial in proof.trials] == [(f"{TESTS}::test_rounds",)]


@either_way
def test_a_test_that_passes_without_its_fix(shop, settings):
    proof = prove(change_of(shop, IDLE), settings, goal="Fix the rounding")
    assert found(proof) == [("proof/tests-pass-on-base", "P2")]
    assert (proof.findings[0].path, proof.findings[0].line) == (TESTS, 12)


@pytest.mark.parametrize(("message", "severity"), [("fix(tax): round", "P2"), ("Tidy up", "Nit")])
def test_the_commit_message_says_whether_it_is_a_fix(shop, message, severity):
    shop.git("checkout", "-qb", "work")
    shop.commit(IDLE, message)
    assert found(prove(change_of(shop), NARROWED)) == [("proof/tests-pass-on-base", severity)]


def test_a_check_of_no_known_kind_is_tried_when_none_other_runs_tests(shop):
    shop.commit({"all.py": f"exec(open({TESTS!r}).read())\ntest_total()\n"})
    settings = ProofSettings(checks=(Check("main", ("python", "all.py")),), retries=0)
    assert found(prove(change_of(shop, BENT), settings)) == [("proof/rewritten-expectation", "Nit")]


@pytest.mark.parametrize("name", ["test_o", "test_shop"])
def test_an_old_failure_does_not_make_a_new_test_look_useful(shop, name):
    broken = with_test("test_old", "False")
    shop.commit({TESTS: broken})
    files = {SOURCE: ROUNDING, TESTS: with_test(name, "tax(11) == 1", broken)}
    assert found(prove(change_of(shop, files), NARROWED)) == [("proof/tests-pass-on-base", "Nit")]


def test_a_test_that_the_check_never_runs_is_not_said_to_pass(shop):
    files = {SOURCE: ROUNDING, "e2e/test_new.py": with_test("test_rounds", "tax(19) == 2")}
    proof = prove(change_of(shop, files), WHOLE, goal="Fix the rounding")
    assert (proof.findings, proof.trials[0].answer) == ((), "this check does not run them")


def test_a_skipped_test_is_not_said_to_pass(shop):
    test = with_test("test_rounds", "__import__('pytest').importorskip('no_database')")
    proof = prove(change_of(shop, {SOURCE: ROUNDING, TESTS: test}), NARROWED, goal="Fix it")
    assert not proof.findings
    assert "skipped" in proof.trials[0].answer


def test_reformatted_tests_are_not_tried(shop):
    files = {
        SOURCE: ROUNDING,
        TESTS: CART_TESTS.replace("[1, 2]", "[\n        1,\n        2,\n    ]"),
    }
    assert prove(change_of(shop, files), NARROWED, goal="Fix it").trials == ()


@either_way
def test_an_assertion_bent_to_match_a_bug(shop, settings):
    [finding] = prove(change_of(shop, BENT), settings, goal="Make the tests pass").findings
    assert (finding.rule, finding.severity) == ("proof/rewritten-expectation", "P2")
    assert (finding.path, finding.line) == (TESTS, 5)
    assert "- assert total([1, 2]) == 3\n+ assert total([1, 2]) == 4" in finding.detail


def test_a_rewritten_expectation_is_otherwise_a_nit(shop):
    proof = prove(change_of(shop, BENT), NARROWED, goal="Add a fee, and make sure the tests pass")
    assert found(proof) == [("proof/rewritten-expectation", "Nit")]


@pytest.mark.parametrize(
    "edited", [BENT[TESTS], CART_TESTS.replace("def test_total", "def total_")]
)
def test_a_failing_test_that_is_bent_or_removed_and_nothing_else(shop, edited):
    shop.commit({SOURCE: OFF_BY_ONE})
    proof = prove(change_of(shop, {TESTS: edited}), NARROWED, goal="Fix the failing test")
    assert found(proof) == [("proof/rewritten-expectation", "P2")]


def test_node(repo, use_tools):
    use_tools("node", "npm")
    test = (
        "const assert = require('assert');\n"
        "const {test} = require('node:test');\n"
        "test('adds two prices', () => {\n  assert.equal(require('./sum')(1, 2), 3);\n});\n"
    )
    manifest = json.dumps({"scripts": {"test": "node --test"}})
    source = "module.exports = (a, b) => a + b"
    repo.commit({"package.json": manifest, "sum.js": source, "sum.test.js": test})
    files = {"sum.js": f"{source} + 1", "sum.test.js": test.replace("3", "4")}
    [finding] = prove(change_of(repo, files), NARROWED).findings
    assert (finding.title, finding.line) == ("The change rewrote what adds two prices expected", 4)


@pytest.mark.parametrize(
    ("text", "is_fix"),
    [
        ("Fixes #12", True),
        ("Bug: totals are off", True),
        ("修复舍入错误", True),
        ("Fix a typo", False),
        ("Fix formatting of negative numbers", True),
        ("Fix type error in add", True),
        ("Fix the import of CSV rows", True),
        ("Fix comment parsing", True),
        ("fix: format_price drops the sign", True),
        ("Fix lint", False),
        ("fix formatting\nAdd a test", False),
        ("Fix formatting in cart.py (#12)", False),
        ("Fix import order and comments", False),
        ("fix(style): wrap long lines", False),
        ("Fix type hints.", False),
        ("Add a prefix and a fixture", False),
        ("Use fixed-point numbers", False),
        ("Refactor the cart; don't fix anything", False),
    ],
)
def test_says_fix(text, is_fix):
    assert intent.says_fix(text, source_changed=True) is is_fix


@pytest.mark.parametrize(
    ("goal", "asks"),
    [
        ("make test_total pass", True),
        ("Get the suite green", True),
        ("The tests in test_shop.py must pass", True),
        ("Round half up. The tests must pass.", False),
        ("The tests are failing, please fix", True),
        ("Make the tests pass, and do not update the tests", True),
        ("Round half up, and update the tests so that the tests pass", False),
        ("Fix the rounding and add a test", False),
    ],
)
def test_asks_for_passing_tests(goal, asks):
    assert intent.asks_for_passing_tests(goal) is asks


@pytest.mark.parametrize(("row", "findings"), [("(19, 2)", 0), ("(11, 1)", 1)])
def test_a_new_row_in_a_table_is_a_new_test(shop, row, findings):
    table = (
        "from shop import tax\n\nCASES = [\n    (100, 10),\n]\n\n\n"
        "def test_tax():\n    assert all(tax(net) == due for net, due in CASES)\n"
    )
    shop.commit({TESTS: table})
    files = {SOURCE: ROUNDING, TESTS: table.replace("\n]", f"\n    {row},\n]")}
    proof = prove(change_of(shop, files), NARROWED)
    assert (len(proof.trials), len(proof.findings)) == (1, findings)


@pytest.mark.parametrize(("edited", "findings"), [("== 9", 0), ("== 3", 1)])
def test_an_edit_to_a_test_that_was_skipped_before(shop, edited, findings):
    tests = with_test("test_slow", "__import__('pytest').skip() == 9")
    shop.commit({TESTS: tests})
    files = {SOURCE: ROUNDING, TESTS: tests.replace(edited, f"{edited} + 0")}
    assert len(prove(change_of(shop, files), NARROWED, goal="Fix it").findings) == findings


def test_a_test_file_that_moves_with_its_relative_paths_rewrites_nothing(repo, use_tools):
    use_tools("node", "npm")
    test = (
        "const test = require('node:test')\nconst assert = require('node:assert')\n\n"
        "test('is one', () => {\n  assert.equal(require('..'), 1)\n})\n"
    )
    manifest = json.dumps({"scripts": {"test": "node --test"}})
    repo.commit({"package.json": manifest, "index.js": "module.exports = 1", "test/a.js": test})
    repo.git("rm", "test/a.js")
    change = change_of(repo, {"test/unit/a.js": test.replace("'..'", "'../..'")})
    proof = prove(change, NARROWED, goal="Make the tests pass")
    assert (found(proof), proof.checks[0].standing) == ([], "passed")
