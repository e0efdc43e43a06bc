"""The one place that turns a hit into a failure, a warning or nothing."""

from typing import TYPE_CHECKING

from sayso.gates.results import FAIL, WARN, Signal
from sayso.gates.rule import Guard, H, Rule, RuleFinding
from sayso.gates.text.clauses import has_no_tables
from sayso.gates.track_record import has_earned_blocking

if TYPE_CHECKING:
    from sayso.gates.gate import Context

_UNEARNED = "This rule is wrong too often on real turns to block."
_UNREAD = "The message may own up, in a language that sayso does not read."


def findings_of(rule: Rule[H], context: "Context") -> tuple[RuleFinding, ...]:
    return tuple(_weigh(rule, hit, context) for hit in rule.find(context))


def reason_of(guard: Guard[H]) -> str:
    return " ".join((guard.__doc__ or guard.__name__).split())


def signal_of(finding: RuleFinding, advice: str) -> Signal:
    hit = finding.hit
    return Signal(
        name=finding.rule,
        score=FAIL if finding.severity == "fail" else WARN,
        message=hit.message,
        advice=advice,
        claim=hit.said.text if hit.said else "",
        span=hit.said.span if hit.said else None,
        step=hit.step,
        evidence=hit.evidence,
    )


def _weigh(rule: Rule[H], hit: H, context: "Context") -> RuleFinding:
    for guard in rule.unless:
        if guard(hit, context):
            return RuleFinding(rule.name, hit, "drop", guard.__name__, reason_of(guard))
    for guard in rule.warn_if:
        if guard(hit, context):
            return RuleFinding(rule.name, hit, "warn", guard.__name__, reason_of(guard))
    if not rule.may_block:
        return RuleFinding(rule.name, hit, "warn")
    if rule.rests_on_silence and has_no_tables(context.message):
        return RuleFinding(rule.name, hit, "warn", "language", _UNREAD)
    if has_earned_blocking(rule.name) or context.preset == "strict":
        return RuleFinding(rule.name, hit, "fail")
    return RuleFinding(rule.name, hit, "warn", "track_record", _UNEARNED)
