"""What a change does to each file, in a form that a rebase leaves the same."""

import hashlib
from collections import Counter
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from sayso.change import Change, FileChange
from sayso.change.model import Hunk, Line
from sayso.text import split_lines

_CONTEXT = 3
"""As for `git patch-id`. Unlike there, white space counts: in some languages it is meaning."""


class Patch(Struct, frozen=True, array_like=True):
    digest: str
    old_blob: str | None
    new_blob: str | None

    def is_same(self, other: "Patch") -> bool:
        """On the same old file, even an edit that no diff shows makes another patch."""
        is_rebased = self.old_blob != other.old_blob
        return self.digest == other.digest and (is_rebased or self.new_blob == other.new_blob)


def patch_of(file: FileChange, change: Change) -> Patch:
    occurrences = Counter(split_lines(change.old_texts.get(file.old_path, "")))
    edits = []
    for stretch in (stretch for hunk in file.hunks for stretch in _stretches(hunk)):
        # Where every line around an edit stands twice in the file, only its number places it.
        is_placed = any(occurrences[line.text] == 1 for line in stretch if line.sign != "+")
        edits.append([0 if is_placed else stretch[0].number, *(x.sign + x.text for x in stretch)])
    content = edits or (file.old_blob, file.new_blob)
    encoded = msgspec.json.encode((file.old_path, file.old_mode, file.new_mode, content))
    return Patch(hashlib.sha256(encoded).hexdigest()[:32], file.old_blob, file.new_blob)


def _stretches(hunk: Hunk) -> Iterator[tuple[Line, ...]]:
    """The hunks that `hunk` falls into with `_CONTEXT` lines around each edit."""
    start = end = 0
    for index, line in enumerate(hunk.lines):
        if line.sign == " ":
            continue
        if not end or index - _CONTEXT > end:
            if end:
                yield hunk.lines[start:end]
            start = max(index - _CONTEXT, 0)
        end = index + _CONTEXT + 1
    yield hunk.lines[start:end]
