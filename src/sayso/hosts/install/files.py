"""Works out every change to a file before any is made, and then makes them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from sayso.errors import InputError
from sayso.hosts.install import receipts
from sayso.text import MEBIBYTE, marked_encoding, read_bytes
from sayso.writing.content import Content, read_content
from sayso.writing.transaction import Write, write_files

MAX_FILE_BYTES = 64 * MEBIBYTE

Rewrite = Callable[[str], str]
"""From a file's text to its new text; a missing file has none. May raise `ValueError`."""


class Part(Struct, frozen=True):
    """What sayso keeps in one file."""

    path: Path
    what: str
    add: Rewrite
    remove: Rewrite
    executable: bool = False


class FileEdit(Struct, frozen=True):
    part: Part
    before: str | None
    after: str | None
    """None where there is no file."""
    encoding: str = "utf-8"

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "keep"
        return "create" if self.before is None else "delete" if self.after is None else "update"


class Move(Struct, frozen=True):
    source: Path
    target: Path


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    return _read(path)[0] or ""


def adding(part: Part) -> FileEdit:
    before, encoding = _read(part.path)
    return _writable(FileEdit(part, before, _rewritten(part, part.add, before or ""), encoding))


def removing(part: Part) -> FileEdit:
    before, encoding = _read(part.path)
    if not before or (rest := _rewritten(part, part.remove, before)) == before:
        return FileEdit(part, before, before, encoding)
    original = receipts.original(part.path, rest)
    return _writable(
        FileEdit(part, before, (rest or None) if original is None else original, encoding)
    )


def carry_out(steps: Sequence[FileEdit | Move], root: Path, what: str) -> None:
    """All of the steps or none. Folders below `root` that they empty go too."""
    write_files(_writes(steps), what=what, root=root.resolve())
    for step in steps:
        if isinstance(step, FileEdit) and step.action != "keep":
            _keep_receipt(step)


def _read(path: Path) -> tuple[str | None, str]:
    if not path.exists():
        return None, "utf-8"
    if not path.is_file():
        raise InputError(f"{path} is not a file. Nothing was changed.")
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    # A code page's bytes pass through untouched, and what sayso adds is in UTF-8 as hosts read it.
    encoding = marked_encoding(data) or "utf-8"
    try:
        return data.decode(encoding, "surrogateescape"), encoding
    except UnicodeDecodeError as error:
        raise InputError(f"cannot read {path}: {error.reason}") from error


def _rewritten(part: Part, rewrite: Rewrite, text: str) -> str:
    try:
        return rewrite(text)
    except ValueError as error:
        raise InputError(f"cannot edit {part.path}: {error}. Nothing was changed.") from error


def _writable(edit: FileEdit) -> FileEdit:
    real = edit.part.path.resolve()
    folder = next(folder for folder in real.parents if folder.exists())
    can = folder.is_dir() and all(os.access(p, os.W_OK) for p in (folder, real) if p.exists())
    if edit.action != "keep" and not can:
        raise InputError(f"cannot write {edit.part.path}. Nothing was changed.")
    return edit


def _keep_receipt(edit: FileEdit) -> None:
    remove = edit.part.remove
    if not edit.after or (rest := remove(edit.after)) == edit.after:
        receipts.discard(edit.part.path)
    elif edit.before not in (None, rest or None) and remove(edit.before or "") == edit.before:
        receipts.save(edit.part.path, rest, edit.before or "")


def _writes(steps: Sequence[FileEdit | Move]) -> list[Write]:
    writes: dict[Path, Write] = {}
    for step in steps:
        if isinstance(step, Move):
            source, target = _entry(step.source), _entry(step.target)
            moved = read_content(source)
            writes[source] = Write(source, moved, None)
            writes[target] = Write(target, read_content(target), moved, moved_from=source)
        elif step.action != "keep":
            # An edit goes where a link leads, unless the link was just moved aside.
            entry = _entry(step.part.path)
            path = entry if entry in writes else entry.resolve()
            old = read_content(path)
            writes[path] = Write(path, old, _content(step, old))
    return list(writes.values())


def _entry(path: Path) -> Path:
    """`path` itself, even if it is a link, in its real folder."""
    return path.parent.resolve() / path.name


def _content(edit: FileEdit, old: Content | None) -> Content | None:
    if edit.after is None:
        return None
    data = edit.after.encode(edit.encoding, "surrogateescape")
    if old and not old.data.startswith("".encode(edit.encoding)):  # the other byte order
        data = f"\ufeff{edit.after}".encode(f"{edit.encoding}-be")
    if old and edit.before is not None:
        return Content(data, executable=old.executable)
    return Content(data, executable=edit.part.executable)
