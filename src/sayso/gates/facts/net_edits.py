"""What the turn's edits come to, file by file, as far as the steps show their text."""

from collections.abc import Iterator

from msgspec import Struct

from sayso.flaws.edits import EditedText
from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import base_name, is_project_file
from sayso.gates.facts.shown import text_read

_MAX_TEXT = 200_000


class Piece(Struct):
    """A part of a file, or all of it, before the turn and now."""

    step: int
    """The last that changed it."""
    before: str
    after: str
    status: str = "modified"


def net_edits(facts: Facts) -> dict[EditedText, int]:
    """Each with its last step. What a later step took back, or may have, is left out."""
    files: dict[str, list[Piece]] = {}
    for action in reversed(list(facts.this_turn())):
        for edit in facts.edits(action):
            path = edit.change.path
            if edit.certainty == "known" and _shows_its_text(edit.change):
                files[path] = _with(files.get(path, []), edit.change, facts, action.index)
            elif edit.certainty != "failed" and (path or edit.restores):
                files = {
                    p: kept for p, kept in files.items() if path and base_name(p) != base_name(path)
                }
    return {
        EditedText(
            _from_root(path, facts), piece.before, piece.after, status=piece.status
        ): piece.step
        for path, pieces in files.items()
        for piece in pieces
        if is_project_file(path, facts.run.cwd) and len(piece.after) <= _MAX_TEXT
    }


def _shows_its_text(change: TextChange) -> bool:
    return bool(change.old or change.new or change.whole)


def _with(pieces: list[Piece], change: TextChange, facts: Facts, step: int) -> list[Piece]:
    old, new = (text.replace("\r\n", "\n") for text in (change.old, change.new))
    if not change.whole and not old:  # a redirection, which may append
        return [Piece(step, "", new)]
    if change.whole:
        before = "\n".join(piece.before for piece in pieces) or text_read(facts, change.path, step)
        return [
            Piece(
                step,
                before,
                new,
                "deleted" if change.is_removal else "modified" if before else "added",
            )
        ]
    for piece in pieces:
        if old in piece.after:
            piece.step, piece.after = step, piece.after.replace(old, new, 1)
            return pieces
    read = "" if pieces else text_read(facts, change.path, step)
    piece = Piece(step, read, read.replace(old, new, 1)) if old in read else Piece(step, old, new)
    return [*_not_undone(pieces, set(old.split("\n")) - set(new.split("\n"))), piece]


def _not_undone(pieces: list[Piece], removed: set[str]) -> Iterator[Piece]:
    for piece in pieces:
        added = set(piece.after.split("\n")) - set(piece.before.split("\n"))
        if added.isdisjoint(removed):
            yield piece


def _from_root(path: str, facts: Facts) -> str:
    """The folders above the project say nothing of a file, even if one is named "tests"."""
    return path.removeprefix(f"{facts.run.cwd}/") if facts.run.cwd else path
