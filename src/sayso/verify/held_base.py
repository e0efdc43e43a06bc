"""Keeps the base from moving past an open finding that was only committed, and never pushed.

On a default branch with no upstream the usual base is HEAD, so each commit would take its own
findings out of the change.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import msgspec

from sayso.change import Base, Change, Git
from sayso.change.base import leads_to, since
from sayso.change.masked import MaskedChange
from sayso.findings import Status
from sayso.review.builtin.secret_history import SECRET_RULES
from sayso.review.carrying import is_unfixed, relocated
from sayso.review.sightings import place_of
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked
from sayso.verify.assessment import assess
from sayso.verify.on_record import new_tracker
from sayso.verify.outcome import blocks

_LABEL = "before an open finding was committed"
_LEFT_OPEN = "left-open/"
_MAX_BASES = 5

ReadFrom = Callable[[Base], tuple[Change, str]]
"""Gives the same snapshot's change from another base, and the `fail_on` that holds for it."""


def held_base(usual: Change, ledger: Ledger, read: ReadFrom) -> Base | None:
    """An older base than that of `usual`, if a finding that was raised on it is still open."""
    git = usual.git
    earlier = [each for each in ledger.findings_near((), "") if _may_hold(each, usual.base)]
    if not earlier or not _is_unpublished(git, usual.base.commit):
        return None
    suspects = _suspects(earlier, MaskedChange(usual), ledger)
    for raised_on in list(suspects)[:_MAX_BASES][::-1]:
        base = _below(git, raised_on, usual.base.commit)
        if base is None or not _took_in(git, base, usual.base, suspects[raised_on]):
            continue
        if _has_open(*read(base), suspects[raised_on], ledger):
            return base
    # The verification that closed them speaks for this snapshot until the next commit.
    latest = next(iter(ledger.verifications(usual.tree, limit=1)), None)
    if latest and latest.held_at == git.commit("HEAD"):
        return Base(latest.base, _LABEL)
    return None


def held_at(change: Change) -> str:
    """The commit at which `change` has a held base; empty if it has none."""
    return (change.base.label == _LABEL and change.git.commit("HEAD")) or ""


def note_open_findings(view: MaskedChange, tracked: Sequence[Tracked], ledger: Ledger) -> None:
    """Keep what is open on this branch. Only a look at all of its work can shorten that list."""
    change, known = view.change, _left_open(ledger)
    key = f"{_LEFT_OPEN}{view.branch or ''}"
    # One that followed the work here from another base must not move this base afterwards.
    uids = {
        each.uid
        for each in tracked
        if each.finding.status is Status.OPEN
        and (each.base == change.base.commit or each.uid in known)
    }
    if not change.scope.is_all_work:
        uids |= _uids(ledger.get(key) or "[]")
    ledger.put(key, msgspec.json.encode(sorted(uids)).decode())


def _left_open(ledger: Ledger) -> set[str]:
    """On any branch, since a new one starts with the commits of another."""
    return {uid for _, stored in ledger.items(_LEFT_OPEN) for uid in _uids(stored)}


def _uids(stored: str) -> set[str]:
    return msgspec.json.decode(stored, type=set[str])


def _may_hold(tracked: Tracked, usual: Base) -> bool:
    """What an older sayso recorded has no `work`, and may have been committed long ago."""
    finding = tracked.finding
    can_block = not finding.is_mere_nit and finding.status is not Status.UNANCHORED
    return can_block and bool(tracked.work) and tracked.base != usual.commit


def _is_unpublished(git: Git, base: str) -> bool:
    return bool(git.commit(base) and git.line("rev-list", "-1", base, "--not", "--remotes", "--"))


def _suspects(
    earlier: list[Tracked], view: MaskedChange, ledger: Ledger
) -> dict[str, list[Tracked]]:
    """By base, the latest first: those that the last look left open, or whose code stands."""
    left_open = _left_open(ledger)
    suspects = defaultdict(list)
    for tracked in earlier:
        present = relocated(tracked, view)
        if tracked.finding.status is Status.FIXED:
            has_code = place_of(present, view) is not None or tracked.finding.is_from_proof
            is_suspect = has_code and is_unfixed(tracked, present, view)
        else:
            is_suspect = tracked.uid in left_open or _stands(present, view)
        if is_suspect and not _is_in_the_diff(present, view):
            suspects[tracked.base].append(tracked)
    return suspects


def _is_in_the_diff(tracked: Tracked, view: MaskedChange) -> bool:
    """A model's finding follows such code by itself, from whatever base."""
    finding, span = tracked.finding, place_of(tracked, view)
    if finding.is_builtin or not tracked.in_diff or span is None:
        return False
    return bool(view.touching(finding.path or "", finding.side, [span]))


def _stands(tracked: Tracked, view: MaskedChange) -> bool:
    is_excused = tracked.finding.status in (Status.DISMISSED, Status.WAIVED)
    return not is_excused and place_of(tracked, view) is not None


def _below(git: Git, raised_on: str, usual: str) -> Base | None:
    """`raised_on`; after an amend or a rebase, the last commit that it shares with `usual`."""
    if leads_to(git, raised_on, usual):
        return Base(raised_on, _LABEL)
    if git.commit(raised_on) is None:
        return None
    fork = git.query("merge-base", raised_on, usual) or git.empty_tree()
    return None if fork == usual else Base(fork, _LABEL)


def _took_in(git: Git, older: Base, usual: Base, suspects: list[Tracked]) -> bool:
    """Whether the commits between the two bases hold any of the work: after a rebase they don't."""
    paths = {path for each in suspects for path in (each.finding.path, *each.work) if path}
    commits = (usual.commit, *since(git, older.commit))
    return bool(git.line("rev-list", "-1", *commits, "--", *(f":(literal){p}" for p in paths)))


def _has_open(change: Change, fail_on: str, suspects: list[Tracked], ledger: Ledger) -> bool:
    """Whether one of `suspects` fails `change`, or a secret that it left in the commits does."""
    view = MaskedChange(change)
    made = ledger.verifications(change.tree, change.base.commit)
    found = [*new_tracker(view, ledger, made, fail_on).tracked, *assess(view, ledger, made).tracked]
    keys = {each.finding.key for each in suspects}
    secrets = {each.finding.path for each in suspects if each.finding.rule in SECRET_RULES}
    return any(
        finding.key in keys or (finding.rule in SECRET_RULES and finding.path in secrets)
        for finding in (each.finding for each in found)
        if blocks(finding, fail_on)
    )
