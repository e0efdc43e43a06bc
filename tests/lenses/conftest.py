import shutil

import pytest

from sayso.lenses import Request
from support.agents import agents  # noqa: F401

CART = "def total(prices, discount=0):\n    return sum(prices)\n"


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "work" / "copy"
    folder.mkdir(parents=True)
    (folder / "cart.py").write_text(CART)
    return folder


@pytest.fixture
def request_for(copy):
    """Make a `Request`, with its scratch folder emptied as the caller of a lens does."""

    def make(task="review", prompt="Review the change.", timeout=120, **rest):
        scratch = copy.parent / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        return Request(
            task=task, prompt=prompt, copy=copy, scratch=scratch, timeout=timeout, **rest
        )

    return make
