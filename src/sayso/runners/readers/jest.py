"""Jest."""

from msgspec.structs import replace

from sayso.runners.build import (
    counted_run,
    verdict,
    with_failures,
)
from sayso.runners.lines import Line, find, following, summed, tally
from sayso.runners.model import Reading

_COUNTS = r" +(?P<counts>(?:\d+ [a-z]+, )*(?:\d+ of )?\d+ total)$"
_FAILURE = r"● (?!Console$|Validation|Deprecation|Test suite failed)(?P<name>.+)"
_FILE = r"(?P<outcome>PASS|FAIL) (?:\S+ )?(?P<name>\S+\.[cm]?[jt]sx?)(?: \([\d.]+ ?m?s.*\))?$"
_NONE = r"No tests found(?:, exiting with code (\d)| related to)"


def read(text: str, command: str) -> list[Reading]:
    readings, paired = [], set()
    for suites in find(text, "Test Suites:", "Test Suites:" + _COUNTS):
        lines = following(text, suites, 1, "Tests:" + _COUNTS)
        paired |= {line.offset for line in lines}
        readings.append(_reading(lines[0] if lines else None, suites))
    alone = [line for line in find(text, "Tests:", "Tests:" + _COUNTS) if line.offset not in paired]
    readings += [_counted(line) for line in alone]
    readings += [
        counted_run("jest", line, ok=not line.number(1), ran_nothing=True)
        for line in find(text, "No tests found", _NONE)
    ]
    if readings:
        readings.sort(key=lambda reading: reading.offset)
        return with_failures(readings, find(text, "● ", _FAILURE))
    files = find(text, ("PASS ", "FAIL "), _FILE)
    red = [line for line in files if line["outcome"] == "FAIL"]
    groups = {"groups_passed": len(files) - len(red), "groups_failed": len(red)}
    return [
        verdict("jest", "test", line, ok=not red, partial=True, **groups)
        for line in (red or files)[-1:]
    ]


def _reading(line: Line | None, suites: Line) -> Reading:
    counts = tally(suites["counts"])
    red = summed(counts, "failed")
    reading = _counted(line) if line else verdict("jest", "test", suites, ok=True)
    if red and reading.ok:  # a file that does not load fails no test
        reading = replace(reading, ok=False, ran_nothing=False, summary=suites.text)
    return replace(reading, groups_passed=summed(counts, "passed"), groups_failed=red)


def _counted(line: Line) -> Reading:
    counts = tally(line["counts"])
    return counted_run(
        "jest",
        line,
        passed=summed(counts, "passed"),
        failed=summed(counts, "failed"),
        skipped=summed(counts, "skipped", "todo"),
    )
