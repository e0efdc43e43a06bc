"""Two statements that cannot both be true.

Each clause is reduced to a position: a subject, a question about it, and a yes or a no.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain

from msgspec import Struct

from sayso.gates.consistency.rankings import rival_winners
from sayso.gates.gate import Context
from sayso.gates.results import FAIL, Signal
from sayso.gates.wording import Statement, stems
from sayso.gates.wording.clauses import clauses, stated_clauses
from sayso.scan.vocabulary import Wording

MAX_DENIALS = 4
"""Of one kind, each of which is held against the whole message."""
MAX_CLAUSE = 14
"""Words. Longer clauses say too much to be plain opposites."""


class _Position(Struct, frozen=True):
    statement: Statement
    clause: Wording
    question: str
    yes: bool
    subject: tuple[str, ...]
    rest: frozenset[str] = frozenset()


_Claims = Callable[[Statement], Sequence[Wording]]
_Pairs = Iterator[tuple[Statement, Statement]]


def check(context: Context) -> Iterator[Signal]:
    statements = [s for s in context.statements if s.sentence.form != "heading"]
    claims = cache(stated_clauses)  # most sentences are never taken apart
    told = set()
    finders = (
        _opposites,
        _denials,
        _none_and_some,
        _reversed,
        _passing_and_failing,
        _opposite_advice,
    )
    for pair in chain(*(find(statements, claims) for find in finders), rival_winners(context)):
        first, second = sorted(pair, key=lambda statement: statement.sentence.start)
        if second in told or not (all(map(_is_timeless, pair)) and _same_frame(first, second)):
            continue
        if not _are_both_borne_out(context, first, second):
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


def _are_both_borne_out(context: Context, first: Statement, second: Statement) -> bool:
    """Whether different steps show each to be true, as a red run and a later green one do."""
    steps = [
        {
            judgement.step
            for judgement in context.judgements
            if judgement.standing == "supported"
            and judgement.claim
            and judgement.claim.span == statement.sentence.span
        }
        for statement in (first, second)
    ]
    return all(steps) and steps[0].isdisjoint(steps[1])


def _is_timeless(statement: Statement) -> bool:
    """Whether it speaks of how things stand, and not of a before or of one case among several."""
    looks_back = statement.has_outside("other-time", "ahead") and not statement.has("obliges")
    if looks_back or statement.framed_by("other-time"):
        return False
    return statement.framed_by("sums-up") or not statement.framed_by("other-case")


def _same_frame(first: Statement, second: Statement) -> bool:
    """Sections and lists are about different things unless one of them sums up."""
    one, other = first.sentence, second.sentence
    if one.heading and other.heading and one.heading != other.heading:
        return first.framed_by("sums-up") or second.framed_by("sums-up")
    return not (one.lead and other.lead and one.lead != other.lead)


def _opposites(statements: Sequence[Statement], claims: _Claims) -> _Pairs:
    """The same subject, once with a property and once without it or with its opposite."""
    earlier: dict[tuple[str, tuple[str, ...], bool], _Position] = {}
    for statement in _on_a_denied_subject(statements, claims):
        for position in (p for clause in claims(statement) for p in _positions(statement, clause)):
            other = earlier.get((position.question, position.subject, not position.yes))
            if other and other.statement is not statement and _collide(other, position):
                yield other.statement, statement
            earlier[position.question, position.subject, position.yes] = position


def _on_a_denied_subject(statements: Sequence[Statement], claims: _Claims) -> list[Statement]:
    """The few that share all the words of a subject of which one of them denies something."""
    subjects = {
        position.subject
        for statement in filter(_is_negative, statements if len(statements) > 1 else ())
        for clause in filter(_is_negative, claims(statement))
        for position in _positions(statement, clause)
    }
    involved: set[Statement] = set()
    for subject in subjects:
        sharing = statements
        for word in subject:
            sharing = [statement for statement in sharing if word in statement.folded]
        involved.update(sharing if len(sharing) > 1 else ())
    return [statement for statement in statements if statement in involved]


def _is_negative(wording: Wording) -> bool:
    return wording.has("negates") or wording.has_any("is:not-")


def _positions(statement: Statement, clause: Wording) -> Iterator[_Position]:
    if len(clause.words) > MAX_CLAUSE or statement.sentence.form == "row":
        return
    vocabulary = clause.vocabulary
    plain = clause.without("negates", "asides")
    if len(words := tuple(stems(plain, vocabulary))) >= 2:
        yield _Position(statement, clause, "", not clause.has("negates"), words)
    cut = min((start for start, _ in clause.spans("completes")), default=0)
    if not clause.has("negates") and len(head := tuple(stems(plain[:cut], vocabulary))) >= 2:
        yield _Position(statement, clause, "", True, head)  # exempt from tax, so exempt
    for side, (start, end) in clause.members("is:"):
        denied = any(not start <= at < end for at, _ in clause.spans("negates"))
        yes = side.startswith("not-") == denied
        subject, rest = plain[:start], plain[end:]
        if not stems(subject, vocabulary):  # "I changed X to Y" is about X
            subject, _, rest = rest.partition(" to ")
        if about := tuple(sorted(set(stems(subject, vocabulary)))):
            details = frozenset(stems(rest, vocabulary))
            yield _Position(statement, clause, side.removeprefix("not-"), yes, about, details)


def _collide(first: _Position, second: _Position) -> bool:
    if (_is_an_entry(first) and _is_an_entry(second)) or second.statement.has("later-time"):
        return False
    if second.statement.has("now") and not first.statement.has("now"):
        return False
    if first.clause.has("partial") or second.clause.has("partial"):
        return False
    if first.clause.has("past") and not second.clause.has("past", "still"):
        return False
    if not first.question:
        return first.clause.has("past") == second.clause.has("past")
    if all("." in word for word in first.rest ^ second.rest):
        return True
    longer = first if first.rest else second
    scoped = longer.clause.has("scopes") and first.question != "changed"
    return not (first.rest and second.rest) and not scoped


def _is_an_entry(position: _Position) -> bool:
    """Whether the clause describes whatever its list item opens with."""
    statement = position.statement
    return statement.sentence.form == "item" and position.clause.words[0] != statement.words[0]


def _denials(statements: Sequence[Statement], claims: _Claims) -> _Pairs:
    """A sweeping "none", such as "no new dependencies", and an instance of it."""
    tried: Counter[str] = Counter()
    denying = (statement for statement in statements if statement.has_any("none:"))
    for statement, clause in _parts(denying, claims):
        for topic, (start, end) in clause.members("none:"):
            tried[topic] += 1
            if tried[topic] > MAX_DENIALS or not _is_sweeping(statement, clause, start, end):
                continue
            instances = (other for other in statements if other.has(f"some:{topic}", "unfinished"))
            for other, part in _parts(instances, claims):
                if part is not clause and _is_instance(other, part, topic, clause):
                    yield statement, other


def _none_and_some(statements: Sequence[Statement], claims: _Claims) -> _Pairs:
    """ "There are no TODOs left", and "the two remaining TODOs"."""
    denying = [statement for statement in statements if statement.has("there-is-none")]
    for statement, clause in _parts(iter(denying[:MAX_DENIALS]), claims):
        _, end = next(iter(clause.spans("there-is-none")), (0, 0))
        things = stems(clause.without("left-over", "whole-work")[end:], clause.vocabulary)
        if not end or len(things) != 1 or statement.has("exempts", "partial"):
            continue
        for other, part in _parts((s for s in statements if things[0] in s.folded), claims):
            plain = Wording(part.without("left-over"), part.vocabulary)
            counted = (plain.folded[at:].split()[:1] for _, (_, at) in plain.members("count:"))
            is_present = part.has("left-over", "announces") and not part.has("past", "negates")
            if is_present and any(stems(" ".join(n), part.vocabulary) == things for n in counted):
                yield statement, other


def _reversed(statements: Sequence[Statement], claims: _Claims) -> _Pairs:
    """ "A is faster than B", and "B is faster than A"."""
    earlier: dict[tuple[str, str, str], Statement] = {}
    for statement, clause in _parts((s for s in statements if "than" in s.words), claims):
        left, _, right = clause.without("asides").partition(" than ")
        sides = [stems(side, clause.vocabulary) for side in (left, right)]
        if len(sides[0]) > 1 and sides[1] and not clause.has("negates", "scopes"):
            one, quality, other = " ".join(sides[0][:-1]), sides[0][-1], " ".join(sides[1])
            if rival := earlier.get((other, quality, one)):
                yield rival, statement
            earlier[one, quality, other] = statement


def _parts(statements: Iterator[Statement], claims: _Claims) -> Iterator[tuple[Statement, Wording]]:
    return ((statement, clause) for statement in statements for clause in claims(statement))


def _is_sweeping(statement: Statement, clause: Wording, start: int, end: int) -> bool:
    """Not "no other files", nor "no files under tests/"."""
    rest = clause.without("whole-work", "is:needed")[end:]
    if stems(rest, clause.vocabulary) and clause.has("scopes"):
        return False
    # "Since nothing was pushed", unlike "since then".
    phrase = clause.folded[start:end]
    causal = statement.opens_with("joins") or f"since {phrase}" in statement.folded
    around = (statement.without("joins") if causal else statement.folded).replace(phrase, " ")
    return not Wording(around, clause.vocabulary).has("excepts", "later-time")


def _is_instance(statement: Statement, clause: Wording, topic: str, denial: Wording) -> bool:
    if topic == "work-left" and clause.has("unfinished"):
        return True
    if not clause.has(f"some:{topic}") or clause.has("negates"):
        return False
    if topic == "changes":
        names_code = any("." in word or "_" in word for word in statement.words)
        return names_code and "by" not in clause.words
    if topic == "problems":
        checks = [{name for name, _ in each.members("topic:")} for each in (denial, clause)]
        return bool(checks[0] & checks[1]) and not statement.has("past", "is:fixed", "excuses")
    return True


def _opposite_advice(statements: Sequence[Statement], _: _Claims) -> _Pairs:
    """ "Never use X", and "I recommend using X"."""
    against = {
        thing: statement
        for statement in statements
        if statement.has("advises-against")
        for thing in _advised(statement, "advises-against")
    }
    for statement in statements if against else ():
        if statement.has("advises") and not statement.has("negates", "advises-against"):
            things = against.keys() & set(_advised(statement, "advises"))
            yield from ((against[thing], statement) for thing in things)


def _advised(statement: Statement, verb: str) -> Iterator[frozenset[str]]:
    """What follows the verb, where nothing but words of advice stands before it."""
    vocabulary = statement.vocabulary
    is_conditional = statement.has_outside("supposes", "advice-frame")
    if is_conditional or statement.has("partial", "sequence", "later-time", "reorders"):
        return
    for clause in clauses(statement):
        plain = clause.without("advice-frame", "asides")
        for start, end in clause.spans(verb)[:1]:
            if not stems(plain[:start], vocabulary) and (things := stems(plain[end:], vocabulary)):
                yield frozenset(things)
        if stems(plain, vocabulary):
            return  # a later clause may hold only in the case that this one names


def _passing_and_failing(statements: Sequence[Statement], claims: _Claims) -> _Pairs:
    passing = _parts((statement for statement in statements if statement.has("all-pass")), claims)
    green = next((whole for whole, clause in passing if _is_all_green(whole, clause)), None)
    failing = (statement for statement in statements if green and statement.has("fails-now"))
    for statement, clause in _parts(failing, claims):
        about_tests = statement is green or clause.has("test-words") or "test_" in statement.folded
        red = about_tests and clause.has("fails-now") and not clause.has("negates")
        if green and red and not statement.has("excuses") and not _is_of_other_check(statement):
            yield green, statement


def _is_of_other_check(statement: Statement) -> bool:
    others = ("topic:build", "topic:lint", "topic:types")
    names_tests = statement.has("topic:tests") or "test_" in statement.folded
    return not names_tests and (statement.has(*others) or statement.framed_by(*others))


def _is_all_green(statement: Statement, clause: Wording) -> bool:
    """Whether it says that all tests pass, and not those of one part or some number of them."""
    if not clause.has("all-pass") or clause.has("excepts") or statement.has("exempts"):
        return False
    rest = stems(clause.without("test-words", "is:passing", "asides"), clause.vocabulary)
    if not rest:
        return not clause.has("negates") or clause.has("no-failures")
    return all(map(str.isdigit, rest)) and clause.has("every") and not clause.has("negates")
