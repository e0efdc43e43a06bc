"""Follows findings across rounds and runs: which are the same, still there, fixed or gone."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from sayso.change.locating import Span
from sayso.change.masked import MaskedChange
from sayso.change.reading import within
from sayso.findings import Finding, Severity, Status, finding_key, short_id
from sayso.matching import group, same_issue
from sayso.store.ledger.records import Tracked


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
    if not finding.path or not tracked.code or tracked.tree == view.change.tree:
        return replace(tracked, code_changed=False)
    path = view.present_name(finding.path)
    span = _span(amended(tracked, path=path), view)
    # Removed code always stands in the base; it has changed once the change no longer removes it.
    restored = finding.side == "old" and span and not view.touching(path, "old", [span])
    if span is None or restored:
        return replace(amended(tracked, path=path), code_changed=True)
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
    for earlier, reports in _same_issues(known, raised):
        gravest = min(reports, key=lambda tracked: tracked.finding.severity.rank)
        sighting = stamped(amended(gravest, models=(model,)), view, branch)
        if earlier is None:
            merged.append(sighting := named(sighting, taken))
            taken.add(sighting.finding.key)
        else:
            merged[earlier] = sighting = _seen_again(known[earlier], sighting)
        keys.append(sighting.finding.key)
    return merged, keys


def settle(
    known: Iterable[Tracked],
    raised: Collection[str],
    model: str,
    view: MaskedChange,
    unread: Collection[str],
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
    )


def stamped(tracked: Tracked, view: MaskedChange, branch: str | None) -> Tracked:
    """`tracked` as raised on `view` just now."""
    finding = tracked.finding
    if finding.status is not Status.UNANCHORED:
        tracked = amended(tracked, status=_unsettled(finding))
    change = view.change
    return replace(
        tracked,
        base=change.base.commit,
        tree=change.tree,
        branch=branch,
        fingerprint=view.fingerprint,
    )


def named(tracked: Tracked, taken: Collection[str]) -> Tracked:
    finding, ordinal = tracked.finding, 1
    while (key := finding_key(finding.path, finding.title, ordinal)) in taken:
        ordinal += 1
    uid = f"{short_id(key)}-{short_id(tracked.base + tracked.code)}"
    return replace(amended(tracked, key=key, id=short_id(key)), uid=uid)


def _unsettled(finding: Finding) -> Status:
    return Status.DEFERRED if finding.severity is Severity.NIT else Status.OPEN


def _span(tracked: Tracked, view: MaskedChange) -> Span | None:
    finding = tracked.finding
    return view.locate(finding.path or "", finding.side, tracked.code, finding.line)


def _may_stay_open(tracked: Tracked, view: MaskedChange) -> bool:
    finding = tracked.finding
    if finding.severity is Severity.NIT or finding.status is Status.UNANCHORED:
        return False
    if finding.is_builtin:  # the checks raise their own again, unless only a fix showed it
        return tracked.from_fix and tracked.fingerprint == view.fingerprint
    return within(finding.path or "", view.change.scope.paths)


def _bears_on(tracked: Tracked, view: MaskedChange, branch: str | None) -> bool:
    finding = tracked.finding
    path = finding.path or ""
    if tracked.fingerprint == view.fingerprint:
        return True
    if tracked.in_changed_file and path not in view.files:
        return False
    if tracked.branch == branch and tracked.base == view.change.base.commit:
        return True
    # After a rebase, or on another branch, a finding follows its code.
    span = _span(tracked, view)
    if span and not tracked.in_diff:
        return tracked.in_changed_file and tracked.branch == branch and _in_a_hunk(tracked, view)
    return bool(span and view.touching(path, finding.side, [span]))


def _in_a_hunk(tracked: Tracked, view: MaskedChange) -> bool:
    hunks = view.files[tracked.finding.path or ""].hunks
    numbers = {line.number for hunk in hunks for line in hunk.lines if line.sign == " "}
    return tracked.finding.line in numbers


def _is_unfixed(earlier: Tracked, present: Tracked, view: MaskedChange) -> bool:
    """A fix that was undone is no fix."""
    if earlier.finding.status is not Status.FIXED:
        return True
    code_is_back = earlier.code_changed and not present.code_changed
    return code_is_back or earlier.fingerprint == view.fingerprint


def _same_issues(
    known: Sequence[Tracked], raised: Sequence[Tracked]
) -> list[tuple[int | None, list[Tracked]]]:
    """The new reports by issue, each with the index of the known finding that it repeats."""
    issues = []
    for anchored in (True, False):  # a quote that is nowhere has no vote
        pool = [
            (index, tracked)
            for index, tracked in enumerate([*known, *raised])
            if (tracked.finding.status is not Status.UNANCHORED) == anchored
            and not tracked.finding.is_builtin
        ]
        reports = [("known" if i < len(known) else "new", t.finding) for i, t in pool]
        for members in group(reports):
            indices = sorted(pool[member][0] for member in members)
            new = [index - len(known) for index in indices if index >= len(known)]
            if new:
                issues.append((new[0], indices[0] if indices[0] < len(known) else None, new))
    return [(earlier, [raised[i] for i in new]) for _, earlier, new in sorted(issues)]


def _seen_again(earlier: Tracked, sighting: Tracked) -> Tracked:
    """One finding under its first key: in the graver words, and at its present place."""
    old, new = earlier.finding, sighting.finding
    takes_over = new.severity.rank < old.severity.rank or earlier.code_changed
    kept = sighting if takes_over else earlier
    models = tuple(dict.fromkeys([*old.models, *new.models]))
    anchored = new.status is not Status.UNANCHORED
    finding = replace(
        kept.finding,
        key=old.key,
        id=old.id,
        models=models,
        severity=min(old.severity, new.severity, key=lambda severity: severity.rank),
        confidence="high" if anchored and len(models) > 1 else "single",
        suggestion=kept.finding.suggestion or new.suggestion or old.suggestion,
        reproducer=old.reproducer or new.reproducer,
        note="",
    )
    return replace(
        kept,
        uid=earlier.uid,
        finding=replace(finding, status=_unsettled(finding)) if anchored else finding,
        base=sighting.base,
        tree=sighting.tree,
        branch=sighting.branch,
        fingerprint=sighting.fingerprint,
    )
