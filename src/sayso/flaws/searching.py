"""Looking beyond the changed files, for the tests of some code or the users of a name."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import Literal

from sayso.scan.test_files import is_fixture_path, is_test_path

Among = Literal["tests", "sources"]
Search = Callable[[Collection[str], Among], Mapping[str, str]]
"""By path, the text of the files that hold one of some words. Changed files may be among them."""

MAX_WORDS = 100
MAX_FILES = 200
"""The most that one search looks for, and reads."""

_MAY_HOLD_TESTS = (":(icase)*test*", ":(icase)*spec*", "*fixture*", "*golden*", "*e2e*", "*.rs")


def grep_arguments(words: Collection[str], among: Among, *where: str) -> list[str]:
    """For git, to list the text files with one of `words`. `where` is a tree or an option."""
    patterns = [f"-e{word}" for word in sorted(words)[:MAX_WORDS]]
    plain = ("--no-textconv", "--no-recurse-submodules", "--full-name", "-I", "-l", "-z")
    paths = _MAY_HOLD_TESTS if among == "tests" else ()
    return ["grep", *plain, "--fixed-strings", "--word-regexp", *patterns, *where, "--", *paths]


def worth_reading(paths: Iterable[str], among: Among) -> list[str]:
    return list(islice((path for path in paths if path and is_among(path, among)), MAX_FILES))


def is_among(path: str, among: Among) -> bool:
    """A Rust file is among both, since it may hold its own tests."""
    is_for_tests = is_test_path(path) or is_fixture_path(path)
    return is_for_tests or path.endswith(".rs") if among == "tests" else not is_for_tests
