"""Claims about tests, linters, type checkers and builds, and why other sentences make none."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from sayso.gates.claims.doubts import DOUBTS, REFUSALS, Reason, first_reason
from sayso.gates.claims.lists import Line, lines
from sayso.gates.claims.model import CheckClaim
from sayso.gates.claims.outcomes import OUTCOME_CLASSES, has_other_sense, outcomes
from sayso.gates.claims.readings import CheckReading, readings
from sayso.gates.claims.subjects import mentions
from sayso.gates.text.clauses import Clause

# A line with none of these classes says nothing of how a check went, unless its list does.
_TELLING = (*OUTCOME_CLASSES, "ran", "verified", "tested", "coverage", "of", "checks", "test")
_UNREAD = {
    "not-asserted": "It is a condition, plan, instruction, question or quotation.",
    "has-other-sense": 'A word such as "pass" or "clean" has an object, and so another sense.',
    "verdict-on-something-else": "Its verdict is about something other than the check.",
    "gives-no-verdict": "It names a check, but says neither that it ran nor how it went.",
}


class NoClaim(Struct, frozen=True):
    """A sentence that mentions a check and makes no direct claim about one."""

    text: str
    span: tuple[int, int]
    reason: str
    """A name, such as "tells-history"."""
    explanation: str


def check_claims(clauses: Sequence[Clause]) -> Iterator[CheckClaim]:
    for line in filter(_may_tell, lines(clauses)):
        for reading in readings(line):
            if not first_reason(REFUSALS, reading):
                yield _claim(reading)


def why_no_claim(clauses: Sequence[Clause]) -> Iterator[NoClaim]:
    for line in lines(clauses):
        read = readings(line)
        for sentence, grouped in groupby(line.clauses, key=lambda clause: clause.sentence):
            own, found = list(grouped), [r for r in read if r.clause.sentence is sentence]
            reasons = [first_reason((*REFUSALS, *DOUBTS), reading) for reading in found]
            if None in reasons:
                continue
            if reasons and (reason := reasons[0]):
                yield NoClaim(sentence.text, sentence.span, _name(reason), _explanation(reason))
            elif any(map(mentions, own)):
                name = _why_unread(own)
                yield NoClaim(sentence.text, sentence.span, name, _UNREAD[name])


def _why_unread(sentence: Sequence[Clause]) -> str:
    if not all(c.asserts(mention.first) for c in sentence for mention in mentions(c)):
        return "not-asserted"
    if any(has_other_sense(clause, at) for clause in sentence for at in range(len(clause.tags))):
        return "has-other-sense"
    return "verdict-on-something-else" if any(map(outcomes, sentence)) else "gives-no-verdict"


def _may_tell(line: Line) -> bool:
    if any(clause.has(*_TELLING) for clause in line.clauses):
        return True
    return (line.is_ticked or line.announced is not None) and any(map(mentions, line.clauses))


def _claim(reading: CheckReading) -> CheckClaim:
    clause, count = reading.clause, reading.count
    doubt = first_reason(DOUBTS, reading)
    is_some = count is not None and count.total not in (None, count.value)
    return CheckClaim(
        text=clause.sentence.text,
        span=clause.sentence.span,
        subject=reading.subject,
        says=reading.says,
        reach="part" if is_some else reading.reach,
        count=count.value if count else None,
        total=count.total if count else None,
        unit=count.unit if count else "tests",
        rounded=count is not None and count.rounded,
        direct=doubt is None,
        doubt=_name(doubt) if doubt else "",
        earlier=clause.earlier,
        afterwards=_vouches(reading),
        loose=_is_loose(reading),
    )


def _vouches(reading: CheckReading) -> bool:
    is_run = reading.tag in ("ran", "verified", "tested")
    return is_run and reading.clause.has("now", "verified")


def _is_loose(reading: CheckReading) -> bool:
    """ "Clean" and "OK" are the very words for a check that is named."""
    if reading.tag in ("problem", "warning"):
        return reading.mention is None or (reading.own is None and not reading.subject.tool)
    is_usual = reading.clause.tokens[reading.at].is_("verdict") and reading.mention is not None
    return reading.tag in ("fine", "tick") and not is_usual


def _name(reason: Reason) -> str:
    return reason.__name__.replace("_", "-")


def _explanation(reason: Reason) -> str:
    return (reason.__doc__ or "").strip()
