"""The commands that a mutant has to get past, the quickest first.

The tests that reach the file run first, then all, without linters and up to the first failure.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from sayso.change.model import Change
from sayso.proof import attribution, chains
from sayso.proof.model import Execution, PlannedCheck, SettledCheck
from sayso.proof.mutation.languages import LANGUAGES, language_of
from sayso.proof.mutation.reaching import tests_reaching
from sayso.proof.narrowing import is_runnable_alone, narrowed
from sayso.proof.planning import covers
from sayso.scan.shell_steps import plain_words

_ONLY_READS = {"lint", "format", "types"}
_WORTH_NARROWING_SECONDS = 2
_FAIL_FAST = {
    r"(?:^|[ /])pytest\b": "-x",
    r" -m unittest\b": "-f",
    r"(?:^|[ /])(?:jest|_?mocha)\b": "--bail",
    r"(?:^|[ /])vitest\b": "--bail=1",
    r"(?:^|[ /])ava\b": "--fail-fast",
    r"^go test\b": "-failfast",
}


class Suite(Struct, frozen=True):
    """A test check, and its result on the snapshot."""

    check: PlannedCheck
    result: SettledCheck

    @property
    def baseline(self) -> Execution:
        return self.result.run

    @property
    def runners(self) -> set[str]:
        return {reading.runner for reading in attribution.runs_of_tests(self.baseline)}

    @property
    def hindrance(self) -> str:
        """Why its failing would say nothing about a mutant."""
        is_named = bool(attribution.failing(self.baseline)) and not self.result.unfinished
        is_usable = self.result.standing in ("already broken", "flaky") and is_named
        if self.result.standing == "passed" or is_usable:
            return ""
        return f"{self.result.name} does not pass without a mutant ({self.result.standing})"

    def may_run(self, path: str) -> bool:
        others = (each for each in LANGUAGES if each is not language_of(path))
        foreign = {runner for language in others for runner in language.runners}
        return covers(self.check, path) and not (self.runners and self.runners <= foreign)


class Stage(Struct, frozen=True):
    suite: Suite
    ways: tuple[PlannedCheck, ...]
    """Commands that run the same tests, the best first. The first that works is used."""
    is_whole: bool = True
    """False for a part of the suite, which only saves time."""


def stages(change: Change, suite: Suite, paths: list[str]) -> Iterator[Stage]:
    """For mutants in the files `paths`."""
    tests = _without_linters(change, suite.check)
    is_green = attribution.passed(suite.baseline)
    quick = _failing_fast(tests) if is_green else tests  # else it might stop at an old failure
    if suite.baseline.seconds >= _WORTH_NARROWING_SECONDS:
        near = _near(change, quick, paths)
        if near != quick:
            yield Stage(suite, (near,), is_whole=False)
    yield Stage(suite, tuple(dict.fromkeys((quick, tests, suite.check))))


def _without_linters(change: Change, check: PlannedCheck) -> PlannedCheck:
    """A linter objects to `if (false)`, which shows nothing about the tests."""
    steps = chains.steps_of(change, check)
    kept = [step.text for step in steps if not (step.kinds and step.kinds <= _ONLY_READS)]
    if len(kept) == 1 and (words := plain_words(kept[0])):
        return replace(check, cmd=words)
    if kept and len(kept) < len(steps):
        return replace(check, cmd=("sh", "-c", " && ".join(kept)))
    return check


def _failing_fast(check: PlannedCheck) -> PlannedCheck:
    if check.cmd[:2] == ("cargo", "test"):
        return replace(check, cmd=tuple(word for word in check.cmd if word != "--no-fail-fast"))
    if "-c" in check.cmd[:3]:  # the flag would go to the shell
        return check
    flags = [flag for runner, flag in _FAIL_FAST.items() if re.search(runner, check.command)]
    return replace(check, cmd=(*check.cmd, *flags[:1]))


def _near(change: Change, check: PlannedCheck, paths: list[str]) -> PlannedCheck:
    """`check` on the tests that reach `paths`, or else as it is."""
    inside = [path for path in paths if PurePosixPath(path).is_relative_to(check.cwd)]
    if check.cmd[:2] == ("go", "test") and "./..." in check.cmd and inside:
        packages = sorted({f"./{PurePosixPath(p).parent.relative_to(check.cwd)}" for p in inside})
        return replace(check, cmd=(*(word for word in check.cmd if word != "./..."), *packages))
    tests = [test for test in tests_reaching(change, paths) if is_runnable_alone(test)]
    tests = [test for test in tests if PurePosixPath(test).is_relative_to(check.cwd)]
    # `pytest tests` would run the whole folder beside the files.
    folders = {word for word in check.cmd[1:] if any(_holds(check, word, t) for t in tests)}
    tests = [t for t in tests if not folders or any(_holds(check, word, t) for word in folders)]
    bare = replace(check, cmd=tuple(word for word in check.cmd if word not in folders))
    near = narrowed(change, bare, tests) if tests else bare
    return check if near == bare else near


def _holds(check: PlannedCheck, folder: str, path: str) -> bool:
    return PurePosixPath(check.cwd, folder) in PurePosixPath(path).parents
