"""A small Python project for the tests of `--prove`."""

from sayso.change.git import Git
from sayso.change.model import Scope
from sayso.change.reading import read_change

SOURCE, TESTS = "src/shop/__init__.py", "tests/test_shop.py"
CART = "def total(prices):\n    return sum(prices)\n\n\ndef tax(net):\n    return net // 10\n"
ROUNDING = CART.replace("net // 10", "round(net / 10)")
OFF_BY_ONE = CART.replace("sum(prices)", "sum(prices) + 1")
CART_TESTS = (
    "from shop import tax, total\n\n\n"
    "def test_total():\n    assert total([1, 2]) == 3\n\n\n"
    "def test_tax():\n    assert tax(100) == 10\n"
)
SHOP = {
    ".gitignore": ".venv/\nnode_modules/\n__pycache__/\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    SOURCE: CART,
    TESTS: CART_TESTS,
}


def with_test(name, assertion, tests=CART_TESTS):
    return f"{tests}\n\ndef {name}():\n    assert {assertion}\n"


def change_of(repo, files=None, **scope):
    repo.write(files or {})
    return read_change(Git.discover(repo.path), Scope(**scope))
