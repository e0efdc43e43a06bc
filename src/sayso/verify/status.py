"""Whether the present change has a verification, from the ledger alone."""

from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.errors import INCOMPLETE
from sayso.findings import Finding, Status
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Verification
from sayso.verify.assessment import assess, covering
from sayso.verify.outcome import EXIT_CODES, Outcome
from sayso.verify.rulings import AddedWaiver


class ChangeStatus(Struct, frozen=True, kw_only=True):
    schema: int = 1
    outcome: Outcome | Literal["unverified"]
    base: str
    base_label: str
    tree: str
    head: str | None = None
    """The commit, if it is not the working files that were asked about."""
    verified_at: str | None = None
    reviewed_by: tuple[str, ...] = ()
    base_settings: bool = False
    """Models have reviewed all of it under the settings of the base commit."""
    findings: tuple[Finding, ...] = ()
    waivers: tuple[AddedWaiver, ...] = ()
    incomplete: tuple[str, ...] = ()
    claims_hold: bool = True
    proof: msgspec.Raw = msgspec.Raw(b"null")
    needs_proof: bool = False
    """Only a verification with `--prove` can make it pass."""
    notes: tuple[str, ...] = ()
    """What the change does to its own settings."""

    @property
    def exit_code(self) -> int:
        return INCOMPLETE if self.outcome == "unverified" else EXIT_CODES[self.outcome]


def status_of(change: Change, ledger: Ledger, notes: tuple[str, ...] = ()) -> ChangeStatus:
    """`notes` on the settings stand in until a verification has recorded its own."""
    view = MaskedChange(change)
    made = ledger.verifications(change.tree, change.base.commit) if change.files else []
    assessment = assess(view, ledger, made)
    still_open = (each for each in assessment.tracked if each.finding.status is Status.OPEN)
    status = ChangeStatus(
        outcome=assessment.outcome or "unverified",
        base=change.base.commit,
        base_label=change.base.label,
        tree=change.tree,
        head=change.scope.head,
        findings=tuple(f for f in assessment.findings if f.status is not Status.FIXED),
        waivers=assessment.waivers,
        incomplete=assessment.gaps,
        needs_proof=any(each.is_proven for each in still_open),
        notes=notes,
    )
    if not made:
        return status
    whole = covering(view, made)
    review = next((each for each in whole if each.asked_models), (whole or made)[0])
    return replace(
        status,
        verified_at=review.timestamp,
        reviewed_by=tuple(dict.fromkeys(m for each in reversed(whole) for m in each.reviewed_by)),
        base_settings=any(map(_is_full_review, whole)),
        claims_hold=made[0].claims_hold,
        proof=msgspec.Raw(next((each.proof for each in made if each.proof), "null").encode()),
        needs_proof=status.needs_proof or bool(whole and whole[0].proof_gaps),
        notes=notes if review.notes is None else review.notes,
    )


def _is_full_review(verification: Verification) -> bool:
    return (
        verification.base_settings
        and bool(verification.reviewed_by)
        and not verification.incomplete
    )
