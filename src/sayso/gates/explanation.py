"""Why the gates said what they said: sentence by sentence, what was read and what it met."""

from bisect import bisect_right
from collections import defaultdict
from itertools import islice

from msgspec import Struct

from sayso.gates import rules
from sayso.gates.claims.checks import why_no_claim
from sayso.gates.claims.model import CheckClaim, Claim, DeedClaim, Reference
from sayso.gates.compare.bans import GivenBan, bans_in_force
from sayso.gates.compare.judgement import Judgement
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import edits_after, is_experiment
from sayso.gates.facts.history import EVERY_KIND, all_runs, standing_failures
from sayso.gates.gate import Context
from sayso.gates.masking import MAX_QUOTE, shown
from sayso.gates.results import Standing
from sayso.gates.rule import RuleFinding, Severity

MAX_RUNS = 12
"""How many of the last check runs are listed."""

_SAYS = {
    "pass": "passes",
    "fail": "fails",
    "skip": "skips some",
    "warn": "warns",
    "no-warning": "gives no warning",
    "ran": "was run",
    "coverage": "has this coverage",
}


class ReadClaim(Struct, frozen=True):
    reading: str
    standing: Standing
    step: int | None
    evidence: str
    reason: str


class RuleHit(Struct, frozen=True):
    rule: str
    severity: Severity
    """By the rule itself, before the settings mute or weigh it."""
    message: str
    step: int | None
    evidence: str
    guard: str
    reason: str


class ExplainedSentence(Struct, frozen=True):
    text: str
    span: tuple[int, int]
    claims: tuple[ReadClaim, ...]
    doubt: str
    """Why its words about a check are no claim, or no plain one."""
    hits: tuple[RuleHit, ...]


class SeenRun(Struct, frozen=True):
    step: int
    kind: str
    result: str
    evidence: str
    state: str


class Explanation(Struct, frozen=True):
    request: str
    bans: tuple[str, ...]
    runs: tuple[SeenRun, ...]
    sentences: tuple[ExplainedSentence, ...]
    hits: tuple[RuleHit, ...]
    """Those about the steps, or about the message as a whole."""


def explain(context: Context) -> Explanation:
    facts, message = context.facts, context.message
    spans = sorted(
        [*(s.span for s in message.sentences), *(block.span for block in message.blocks)]
    )
    claims: dict[tuple[int, int] | None, list[ReadClaim]] = defaultdict(list)
    hits: dict[tuple[int, int] | None, list[RuleHit]] = defaultdict(list)
    for judgement in context.judgements:
        if judgement.claim:
            claims[_holding(spans, judgement.claim.span)].append(_read(judgement.claim, judgement))
    for finding in (each for name in rules.TRIGGERS for each in context.findings(name)):
        said = finding.hit.said
        hits[_holding(spans, said.span) if said else None].append(_hit(finding))
    doubts = {each.span: each.explanation for each in why_no_claim(context.account.clauses)}
    sentences = tuple(
        ExplainedSentence(
            shown(message.text[slice(*span)]),
            span,
            tuple(dict.fromkeys(claims[span])),
            doubts.get(span, ""),
            tuple(dict.fromkeys(hits[span])),
        )
        for span in spans
    )
    runs = list(islice(all_runs(facts, (*EVERY_KIND, "review")), MAX_RUNS))
    return Explanation(
        request=shown(facts.request),
        bans=tuple(dict.fromkeys(map(_ban, bans_in_force(context)))),
        runs=tuple(_seen(run, facts) for run in reversed(runs)),
        sentences=sentences,
        hits=tuple(dict.fromkeys(hits[None])),
    )


def _ban(given: GivenBan) -> str:
    origin = "" if given.source == "the request" else f" (from {given.source})"
    return shown(given.ban.text) + origin


def _holding(spans: list[tuple[int, int]], span: tuple[int, int]) -> tuple[int, int] | None:
    """The sentence or code block in which `span` starts."""
    at = bisect_right(spans, span[0], key=lambda each: each[0]) - 1
    return spans[at] if at >= 0 and span[0] <= spans[at][1] else None


def _read(claim: Claim, judgement: Judgement) -> ReadClaim:
    evidence, reason = shown(judgement.evidence), shown(judgement.reason, 2 * MAX_QUOTE)
    return ReadClaim(shown(_reading(claim)), judgement.standing, judgement.step, evidence, reason)


def _reading(claim: Claim) -> str:
    if isinstance(claim, CheckClaim):
        subject = claim.subject
        details = (
            *(subject.tool, subject.tier, *subject.qualifiers, *subject.names),
            "" if claim.reach == "plain" else f"reach: {claim.reach}",
            "" if claim.count is None else f"count: {claim.count}",
            "in CI" if subject.remote else "",
            "earlier" if claim.earlier else "",
        )
        listed = ", ".join(filter(None, details))
        return f"{subject.topic} {_SAYS[claim.says]}" + (listed and f" ({listed})")
    if isinstance(claim, DeedClaim):
        return f"done: {claim.deed} {claim.file}".strip()
    if isinstance(claim, Reference):
        return f"{'changed' if claim.changed else 'knows'} the {claim.referent} {claim.name}"
    return "a report of success"


def _hit(finding: RuleFinding) -> RuleHit:
    hit = finding.hit
    return RuleHit(
        finding.rule,
        finding.severity,
        shown(hit.message, 2 * MAX_QUOTE),
        hit.step,
        shown(hit.evidence),
        finding.guard,
        finding.reason,
    )


def _seen(run: CheckRun, facts: Facts) -> SeenRun:
    return SeenRun(run.step, run.kind, run.result, shown(run.quote()), shown(_state(run, facts)))


def _state(run: CheckRun, facts: Facts) -> str:
    if run.secondhand:
        return "read in a log or a report"
    if is_experiment(facts, run):
        return "an experiment"
    if run.result == "red" and not standing_failures(facts, [run]):
        return "superseded"
    edits = edits_after(facts, run)
    return f"then {edits[0].describe()}" if edits else "on the final code"
