"""One quantity, given twice with different values."""

from collections.abc import Iterator, Sequence

from sayso.gates.figures.reading import Figure, Line
from sayso.gates.results import Signal
from sayso.gates.wording import stems
from sayso.gates.wording.clauses import clauses, is_asserted
from sayso.scan.vocabulary import tokens


def check(lines: Sequence[Line]) -> Iterator[Signal]:
    earlier: dict[tuple[str, frozenset[str]], tuple[Line, Figure]] = {}
    for line in lines if len(lines) > 1 else ():
        for subject, figure in _quantities(line):
            other_line, other = earlier.setdefault((figure.kind, subject), (line, figure))
            if other_line is not line and _differ(other, figure) and _same_case(other_line, line):
                yield line.signal(
                    "conflicting-figures",
                    figure,
                    f"The message gives both {other_line.shown(other)} and {line.shown(figure)} "
                    "for the same thing.",
                    "Check which one the tool results bear out, and keep only that.",
                )


def _quantities(line: Line) -> Iterator[tuple[frozenset[str], Figure]]:
    """Each clause with one figure in it: what it is about, and the figure."""
    statement = line.statement
    if statement.sentence.form in ("row", "heading") or not is_asserted(statement):
        return
    if statement.has("other-time", "negates"):
        return
    by_word = {tokens(line.shown(figure))[0]: figure for figure in line.figures}
    for clause in clauses(statement):
        numbers = [word for word in clause.words if word[0].isdigit()]
        figure = by_word.get(numbers[0]) if numbers else None
        if not figure or set(numbers) - set(tokens(line.shown(figure))):
            continue
        if clause.has("numbered-part", "label-words", "partial") or "quoted" in clause.words:
            continue
        shown = stems(" ".join(tokens(line.shown(figure))), clause.vocabulary)
        words = set(stems(clause.without("states-value"), clause.vocabulary)) - set(shown)
        subject = frozenset(word for word in words if "." not in word)
        if subject and (clause.has("states-value") or len(subject) > 1):
            yield subject, figure


def _differ(one: Figure, other: Figure) -> bool:
    return not (one.fits(other.amount / one.scale) or other.fits(one.amount / other.scale))


def _same_case(first: Line, second: Line) -> bool:
    one, other = first.statement, second.statement
    if one.framed_by("other-time", "other-case") or other.framed_by("other-time", "other-case"):
        return False
    if (other.has("now") and not one.has("now")) or one.has("past") != other.has("past"):
        return False
    files = [{word for word in s.words if "." in word and word[-1].isalpha()} for s in (one, other)]
    if all(files) and files[0] != files[1]:
        return False
    if one.has("sums-up") or other.has("sums-up") or other.framed_by("sums-up"):
        return True
    in_prose = "prose" in (one.sentence.form, other.sentence.form)
    return in_prose and one.sentence.heading == other.sentence.heading
