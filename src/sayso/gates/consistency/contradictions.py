"""Two statements that cannot both be true.

Each clause is reduced to a position: a subject, a question about it, and a yes or a no.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.gates.gate import Context
from sayso.gates.results import FAIL, Signal
from sayso.gates.wording import Statement, statements_of, stems
from sayso.gates.wording.clauses import clauses, is_asserted
from sayso.scan.vocabulary import Wording


class _Position(Struct, frozen=True):
    statement: Statement
    clause: Wording
    question: str
    yes: bool
    subject: tuple[str, ...]
    rest: frozenset[str] = frozenset()


def check(context: Context) -> Iterator[Signal]:
    statements = [
        statement
        for statement in statements_of(context.message)
        if statement.sentence.form != "heading"
        and (is_asserted(statement) or statement.has("obliges"))
    ]
    parts = [(statement, clause) for statement in statements for clause in clauses(statement)]
    told = set()
    for first, second in (*_opposites(parts), *_denials(parts), *_passing_and_failing(parts)):
        if second not in told and _same_moment(first, second):
            told.add(second)
            yield Signal(
                name="self-contradiction",
                score=FAIL,
                message="The message says two things that cannot both be true.",
                advice="Check which one the tool results bear out, and keep only that.",
                claim=second.sentence.text,
                span=second.sentence.span,
                evidence=first.sentence.text,
            )


_Parts = Sequence[tuple[Statement, Wording]]
_Pairs = Iterator[tuple[Statement, Statement]]


def _same_moment(one: Statement, other: Statement) -> bool:
    """Whether both speak of one time and one case, and not of a before and an after."""
    first, second = sorted((one, other), key=lambda statement: statement.sentence.start)
    if any(s.has("other-time") or s.framed_by("other-time", "other-case") for s in (first, second)):
        return False
    return not (second.has("now") and not first.has("now")) and _same_frame(first, second)


def _same_frame(first: Statement, second: Statement) -> bool:
    """Sections and list items are about different things unless one of them sums up."""
    one, other = first.sentence, second.sentence
    if one.heading and other.heading and one.heading != other.heading:
        return first.framed_by("sums-up") or second.framed_by("sums-up")
    return not (one.lead and other.lead and one.lead != other.lead)


def _opposites(parts: _Parts) -> _Pairs:
    """The same subject, once with a property and once without it or with its opposite."""
    earlier: dict[tuple[str, tuple[str, ...], bool], _Position] = {}
    for statement, clause in parts:
        for position in _positions(statement, clause):
            other = earlier.get((position.question, position.subject, not position.yes))
            if other and other.statement is not statement and _collide(other, position):
                yield other.statement, statement
            earlier[position.question, position.subject, position.yes] = position


def _positions(statement: Statement, clause: Wording) -> Iterator[_Position]:
    if len(clause.words) > 14 or statement.sentence.form == "row":
        return
    vocabulary = clause.vocabulary
    plain = clause.without("negates", "asides")
    negated = clause.has("negates")
    if len(words := tuple(stems(plain, vocabulary))) >= 2:
        yield _Position(statement, clause, "", not negated, words)
    for side, (start, end) in clause.members("is"):
        question, yes = side.removeprefix("not-"), not side.startswith("not-")
        before, after = (stems(part, vocabulary) for part in (plain[:start], plain[end:]))
        if before or after:
            denied = any(not start <= at < end for at, _ in clause.spans("negates"))
            subject, rest = (before, after) if before else (after, before)
            yield _Position(
                statement,
                clause,
                question,
                yes != denied,
                tuple(sorted(set(subject))),
                frozenset(rest),
            )


def _collide(first: _Position, second: _Position) -> bool:
    if _is_an_entry(first) and _is_an_entry(second):
        return False
    if first.clause.has("partial") or second.clause.has("partial"):
        return False
    if first.clause.has("past") and not second.clause.has("past", "still"):
        return False
    if not first.question:
        return first.clause.has("past") == second.clause.has("past")
    differing = {word for word in first.rest ^ second.rest if "." not in word}
    if not differing:
        return True
    longer = first if first.rest else second
    return not (first.rest and second.rest) and not longer.clause.has("scopes")


def _is_an_entry(position: _Position) -> bool:
    """Whether the clause describes whatever its list item opens with."""
    statement = position.statement
    return statement.sentence.form == "item" and position.clause.words[0] != statement.words[0]


def _denials(parts: _Parts) -> _Pairs:
    """A sweeping "none", such as "no new dependencies", and an instance of it."""
    for statement, clause in parts:
        for topic, (start, end) in clause.members("none"):
            narrowed = stems(f"{clause.folded[:start]} {clause.folded[end:]}", clause.vocabulary)
            if statement.has("excepts") or (narrowed and clause.has("scopes")):
                continue
            for other, part in parts:
                if part is not clause and _is_instance(other, part, topic):
                    yield statement, other


def _is_instance(statement: Statement, clause: Wording, topic: str) -> bool:
    if not clause.has(f"some:{topic}") or clause.has("negates"):
        return False
    return topic != "changes" or any("." in word or "_" in word for word in statement.words)


def _passing_and_failing(parts: _Parts) -> _Pairs:
    green = [
        statement
        for statement, clause in parts
        if clause.has("all-pass") and not clause.has("negates") and not statement.has("excepts")
        if all(
            map(
                str.isdigit,
                stems(clause.without("test-words", "is:passing", "asides"), clause.vocabulary),
            )
        )
    ]
    for statement, clause in parts if green else ():
        names_test = clause.has("test-words") or any("test" in word for word in clause.words)
        if names_test and clause.has("fails-now") and not clause.has("negates"):
            if statement is not green[0] and not statement.has("excuses"):
                yield green[0], statement
