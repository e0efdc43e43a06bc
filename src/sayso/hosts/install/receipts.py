"""Remembers what removing sayso's entries cannot tell: say, that a file was there and held `{}`.

A receipt is only the difference, and holds only while the rest of the file stays the same.
"""

import contextlib
import hashlib
import itertools
import json
from pathlib import Path

from sayso.store import state_folder


def save(path: Path, rest: str, original: str) -> None:
    """`rest` is what would be left of the file `original` after install and uninstall."""
    head = _shared_length(rest, original)
    tail = _shared_length(rest[head:][::-1], original[head:][::-1])
    receipt = [_digest(rest), head, len(rest) - tail, original[head : len(original) - tail]]
    with contextlib.suppress(OSError):  # without one, uninstall is still right in meaning
        _file(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _file(path).write_text(json.dumps(receipt))


def original(path: Path, rest: str) -> str | None:
    try:
        digest, start, end, middle = json.loads(_file(path).read_text())
        return f"{rest[:start]}{middle}{rest[end:]}" if digest == _digest(rest) else None
    except (OSError, ValueError, TypeError):
        return None


def discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        _file(path).unlink()


def _shared_length(one: str, other: str) -> int:
    return sum(itertools.takewhile(bool, map(str.__eq__, one, other)))


def _file(path: Path) -> Path:
    return Path(state_folder("install"), f"{_digest(str(path))[:32]}.json")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
