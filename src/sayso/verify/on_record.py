"""The findings that the ledger holds against a change, before any ruling on them."""

from collections.abc import Sequence

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.findings import Finding, Status
from sayso.proof.mutation.findings import SURVIVOR
from sayso.review.builtin.secret_history import RULE as IN_HISTORY
from sayso.review.carrying import carry_over, is_in_scope
from sayso.review.tracker import FindingTracker
from sayso.review.tracking import with_nits_weighed
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked, Verification
from sayso.verify.rulings import excuse


def on_record(view: MaskedChange, ledger: Ledger, made: Sequence[Verification]) -> list[Tracked]:
    """What `made`, the verifications of this very snapshot, found; and what others left open."""
    return list({**_recorded(view, made), **_carried(view, ledger, made)}.values())


def new_tracker(
    view: MaskedChange, ledger: Ledger, made: Sequence[Verification], fail_on: str, goal: str = ""
) -> FindingTracker:
    """It starts from all on record that a verification would not find again by itself."""
    recorded = {
        key: tracked
        for key, tracked in _recorded(view, made).items()
        if tracked.finding.status is Status.OPEN and not _is_found_anew(tracked.finding)
    }
    earlier = {**recorded, **_carried(view, ledger, made)}

    def weigh(findings: list[Tracked], present: MaskedChange) -> list[Tracked]:
        return excuse(with_nits_weighed(findings, fail_on), present, ledger)

    return FindingTracker(view, earlier.values(), weigh, goal)


def _recorded(view: MaskedChange, made: Sequence[Verification]) -> dict[str, Tracked]:
    """By key. `made` has the latest first."""
    found: dict[str, Tracked] = {}
    for verification in reversed(made):
        found = {key: each for key, each in found.items() if not _supersedes(verification, each)}
        found |= {each.finding.key: each for each in verification.findings}
    return {
        key: each
        for key, each in found.items()
        # Commits are no part of a snapshot: the same tree may have another history by now.
        if is_in_scope(each, view.change.scope.paths) and each.finding.rule != IN_HISTORY
    }


def _supersedes(later: Verification, tracked: Tracked) -> bool:
    """Whether `later` looked for the like of `tracked` again, so that its own list is complete."""
    finding = tracked.finding
    if finding.status is Status.UNANCHORED:
        return later.asked_models
    if finding.rule == SURVIVOR:
        return later.mutated
    if finding.is_from_proof:
        return later.proof is not None
    return finding.is_builtin and is_in_scope(tracked, later.paths)


def _is_found_anew(finding: Finding) -> bool:
    return finding.is_builtin and not finding.is_from_proof


def _carried(
    view: MaskedChange, ledger: Ledger, made: Sequence[Verification]
) -> dict[str, Tracked]:
    """The findings of other snapshots. One that this snapshot was shown to be free of is fixed."""
    recorded = _recorded(view, made)
    was_proven = any(each.proof and not (each.proof_gaps or each.paths) for each in made)
    carried = {}
    for tracked in carry_over(_findings_near(view.change, ledger), view):
        here = recorded.get(tracked.finding.key)
        if here and _is_settled(here, tracked):
            carried[tracked.finding.key] = here
        elif here or not (was_proven and tracked.finding.is_from_proof):
            carried[tracked.finding.key] = tracked
    return carried


def _is_settled(here: Tracked, latest: Tracked) -> bool:
    """A reviewer's silence holds until the finding is raised again, or proven."""
    if here.finding.status is not Status.FIXED:
        return False
    return here.is_proven or (latest.raised_at <= here.raised_at and not latest.is_proven)


def _findings_near(change: Change, ledger: Ledger) -> list[Tracked]:
    paths = {path for file in change.files for path in (file.path, file.old_path)}
    return ledger.findings_near(paths, change.base.commit)
