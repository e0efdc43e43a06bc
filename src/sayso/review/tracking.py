"""Follows findings across rounds and runs: which are the same, still there, fixed or gone."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from sayso.change.locating import squeeze
from sayso.change.masked import MaskedChange
from sayso.change.reading import within
from sayso.findings import Severity, Status, finding_key, short_id
from sayso.matching import same_issue
from sayso.review.sightings import place_of, same_issues, seen_again, unsettled, with_code_of
from sayso.store.ledger.records import Tracked

_DISTINCTIVE_CODE = 12


def amended(tracked: Tracked, **fields: Any) -> Tracked:
    """`tracked` with these fields of its finding replaced."""
    return replace(tracked, finding=replace(tracked.finding, **fields))


def carry_over(stored: Iterable[Tracked], view: MaskedChange, branch: str | None) -> list[Tracked]:
    """The findings of earlier runs, given latest first, that still bear on this change.

    Nothing is ever marked as gone: work that is stashed, verified and brought back finds its
    findings waiting.
    """
    carried: dict[str, Tracked] = {}
    for earlier in stored:
        if earlier.finding.key not in carried and _may_stay_open(earlier, view):
            tracked = relocated(earlier, view)
            if _bears_on(tracked, view, branch) and _is_unfixed(earlier, tracked, view):
                carried[tracked.finding.key] = amended(tracked, status=Status.OPEN, note="")
    return list(reversed(carried.values()))


def relocated(tracked: Tracked, view: MaskedChange) -> Tracked:
    """`tracked` at the place where its code stands in `view`, if it still does."""
    finding = tracked.finding
    if not finding.path or not tracked.code:
        return replace(tracked, code_changed=False)
    path = _present_file(tracked, view)
    span = place_of(amended(tracked, path=path), view)
    # Removed code always stands in the base; it has changed once the change no longer removes it.
    was_removed = finding.side == "old" and tracked.in_diff
    if span is None or (was_removed and not view.touching(path, "old", [span])):
        return replace(amended(tracked, path=path), code_changed=tracked.tree != view.change.tree)
    line = finding.line if finding.line and not span.distance(finding.line) else span.first
    return replace(amended(tracked, path=path, line=line), code_changed=False)


def absorb(
    known: Sequence[Tracked],
    raised: Sequence[Tracked],
    model: str,
    view: MaskedChange,
    branch: str | None,
) -> tuple[list[Tracked], list[str]]:
    """`known` with what `model` just raised, and the keys under which each of those now stands."""
    merged, keys = list(known), []
    taken = {tracked.finding.key for tracked in known}
    for earlier, reports in same_issues(known, raised, view):
        gravest = min(reports, key=lambda tracked: tracked.finding.severity.rank)
        sighting = stamped(with_code_of(amended(gravest, models=(model,)), reports), view, branch)
        if earlier is None:
            merged.append(sighting := named(sighting, taken))
            taken.add(sighting.finding.key)
        else:
            merged[earlier] = sighting = seen_again(known[earlier], sighting)
        keys.append(sighting.finding.key)
    return merged, keys


def settle(
    known: Iterable[Tracked],
    raised: Collection[str],
    model: str,
    view: MaskedChange,
    unread: Collection[str],
    read_at: float,
) -> list[Tracked]:
    """Mark as fixed what a completed round by `model` no longer raises, where that tells."""
    known = list(known)
    unplaced = [
        tracked.finding
        for tracked in known
        if tracked.finding.status is Status.UNANCHORED and tracked.finding.key in raised
    ]

    def is_fixed(tracked: Tracked) -> bool:
        finding = tracked.finding
        return (
            can_settle(tracked, model, view)
            and tracked.raised_at <= read_at
            and finding.key not in raised
            and finding.path not in unread
            and not any(same_issue(finding, other) for other in unplaced)
        )

    return [amended(t, status=Status.FIXED) if is_fixed(t) else t for t in known]


def can_settle(tracked: Tracked, model: str, view: MaskedChange) -> bool:
    """Whether `model`'s silence would show a fix. On unchanged code, nobody's does."""
    finding = tracked.finding
    return (
        finding.status in (Status.OPEN, Status.DEFERRED)
        and not finding.is_builtin
        and tracked.fingerprint != view.fingerprint
        and (tracked.code_changed or model in finding.models)
        and view.differs_from(tracked.tree)  # a narrower scope or another base changes no code
    )


def stamped(tracked: Tracked, view: MaskedChange, branch: str | None) -> Tracked:
    """`tracked` as raised on `view` just now."""
    finding = tracked.finding
    if finding.status is not Status.UNANCHORED:
        tracked = amended(tracked, status=unsettled(finding))
    change = view.change
    return replace(
        tracked,
        base=change.base.commit,
        tree=change.tree,
        branch=branch,
        staged=change.scope.staged,
        landmarks=() if tracked.in_diff else view.landmarks,
        fingerprint=view.fingerprint,
    )


def named(tracked: Tracked, taken: Collection[str], ordinal: int = 1) -> Tracked:
    """`tracked` under the first key from `ordinal` on that is not `taken`."""
    finding = tracked.finding
    while (key := finding_key(finding.path, finding.title, ordinal)) in taken:
        ordinal += 1
    uid = f"{short_id(key)}-{short_id(tracked.base + tracked.code)}"
    return replace(amended(tracked, key=key, id=short_id(key)), uid=uid)


def _present_file(tracked: Tracked, view: MaskedChange) -> str:
    """Git shows no rename for a file that the base never had, so that one is found by its code."""
    finding = tracked.finding
    path = view.present_name(finding.path or "")
    may_have_moved = (
        finding.status is Status.OPEN
        and tracked.base == view.change.base.commit
        and len(squeeze(tracked.code)) >= _DISTINCTIVE_CODE
        and path not in view.files
        and not view.listing(path)
    )
    added = (file.path for file in view.change.files if may_have_moved and file.status == "added")
    return next((name for name in added if view.locate(name, "new", tracked.code)), path)


def _may_stay_open(tracked: Tracked, view: MaskedChange) -> bool:
    finding, path = tracked.finding, tracked.finding.path or ""
    if finding.severity is Severity.NIT or finding.status is Status.UNANCHORED:
        return False
    if not within(path, view.change.scope.paths):
        return False
    if finding.is_builtin:  # the checks raise their own again, unless only a fix showed it
        return tracked.from_fix and not view.differs_from(tracked.tree, path)
    is_near = tracked.base == view.change.base.commit or view.present_name(path) in view.files
    return is_near or view.continues(tracked.landmarks)


def _bears_on(tracked: Tracked, view: MaskedChange, branch: str | None) -> bool:
    finding = tracked.finding
    path = finding.path or ""
    if tracked.fingerprint == view.fingerprint:
        return True
    if tracked.in_changed_file and path not in view.files:
        return False
    if tracked.branch == branch and tracked.base == view.change.base.commit:
        return True
    # After a rebase, or on another branch, a finding follows its code, or the work that broke it.
    span = place_of(tracked, view)
    if span and not tracked.in_diff:
        return view.continues(tracked.landmarks)
    return bool(span and view.touching(path, finding.side, [span]))


def _is_unfixed(earlier: Tracked, present: Tracked, view: MaskedChange) -> bool:
    """A fix that was undone is no fix."""
    if earlier.finding.status is not Status.FIXED:
        return True
    code_is_back = earlier.code_changed and not present.code_changed
    return code_is_back or earlier.fingerprint == view.fingerprint
