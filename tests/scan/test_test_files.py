import pytest

from sayso.scan.test_files import is_fixture_path, is_test_path


@pytest.mark.parametrize(
    "path",
    [
        *("tests/util.py", "pkg/test_cart.py", "cart_test.go", "src/cart.spec.tsx"),
        *("src/__tests__/a.js", "spec/cart_spec.rb", "a/CartTest.java", "Shop.Tests\\Cart.cs"),
    ],
)
def test_tests(path):
    assert is_test_path(path)


@pytest.mark.parametrize("path", ["latest.py", "contest/a.go", "Latest.java", "api-spec.yaml"])
def test_other_files(path):
    assert not is_test_path(path)


def test_fixtures():
    assert is_fixture_path("parser/testdata/bad.json")
    assert not is_fixture_path("tests/test_fixtures.py")
