"""A sweeping "none" or "all", and an instance that belies it."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from sayso.gates.claims.model import CheckClaim, Claim, Topic
from sayso.gates.consistency.pairs import Pairs, parts_claiming, stated_parts
from sayso.gates.facts.paths import family
from sayso.gates.gate import Context
from sayso.gates.text.statements import Part
from sayso.scan.vocabulary import Span, unspaced

MAX_DENIALS = 4
"""Of one kind, each of which is held against the whole message."""

_CHECKS: tuple[Topic, ...] = ("test", "lint", "types")


def denied_and_told(context: Context) -> Pairs:
    """Finds a phrase of `[none:X]`, such as "no new dependencies", with one of `[some:X]`."""
    parts = context.shared(stated_parts)
    tried: Counter[str] = Counter()
    for denial in parts:
        for topic, span in denial.members("none:"):
            tried[topic] += 1
            if tried[topic] <= MAX_DENIALS and _is_sweeping(denial, span):
                others = (part for part in parts if part is not denial)
                yield from ((denial, part) for part in others if _is_instance(part, topic))


def _is_sweeping(denial: Part, span: Span) -> bool:
    """Not so "no other files", nor "no files under tests/"."""
    start, end = span
    if denial.has("scopes") and denial.stems(denial.without("whole-work", "is:needed")[end:]):
        return False
    if start > 1 and unspaced(denial.folded[start - 1]):  # the end of a longer noun
        return False
    phrase = denial.folded[start:end]
    around = denial.statement.folded.replace(f"since {phrase}", " ").replace(phrase, " ")
    return not denial.read(around).has("excepts", "later-time")


def _is_instance(part: Part, topic: str) -> bool:
    if topic == "work-left" and part.has("unfinished"):
        return True
    if not part.has(f"some:{topic}") or part.is_negated:
        return False
    return topic != "changes" or _tells_of_own_edit(part)


def _tells_of_own_edit(part: Part) -> bool:
    """A note that was written, or code that "was changed by" someone, is none."""
    names = (word for word in part.statement.words if "." in word or "_" in word)
    return "by" not in part.words and any(family(name) != "prose" for name in names)


def absent_and_counted(context: Context) -> Pairs:
    """Finds "there are no TODOs left" with "the two remaining TODOs"."""
    parts = context.shared(stated_parts)
    absent = [(part, thing) for part in parts if (thing := _absent_thing(part))]
    for (denial, thing), part in product(absent[:MAX_DENIALS], parts):
        if thing in part.folded and thing in _counted_things(part):
            yield denial, part


def _absent_thing(part: Part) -> str:
    ends = [end for _, end in part.spans("there-is-none")]
    if part.words[:1] == ["no"] and part.has("left-over"):  # "no TODOs remain"
        ends = [len(" no")]
    things = part.stems(part.without("left-over", "whole-work")[ends[0] :]) if ends else []
    return things[0] if len(things) == 1 else ""


def _counted_things(part: Part) -> Iterator[str]:
    """Those of which it says that some number is there now."""
    if part.is_negated or part.has("past") or not part.has("left-over", "announces"):
        return
    bare = part.read(part.without("left-over"))
    for _, (_, end) in bare.members("count:"):
        yield from bare.stems(" ".join(bare.folded[end:].split()[:1]))


def passing_and_failing(context: Context) -> Pairs:
    """Finds "all tests pass" with "`test_x` still fails", and the same of lint and types."""
    for topic in _CHECKS:
        green = [p for p in _claiming(context, topic, "pass") if not p.tagged("fail")]
        for part in _claiming(context, topic, "fail") if green else ():
            is_other_clause = part.statement is not green[0].statement or part.clause.link == "but"
            if is_other_clause and _fails_now(part):
                yield green[0], part


def _claiming(context: Context, topic: Topic, says: str) -> list[Part]:
    def is_meant(claim: Claim) -> bool:
        if not isinstance(claim, CheckClaim) or claim.says != says or claim.earlier:
            return False
        topics = (topic, "checks") if topic == "test" else (topic,)
        is_about_it = claim.subject.topic in topics and not claim.subject.remote
        return is_about_it and (says == "fail" or _covers_all(claim))

    tags = ("pass", "fine", "none") if says == "pass" else ("fail", "failure", "problem")
    return parts_claiming(context, is_meant, *tags)


def _covers_all(claim: CheckClaim) -> bool:
    subject = claim.subject
    is_narrowed = any((subject.names, subject.qualifiers, subject.tier, claim.reach == "part"))
    has_arguments = any(mark in subject.tool for mark in "./")  # "`go test ./a` passed"
    is_some_number = claim.count is not None and claim.reach == "plain"
    may_be_of_anything = subject.implied and bool(claim.doubt)  # "a safe state, not a broken one"
    return not (is_narrowed or has_arguments or is_some_number or may_be_of_anything)


def _fails_now(part: Part) -> bool:
    """Not so in "fixed the failing test", nor in an account of how a test works."""
    is_mended = part.has("mends") and not part.has("still")
    return part.has("fails-now", "open-problems") and not is_mended
