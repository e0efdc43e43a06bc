"""Mocha, and the runners that use its reporters: Cypress and Hardhat."""

from msgspec.structs import replace

from sayso.runners.build import (
    counted_run,
    verdict,
)
from sayso.runners.lines import UNPREFIXED, find, following, summed, tally
from sayso.runners.model import Reading

_PASSING = r"(\d+) passing(?: \(\d+(?:ms|s|m|h)\))$"
_OTHERS = r"\d+ (?:pending|failing)$"
_MAX_TITLE_LINES = 8


def read(text: str, command: str) -> list[Reading]:
    readings = []
    for line in find(text, " passing", _PASSING):
        summary = ", ".join([line.text, *(o.text for o in following(text, line, 2, _OTHERS))])
        counts = tally(summary)
        readings.append(
            counted_run(
                "mocha",
                line,
                passed=line.number(1),
                failed=summed(counts, "failing"),
                skipped=summed(counts, "pending"),
                summary=summary,
            )
        )
    readings = readings or [
        verdict("mocha", "test", line, ok=False, failed=line.number(1), partial=True)
        for line in find(text, " failing", r"([1-9]\d*) failing$")
    ]
    ends = [reading.offset for reading in readings[1:]] + [len(text)]
    return [
        reading if reading.ok else replace(reading, failures=_failures(text[reading.offset : end]))
        for reading, end in zip(readings, ends, strict=False)
    ]


def _failures(report: str) -> tuple[str, ...]:
    """After the summary, each failure is a number, then a line a suite, then the title and ":"."""
    found = []
    for first in find(report, ") ", r"\d+\) (?P<name>.+)"):
        parts = []
        for part in [
            first,
            *following(report, first, _MAX_TITLE_LINES, UNPREFIXED + "(?P<name>.+)"),
        ]:
            parts.append(part["name"])
            if part["name"].endswith(":"):
                found.append(" ".join(parts)[:-1])
                break
    return tuple(dict.fromkeys(found))
