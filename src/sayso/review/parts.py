"""Cuts a diff into parts that each fit one prompt, and says what fits none."""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from sayso.change import FileChange
from sayso.change.masked import MaskedChange, file_header, hunk_text, side_lengths
from sayso.change.model import Hunk, Line
from sayso.review.model import Unread
from sayso.review.narrowing import hunk_digest, narrowed
from sayso.review.related import related_groups
from sayso.text import MEBIBYTE

MAX_FILE_DIFF_BYTES = 2 * MEBIBYTE
"""More than this in one file is data and not code, and would use up a budget for nothing."""

_ADVICE = "add it to .gitignore or to `exclude` in the settings"
_HUNK_HEADER_BYTES = 200


class Part(Struct, frozen=True):
    number: int
    count: int
    diff: str
    paths: tuple[str, ...]
    other_paths: tuple[str, ...]


class Portions(Struct, frozen=True):
    parts: tuple[Part, ...]
    unread: tuple[Unread, ...]

    @property
    def size(self) -> int:
        return sum(_size(part.diff) for part in self.parts)


def portion(
    view: MaskedChange, limit: int, only: Mapping[str, Collection[str]] | None = None
) -> Portions:
    """Related files together where they fit, else whole files, else whole hunks, else whole lines.

    With `only`, the parts show those files and name the rest. For each it has the digests of
    the hunks to narrow.
    """
    unread = []
    pieces: dict[str, list[str]] = {}
    for file in view.change.files:
        if file.skipped:
            continue
        if reason := file.unreadable or _too_large(file, limit):
            unread.append(Unread(file.path, reason))
        elif only is None or file.path in only:
            hunks = _shown_hunks(view, file, only[file.path] if only else ())
            pieces[file.path] = _file_pieces(file, hunks, limit)
    bundles = list(_bundles(view, pieces, limit))
    batches = _batches([_size(diff) for _, diff in bundles], limit)
    parts = []
    for number, batch in enumerate(batches, 1):
        shown = dict.fromkeys(path for paths, _ in bundles[batch] for path in paths)
        others = tuple(path for path in view.files if path not in shown)
        diff = "".join(diff for _, diff in bundles[batch])
        parts.append(Part(number, len(batches), diff, tuple(shown), others))
    return Portions(tuple(parts), tuple(unread))


def _shown_hunks(view: MaskedChange, file: FileChange, reviewed: Collection[str]) -> list[Hunk]:
    return [
        narrowed(masked) if reviewed and hunk_digest(hunk) in reviewed else masked
        for hunk, masked in zip(file.hunks, view.hunks(file), strict=True)
    ]


def _bundles(
    view: MaskedChange, pieces: dict[str, list[str]], limit: int
) -> Iterator[tuple[list[str], str]]:
    """The paths and the diff of each stretch that no part's end may cut."""
    sizes = {path: sum(map(_size, texts)) for path, texts in pieces.items()}
    fits_one_part = sum(sizes.values()) <= limit
    for paths in [list(pieces)] if fits_one_part else related_groups(view.change, sizes, limit):
        if len(paths) == 1:
            yield from ((paths, text) for text in pieces[paths[0]])
        elif paths:
            yield paths, "".join(text for path in paths for text in pieces[path])


def _too_large(file: FileChange, limit: int) -> str | None:
    sizes = [_line_size(line) for hunk in file.hunks for line in hunk.lines]
    if sum(sizes) > MAX_FILE_DIFF_BYTES:
        return f"its diff is too large to review ({sum(sizes) / MEBIBYTE:.1f} MiB); {_ADVICE}"
    if sizes and max(sizes) > limit:
        return f"a line of {max(sizes):,} bytes fits no prompt; raise `part_bytes`, or {_ADVICE}"
    return None


def _file_pieces(file: FileChange, hunks: list[Hunk], limit: int) -> list[str]:
    header = file_header(file)
    room = limit - _size(header)
    texts = [hunk_text(cut) for hunk in hunks for cut in _cut(hunk, room - _HUNK_HEADER_BYTES)]
    batches = _batches([_size(text) for text in texts], room)
    return [header + "".join(texts[batch]) for batch in batches] or [header]


def _cut(hunk: Hunk, limit: int) -> Iterator[Hunk]:
    old, new = hunk.old_start, hunk.new_start
    for batch in _batches([_line_size(line) for line in hunk.lines], limit):
        yield Hunk(old, new, hunk.heading, hunk.lines[batch])
        old_length, new_length = side_lengths(hunk.lines[batch])
        old, new = old + old_length, new + new_length


def _batches(sizes: list[int], limit: int) -> list[slice]:
    """Consecutive runs that stay within `limit`; an item above it gets a run of its own."""
    batches, start, used = [], 0, 0
    for index, size in enumerate(sizes):
        if used and used + size > limit:
            batches.append(slice(start, index))
            start, used = index, 0
        used += size
    return [*batches, slice(start, len(sizes))] if sizes else []


def _line_size(line: Line) -> int:
    return _size(line.text) + len("+\n")


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
