"""Follows findings from round to round: which are the same, and which a round passed over."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from sayso.change.masked import MaskedChange
from sayso.findings import Finding, Severity, Status, finding_key, short_id
from sayso.matching import same_issue
from sayso.review.anchoring import pin
from sayso.review.sightings import same_issues, seen_again, unsettled, with_code_of
from sayso.store.ledger.records import Tracked

_MAX_WORK = 50


def amended(tracked: Tracked, **fields: Any) -> Tracked:
    """`tracked` with these fields of its finding replaced."""
    return replace(tracked, finding=replace(tracked.finding, **fields))


def with_nits_weighed(findings: Iterable[Tracked], fail_on: str) -> list[Tracked]:
    """An unsettled Nit is open where Nits fail, and deferred elsewhere."""
    status = Status.OPEN if Severity.NIT.reaches(fail_on) else Status.DEFERRED

    def is_unsettled_nit(finding: Finding) -> bool:
        return finding.severity is Severity.NIT and finding.status in (Status.OPEN, Status.DEFERRED)

    return [amended(t, status=status) if is_unsettled_nit(t.finding) else t for t in findings]


def absorb(
    known: Sequence[Tracked],
    raised: Sequence[Tracked],
    model: str,
    view: MaskedChange,
) -> tuple[list[Tracked], list[str]]:
    """`known` with what `model` just raised, and the keys under which each of those now stands."""
    merged, keys = list(known), []
    taken = {tracked.finding.key for tracked in known}
    for earlier, reports in same_issues(known, raised, view):
        gravest = min(reports, key=lambda tracked: tracked.finding.severity.rank)
        sighting = stamped(with_code_of(amended(gravest, models=(model,)), reports), view)
        if earlier is None:
            merged.append(sighting := named(sighting, taken))
            taken.add(sighting.finding.key)
        else:
            merged[earlier] = sighting = seen_again(known[earlier], sighting)
        keys.append(sighting.finding.key)
    return merged, keys


def passed_over(
    known: Sequence[Tracked], raised: Collection[str], unread: Collection[str], read_at: float
) -> Iterator[Tracked]:
    """The unsettled findings that a round made at `read_at` could have raised, and did not."""
    unplaced = [
        tracked.finding
        for tracked in known
        if tracked.finding.status is Status.UNANCHORED and tracked.finding.key in raised
    ]
    for tracked in known:
        finding = tracked.finding
        was_in_view = tracked.raised_at <= read_at and finding.path not in unread
        if finding.status in (Status.OPEN, Status.DEFERRED) and was_in_view:
            is_raised = finding.key in raised or any(same_issue(finding, f) for f in unplaced)
            if not is_raised:
                yield tracked


def stamped(tracked: Tracked, view: MaskedChange) -> Tracked:
    """`tracked` as raised on `view` just now."""
    finding = tracked.finding
    if finding.status is not Status.UNANCHORED:
        tracked = amended(tracked, status=unsettled(finding))
    change = view.change
    return replace(
        tracked,
        base=change.base.commit,
        tree=change.tree,
        branch=view.branch,
        staged=change.scope.staged,
        head=change.scope.head or "",
        landmarks=view.landmarks,
        work=tuple(view.files)[:_MAX_WORK],
        fingerprint=view.fingerprint,
    )


def as_tracked(
    findings: Iterable[Finding], view: MaskedChange, taken: Iterable[str] = ()
) -> Iterator[Tracked]:
    """Findings that sayso raised itself on `view` just now, under keys that are not `taken`."""
    keys = set(taken)
    for finding in findings:
        tracked = named(stamped(pin(finding, view), view), keys)
        keys.add(tracked.finding.key)
        yield tracked


def named(tracked: Tracked, taken: Collection[str], ordinal: int = 1) -> Tracked:
    """`tracked` under the first key from `ordinal` on that is not `taken`."""
    finding = tracked.finding
    while (key := finding_key(finding.path, finding.title, ordinal)) in taken:
        ordinal += 1
    uid = f"{short_id(key)}-{short_id(tracked.base + tracked.code)}"
    return replace(amended(tracked, key=key, id=short_id(key)), uid=uid)
