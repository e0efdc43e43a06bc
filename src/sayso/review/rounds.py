"""The loop: review, fix, review again.

A clean round does not end it if it is the author's, or if a fix awaits another lens. A panel is one
round by all lenses, and is complete if any of them completes.
"""

import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

from sayso.config import Lens
from sayso.config.settings import VerifySettings
from sayso.findings import Status
from sayso.review.fixing import Fixer
from sayso.review.lineup import Lineup
from sayso.review.model import Fix, LensReview, Malformed, Review, Round, Unread, families
from sayso.review.parts import Portions, portion
from sayso.review.reader import Read
from sayso.review.tracker import FindingTracker
from sayso.text import counted


@dataclass
class Rounds:
    settings: VerifySettings
    lineup: Lineup
    tracker: FindingTracker
    read: Read
    fixer: Fixer | None
    panel: bool
    authors: Collection[str]
    cancel: threading.Event
    progress: Callable[[str], None]
    checkpoint: Callable[[], None]
    """Called after each round, so that a kill loses none of its findings."""

    _rounds: list[Round] = field(default_factory=list)
    _fixes: list[Fix] = field(default_factory=list)
    _malformed: list[Malformed] = field(default_factory=list)
    _stopped: str | None = None
    _fixed_after: int = 0
    """Reviews are numbered from the last fix, as a later run on its result will ask for them."""
    _failed: set[Lens] = field(default_factory=set)
    _tried: set[tuple[str, ...]] = field(default_factory=set)

    @cached_property
    def _portions(self) -> Portions:
        return portion(self.tracker.view, self.settings.part_bytes)

    def run(self) -> Review:
        lineup = self.lineup
        is_wanted = bool(self.settings.rounds and lineup.expected and self._portions.parts)
        if is_wanted and lineup.lenses:
            self._loop()
        elif is_wanted:
            reasons = "; ".join(each.reason for each in lineup.excluded)
            self._stopped = f"no configured lens can run ({reasons})"
        return Review(
            rounds=tuple(self._rounds),
            fixes=tuple(self._fixes),
            malformed=tuple(self._malformed),
            excluded=lineup.excluded if self.settings.rounds else (),
            unread=self._unread(),
            stopped=self._stopped,
            has_lenses=lineup.expected,
            is_wanted=is_wanted,
        )

    def _loop(self) -> None:
        last = self.settings.rounds
        for number in range(1, last + 1):
            completed = self._round(number, self.lineup.turn(number))
            if not completed:
                return
            if self._fix(number):
                if number == last:
                    self._round(number + 1, self._confirming_order(number + 1))
            elif self.panel or self._may_stop(completed[0]):
                return

    def _round(self, number: int, order: Sequence[Lens]) -> list[Round]:
        """The completed tries. A lens that has failed once is not waited for again."""
        able = [lens for lens in order if lens not in self._failed]
        completed: list[Round] = []
        for together in [able] if self.panel else [[lens] for lens in able]:
            readings = self._read_together(together, number)
            completed = self._take_in(number, list(zip(together, readings, strict=True)))
            self.checkpoint()
            self._stopped = next((r.error for r in readings if r.out_of_budget), None)
            if self._stopped or completed:
                return [] if self._stopped else completed
        causes = "; ".join(f"{r.model}: {r.error}" for r in self._rounds if r.error)
        self._stopped = f"no lens completed round {number} ({causes})"
        return []

    def _read_together(self, lenses: list[Lens], number: int) -> list[LensReview]:
        since_fix = number - self._fixed_after

        def read(lens: Lens) -> LensReview:
            self.progress(f"Round {number}: {lens.model} is reviewing for {lens.focus}")
            reading = self.read(self.tracker.view, self._portions.parts, lens, since_fix)
            self.progress(f"Round {number}: {lens.model} {_in_words(reading)}")
            return reading

        if len(lenses) == 1:
            return [read(lenses[0])]
        with ThreadPoolExecutor(len(lenses)) as pool:
            try:
                return list(pool.map(read, lenses))
            except KeyboardInterrupt:
                self.cancel.set()
                raise

    def _take_in(self, number: int, readings: list[tuple[Lens, LensReview]]) -> list[Round]:
        tries = []
        for lens, reading in readings:
            keys = self.tracker.take_in(reading, lens.model)
            tries.append(_as_round(number, lens, reading, keys, self.tracker.view.change.tree))
            self._malformed += [Malformed(lens.model, raw) for raw in reading.malformed]
            if reading.error:
                self._failed.add(lens)
        raised = {key for each in tries for key in each.keys}
        unread = {file.path for file in self.tracker.view.change.files if file.skipped}
        unread |= {file.path for file in self._portions.unread}
        for lens, reading in readings:
            if not reading.error and not reading.malformed:
                self.tracker.settle(reading, raised, lens.model, unread | self._unshown(reading))
        self._rounds += tries
        return [each for each in tries if each.status != "error"]

    def _unshown(self, reading: LensReview) -> set[str]:
        """A lens that was shown only some files says nothing by its silence on any other."""
        if not reading.carried:
            return set()
        outside = {t.finding.path or "" for t in self.tracker.tracked} - set(
            self.tracker.view.files
        )
        return {*reading.carried, *outside}

    def _fix(self, number: int) -> bool:
        """Whether the snapshot changed."""
        findings = self.tracker.to_fix
        attempt = tuple(finding.key for finding in findings)
        if not self.fixer or not findings or attempt in self._tried:
            return False
        self.progress(f"{self.fixer.lens.model} is fixing {counted(len(findings), 'finding')}")
        fix, change = self.fixer(self.tracker.view.change, findings, number)
        self._fixes.append(fix)
        if not fix.applied:
            self._tried.add(attempt)
            self.progress(f"The fix was not applied: {fix.reason}")
            return False
        self.progress(f"Applied a fix to {counted(len(fix.paths), 'file')}")
        self._fixed_after = number
        self.tracker.move_to(change)
        self._portions = portion(self.tracker.view, self.settings.part_bytes)
        return True

    def _unread(self) -> tuple[Unread, ...]:
        change = self.tracker.view.change
        if not (self.settings.rounds and self.lineup.expected):
            return tuple(Unread(f.path, f.unreadable) for f in change.files if f.unreadable)
        if any(each.status != "error" and each.tree == change.tree for each in self._rounds):
            return self._portions.unread
        reasons = {file.path: file.reason for file in self._portions.unread}
        return tuple(
            Unread(file.path, reasons.get(file.path, "no round was completed"))
            for file in change.files
            if not file.skipped
        )

    def _confirming_order(self, number: int) -> list[Lens]:
        """First the lens whose silence would settle the most."""
        return sorted(self.lineup.turn(number), key=lambda lens: -self.tracker.awaiting(lens.model))

    def _may_stop(self, last: Round) -> bool:
        if not self.settings.stop_when_clean or not self._is_clean(last):
            return False
        others = {lens.model for lens in self.lineup.lenses if lens not in self._failed}
        others.discard(last.model)
        is_author = last.model in self.authors
        if is_author and others.difference(self.authors):
            return False
        needs_second = is_author or self.settings.fail_on == "agreed"
        if others and needs_second and len(families(self._rounds)) < 2:
            return False
        return not any(map(self.tracker.awaiting, others))

    def _is_clean(self, last: Round) -> bool:
        is_garbled = any(each.model == last.model for each in self._malformed)
        is_settled = not is_garbled and self.tracker.are_settled(last.keys, self.settings.fail_on)
        return last.status == "clean" or is_settled


def _as_round(number: int, lens: Lens, reading: LensReview, keys: list[str], tree: str) -> Round:
    raised = reading.findings or reading.malformed
    return Round(
        round=number,
        model=lens.model,
        via=lens.via,
        name=lens.name,
        focus=lens.focus,
        status="error" if reading.error else "findings" if raised else "clean",
        tree=tree,
        found=len(keys),
        keys=tuple(keys),
        error=reading.error,
        usage=reading.usage,
        seconds=round(reading.seconds, 2),
        reused=reading.reused,
        carried_over=reading.carried,
    )


def _in_words(reading: LensReview) -> str:
    if reading.error:
        return f"failed: {reading.error}"
    anchored = sum(t.finding.status is not Status.UNANCHORED for t in reading.findings)
    doubtful = len(reading.findings) - anchored + len(reading.malformed)
    found = counted(anchored, "finding") if anchored or doubtful else "nothing"
    aside = f" and {doubtful} that cannot be checked" if doubtful else ""
    return f"reported {found}{aside} ({'reused' if reading.reused else f'{reading.seconds:.1f} s'})"
