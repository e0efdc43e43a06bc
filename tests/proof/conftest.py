import pytest

from support.shops import SHOP


@pytest.fixture(autouse=True)
def quick_pytest(home, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo
