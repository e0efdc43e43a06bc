"""Which test files reach a source file, as far as names and imports tell."""

import re
from pathlib import PurePosixPath

from sayso.change.git import path_name
from sayso.change.model import Change
from sayso.proof.mutation.languages import language_of
from sayso.scan.test_files import is_fixture_path, is_test_path

_MAX_TESTS = 40
_NAMED_FOR_THEIR_FOLDER = ("__init__", "index", "mod", "lib")


def tests_reaching(change: Change, paths: list[str]) -> list[str]:
    """The likeliest first: those that the change edits, that are named for one, that import one."""
    tests = _tests_in(change, paths)
    edited = [file.path for file in change.files if file.path in tests]
    modules = set(map(_module, paths))
    named = [test for test in tests if _subject(test) in modules]
    return list(dict.fromkeys([*edited, *named, *tests_importing(change, paths)]))[:_MAX_TESTS]


def tests_importing(change: Change, paths: list[str]) -> list[str]:
    tests = _tests_in(change, paths)
    folders = {PurePosixPath(path).parent for path in paths if path.endswith(".go")}
    in_package = [test for test in tests if PurePosixPath(test).parent in folders]
    names = "|".join(sorted(filter(re.compile(r"[\w-]+").fullmatch, map(_module, paths))))
    statement = (
        rf"(^|[^[:alnum:]_])(import|from|require)[ (](.*[^[:alnum:]_-])?({names})([^[:alnum:]_-]|$)"
    )
    found = names and change.git.query("grep", "-I", "-l", "-z", "-E", "-e", statement, change.tree)
    importers = {name.removeprefix(f"{change.tree}:") for name in (found or "").split("\0")}
    return [*in_package, *(test for test in tests if test in importers)]


def _tests_in(change: Change, paths: list[str]) -> list[str]:
    """The snapshot's test files in the languages of `paths`."""
    languages = set(map(language_of, paths))
    listing = path_name(change.git.run("ls-tree", "-r", "-z", "--name-only", change.tree))
    return [
        path
        for path in filter(is_test_path, listing.split("\0"))
        if language_of(path) in languages and not is_fixture_path(path)
    ]


def _module(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in _NAMED_FOR_THEIR_FOLDER else file.stem


def _subject(test: str) -> str:
    return re.sub(r"^test[_-]|[._-](?:tests?|spec)$", "", PurePosixPath(test).stem)
