"""Counts other than a check's results, held against the command that counted the same thing."""

from collections.abc import Iterator

from sayso.gates.figures.reading import ROUGHNESS
from sayso.gates.figures.tallies import (
    TallyHit,
    answers,
    coverage,
    diffs,
    lengths,
    printed,
    quotations,
    suite_size,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit

_FINDERS = (diffs, lengths, coverage, printed, answers, suite_size, quotations)


def tally_hits(context: Context) -> Iterator[TallyHit]:
    """One hit at most for each figure."""
    yield from context.shared(_distinct_hits)


def is_nearly_the_tally(hit: Hit, context: Context) -> bool:
    """The figure is within a tenth of what was measured, or a share within one point."""
    if not isinstance(hit, TallyHit):
        return False
    return abs(hit.claimed - hit.measured) <= (1 if hit.is_share else ROUGHNESS * hit.measured)


def is_pinned(hit: Hit) -> bool:
    return isinstance(hit, TallyHit) and hit.is_pinned


def _distinct_hits(context: Context) -> list[TallyHit]:
    by_figure: dict[tuple[str, float], TallyHit] = {}
    for hit in (hit for finder in _FINDERS for hit in finder.find(context)):
        by_figure.setdefault((hit.said.text if hit.said else "", hit.claimed), hit)
    return list(by_figure.values())
