"""What the hook said and why, kept for `sayso log` and `sayso show`.

One file of JSON lines for each repository, beside the hook's counts. Every text in a firing is
masked and cut before it gets here.

Past `MAX_BYTES` the older half goes. A firing with nothing to check or say is only counted.
"""

import contextlib
import fcntl
import os

import msgspec
from msgspec import Struct

from sayso.store.hook_activity import Outcome, repository_file

MAX_BYTES = 1 << 20
"""Past this size, the older half of the file is dropped."""
MAX_LISTED = 20
"""Signals, claims, checks and files kept of one firing."""

_ID_MARK = "h"
_SHORTEST_ID = 4


class Remark(Struct, frozen=True, kw_only=True):
    """A signal, a claim or a check, with what it was held against."""

    standing: str
    text: str
    name: str = ""
    claim: str = ""
    step: int | None = None
    evidence: str = ""
    reason: str = ""


class Firing(Struct, frozen=True, kw_only=True):
    id: str
    timestamp: str
    host: str
    outcome: Outcome
    session: str = ""
    transcript: str = ""
    receipt: str = ""
    changed: tuple[str, ...] = ()
    checks: tuple[Remark, ...] = ()
    signals: tuple[Remark, ...] = ()
    claims: tuple[Remark, ...] = ()
    to_agent: str = ""
    to_person: str = ""


def new_id() -> str:
    """Its first letter tells it from a finding's id, which is hexadecimal."""
    return _ID_MARK + os.urandom(4).hex()[:7]


def keep_firing(folder: str, firing: Firing) -> None:
    """Raises `OSError` if the state folder cannot be written."""
    path = _file(folder)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # several agents may stop at once
        if file.seek(0, os.SEEK_END) > MAX_BYTES:
            file.seek(-MAX_BYTES // 2, os.SEEK_END)
            newer = file.read().partition(b"\n")[2]
            file.truncate(0)
            file.write(newer)
        # The newline comes first, so that a line which a crash cut short spoils no other.
        file.write(b"\n" + msgspec.json.encode(firing))


def read_firings(folder: str | os.PathLike[str] = ".") -> list[Firing]:
    """Those in the repository that holds `folder`, all worktrees together. Oldest first."""
    firings = []
    with (
        contextlib.suppress(FileNotFoundError, NotADirectoryError),
        open(_file(os.fspath(folder)), "rb") as file,
    ):
        fcntl.flock(file, fcntl.LOCK_SH)
        for line in file:
            with contextlib.suppress(ValueError):
                firings.append(msgspec.json.decode(line, type=Firing))
    return firings


def firings_named(name: str, folder: str | os.PathLike[str] = ".") -> list[Firing]:
    """Those whose id starts this way."""
    prefix = name.strip().lower()
    if len(prefix) < _SHORTEST_ID or not prefix.startswith(_ID_MARK):
        return []
    return [firing for firing in read_firings(folder) if firing.id.startswith(prefix)]


def _file(folder: str) -> str:
    return repository_file(folder, "firings", "jsonl")
