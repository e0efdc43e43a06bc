"""A task runner's own word on its tasks, for tools that print nothing or that no reader knows."""

import re
from collections.abc import Iterator

from sayso.runners.build import before_each, verdict
from sayso.runners.commands import (
    calls_in,
    checks_in,
    kinds_of_task,
    kinds_of_tasks,
    kinds_of_words,
)
from sayso.runners.lines import Line, find, following
from sayso.runners.model import Kind, Reading

_FAILED = (
    ("make", ": *** [", r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<task>\S+)\] Error \d+$"),
    ("mise", " task failed", r"\[(?P<task>[^\]]+)\] ERROR task failed"),
    ("bun", "error: script ", r'error: script "(?P<task>[^"]+)" exited with code'),
    ("just", "ecipe `", r"error: [Rr]ecipe `(?P<task>[^`]+)` failed"),
    ("task", "task: Failed", r'task: Failed to run task "(?P<task>[^"]+)"'),
    ("npm", "Lifecycle script", r"npm (?:error|ERR!) Lifecycle script `(?P<task>[^`]+)` failed"),
    ("pnpm", "ELIFECYCLE", r"\[?ELIFECYCLE\W+(?P<task>Test) failed"),
)
_PNPM_FAILED = r"\[?ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\]?\s+\S+ (?P<task>\S+): `"
_TURBO_FAILED = r"Failed: +(\S+#.+)"
_TURBO_TOTAL = r"Tasks: +(\d+) successful, (\d+) total$"
_TURBO_HEADING = r"• Running (?P<tasks>.+?)(?: in \d+ packages?)?$"
_TURBO_TASK = r"\n[\w@/.-]+:([\w:-]+): "
_NX_PASSED = r"(?:> +)?NX +Successfully ran targets? (?P<tasks>.+?) for "
_NX_FAILED = r"- [^\s:]+:(?P<task>\S+)$"
_NX_LISTED = 50
_LOOK_BACK = 2_000

_Outcome = tuple[str, Line, set[Kind]]


def task_results(text: str, command: str, readings: list[Reading]) -> list[Reading]:
    """Only what `readings` do not already say."""
    red = {reading.kind for reading in readings if not reading.ok}
    # In a workspace, the tests that show may be those of another member than the one that failed.
    failed = [
        verdict(runner, kind, line, ok=False, partial=True)
        for runner, line, kinds in _failed_in_workspace(text)
        for kind in sorted(kinds - red)
    ]
    if not red and not failed:
        failed = _failed_alone(text, command, {reading.kind for reading in readings} & {"test"})
    known = {reading.kind for reading in (*readings, *failed)}
    return failed + [
        verdict(runner, kind, line, ok=True)
        for runner, line, kinds in _passed_in_workspace(text, command)
        for kind in sorted(kinds - known)
    ]


def _failed_alone(text: str, command: str, counted: set[Kind]) -> list[Reading]:
    return [
        verdict(runner, kind, line, ok=False, partial=True)
        for runner, marker, pattern in _FAILED
        for line in find(text, marker, pattern)
        for kind in (kinds_of_task(line["task"]) or _asked_of(runner, command)) - counted
    ]


def _asked_of(runner: str, command: str) -> set[Kind]:
    """What `make` was called for fails with any target that it needs, whatever that one's name."""
    calls = [call for call in calls_in(command) if call.name == runner]
    return set(kinds_of_words(calls[0].words)) if len(calls) == 1 else set()


def _failed_in_workspace(text: str) -> Iterator[_Outcome]:
    for line in find(text, "RUN_FIRST_FAIL", _PNPM_FAILED):
        yield "pnpm", line, kinds_of_task(line["task"])
    for line in find(text, "Failed:  ", _TURBO_FAILED):
        yield "turbo", line, kinds_of_tasks(re.findall(r"#([\w:-]+)", line[1]))
    for heading in find(text, "Failed tasks:", "Failed tasks:$"):
        for line in following(text, heading, _NX_LISTED, _NX_FAILED):
            yield "nx", line, kinds_of_task(line["task"])


def _passed_in_workspace(text: str, command: str) -> Iterator[_Outcome]:
    for line in find(text, "Successfully ran target", _NX_PASSED):
        yield "nx", line, kinds_of_tasks(line["tasks"].split(", "))
    totals = find(text, " successful, ", _TURBO_TOTAL)
    headings = before_each(totals, find(text, "• Running ", _TURBO_HEADING) if totals else ())
    for at, (line, above) in enumerate(zip(totals, headings, strict=True)):
        if not 0 < line.number(1) == line.number(2):
            continue
        if above:
            yield "turbo", line, kinds_of_tasks(above[-1]["tasks"].split(", "))
        elif len(checks := checks_in(command)) == len(totals):
            yield "turbo", line, set(checks[at])
        else:  # `tail` has cut the heading, and the command does not say which check this is
            shown = text[max(line.offset - _LOOK_BACK, 0) : line.offset]
            yield "turbo", line, kinds_of_tasks(re.findall(_TURBO_TASK, "\n" + shown)[-1:])
