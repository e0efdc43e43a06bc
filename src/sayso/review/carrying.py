"""Which findings of earlier runs bear on a change, and where their code stands now."""

from collections.abc import Iterable

from msgspec.structs import replace

from sayso.change.base import leads_to
from sayso.change.locating import squeeze
from sayso.change.masked import MaskedChange
from sayso.change.reading import within
from sayso.findings import Status
from sayso.review.bearing import is_undone
from sayso.review.sightings import place_of
from sayso.review.tracking import amended
from sayso.store.ledger.records import Tracked

_DISTINCTIVE_CODE = 12


def carry_over(stored: Iterable[Tracked], view: MaskedChange) -> list[Tracked]:
    """The findings of earlier runs, given latest first, that still bear on this change.

    Nothing is ever marked as gone: work that is stashed, verified and brought back finds its
    findings waiting.
    """
    carried: dict[str, Tracked] = {}
    for earlier in stored:
        if earlier.finding.key not in carried and _may_stay_open(earlier, view):
            tracked = relocated(earlier, view)
            if _bears_on(tracked, view) and is_unfixed(earlier, tracked, view):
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
        has_changed = tracked.tree != view.change.tree and view.differs_from(tracked.tree, path)
        return replace(amended(tracked, path=path), code_changed=has_changed)
    line = finding.line if finding.line and not span.distance(finding.line) else span.first
    return replace(amended(tracked, path=path, line=line), code_changed=False)


def is_unfixed(earlier: Tracked, present: Tracked, view: MaskedChange) -> bool:
    """`present` is `earlier` relocated. A fix that was undone is no fix."""
    if earlier.finding.status is not Status.FIXED:
        return True
    code_is_back = earlier.code_changed and not present.code_changed
    if code_is_back or earlier.fingerprint == view.fingerprint:
        return True
    git, base = view.change.git, view.change.base.commit
    if earlier.blamed_on not in ("", base) and leads_to(git, base, earlier.blamed_on):
        return True
    return any(is_undone(fix, view) for fix in earlier.fix)


def _present_file(tracked: Tracked, view: MaskedChange) -> str:
    """Git shows no rename for a function that moved, nor for a file that the base never had."""
    finding = tracked.finding
    path = view.present_name(finding.path or "")
    is_distinctive = len(squeeze(tracked.code)) >= _DISTINCTIVE_CODE
    if finding.side == "old" or not is_distinctive or place_of(amended(tracked, path=path), view):
        return path
    if tracked.base != view.change.base.commit and not view.continues(tracked.landmarks):
        return path
    return next((name for name in view.files if _has_gained(name, tracked, view)), path)


def _has_gained(path: str, tracked: Tracked, view: MaskedChange) -> bool:
    """Whether the finding's code has come into the file `path` since it was raised."""
    code = squeeze(tracked.code)
    if code not in squeeze("".join(line.text for line in view.files[path].added)):
        return False
    before = view.change.git.text(tracked.tree, path) or ""
    return code not in squeeze(before) and view.locate(path, "new", tracked.code) is not None


def _may_stay_open(tracked: Tracked, view: MaskedChange) -> bool:
    finding, path = tracked.finding, tracked.finding.path or ""
    if finding.is_mere_nit or finding.status is Status.UNANCHORED:
        return False
    if not is_in_scope(tracked, view.change.scope.paths):
        return False
    if finding.is_from_proof:
        return bool(tracked.work)  # an older sayso recorded neither the work nor its fix
    if finding.is_builtin:  # the checks raise their own again, unless only a fix showed it
        return tracked.from_fix and not view.differs_from(tracked.tree, path)
    is_near = tracked.base == view.change.base.commit or view.present_name(path) in view.files
    return is_near or view.continues(tracked.landmarks)


def is_in_scope(tracked: Tracked, paths: tuple[str, ...]) -> bool:
    """A finding about no file in particular, such as a broken check, is about each."""
    return tracked.finding.path is None or within(tracked.finding.path, paths)


def _bears_on(tracked: Tracked, view: MaskedChange) -> bool:
    finding = tracked.finding
    path = finding.path or ""
    if tracked.fingerprint == view.fingerprint:
        return True
    is_same_change = (tracked.branch, tracked.base) == (view.branch, view.change.base.commit)
    if finding.is_from_proof:
        return is_same_change or _is_same_work(tracked, view)
    if tracked.in_changed_file and path not in view.files:
        return False
    if is_same_change:
        return True
    # After a rebase, or on another branch, a finding follows its code, or the work that broke it.
    span = place_of(tracked, view)
    if span is None:
        return _is_same_work(tracked, view)
    if not tracked.in_diff:
        return view.continues(tracked.landmarks)
    return bool(view.touching(path, finding.side, [span]))


def _is_same_work(tracked: Tracked, view: MaskedChange) -> bool:
    """What was proven also outlasts a rewrite of every line, as long as the files are the same."""
    has_same_files = any(view.present_name(path) in view.files for path in tracked.work)
    is_rewritten = tracked.is_proven and tracked.branch == view.branch and has_same_files
    return is_rewritten or view.continues(tracked.landmarks)
