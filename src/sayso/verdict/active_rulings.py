"""Which ruling holds for a finding today."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sayso.change.locating import Span, same_code
from sayso.change.masked import MaskedChange
from sayso.change.skipping import WAIVERS_FILE
from sayso.findings import Status
from sayso.matching import surely_same_issue
from sayso.store.ledger.records import Result, Ruling, Tracked
from sayso.verdict.grounds import stands, stands_but_for_comments

_EXCUSES = {Result.DISMISS_VERIFIED: Status.DISMISSED, Result.WAIVED: Status.WAIVED}


def apply_rulings(
    findings: Iterable[Tracked], rulings: Sequence[Ruling], view: MaskedChange
) -> list[Tracked]:
    """Excuse the findings that a ruling covers, and reopen those whose ruling has lapsed."""
    own = [ruling for ruling in rulings if not ruling.external]
    return [_ruled(tracked, own, view) for tracked in findings]


def in_force(tracked: Tracked, rulings: Iterable[Ruling], view: MaskedChange) -> Ruling | None:
    """Of `rulings`, given latest first, the first about this issue whose code is unchanged."""
    about = (ruling for ruling in rulings if concerns(ruling, tracked, view))
    return next((ruling for ruling in about if _holds(ruling, view)), None)


def concerns(ruling: Ruling, tracked: Tracked, view: MaskedChange) -> bool:
    """Whether `tracked` is the issue that was ruled on, no graver, and about the same code."""
    judged, finding = ruling.finding, tracked.finding
    if view.present_name(judged.path or "") != (finding.path or ""):
        return False
    if finding.severity.rank < judged.severity.rank or finding.rule != judged.rule:
        return False
    if not same_code(ruling.code, tracked.code) or _is_about_a_twin(ruling, tracked, view):
        return False
    if ruling.code_changed and not tracked.code_changed:  # the judge never saw this code
        return False
    if finding.is_builtin or judged.is_builtin:
        # Masked lines look alike, so of two secrets only the key tells which was meant.
        return finding.key == judged.key
    if finding.title in ruling.other_titles:
        return False
    return surely_same_issue(judged, finding)


def _ruled(tracked: Tracked, rulings: Sequence[Ruling], view: MaskedChange) -> Tracked:
    finding = tracked.finding
    if finding.status not in (Status.OPEN, *_EXCUSES.values()):
        return tracked
    ruling = in_force(tracked, rulings, view)
    if ruling:
        status, note = _EXCUSES.get(ruling.result, Status.OPEN), summary(ruling)
        if tracked.other_title and status is not Status.OPEN:
            note += f' Also raised as "{tracked.other_title}".'
    elif any(r.result in _EXCUSES and concerns(r, tracked, view) for r in rulings):
        status, note = Status.OPEN, "An earlier ruling lapsed when the code it rested on changed."
    else:
        status, note = Status.OPEN, ""
    return replace(tracked, finding=replace(finding, status=status, note=note))


def summary(ruling: Ruling) -> str:
    day = ruling.timestamp[:10]
    if ruling.hearing is None:
        where = f" in {WAIVERS_FILE}" if ruling.shared else ""
        return f"Waived by {ruling.person} on {day}{where}: {ruling.reason}"
    evidence = f" ({', '.join(ruling.evidence)})" if ruling.evidence else ""
    return f"{ruling.result} by {ruling.hearing.judge.model} on {day}{evidence}."


def _holds(ruling: Ruling, view: MaskedChange) -> bool:
    """A ruling against the author outlasts edits to comments, which must not buy a second try."""
    adverse = ruling.result not in _EXCUSES
    return all(
        stands(ground, view) or (adverse and stands_but_for_comments(ground, view))
        for ground in ruling.grounds
    )


def _is_about_a_twin(ruling: Ruling, tracked: Tracked, view: MaskedChange) -> bool:
    """The same lines in another place are other code: what guards one may not guard the other."""
    finding = tracked.finding

    def place(of: Ruling | Tracked) -> Span | None:
        return view.locate(finding.path or "", finding.side, of.code, finding.line, of.surroundings)

    judged, raised = place(ruling), place(tracked)
    return bool(judged and raised and judged.gap(raised))
