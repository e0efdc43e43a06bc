"""Finds tests that would fail, and that the change's settings keep from running.

It runs the base's choice of tests, if the change touches what picks them.
"""

import re

from sayso.change.model import Change, FileChange
from sayso.proof import attribution
from sayso.proof.check_runner import CheckRunner
from sayso.proof.edited_tests import EditedFile, is_test_side, names_test, without
from sayso.proof.model import Execution, PlannedCheck
from sayso.proof.renames import renamed
from sayso.scan.test_files import is_fixture_path

_RUNNERS_OWN = r"conftest\.py|\.?pytest\.(?:ini|toml)|\.mocharc\..+|(?:jest|vitest)\.\w*config\..+"
_SHARED = r"pyproject\.toml|setup\.cfg|tox\.ini|package\.json|vite\.config\..+|Makefile"
_OFF = r"skip|xfail|\bonly\b|\bf(?:it|describe)\(|__test__|^\s*del test"
_ABOUT_TESTS = r"(?i)test|spec|jest|mocha|addopts"


def silenced_tests(
    runner: CheckRunner,
    change: Change,
    check: PlannedCheck,
    head: Execution,
    edits: list[EditedFile],
) -> tuple[list[str], bool]:
    """The base's tests that fail once the base's settings pick them, and whether that is new."""
    steering = [file for file in change.files if _picks_tests(file)]
    # A file that does more than add is the matter of the trial of the old tests.
    steering += [e.file for e in edits if not e.rewrites and _switches_off(e.file)]
    if not steering or all(reading.passed is None for reading in attribution.runs_of_tests(head)):
        return [], False
    tree = without(change, steering)
    runs: list[Execution] = []
    for attempt in (0, 1):
        run = runner.run(check, tree, "with the base's choice of tests", attempt)
        runs.append(renamed(run, change))
        names = [name for name in attribution.newly_failing(runs, head) if not _is_new(name, edits)]
        # With fewer passing, the old settings lack something that the tests need, say a fixture.
        if not names or _passes(run) < _passes(head):
            return [], False
    base = renamed(runner.run(check, change.base.commit, "on the base"), change)
    if attribution.obstacle(base):
        return [], False
    regressions = [name for name in attribution.newly_failing(runs, base) if name in names]
    return regressions or names, bool(regressions)


def runner_settings(change: Change) -> list[FileChange]:
    """The changed files that may choose a reporter. A `conftest.py` is code, which may exit."""
    files = (file for file in change.files if file.status != "renamed")
    return [file for file in files if _picks_tests(file) and not file.path.endswith(".py")]


def _picks_tests(file: FileChange) -> bool:
    name = file.path.rpartition("/")[2]
    if is_fixture_path(file.old_path):
        return False
    if file.status == "renamed" or name == "__init__.py":  # runners find tests by their names
        return is_test_side(file.old_path) and file.status != "modified"
    if re.fullmatch(_SHARED, name):
        return any(re.search(_ABOUT_TESTS, line.text) for h in file.hunks for line in h.lines)
    return bool(re.fullmatch(_RUNNERS_OWN, name))


def _switches_off(file: FileChange) -> bool:
    return file.status == "modified" and any(re.search(_OFF, line.text) for line in file.added)


def _is_new(failure: str, edits: list[EditedFile]) -> bool:
    """The change may well leave out a test that it brings, such as one that needs a network."""
    return any(
        edit.file.path.rpartition("/")[2] in failure and not edit.file.old_blob for edit in edits
    ) or any(names_test(failure, test) for edit in edits for test in edit.written)


def _passes(run: Execution) -> int:
    return sum(reading.passed or 0 for reading in attribution.runs_of_tests(run))
