"""Conflict markers that a merge left behind."""

import re
from collections.abc import Iterator, Sequence

from sayso.findings import Finding, Severity
from sayso.review.builtin.edits import Edit

_MARKER = r"(?:<{7}|>{7})(?: [^<>]|\s*$)"


def check(edits: Sequence[Edit]) -> Iterator[Finding]:
    for edit in edits:
        markers = [
            line
            for line in edit.added
            if line.text.startswith(("<", ">")) and re.match(_MARKER, line.text)
        ]
        if not markers:
            continue
        shown = _shown_on_purpose(edit, [marker.number for marker in markers])
        marker = next((line for line in markers if line.number not in shown), markers[0])
        yield edit.finding(
            "conflict-marker",
            Severity.NIT if marker.number in shown else Severity.P1,
            "Conflict marker left in the file",
            line=marker.number,
            quote=marker.text,
            detail="A merge or rebase of this file was not finished.",
            suggestion="Keep the right side of each conflict and remove the markers.",
        )


def _shown_on_purpose(edit: Edit, numbers: list[int]) -> set[int]:
    """The markers that are a test's input, or a manual's example of a conflict."""
    if edit.is_fixture:
        return set(numbers)
    if edit.is_test and edit.dialect:
        return {n for n in numbers if edit.in_string(n, edit.lines[n - 1])}
    if not edit.is_prose or not re.search(r"(?i)conflict|merg|SEARCH\n", edit.after):
        return set()
    added = {line.number for line in edit.added}
    fenced, opened = set(), 0
    for number, line in enumerate(edit.lines, 1):
        if line.lstrip().startswith(("```", "~~~")):
            opened = 0 if opened else number
        elif opened in added:
            fenced.add(number)
    return fenced
