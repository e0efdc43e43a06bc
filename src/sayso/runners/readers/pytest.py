"""pytest."""

from msgspec.structs import replace

from sayso.runners.build import (
    counted_run,
    cut_short,
    with_failures,
)
from sayso.runners.lines import Line, find, summed, tally
from sayso.runners.model import Reading

_COUNT = r"\d+ (?:subtests )?(?:x?passed|x?failed|errors?|skipped|deselected|warnings?|rerun)"
_SUMMARY = rf"=* ?(?P<counts>{_COUNT}(?:, {_COUNT})*|no tests ran) in [\d.]+ ?s(?:econds)?\b"
_COLLECTED = r"=* ?(?:no|[\d/]+) tests? collected(?: \(.*\))? in [\d.]+s"
_TEST = r"(?P<name>[^\s:]+\.\w+(?:::[^\s\[]+(?:\[.*?\])?)?)"
_FAILURE = rf"(?:FAILED|ERROR) (?=\S+(?:\.py\b|::)){_TEST}(?: - |$)"
_VERBOSE = rf"(?=\S+::){_TEST} (?P<outcome>PASSED|FAILED|ERROR)\b"
_STOPPED = r"!+ (?:stopping after|Interrupted|KeyboardInterrupt|xdist)"


def read(text: str, command: str) -> list[Reading]:
    readings = [_reading(line) for line in find(text, " in ", _SUMMARY)]
    readings += [counted_run("pytest", line) for line in find(text, " collected", _COLLECTED)]
    verbose = find(text, (" PASSED", " FAILED", " ERROR"), _VERBOSE)
    failures = find(text, ("FAILED ", "ERROR "), _FAILURE)
    failures += [line for line in verbose if line["outcome"] != "PASSED"]
    if not readings:
        failures = [
            line for line in failures if "::" in line["name"]
        ]  # a log says "ERROR a.py" too
        return cut_short("pytest", failures, [v for v in verbose if v["outcome"] == "PASSED"])
    if find(text, "!!! ", _STOPPED):
        readings = [replace(reading, stopped_early=not reading.ok) for reading in readings]
    return with_failures(sorted(readings, key=lambda reading: reading.offset), failures)


def _reading(line: Line) -> Reading:
    counts = tally(line["counts"].replace("subtests failed", "failed"))
    return counted_run(
        "pytest",
        line,
        passed=summed(counts, "passed", "xpassed"),
        failed=summed(counts, "failed", "error", "errors"),
        skipped=summed(counts, "skipped", "xfailed"),
        deselected=summed(counts, "deselected"),
        warnings=summed(counts, "warning", "warnings"),
        summary=line.text.strip("= "),
    )
