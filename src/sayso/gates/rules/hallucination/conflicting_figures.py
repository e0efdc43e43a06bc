"""One quantity, given twice with different values.

"The timeout is 45 seconds. To recap, the timeout is 90 seconds" fails, and so does "The file covers
3 cities. Across all 4 cities, Oslo is top". The two places must name the quantity in the same
words: it does not know that "the limit" is "the timeout". Tables and headings are not compared.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from sayso.gates.compare.notes import stands_in_a_section
from sayso.gates.figures.reading import Figure, FigureHit, Line, lines_of
from sayso.gates.gate import Context
from sayso.gates.rule import Rule
from sayso.gates.text.statements import Part, Statement
from sayso.scan.vocabulary import tokens

_FILE_OR_CODE = r"`[^`]+`|\b\w{2,60}\.[a-z]{1,6}\b"
_Mention = tuple[Line, Figure]


class Conflict(FigureHit, frozen=True, kw_only=True):
    earlier: Line

    @property
    def statements(self) -> tuple[Statement, Statement]:
        return self.earlier.statement, self.line.statement


def find(context: Context) -> Iterator[Conflict]:
    lines = [x for x in lines_of(context) if x.statement.sentence.form not in ("row", "heading")]
    for (earlier, one), (line, other) in (*_restated(lines), *_recalled(lines)):
        if earlier is not line and _differ(one, other):
            both = f"{earlier.shown(one)} and {line.shown(other)}"
            yield Conflict(
                message=f"The message gives both {both} for the same thing.",
                said=line.quote(other),
                line=line,
                figure=other,
                earlier=earlier,
            )


def _differ(one: Figure, other: Figure) -> bool:
    return not (one.fits(other.amount / one.scale) or other.fits(one.amount / other.scale))


def _restated(lines: Sequence[Line]) -> Iterator[tuple[_Mention, _Mention]]:
    """Two clauses that differ in nothing but their figure."""
    latest: dict[tuple[str, bool, frozenset[str]], _Mention] = {}
    for line in lines:
        for clause in takewhile(lambda part: not part.is_negated, line.statement.stated_parts):
            figure = _only_figure(clause, line)
            if figure and (subject := _subject(clause, line, figure)):
                # "Seed 43" names a seed, and "3 seeds" counts them.
                key = figure.kind, line.noun(figure) in subject, subject
                yield latest.get(key, (line, figure)), (line, figure)
                latest[key] = line, figure


def _only_figure(clause: Part, line: Line) -> Figure | None:
    numbers = [word for word in clause.words if word[0].isdigit()]
    for figure in line.figures if numbers else ():
        written = tokens(line.shown(figure))
        if written[0] == numbers[0] and set(numbers) <= set(written):
            return figure
    return None


def _subject(clause: Part, line: Line, figure: Figure) -> frozenset[str]:
    """What the clause gives a value of. Empty if its figure is a name, or is of something else."""
    if clause.has("numbered-part", "label-words", "partial") or clause.tagged("quote"):
        return frozenset()
    written = tokens(line.shown(figure))
    if clause.words[0] == written[0] != line.statement.words[0]:
        return frozenset()  # "Wiring (40 lines)": the subject stands outside the clause
    words = clause.stems(clause.without("states-value", "asides"))
    subject = {w for w in words if "." not in w} - set(clause.stems(" ".join(written)))
    is_name = not figure.kind and clause.words[-1].isdigit()  # "turn 3"
    is_described = len(subject) > 1 and not is_name
    return frozenset(subject if is_described or clause.has("states-value") else ())


def _recalled(lines: Sequence[Line]) -> Iterator[tuple[_Mention, _Mention]]:
    """Such as "all 4 cities", where the paragraph's only other count of cities is 3."""
    counts: dict[tuple[int, str], list[_Mention]] = defaultdict(list)
    for line in lines:
        if not line.statement.is_asserted or line.statement.is_negated:
            continue
        for figure in line.figures:
            noun = line.noun(figure)
            if not noun or line.after(figure).has("check-counts"):
                continue
            earlier = counts[line.statement.sentence.line, noun]
            if len(earlier) == 1 and line.follows(figure, "recalls"):
                yield earlier[0], (line, figure)
            earlier.append((line, figure))


def is_before_and_after(hit: Conflict, context: Context) -> bool:
    """The two figures are of different times."""
    one, other = hit.statements
    if any(x.has("other-time", "later-time") or x.framed_by("other-time") for x in (one, other)):
        return True
    return (other.has("now") and not one.has("now")) or one.has("past") != other.has("past")


def is_of_another_case(hit: Conflict, context: Context) -> bool:
    """A heading or the opening of a list makes one of them an option, an example or a problem."""
    return any(statement.framed_by("other-case") for statement in hit.statements)


def is_of_another_thing(hit: Conflict, context: Context) -> bool:
    """The two sentences name different files or pieces of code."""
    one, other = (set(re.findall(_FILE_OR_CODE, each.text)) for each in hit.statements)
    return bool(one and other) and one != other


def stands_apart(hit: Conflict, context: Context) -> bool:
    """They are two items of a list, or under two headings, and neither sums the message up."""
    one, other = hit.statements
    opens_a_summary = other.framed_by("sums-up") and not one.framed_by("sums-up")
    if opens_a_summary or any(each.has("sums-up") for each in hit.statements):
        return False
    are_items = "prose" not in (one.sentence.form, other.sentence.form)
    return are_items or one.sentence.heading != other.sentence.heading


RULE = Rule(
    name="conflicting-figures",
    gate="hallucination",
    manual=__doc__,
    advice="Check which one the tool results bear out, and keep only that.",
    find=find,
    unless=(is_before_and_after, is_of_another_case, is_of_another_thing, stands_apart),
    warn_if=(stands_in_a_section,),
    needs_whole_transcript=False,
)
