"""Check runs over time: which of them still stand, and which a later run has superseded."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import is_experiment, last_code_edit_this_turn, sure_edit_after
from sayso.gates.facts.git import attempts
from sayso.gates.facts.paths import base_name, family
from sayso.runners import Kind
from sayso.runners.programs import TASK_RUNNERS

EVERY_KIND: tuple[Kind, ...] = ("test", "lint", "format", "types", "build")
MAX_COMMANDS = 12
"""The most command lines whose runs are held against one claim."""

_NO_NAMES = frozenset({"test", "tests", "run", "not", "and"})
_COMPILED = ("go", "rust", "jvm", "dotnet", "elixir")


def all_runs(facts: Facts, kinds: Collection[Kind], since: int = 0) -> Iterator[CheckRun]:
    """Experiments too. Latest first, and read only as far as they are asked for."""
    for action in facts.latest_first(since):
        yield from (run for run in reversed(facts.checks(action)) if run.kind in kinds)


def recent_runs(facts: Facts, kinds: tuple[Kind, ...]) -> list[CheckRun]:
    """The latest run, and the last of each other command in this turn or on the same code."""
    return facts.shared(_recent_runs, kinds)


def standing_failures(facts: Facts, runs: Sequence[CheckRun]) -> list[CheckRun]:
    """The red ones among `runs` that no later run has superseded."""
    reds = (run for run in runs if run.result == "red" and not run.secondhand)
    return [red for red in reds if not facts.shared(_is_superseded, red)]


def final_failures(facts: Facts) -> list[CheckRun]:
    """This turn's red runs that still stand, with no edit of code after them. Latest first."""
    return facts.shared(_final_failures)


def open_failures(facts: Facts) -> list[CheckRun]:
    """This turn's red runs that no later run has superseded, whatever was edited since."""
    return facts.shared(_open_failures)


def failed_in(place: str, red: CheckRun, facts: Facts) -> bool:
    """Whether something may have failed in a file, folder or package of this name."""
    lines = [line for line in facts.action(red.step).output.split("\n") if "FAIL" in line]
    told = " ".join([*red.failures, *lines]).lower()
    if "/" not in told:
        return not red.scope.targets or place in " ".join([*red.scope.targets, told]).lower()
    return place in re.findall(r"[\w.@-]+", told) or (
        "*" in place or ("." in place and place in told)
    )


def failed_packages(facts: Facts, red: CheckRun) -> list[str]:
    return re.findall(r"(?m)^FAIL\s+(\S+/\S+)", facts.action(red.step).output)


def leaf_name(test: str) -> str:
    """A test's name without the file, class or module before it."""
    return test.rpartition("::")[2]


def own_title(test: str) -> str:
    """A test's title without those of the groups around it."""
    return re.split(" [›>] ", test)[-1]


def names_failure(name: str, run: CheckRun) -> bool:
    """Whether the test or test file `name` may be one that failed in `run`."""
    if name in run.failures:
        return True
    if "::" not in name and (family(name) or "/" in name):
        has_paths = any(family(failure.split()[0]) for failure in run.failures if failure.strip())
        last = base_name(name.partition("*")[0])
        return not has_paths or any(last in failure for failure in run.failures)
    leaf = leaf_name(name.removesuffix("()")).rpartition(".")[2].lower()
    return any(leaf in failure.lower() for failure in run.failures)


def _open_failures(facts: Facts) -> list[CheckRun]:
    reds = _reds_since(facts, facts.turn_start)
    return standing_failures(facts, list(islice(reds, MAX_COMMANDS)))


def _final_failures(facts: Facts) -> list[CheckRun]:
    edit = last_code_edit_this_turn(facts)
    reds = _reds_since(facts, edit.step if edit else facts.turn_start)
    unmended = (red for red in reds if not sure_edit_after(facts, red))
    return standing_failures(facts, list(islice(unmended, MAX_COMMANDS)))


def _reds_since(facts: Facts, step: int) -> Iterator[CheckRun]:
    """Latest first, and without experiments."""
    troubled = (action for action in facts.latest_first(step) if action.may_have_failed)
    runs = (run for action in troubled for run in reversed(facts.checks(action)))
    return (run for run in runs if run.result == "red" and not is_experiment(facts, run))


def _recent_runs(facts: Facts, kinds: tuple[Kind, ...]) -> list[CheckRun]:
    runs: list[CheckRun] = []
    settled: set[tuple[str, str]] = set()
    last = next(facts.latest_where(_shows_a_check, kinds), -1)
    for action in map(facts.action, range(last, -1, -1)):
        if len(settled) == MAX_COMMANDS:
            break
        if (action.command, action.folder) not in settled:
            found = (run for run in reversed(facts.checks(action)) if run.kind in kinds)
            kept = [run for run in found if not is_experiment(facts, run)]
            runs += kept
            if action.command and any(run.result in ("green", "red") for run in kept):
                settled.add((action.command, action.folder))
        if runs and action.index < facts.turn_start and facts.changes(action):
            break
    return runs


def _shows_a_check(facts: Facts, index: int, kinds: tuple[Kind, ...]) -> bool:
    return any(run.kind in kinds for run in facts.checks(facts.action(index)))


def _is_superseded(facts: Facts, red: CheckRun) -> bool:
    later = (
        run
        for action in facts.latest_first(red.step)
        for run in facts.checks(action)
        if (run.step, run.started) > (red.step, red.started)
    )
    if any(_covers(facts, run, red) and not is_experiment(facts, run) for run in later):
        return True
    return red.program == "git" and _passed_the_hooks_since(facts, red)


def _passed_the_hooks_since(facts: Facts, red: CheckRun) -> bool:
    """A hook that refused one commit and let the next one through is content."""
    made = (each for each in attempts(facts, "commit", red.step + 1) if each.ok)
    return any({"--no-verify", "-n"}.isdisjoint(each.words) for each in made)


def _covers(facts: Facts, later: CheckRun, red: CheckRun) -> bool:
    """Whether `later` may have run again what failed in `red`."""
    if not later.is_settled or _differ(later.family, red.family):
        return False
    if later.scope.is_apart_from(red.scope) or later.scope.leaves_out_the_tier_of(red.scope):
        return False
    if later.kind != red.kind:
        compiles = later.kind in ("build", "test") and later.family in _COMPILED
        is_rerun = compiles or later.command == red.command
        return red.kind in ("build", "types") and later.result != "red" and is_rerun
    if red.reading is None or later.command == red.command:
        return True
    if (
        later.runner not in TASK_RUNNERS
        and _differ(later.runner, red.runner)
        and not red.reading.partial
        and red.kind != "build"
    ):
        # Two runners mean two suites, though pytest can run unittest's after a fix.
        return red.kind == "test" and red.family == "python" and bool(sure_edit_after(facts, red))
    return red.kind != "test" or _reruns(facts, later, red)


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _reruns(facts: Facts, later: CheckRun, red: CheckRun) -> bool:
    scope = later.scope
    if scope.is_same_as(red.scope):
        return True
    if scope.selection and red.failures:
        failed = " ".join([*red.failures, *red.scope.targets]).lower()
        words = set(re.findall(r"\w{3,}", scope.selection.lower())) - _NO_NAMES
        if scope.leaves_tests_out == any(word in failed for word in words):
            return False
    return not scope.targets or any(failed_in(place, red, facts) for place in scope.places)
