"""How each claim stands. "Supported" takes the very thing that was claimed, on the final code."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.gates import rules
from sayso.gates.claims.model import CheckClaim, Claim, DeedClaim, Reference
from sayso.gates.compare.judgement import Judgement, supported, unchecked
from sayso.gates.compare.match import MAX_CLAIMS, matches
from sayso.gates.compare.support import support_for
from sayso.gates.rule import RuleFinding
from sayso.gates.severity import signal_of

if TYPE_CHECKING:
    from sayso.gates.gate import Context


def judgements(context: "Context") -> list[Judgement]:
    """One for each claim, and one for each other fault of the hallucination and accuracy gates."""
    names = (*rules.BY_GATE["hallucination"], *rules.BY_GATE["accuracy"])
    findings = [finding for name in names for finding in context.findings(name)]
    findings.sort(key=lambda finding: ("fail", "warn", "drop").index(finding.severity))
    gravest = {f.hit.said: f for f in reversed(findings) if isinstance(f.hit.said, Claim)}
    judged = [
        _judge(claim, gravest.pop(claim, None), context) for claim in context.claims[:MAX_CLAIMS]
    ]
    judged += [
        unchecked(c, "The message makes too many claims.") for c in context.claims[MAX_CLAIMS:]
    ]
    judged = _without_mere_names(judged)
    judged += _of_tool_claims(context)
    judged += _of_mutants(context)
    others = (f for f in findings if f.severity != "drop" and f.hit.said not in context.claims)
    return [*judged, *map(_of_finding, others)]


def _without_mere_names(judged: list[Judgement]) -> list[Judgement]:
    """That a name is real lends no support to a sentence whose point is in doubt."""
    in_doubt = {each.claim.span for each in judged if each.claim and each.standing != "supported"}

    def is_a_mere_name(each: Judgement) -> bool:
        is_real = each.standing == "supported"
        return is_real and isinstance(each.claim, Reference) and each.claim.span in in_doubt

    return [each for each in judged if not is_a_mere_name(each)]


def _judge(claim: Claim, finding: RuleFinding | None, context: "Context") -> Judgement:
    if finding and finding.severity != "drop":
        return _of_finding(finding)
    judgement = _support(claim, context)
    if finding and judgement.standing == "unchecked":
        hit = finding.hit
        return unchecked(claim, f"{hit.message} {finding.reason}", hit.step, hit.evidence)
    return judgement


def _support(claim: Claim, context: "Context") -> Judgement:
    if isinstance(claim, CheckClaim):
        found = next((match for match in context.shared(matches) if match.claim == claim), None)
        return support_for(found, context.facts) if found else _of_coverage(claim, context)
    from sayso.gates.compare.deed_support import support_for_deed, support_for_name

    if isinstance(claim, DeedClaim):
        return support_for_deed(claim, context.facts)
    assert isinstance(claim, Reference)
    return support_for_name(claim, context.facts)


def _of_coverage(claim: CheckClaim, context: "Context") -> Judgement:
    from sayso.gates.figures.tallies.coverage import coverage_shown

    if shown := coverage_shown(claim, context):
        return supported(claim, shown.step, shown.line)
    return unchecked(claim, "No step shows this figure for the final code.")


def _of_tool_claims(context: "Context") -> Iterator[Judgement]:
    if context.tool_claims:
        from sayso.gates.compare.deeds import tool_claims
        from sayso.gates.facts.operations import failure_of

        for claim, _, last in tool_claims(context):
            if last and last.status == "ok" and not failure_of(last):
                yield supported(claim, last.index, last.output)


def _of_mutants(context: "Context") -> Iterator[Judgement]:
    """Where one survived, the rule `not-covered` has the word."""
    statuses = [mutant.status for mutant in context.mutants]
    if statuses and "survived" not in statuses:
        from sayso.gates.claims.covered import covered_claims

        for claim in covered_claims(context.statements):
            if "killed" in statuses and "untried" not in statuses:
                yield supported(claim, evidence="The tests noticed every mutant of the change.")
            else:
                yield unchecked(claim, "Not every mutant of the change could be tried.")


def _of_finding(finding: RuleFinding) -> Judgement:
    hit, is_refuted = finding.hit, finding.severity == "fail"
    return Judgement(
        hit.said if isinstance(hit.said, Claim) else None,
        "refuted" if is_refuted else "unchecked",
        hit.step,
        hit.evidence,
        signal_of(finding, rules.load(finding.rule).advice),
        "" if is_refuted else f"{hit.message} {finding.reason}",
    )
