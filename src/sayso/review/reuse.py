"""Carries a lens's last complete review over a rebase or an edit: it reads only the rest.

After a rebase that leaves the patch the same, it reads only files with a finding that the new base
may have fixed. After an edit it reads files whose patch or rules changed, that have an open
finding, repeat a finding's code or use a name that went. It reads everything if a file left the
change, a finding outside it is open, the goal or settings differ, or the lens has no tools.
"""

import hashlib
from collections.abc import Collection

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.change.masked import MaskedChange
from sayso.config import Lens
from sayso.review.carrying import relocated
from sayso.review.conventions import Conventions
from sayso.review.dependents import repeating, using_lost_names
from sayso.review.model import LensReview
from sayso.review.narrowing import hunk_digest
from sayso.review.parts import Part, portion
from sayso.review.patches import Patch, patch_of
from sayso.review.reader import Reader, is_final
from sayso.review.tracker import FindingTracker
from sayso.review.tracking import amended, stamped
from sayso.store.ledger.records import Tracked

_REVIEWS_CONSIDERED = 30


class Covered(Struct, frozen=True, array_like=True):
    """One file of a review."""

    patch: Patch
    rules: str
    """A digest of the conventions that hold for it."""
    hunks: frozenset[str] = frozenset()
    """Their digests."""


class PastReview(Struct, frozen=True):
    round: int
    tree: str
    landmarks: tuple[int, ...]
    files: dict[str, Covered]
    reading: LensReview
    branch: str | None = None
    base: str = ""

    def is_continued_by(self, view: MaskedChange) -> bool:
        """On its own branch and base, work stays the same work even if each line is rewritten."""
        is_same_place = (self.branch, self.base) == (view.branch, view.change.base.commit)
        has_its_files = self.files.keys() <= view.files.keys()
        return (is_same_place and has_its_files) or view.continues(self.landmarks)

    def holds_for(self, files: dict[str, Covered]) -> set[str]:
        """Those of `files` that it read with the same patch and under the same rules."""
        return {
            path
            for path, now in files.items()
            if (then := self.files.get(path))
            and then.rules == now.rules
            and then.patch.is_same(now.patch)
        }

    def is_of(self, files: dict[str, Covered]) -> bool:
        return len(self.holds_for(files)) == len(files) == len(self.files)


