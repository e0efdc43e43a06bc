"""The size of a change, such as "8 files, +99/-39", against the latest diffstat."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.gates.facts.measurements import Measurement, Quantity
from sayso.gates.figures.reading import COUNTABLE, Figure, Line
from sayso.gates.figures.sources import measurements_of
from sayso.gates.figures.tallies import (
    TallyHit,
    is_among,
    names_a_path,
    stated_counts,
    sums,
    tally_hit,
)
from sayso.gates.gate import Context

_OF_A_DIFF: tuple[Quantity, ...] = ("insertions", "deletions", "files")
_SIGNED_PAIR = r"\+(\d[\d,]*)\D{1,12}[-−–](\d[\d,]*)"


def find(context: Context) -> Iterator[TallyHit]:
    measurements = measurements_of(context)
    for line, figure in stated_counts(context, _diff_quantity):
        quantity = _diff_quantity(line, figure)
        if not quantity or not _sums_up_a_diff(line):
            continue
        measured = measurements.this_turn(quantity)
        if not measured or measurements.is_outdated(measured[0]):
            continue
        possible = sums(measured) | {each.value for each in measurements.ever(quantity)}
        if quantity == "files":
            possible |= _counts_of_edited_files(context)
        if not is_among(figure, possible, context):
            hit = tally_hit(line.quote(figure), figure.value, f" {quantity}", measured[0])
            yield replace(hit, is_pinned=_quotes_a_figure_of(measured[0], line, context))


def _quotes_a_figure_of(diffstat: Measurement, line: Line, context: Context) -> bool:
    """Small numbers agree by chance."""
    shown = {
        (quantity, each.value)
        for quantity in _OF_A_DIFF
        for each in measurements_of(context).this_turn(quantity)
        if each.line == diffstat.line and each.value > COUNTABLE
    }
    return any((_diff_quantity(line, figure), figure.value) in shown for figure in line.figures)


def _diff_quantity(line: Line, figure: Figure) -> Quantity | None:
    pair = re.search(_SIGNED_PAIR, line.text)
    if pair and figure.start in (pair.start(1), pair.start(2)):
        return "insertions" if figure.start == pair.start(1) else "deletions"
    is_labelled = line.text[: figure.start].rstrip("* ").endswith(":")
    for quantity in _OF_A_DIFF:
        nouns = f"counts:{quantity}"
        if line.counts(figure, nouns) or (is_labelled and line.follows(figure, nouns)):
            return quantity
    return None


def _sums_up_a_diff(line: Line) -> bool:
    """One figure alone, or one after a path, is mostly of a part of the change."""
    counts = {_diff_quantity(line, figure): figure for figure in reversed(line.figures)}
    counts.pop(None, None)
    is_of_lines = line.statement.has("counts:lines") or re.search(_SIGNED_PAIR, line.text)
    is_diffstat = (is_of_lines and len(counts) > 1) or line.statement.has("names-diffstat")
    first = min(figure.start for figure in counts.values())
    return is_diffstat and not names_a_path(line.part(0, first))


def _counts_of_edited_files(context: Context) -> set[float]:
    """A diffstat leaves out new files and takes in the user's, so agents count their own too."""
    facts = context.facts
    return {
        len({change.path for action in actions for change in facts.changes(action)})
        for actions in (facts.this_turn(), facts.latest_first())
    }
