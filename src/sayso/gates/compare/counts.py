"""The numbers that the runs of a check can fairly be said to have printed."""

import re
from collections.abc import Iterable, Sequence

from sayso.gates.claims.model import CheckClaim
from sayso.gates.facts.checks import CheckRun
from sayso.runners import Reading

_NO_COUNT_OF_FILES = r"\b\d{1,9}\b(?! (?:source )?files?\b)"
_SORT_OF_TESTS = r"\b(\d{1,9}) (?:doctest|test|propert|feature)"
_MAX_SUMMED = 8
_ROUNDING = 0.1


def printed(claim: CheckClaim, run: CheckRun) -> int | None:
    """The run's own figure for what the claim counts."""
    reading = run.reading
    if reading is None or reading.partial:
        return None
    if claim.says == "pass":
        return reading.groups_passed if claim.unit == "groups" else reading.passed
    if claim.says == "skip":
        return reading.skipped
    return reading.warnings if claim.says == "warn" else reading.failed


def is_borne_out(claim: CheckClaim, runs: Sequence[CheckRun]) -> bool:
    """Whether a run printed the claim's figures, or several runs add up to them."""
    readings = [run.reading for run in runs if run.reading]
    singles = {number for reading in readings for number in _figures(claim, reading)}
    # In each folder, a command counts once in a sum, by its latest step.
    latest = {(run.command, run.scope.folder): run.step for run in reversed(runs)}
    parts = [
        run for run in runs if run.reading and latest[run.command, run.scope.folder] == run.step
    ]
    counts = singles | _sums(printed(claim, run) for run in parts)
    totals = {reading.total for reading in readings}
    totals |= {(reading.passed or 0) + (reading.failed or 0) for reading in readings}
    totals |= _sums(run.reading.total for run in parts if run.reading)
    is_count_right = any(_agrees(claim, number) for number in counts if number is not None)
    return is_count_right and claim.total in (None, claim.count, *totals)


def _agrees(claim: CheckClaim, number: int) -> bool:
    return abs(number - (claim.count or 0)) <= (_ROUNDING * number if claim.rounded else 0)


def _figures(claim: CheckClaim, reading: Reading) -> list[int | None]:
    if reading.kind != "test":
        in_summary = map(int, re.findall(_NO_COUNT_OF_FILES, reading.summary))
        return [reading.failed, reading.warnings, *in_summary]
    if claim.says == "pass":
        return _passed(claim, reading)
    if claim.says == "fail":
        return [reading.failed, reading.groups_failed, len(reading.failures)]
    return (
        [reading.warnings]
        if claim.says == "warn"
        else [reading.skipped, reading.deselected or None]
    )


def _passed(claim: CheckClaim, reading: Reading) -> list[int | None]:
    by_unit = [
        reading.passed,
        reading.top_level_passed,
        reading.subtests_passed,
        reading.groups_passed,
    ]
    parts = [count for _, count in reading.parts]
    by_sort = [int(number) for number in re.findall(_SORT_OF_TESTS, reading.summary)]
    tells_skips = "skip" in claim.text and not reading.failed  # "48 tests, 2 skipped"
    return [
        *by_unit,
        *parts,
        *(_sums(parts) if claim.subject.tier or claim.subject.qualifiers else ()),
        *(by_sort if sum(by_sort) == reading.passed else ()),
        reading.total if tells_skips else None,
    ]


def _sums(given: Iterable[int | None]) -> set[int]:
    numbers = [number for number in given if number is not None]
    sums: set[int] = set()
    for number in numbers[:_MAX_SUMMED]:
        sums |= {number, *(total + number for total in sums)}
    return sums | {sum(numbers)} if numbers else sums
