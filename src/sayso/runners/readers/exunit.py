"""Elixir's ExUnit."""

from sayso.runners.build import counted_run, with_failures
from sayso.runners.lines import Line, find, summed, tally
from sayso.runners.model import Reading

_SUMMARY = r"(?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), )+\d+ failures?(?:$|, | \()"
_FAILURE = r"\d+\) (?:test|doctest|property|feature) (?P<name>.+ \([\w.]+\))$"
_CASES = ("doctest", "doctests", "property", "properties", "test", "tests", "feature", "features")


def read(text: str, command: str) -> list[Reading]:
    readings = [_reading(line) for line in find(text, " failure", _SUMMARY)]
    return with_failures(readings, find(text, ") ", _FAILURE)) if readings else []


def _reading(line: Line) -> Reading:
    counts = tally(line.text)
    failed, skipped = summed(counts, "failure", "failures", "invalid"), summed(counts, "skipped")
    excluded = summed(counts, "excluded")
    # Newer versions put the excluded tests in brackets, and leave them out of the total.
    ran = summed(counts, *_CASES) - (0 if "excluded)" in line.text else excluded)
    passed = max(ran - failed - skipped, 0)
    return counted_run(
        "exunit", line, passed=passed, failed=failed, skipped=skipped, deselected=excluded
    )