class ReusingReader(Struct, frozen=True):
    """A `Read` that asks `reader` only for what no earlier review covers."""

    reader: Reader
    tracker: FindingTracker
    part_bytes: int

    def __call__(
        self, view: MaskedChange, parts: tuple[Part, ...], lens: Lens, number: int
    ) -> LensReview:
        ledger, change = self.reader.caller.ledger, view.change
        prefix = self._prefix(view, lens)
        key = f"{prefix}{number}/{change.base.commit}/{change.tree}"
        files = self._covered(view, parts, lens)
        if stored := None if self.reader.fresh else ledger.get(key):
            same = msgspec.json.decode(stored, type=PastReview)
            if same.is_of(files) and not self._hides_a_fix(same, lens):
                return same.reading.as_reused()
        latest = [] if self.reader.fresh else ledger.latest(prefix, _REVIEWS_CONSIDERED)
        reviews = [msgspec.json.decode(each, type=PastReview) for each in latest]
        past = _last_review(reviews, files, number)
        carried, findings = self._carried(past, files, lens) if past else (set(), [])
        if past and len(carried) == len(files):
            return replace(past.reading.as_reused(), findings=tuple(findings), carried=tuple(files))
        continued = (each for each in reviews if each.is_continued_by(view))
        previous = next((each for each in continued if not each.is_of(files)), None)
        reviewed = self._reviewed_hunks(previous, files, lens) if previous else {}
        if carried or reviewed:
            due = {path: reviewed.get(path, ()) for path in files if path not in carried}
            parts = portion(view, self.part_bytes, due).parts
        read = self._follow_up_reader(lens) if previous else self.reader
        reading = read(view, parts, lens, number)
        reading = replace(
            reading,
            findings=(*reading.findings, *findings),
            carried=tuple(path for path in files if path in carried),
        )
        if is_final(reading):
            review = PastReview(
                number, change.tree, view.landmarks, files, reading, view.branch, change.base.commit
            )
            ledger.put(key, msgspec.json.encode(review).decode())
        return reading

    def _prefix(self, view: MaskedChange, lens: Lens) -> str:
        brief = self.reader.brief
        asked = (lens, brief.goal, brief.wants_reproducers, view.change.scope.paths)
        return f"review/{_digest((self.reader.settings_digest, *asked))}/"

    def _covered(
        self, view: MaskedChange, parts: tuple[Part, ...], lens: Lens
    ) -> dict[str, Covered]:
        # A guide that a follow-up would only name is no reason for one when the base edits it.
        conventions = self._follow_up_conventions(lens, changed=())
        rules: dict[str, str] = {}
        files = {}
        for path in dict.fromkeys(path for part in parts for path in part.paths):
            if (folder := path.rpartition("/")[0]) not in rules:
                rules[folder] = _digest(conventions.files_about([path]))
            file = view.files[path]
            hunks = frozenset(map(hunk_digest, file.hunks))
            files[path] = Covered(patch_of(file, view.change), rules[folder], hunks)
        return files

    def _reviewed_hunks(
        self, previous: PastReview, files: dict[str, Covered], lens: Lens
    ) -> dict[str, frozenset[str]]:
        """The hunks that `previous` read, in the files that nothing but an edit makes due."""
        findings = [_moved(t, previous, lens, self.tracker.view) for t in previous.reading.findings]
        in_doubt = self.tracker.open_paths(findings)
        if _must_read_all(previous, files, in_doubt) or not lens.tools:
            return {}
        edited = files.keys() - previous.holds_for(files) - in_doubt
        return {
            path: then.hunks
            for path, then in previous.files.items()
            if path in edited and then.rules == files[path].rules
        }

    def _hides_a_fix(self, review: PastReview, lens: Lens) -> bool:
        """Whether a finding waits for this lens to look at a file that `review` did not show."""
        carried = review.reading.carried
        shown = review.files.keys() - carried
        return bool(carried) and not self.tracker.open_paths(awaiting=lens.model) <= shown

    def _follow_up_reader(self, lens: Lens) -> Reader:
        conventions = self._follow_up_conventions(lens, changed=self.tracker.view.files)
        return replace(self.reader, brief=replace(self.reader.brief, conventions=conventions))

    def _follow_up_conventions(self, lens: Lens, changed: Collection[str]) -> Conventions:
        """After a first review, only a lens for conventions is sent the contributors' guide."""
        conventions = self.reader.brief.conventions
        if lens.focus.strip().lower() == "convention" or not lens.tools:
            return conventions
        return conventions.with_guides_named(changed)

    def _carried(
        self, past: PastReview, files: dict[str, Covered], lens: Lens
    ) -> tuple[set[str], list[Tracked]]:
        """The files that need no second reading, and what `past` found there."""
        view = self.tracker.view
        findings = [_moved(each, past, lens, view) for each in past.reading.findings]
        is_edited = not past.is_of(files)
        # Without an edit, reading an open finding again is worth it only if the base may fix it.
        awaiting = None if is_edited else lens.model
        due = self.tracker.open_paths(findings, awaiting)
        if _must_read_all(past, files, due) or (is_edited and not lens.tools):
            return set(), []
        same = past.holds_for(files)
        if is_edited:
            due |= using_lost_names(past.tree, files.keys() - same, same, view)
        carried = same - due
        carried -= repeating((t for t in findings if t.finding.path not in carried), carried, view)
        if not carried:
            return set(), []
        shown = files.keys() - carried
        return carried, [t for t in findings if t.finding.path not in shown and not t.code_changed]


def _last_review(
    reviews: list[PastReview], files: dict[str, Covered], number: int
) -> PastReview | None:
    """The latest of this work. One of the very same patch stands in for its own round alone."""
    same = (each for each in reviews if each.round == number and each.is_of(files))
    earlier = (each for each in reviews if each.holds_for(files) and not each.is_of(files))
    return next(same, None) or min(earlier, key=lambda each: each.round != number, default=None)


def _must_read_all(past: PastReview, files: Collection[str], due: set[str]) -> bool:
    """Any file may have relied on one that left the change, or have caused a fault outside it."""
    return not all(path in files for path in (*past.files, *due))


def _moved(tracked: Tracked, past: PastReview, lens: Lens, view: MaskedChange) -> Tracked:
    """A finding of `past` at its present place."""
    raised = stamped(amended(tracked, models=(lens.model,)), view)
    return relocated(replace(raised, tree=past.tree, fingerprint=""), view)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:32]
