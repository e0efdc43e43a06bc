"""Which commands a mutant meets, and what their output says of it. Nothing is run."""

import shlex

import pytest

from sayso.proof.model import Execution, PlannedCheck, SettledCheck
from sayso.proof.mutation.results import result_of
from sayso.proof.mutation.suites import Suite, stages
from sayso.runners import read_output
from support.shops import change_of

PROJECT = {
    "package.json": '{"scripts": {"test": "eslint . && vitest run", "all": "tsc && xo && ava"}}',
    "tests/conftest.py": "import fees\n",
    "tests/test_cart.py": "from shop.fees import fee\n",
    "tests/test_fees.py": "",
    "tests/test_other.py": "import coffees\n",
    "web/cart.test.ts": "import { fee } from './fees';\n",
    "web/other.test.ts": "",
}


def ran(output, exit_code=1, command=""):
    readings = tuple(read_output(output, command))
    return Execution(exit_code=exit_code, output=output, readings=readings, seconds=9)


def suite(command, output="", exit_code=0):
    run = ran(output, exit_code)
    result = SettledCheck(name="it", command=command, standing="passed", summary="", run=run)
    return Suite(PlannedCheck(name="it", cmd=tuple(shlex.split(command))), result)


@pytest.mark.parametrize(
    ("command", "path", "expected"),
    [
        (
            "pytest -q tests",
            "shop/fees.py",
            ["pytest -q -x ./tests/test_fees.py ./tests/test_cart.py", "pytest -q tests -x"],
        ),
        ("pytest -k slow", "shop/fees.py", ["pytest -k slow -x"]),
        (
            "npm test",
            "web/fees.ts",
            ["vitest run --bail=1 ./web/cart.test.ts", "vitest run --bail=1"],
        ),
        ("npm run all", "web/fees.ts", ["sh -c 'tsc && ava'"]),
        ("go test ./...", "a/fees.go", ["go test -failfast ./a", "go test ./... -failfast"]),
        ("cargo test --no-fail-fast", "src/lib.rs", ["cargo test"]),
        ("make test", "shop/fees.py", ["make test"]),
    ],
)
def test_the_nearest_tests_come_first_and_no_linter_runs(repo, command, path, expected):
    repo.commit(PROJECT)
    planned = list(stages(change_of(repo, {path: "a\n"}), suite(command), [path]))
    assert [stage.ways[0].command for stage in planned] == expected
    assert planned[-1].ways[-1].command == command


def test_a_runner_of_another_language_is_not_asked():
    pytest_ran = suite("make test", "2 passed in 0.01s\n")
    assert (pytest_ran.may_run("a.py"), pytest_ran.may_run("a.ts")) == (True, False)


@pytest.mark.parametrize(
    ("output", "status"),
    [
        ("FAILED a.py::test_a - SyntaxError: bad\n1 failed in 0.01s\n", "killed"),
        ("ERROR a.py - ZeroDivisionError\n1 error in 0.01s\n", "killed"),
        ("E   SyntaxError: invalid syntax\nERROR a.py\n1 error in 0.01s\n", "invalid"),
        ("src/a.ts(3,5): error TS2322: Type 'undefined' is not assignable.\n", "invalid"),
        ("FAIL Required test coverage of 100% not reached.\n2 passed in 0.01s\n", "survived"),
    ],
)
def test_only_a_failing_test_kills(output, status):
    assert result_of(ran(output), ()).status == status
