"""A merge left a conflict marker in the file.

That is an added line of seven `<` or `>`.
"""

import re
from collections.abc import Iterator

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work

_MARKER = r"(?:<{7}|>{7})(?: [^<>]|\s*$)"


def find(work: Work) -> Iterator[Flaw]:
    for edit in work.edits:
        markers = [
            line.number
            for line in edit.added
            if line.text.startswith(("<", ">")) and re.match(_MARKER, line.text)
        ]
        if markers:
            shown = _in_examples(edit) | _in_strings(edit, markers)
            yield Flaw(
                edit=edit,
                line=next((number for number in markers if number not in shown), markers[0]),
                title="Conflict marker left in the file",
                detail="A merge or rebase of this file was not finished.",
            )


def is_a_tests_input(flaw: Flaw, work: Work) -> bool:
    """It stands in a fixture, or in a string of a test."""
    return flaw.edit.is_fixture or flaw.line in _in_strings(flaw.edit, [flaw.line])


def is_a_manuals_example(flaw: Flaw, work: Work) -> bool:
    """It stands in a new code block of a page about merging."""
    return flaw.line in _in_examples(flaw.edit)


def _in_strings(edit: EditedText, numbers: list[int]) -> set[int]:
    return {n for n in numbers if edit.is_test and edit.in_string(n, edit.lines[n - 1])}


def _in_examples(edit: EditedText) -> set[int]:
    if not edit.is_prose or not re.search(r"(?i)conflict|merg|SEARCH\n", edit.after):
        return set()
    fenced, opened = set(), 0
    for number, line in enumerate(edit.lines, 1):
        if line.lstrip().startswith(("```", "~~~")):
            opened = 0 if opened else number
        elif opened in edit.added_numbers:
            fenced.add(number)
    return fenced


CONFLICT_MARKER = BuiltinCheck(
    name="conflict-marker",
    manual=__doc__,
    severity=Severity.P1,
    advice="Keep the right side of each conflict and remove the markers.",
    find=find,
    nit_if=(is_a_tests_input, is_a_manuals_example),
)
