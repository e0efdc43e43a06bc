import pytest

from sayso.change import Git, Scope, read_change
from sayso.review.builtin import run_checks


@pytest.fixture
def check(repo):
    """The findings on a change from the files `before` to the files `after`."""

    def run(before, after, **scope):
        base = repo.commit(before)
        repo.write(after)
        return run_checks(read_change(Git.discover(repo.path), Scope(base=base, **scope)))

    return run


@pytest.fixture
def rules(check):
    """Likewise, as "rule severity"."""
    return lambda *files, **scope: [f"{f.rule} {f.severity}" for f in check(*files, **scope)]
