"""The findings of one verification, as they stand on its latest snapshot."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from sayso.change import Base, Change
from sayso.change.masked import MaskedChange
from sayso.change.reading import compare
from sayso.change.snapshot import Snapshot
from sayso.findings import Finding, Status
from sayso.review import tracking
from sayso.review.anchoring import pin
from sayso.review.bearing import Bearing
from sayso.review.builtin import run_checks
from sayso.review.carrying import relocated
from sayso.review.model import LensReview
from sayso.store.ledger.records import Tracked

Excuse = Callable[[list[Tracked], MaskedChange], list[Tracked]]
"""Marks the findings that a ruling covers, and reopens those whose ruling has lapsed."""


class FindingTracker:
    """Starts from the `earlier` findings and what the built-in checks find in `view`."""

    def __init__(
        self, view: MaskedChange, earlier: Iterable[Tracked], excuse: Excuse, goal: str = ""
    ) -> None:
        self.view = view
        self._goal = goal
        self._bearing = Bearing(view)
        self._excuse = excuse
        self._tracked = list(earlier)
        self.add(run_checks(view.change, goal))

    @property
    def tracked(self) -> tuple[Tracked, ...]:
        return tuple(self._tracked)

    @property
    def to_fix(self) -> list[Finding]:
        """The open findings, less those that may be fixed already and wait for a proof."""
        return [
            each.finding
            for each in self._tracked
            if each.finding.status is Status.OPEN
            and (not each.is_proven or each.tree == self.view.change.tree)
        ]

    def add(self, findings: Iterable[Finding]) -> None:
        """Take in findings that sayso raised itself, in place of their like from earlier runs."""
        found = [pin(finding, self.view) for finding in findings]
        proven = {_identity(each.finding) for each in found if each.finding.is_from_proof}
        replaced = {t.finding.key: t.uid for t in self._tracked if _identity(t.finding) in proven}
        self._tracked = [each for each in self._tracked if each.finding.key not in replaced]
        self._add(found)
        self._tracked = [replace(t, uid=replaced.get(t.finding.key, t.uid)) for t in self._tracked]

    def update(self, tracked: Tracked) -> None:
        """Put `tracked` in the place of the finding with its key."""
        key = tracked.finding.key
        self._tracked = [tracked if each.finding.key == key else each for each in self._tracked]

    def close(self, tracked: Tracked) -> None:
        """Mark it as fixed, with the edits whose undoing would reopen it."""
        fixed = tracking.amended(tracked, status=Status.FIXED, note="")
        self.update(replace(fixed, fix=self._bearing.fix_of(tracked)))

    def reopen(self, tracked: Tracked) -> None:
        """It was shown to stand on this very snapshot, unless a ruling excuses it."""
        self.update(tracking.amended(tracked, status=Status.OPEN))
        self.apply_rulings()

    def apply_rulings(self) -> None:
        self._tracked = self._excuse(self._tracked, self.view)

    def take_in(self, reading: LensReview, model: str) -> list[str]:
        """Take in what `model` raised, and give the keys under which it stands."""
        merged, keys = tracking.absorb(self._tracked, reading.findings, model, self.view)
        self._tracked = self._excuse(merged, self.view)
        return keys

    def settle(
        self, reading: LensReview, raised: Collection[str], model: str, unread: Collection[str]
    ) -> None:
        """Close what a completed round by `model` no longer raises, where that tells."""
        # A reused reading says nothing of what was raised after it was made.
        read_at = reading.made_at if reading.reused else math.inf
        for tracked in tracking.passed_over(self._tracked, raised, unread, read_at):
            if self._can_settle(tracked, model):
                self.close(tracked)

    def awaiting(self, model: str) -> int:
        """How many open findings a round by `model` could still show to be fixed."""
        return sum(
            tracked.finding.status is Status.OPEN and self._can_settle(tracked, model)
            for tracked in self._tracked
        )

    def open_paths(self, others: Iterable[Tracked] = (), awaiting: str | None = None) -> set[str]:
        """The files in which a model's finding is open, here or among `others`.

        With `awaiting`, only findings count that a round by this model could show to be fixed.
        """
        return {
            tracked.finding.path or ""
            for tracked in (*self._tracked, *self._excuse(list(others), self.view))
            if tracked.finding.status is Status.OPEN
            and not tracked.finding.is_builtin
            and (awaiting is None or self._can_settle(tracked, awaiting))
        }

    def are_settled(self, keys: Collection[str], fail_on: str) -> bool:
        """Whether each of these findings is ruled on, or too mild to fail."""
        raised = (each.finding for each in self._tracked if each.finding.key in keys)
        return not any(
            finding.status in (Status.OPEN, Status.UNANCHORED) and finding.severity.reaches(fail_on)
            for finding in raised
        )

    def move_to(self, fixed: Change) -> None:
        """Go on with the snapshot after a fix, and run the built-in checks on it."""
        before, self.view = self.view.change, MaskedChange(fixed)
        self._bearing = Bearing(self.view)
        standing = [pin(finding, self.view) for finding in run_checks(fixed, self._goal)]
        # Against the base, the gutting of a test that the change itself added would not show.
        edit = compare(fixed.git, fixed.scope, Base(before.tree, "fix"), Snapshot(fixed.tree))
        edit_view = MaskedChange(edit)
        shown = {_identity(tracked.finding) for tracked in standing}
        caused = [
            replace(pin(finding, edit_view), from_fix=True)
            for finding in run_checks(edit, self._goal)
            if _identity(finding) not in shown
        ]
        self._tracked = [
            self._moved(tracked)
            for tracked in self._tracked
            if tracked.from_fix or _identity(tracked.finding) not in shown
        ]
        self._add([*standing, *caused])

    def _can_settle(self, tracked: Tracked, model: str) -> bool:
        """Any lens can confirm that quoted code was mended; else it takes one that raised it."""
        finding = tracked.finding
        if finding.is_builtin or tracked.is_proven:
            return False
        has_a_say = tracked.code_changed or model in finding.models
        return has_a_say and self._bearing.may_be_fixed(tracked)

    def _moved(self, tracked: Tracked) -> Tracked:
        if tracked.from_fix:
            return tracking.stamped(tracked, self.view)
        if tracked.finding.is_builtin and not tracked.finding.is_from_proof:
            return tracking.amended(tracked, status=Status.FIXED)
        return relocated(tracked, self.view)

    def _add(self, found: list[Tracked]) -> None:
        taken = {tracked.finding.key for tracked in self._tracked}
        alike: Counter[tuple[str | None, ...]] = Counter()
        for tracked in found:
            alike[identity := _identity(tracked.finding)] += 1
            entry = tracking.named(tracking.stamped(tracked, self.view), taken, alike[identity])
            taken.add(entry.finding.key)
            self._tracked.append(entry)
        self.apply_rulings()


def _identity(finding: Finding) -> tuple[str | None, ...]:
    return finding.rule, finding.path, finding.title
