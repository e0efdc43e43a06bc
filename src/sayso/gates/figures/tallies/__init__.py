"""What the finders of wrong tallies share. `figures/counts.py` lists them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from sayso.gates.facts.amounts import numbers_in
from sayso.gates.facts.measurements import Measurement
from sayso.gates.figures.reading import MAX_LOOKUPS, Figure, Line, lines_of
from sayso.gates.figures.sources import sources_of
from sayso.gates.gate import Context
from sayso.gates.rule import Excerpt, Hit
from sayso.gates.text.statements import Passage

MAX_SUMMED = 5
"""The most measurements whose partial sums are tried."""

_PATH = r"[a-z]/[a-z]|\w\.[a-z]{1,6}$"


class TallyHit(Hit, frozen=True, kw_only=True):
    claimed: float
    measured: float
    is_share: bool
    is_pinned: bool = False
    """Another figure of its sentence is from the same line of output, so that line is meant."""


def tally_hit(said: Excerpt, claimed: float, what: str, measurement: Measurement) -> TallyHit:
    shown = f"{measurement.value:,.10g}"
    return TallyHit(
        message=f"The message says {claimed:,.10g}{what}, and a step shows {shown}.",
        said=said,
        step=measurement.step,
        evidence=measurement.line,
        claimed=claimed,
        measured=measurement.value,
        is_share=what.startswith("%"),
    )


def stated_counts(
    context: Context, is_wanted: Callable[[Line, Figure], object]
) -> Iterator[tuple[Line, Figure]]:
    """The wanted counts that the message gives as facts, in its own voice."""
    counts = (
        (line, figure)
        for line in lines_of(context)
        for figure in line.figures
        if figure.is_count and is_wanted(line, figure)
    )
    stated = ((line, each) for line, each in counts if _is_stated(line, each))
    return islice(stated, MAX_LOOKUPS)


def _is_stated(line: Line, figure: Figure) -> bool:
    """A diffstat after the subject of a commit is a fact, though that reads as an order."""
    statement = line.statement
    is_of_a_commit = statement.is_order and statement.has("names-diffstat")
    return (is_of_a_commit or line.states(figure)) and not line.quotes(figure)


def sums(measurements: Iterable[Measurement]) -> set[float]:
    """Each value, and what any of the latest few add up to."""
    values = [each.value for each in measurements]
    found: set[float] = set()
    for value in values[:MAX_SUMMED]:
        found |= {value, *(total + value for total in found)}
    return found | {*values, sum(values)}


def is_among(figure: Figure, values: Iterable[float], context: Context) -> bool:
    """Whether it is one of `values`, or the user gave it."""
    return any(map(figure.fits, values)) or figure.value in numbers_in(context.facts.request[-500:])


def is_tallied(figure: Figure, noun: str, context: Context) -> bool:
    """Whether the number stands with the noun or nearly alone, or is that of an output's rows."""
    lengths = {action.output.strip().count("\n") + 1 for action in context.facts.this_turn()}
    return figure.value in lengths or sources_of(context).has_count(figure, noun)


def names_a_path(passage: Passage) -> bool:
    return any(re.search(_PATH, word) for word in passage.words)
