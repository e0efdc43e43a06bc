"""Whose fault a failure is. Pure functions of the runs.

A check passes if it exits with 0 and its last test summary is not red. Failures are compared by
test name, across renames; else by count, or line by line. An old failure may hide a new one where
no test ran to the end, the runner stopped early, or an unknown tool prints something new.
"""

import re
from collections.abc import Sequence

from sayso.proof.model import Attribution, Execution
from sayso.proof.wording import has_more_failures
from sayso.runners import Reading
from sayso.text import one_line

_MISSING_TOOL = r"(?m)^\S*python[\d.]*: No module named |^npm (?:error|ERR!) Missing script"
_KILLED = (-9, 128 + 9)  # as the kernel ends a process when memory runs out
_NO_MEMORY = r"(?i)\bMemoryError\b|out ?of ?memory|cannot allocate memory|memory allocation of \d"
_LAST_WORDS = 4_000


def runs_of_tests(run: Execution) -> list[Reading]:
    return [reading for reading in run.readings if reading.kind == "test"]


def obstacle(run: Execution) -> str | None:
    """Why `run` is neither a pass nor a failure."""
    if run.stopped_by:
        return f"stopped at the {run.stopped_by} limit"
    if _ran_out_of_memory(run):
        return "it was killed, or ran out of memory"
    tests = runs_of_tests(run)
    if tests and all(reading.ran_nothing for reading in tests):
        return "it ran no tests"
    lacks_tool = run.exit_code and not run.readings and re.search(_MISSING_TOOL, run.output)
    if lacks_tool or (run.exit_code in (None, 126, 127) and all(r.ok for r in run.readings)):
        return f"it could not start: {_last_line(run)}"
    return None


def passed(run: Execution) -> bool:
    """Its exit code says so, and no `|| true` in a script hid a red summary."""
    hidden = [not reading.ok and not reading.partial for reading in runs_of_tests(run)[-1:]]
    return run.exit_code == 0 and not any(hidden) and not obstacle(run)


def is_green(run: Execution) -> bool:
    """A part of the suite may miss a coverage threshold, and exit 1 with every test passing."""
    counted_tests = [reading for reading in runs_of_tests(run) if not reading.partial]
    missed_coverage = bool(counted_tests) and "coverage" in run.output.lower()
    return passed(run) or (missed_coverage and all(r.ok for r in run.readings))


def failing(run: Execution) -> list[str]:
    """Without line numbers, which move when a file is edited."""
    names = (name for reading in run.readings for name in reading.failures)
    return list(dict.fromkeys(re.sub(r":\d+:\d+", "", name) for name in names))


def always_failing(runs: Sequence[Execution]) -> list[str]:
    others = [set(failing(run)) for run in runs[1:]]
    return [name for name in failing(runs[0]) if all(name in other for other in others)]


def newly_failing(runs: Sequence[Execution], reference: Execution) -> list[str]:
    """What fails in each of `runs` and not in `reference`, where a file stands for its tests."""
    known = set(failing(reference))
    return [
        name
        for name in always_failing(runs)
        if name not in known and re.split("::| > ", name)[0] not in known
    ]


def is_worse(runs: Sequence[Execution], reference: Execution) -> bool:
    """Whether each of `runs` fails in some way that `reference` does not."""
    if any(map(passed, runs)):
        return False
    if passed(reference):
        return bool(always_failing(runs)) or not all(map(failing, runs))
    if not (runs[0].readings or reference.readings):
        return all(has_more_failures(run, reference) for run in runs)
    if failing(runs[0]) and failing(reference):
        return _more_files(runs, reference) or _more_tests(runs, reference)
    if failing(reference):  # the tests used to run at least
        return not runs_of_tests(runs[0]) or _more_files(runs, reference)
    red = {reading.kind for reading in reference.readings if not reading.ok}
    if failing(runs[0]) and "test" not in red:
        return False
    return bool(red) and min(map(_errors, runs)) > _errors(reference)


def standing(runs: Sequence[Execution], base: Execution) -> Attribution:
    """Of a check whose first run on the snapshot did not pass."""
    first = runs[0]
    if obstacle(first):
        # A base that nearly used up the time would not have taken much to tip over.
        is_close = first.stopped_by == "time" and base.seconds * 2 > first.seconds
        return "broken by this change" if passed(base) and not is_close else "could not run"
    if any(map(passed, runs)):
        return "flaky"
    if base.stopped_by or _ran_out_of_memory(base):
        return "could not run"
    if obstacle(base) or is_worse(runs, base):  # the base may have no such check yet
        return "broken by this change"
    return "flaky" if passed(base) else "already broken"


def stopped_early(run: Execution) -> bool:
    return any(reading.stopped_early for reading in run.readings)


def summary(run: Execution) -> str:
    """One line on how it went."""
    red = [reading for reading in run.readings if not reading.ok]
    shown = red or ((runs_of_tests(run) or list(run.readings)) if passed(run) else [])
    if reason := obstacle(run):
        return reason
    if shown:
        return one_line("; ".join(reading.summary for reading in shown))
    last = _last_line(run) if run.exit_code else ""
    return f"exit code {run.exit_code}" + (f": {last}" if last else "")


def _ran_out_of_memory(run: Execution) -> bool:
    """A runner that reached its summary has told of its tests, whatever one of them printed."""
    has_summary = any(not reading.partial for reading in run.readings)
    says_so = not has_summary and re.search(_NO_MEMORY, run.output[-_LAST_WORDS:])
    return run.exit_code in _KILLED or bool(run.exit_code and says_so)


def _errors(run: Execution) -> int:
    return sum(reading.failed or 0 for reading in run.readings)


def _more_tests(runs: Sequence[Execution], reference: Execution) -> bool:
    if stopped_early(reference):  # it never came to the tests that fail now
        return False
    # Several failures may share a name, such as tape's "should be equal".
    same_names = set(always_failing(runs)) <= set(failing(reference))
    more_of_them = same_names and min(map(_errors, runs)) > _errors(reference)
    return more_of_them or bool(newly_failing(runs, reference))


def _more_files(runs: Sequence[Execution], reference: Execution) -> bool:
    """A file or package that no longer compiles fails no test by name."""

    def groups(run: Execution) -> int:
        return sum(reading.groups_failed or 0 for reading in run.readings)

    return min(map(groups, runs)) > groups(reference)


def _last_line(run: Execution) -> str:
    """Node ends an uncaught error with its stack, its fields and Node's own version."""
    lines = run.output.strip().split("\n")
    errors = [line for line in lines if re.match(r"\w*Error\b", line)]
    return one_line((errors if errors and lines[-1].startswith("Node.js v") else lines)[-1], 160)
