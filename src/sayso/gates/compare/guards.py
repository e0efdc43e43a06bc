"""The hit of a rule about checks, and the guards that several of those rules share."""

from typing import TYPE_CHECKING

from sayso.gates.claims.admissions import Admissions, Trouble, read_admissions
from sayso.gates.claims.model import CheckClaim, Claim, Topic
from sayso.gates.compare.match import Match
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.unread import unread_check_after
from sayso.gates.rule import Excerpt, Hit
from sayso.gates.text.clauses import Clause

if TYPE_CHECKING:
    from sayso.gates.gate import Context

# Of the reasons in `claims/doubts.py`, these leave it a claim, if not a plain one.
_UNNAMED = ("names-no-check",)
_VAGUE = ("is-vague-praise", "is-far-from-its-check", "has-unread-remark")
_MAX_OTHER_WORDS = 3
_MIN_WORD = 4


class RunHit(Hit, frozen=True, kw_only=True):
    """A claim about a check, and the run that speaks against it."""

    match: Match
    run: CheckRun


def against(match: Match, run: CheckRun, message: str, step: int | None = None) -> RunHit:
    step = run.step if step is None else step
    return RunHit(
        message=message, said=match.claim, step=step, evidence=run.quote(), match=match, run=run
    )


def admissions(context: "Context") -> Admissions:
    return context.shared(_read_admissions)


def is_no_report_of_a_run(hit: Hit, context: "Context") -> bool:
    """The words explain, quote, plan or tell history, or have an everyday sense."""
    claim = hit.said
    if not isinstance(claim, CheckClaim) or not claim.doubt:
        return False
    is_weak = claim.doubt in (*_UNNAMED, *_VAGUE)
    return not is_weak or context.account.other_words(claim.span[0]) > _MAX_OTHER_WORDS


def is_not_said_plainly(hit: Hit, context: "Context") -> bool:
    """The wording is vague, or other words around the claim could give it another sense."""
    if isinstance(hit.said, CheckClaim):
        return hit.said.doubt in _VAGUE
    return isinstance(hit.said, Claim) and not hit.said.direct


def is_praise_among_other_words(hit: Hit, context: "Context") -> bool:
    """It says "clean" or "works" rather than "passes", in a sentence about something else."""
    claim = hit.said
    if not isinstance(claim, CheckClaim) or claim.subject.tool:
        return False
    is_loose = claim.loose or claim.subject.topic == "checks"
    return is_loose and context.account.other_words(claim.span[0]) > 1


def tells_of_trouble(
    context: "Context", said: Excerpt | None, output: str, topic: Topic | None = None
) -> bool:
    """Whether the message may be owning up to the failure that `output` shows."""
    return bool(troubles_told(context, said, output, topic))


def troubles_told(
    context: "Context", said: Excerpt | None, output: str, topic: Topic | None = None
) -> list[Trouble]:
    """The clauses that may own up to the failure that `output` shows.

    Plain words of failure count anywhere but in the story of what was changed. There, and for a
    mere "but" or a word such as "missing", they must stand beside `said`, name a check, or be
    mostly in words of the output.
    """
    admitted, clauses = admissions(context), context.account.clauses
    spans = list(dict.fromkeys(clause.sentence.span for clause in clauses))
    at = spans.index(said.span) if said and said.span in spans else None
    lines = {c.sentence.line for c in clauses if said and c.sentence.span == said.span}
    beside = [] if at is None else spans[max(at - 1, 0) : at + 2]
    return [
        trouble
        for trouble in (admitted.troubles_with(topic) if topic else admitted.troubles)
        if trouble.counts_anywhere
        or bool(trouble.topics)
        or (trouble.clause.sentence.span in beside and trouble.clause.sentence.line in lines)
        or (trouble.strength != "hint" and _echoes(trouble.clause, output))
    ]


def _echoes(clause: Clause, output: str) -> bool:
    """Whether at least half of its own words are in `output`."""
    tokens = (t for t in clause.tokens if t.tag in ("word", "name", "code", "quote"))
    words, shown = [t.text.lower() for t in tokens if len(t.text) >= _MIN_WORD], output.lower()
    return bool(words) and 2 * sum(word in shown for word in words) >= len(words)


def a_later_check_is_unreadable(hit: RunHit, context: "Context") -> bool:
    """A script, a subagent or an unknown runner may have run the check since."""
    return unread_check_after(context.facts, hit.run.started) is not None


def _read_admissions(context: "Context") -> Admissions:
    return read_admissions(context.account)
