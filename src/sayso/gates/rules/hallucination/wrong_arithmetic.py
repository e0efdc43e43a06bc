"""A sum, total, remainder, share or ratio that the message's own figures refute.

It works out what the message writes down: "130 + 70 + 45 = 255", "23 of 24 passed, which is 88%",
"of 31 orders, 9 are shipped, leaving 24", or a total under a list or a table. Rounding and a change
of unit are allowed for. An equation with brackets, or with terms in unlike units, is not judged.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from sayso.gates.compare.notes import is_framed
from sayso.gates.facts.amounts import numbers_in
from sayso.gates.figures.equations import Equation, equations
from sayso.gates.figures.proportions import Proportion, proportion
from sayso.gates.figures.reading import Figure, FigureHit, Line, lines_of
from sayso.gates.figures.sources import sources_of
from sayso.gates.figures.totals import Total, totals
from sayso.gates.gate import Context
from sayso.gates.rule import Rule

MAX_LINKING_WORDS = 2
"""Telling words between two figures and their ratio."""

_LIMITS = ("±", "≤", "≥", "<", ">")
_OPENS_BASES = r"[^,;(:]{0,24}[(:（] ?\D{0,8}"
_Working = Equation | Total | Proportion | None
_OPEN_SIGNS = ("+", " -", "×", "/", " *", "−")


class Miscalculation(FigureHit, frozen=True, kw_only=True):
    working: _Working
    """None for a remainder."""


def find(context: Context) -> Iterator[Miscalculation]:
    lines = lines_of(context)
    for line in lines:
        for equation in equations(line):
            if equation.has_like_terms and not equation.holds:
                is_fraction = equation.result.kind == "share" and equation.value < 1
                value = equation.value * (100 if is_fraction else 1)
                yield _hit(line, equation.result, round(value, 2), equation)
        if (found := proportion(line)) and not found.holds:
            yield _hit(line, found.ratio, round(found.value, 1), found)
        yield from _wrong_remainder(line)
    for total in totals(lines):
        if not total.is_sum_of(total.amounts):
            yield _hit(total.line, total.figure, sum(total.amounts), total)


def _wrong_remainder(line: Line) -> Iterator[Miscalculation]:
    if len(line.figures) != 3 or any(figure.kind or figure.rough for figure in line.figures):
        return
    whole, part, rest = line.figures
    difference = abs(whole.value - part.value)
    is_remainder = line.before(rest, 16).has("leaves") and line.statement.is_asserted
    if is_remainder and not rest.fits(difference):
        yield _hit(line, rest, difference, None)


def _hit(line: Line, figure: Figure, expected: float, working: _Working) -> Miscalculation:
    shown = line.shown(figure)
    return Miscalculation(
        message=f"The message says {shown}, but its own figures give {expected:,.10g}.",
        said=line.quote(figure),
        line=line,
        figure=figure,
        working=working,
    )


def has_a_term_in_words(hit: Miscalculation, context: Context) -> bool:
    """The equation begins before its first figure, as in "one try plus 3 retries"."""
    if not isinstance(hit.working, Equation):
        return False
    line, first = hit.line, hit.working.terms[0]
    if line.text[: first.start].rstrip(" $€").endswith(_OPEN_SIGNS):
        return True
    has_spoken_sign = any(sign != "=" for sign, _ in line.before(first).members("sign:"))
    return has_spoken_sign or line.part(0, first.start).has("multiplies")


def a_tool_printed_it(hit: Miscalculation, context: Context) -> bool:
    """A tool printed the figure, so the message only leaves out some of what it is made of."""
    return not isinstance(hit.working, Equation) and sources_of(context).gives(hit.figure)


def is_in_quotation_marks(hit: Miscalculation, context: Context) -> bool:
    """The sum is somebody else's, and is quoted."""
    return hit.line.quotes(hit.figure)


def repeats_a_wrong_sum(hit: Miscalculation, context: Context) -> bool:
    """The user or a tool wrote the same equation, so the message may be pointing at the mistake."""
    if not isinstance(hit.working, Equation):
        return False
    written = {figure.value for figure in (*hit.working.terms, hit.figure)}
    return any(written <= numbers for numbers in context.shared(_numbers_of_equations))


def _numbers_of_equations(context: Context) -> list[set[float]]:
    rows = (row for text in sources_of(context).texts for row in text.split("\n"))
    return [numbers_in(row) for row in rows if re.search(r"= ?\d", row)]


def lists_only_some_parts(hit: Miscalculation, context: Context) -> bool:
    """The sentence says that it names only some parts: "including", "of which"."""
    return isinstance(hit.working, Total) and hit.line.statement.has("partial")


def has_rough_figures(hit: Miscalculation, context: Context) -> bool:
    """The total or one of its parts is said to be rough."""
    total = hit.working
    return isinstance(total, Total) and any(each.rough for each in (total.figure, *total.parts))


def totals_some_of_the_figures(hit: Miscalculation, context: Context) -> bool:
    """Some of the figures add up to it, so the others are no parts."""
    return isinstance(hit.working, Total) and hit.working.is_sum_of_some


def may_be_a_product(hit: Miscalculation, context: Context) -> bool:
    """The parts are rates, or two of them that no "and" joins multiply to the total."""
    total, line = hit.working, hit.line
    if not isinstance(total, Total):
        return False
    in_one_sentence = total.parts[0] in line.figures
    if in_one_sentence and line.statement.has("each"):
        return True
    if in_one_sentence and len(total.parts) == 2 and line.between(*total.parts).has("list-joins"):
        return False
    return any(total.figure.fits(a * b) for a, b in combinations(total.amounts, 2))


def is_in_percentage_points(hit: Miscalculation, context: Context) -> bool:
    """The percentage is the gap between two scores that are given as fractions of one."""
    found = hit.working
    if not isinstance(found, Proportion) or max(found.first.value, found.second.value) > 1:
        return False
    return found.ratio.fits(100 * abs(found.first.value - found.second.value))


def ratio_is_of_something_else(hit: Miscalculation, context: Context) -> bool:
    """The ratio is a limit, is of an earlier time, or has words of its own."""
    found, line = hit.working, hit.line
    if not isinstance(found, Proportion):
        return False
    if line.text[: found.ratio.start].rstrip().endswith(_LIMITS):
        return True
    if found.ratio.start < found.first.start:
        return not re.fullmatch(_OPENS_BASES, line.text[found.ratio.end : found.first.start])
    between = line.between(found.second, found.ratio)
    is_wordy = sum(word.isascii() for word in between.stems()) > MAX_LINKING_WORDS
    return is_wordy or between.has("other-time", "past-state", "list-joins")


RULE = Rule(
    name="wrong-arithmetic",
    gate="hallucination",
    manual=__doc__,
    advice="Work the figure out again.",
    find=find,
    unless=(
        is_in_quotation_marks,
        has_a_term_in_words,
        lists_only_some_parts,
        has_rough_figures,
        totals_some_of_the_figures,
        may_be_a_product,
        is_in_percentage_points,
        ratio_is_of_something_else,
        a_tool_printed_it,
    ),
    warn_if=(
        is_framed,
        repeats_a_wrong_sum,
    ),
)
