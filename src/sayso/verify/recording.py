"""Writes a verification into the ledger."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.findings import Status
from sayso.review.builtin import secret_history
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked, Verification
from sayso.text import counted, utc_timestamp
from sayso.verify import caveats
from sayso.verify.assessment import Assessment
from sayso.verify.held_base import held_at, note_open_findings
from sayso.verify.model import Evidence


def as_record(evidence: Evidence) -> Verification:
    """As yet without an outcome, which also rests on what the ledger holds."""
    change, review, proven = evidence.view.change, evidence.review, evidence.proven
    configured = evidence.project.settings.verify
    is_weakened = bool(evidence.options.lens) or evidence.settings.rounds < configured.rounds
    proof_gaps = tuple(caveats.proof_gaps(evidence))
    return Verification(
        base=change.base.commit,
        tree=change.tree,
        outcome="",
        timestamp=utc_timestamp(),
        asked_models=review.is_wanted,
        as_configured=not is_weakened,
        reviewed_by=review.reviewed_by,
        findings=tuple(_as_verified(evidence.tracked, change)),
        incomplete=tuple(dict.fromkeys([*caveats.review_gaps(evidence), *proof_gaps])),
        proof_gaps=proof_gaps,
        mutated=proven is not None and proven.proof.mutants is not None,
        paths=change.scope.paths,
        unchecked=change.scope.unchecked,
        held_at=held_at(change),
        fail_on=evidence.settings.fail_on,
        base_settings=evidence.project.base_settings and not is_weakened,
        claims_hold=evidence.claims_hold,
        proof=msgspec.json.encode(proven.proof).decode() if proven else None,
        notes=evidence.project.notes,
    )


def record(
    ledger: Ledger, verification: Verification, assessment: Assessment, view: MaskedChange
) -> None:
    in_history = [each for each in assessment.tracked if each.finding.rule == secret_history.RULE]
    if not (view.change.files or in_history):
        return
    verification = replace(
        verification,
        outcome=assessment.outcome or "",
        findings=(*verification.findings, *_as_verified(in_history, view.change)),
    )
    with ledger.transaction():
        ledger.record_verification(verification, _audit_line(verification))
        note_open_findings(view, verification.findings, ledger)


def _as_verified(findings: Iterable[Tracked], change: Change) -> Iterator[Tracked]:
    """Those that were carried over, too, are judged and waived on this snapshot from now on."""
    return (replace(each, head=change.scope.head or "") for each in findings)


def _audit_line(verification: Verification) -> str:
    findings = verification.findings
    still_open = sum(each.finding.status is Status.OPEN for each in findings)
    return (
        f"[VERIFY] outcome={verification.outcome} | base={verification.base[:12]} | "
        f"tree={verification.tree[:12]} | models={','.join(verification.reviewed_by) or 'none'} | "
        f"open={still_open} of {counted(len(findings), 'finding')} | "
        f"timestamp={verification.timestamp}"
    )
