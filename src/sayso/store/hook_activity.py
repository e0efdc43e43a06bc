"""What the agent hook remembers: when it fired, and how often in a row it has blocked.

It is a small file for each repository in the user's state folder, and not a table in the ledger,
since the hook also runs outside repositories and cannot spend the time to open a database.

Where the file cannot be written, the hook cannot count its blocks, and so only warns.
"""

import contextlib
import fcntl
import os
import time
import zlib
from collections.abc import Callable
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, structs

from sayso.store import state_folder
from sayso.worktrees import common_git_dir

Outcome = Literal["passed", "warned", "blocked", "gave-up", "error"]

_SESSIONS_KEPT = 200

_Value = TypeVar("_Value")


class HookActivity(Struct, frozen=True, kw_only=True):
    last_fired: float
    """In seconds since the epoch."""
    last_host: str
    last_outcome: Outcome
    last_error: str = ""
    fired: int = 0
    claims_checked: int = 0
    """Those found supported or refuted."""
    blocks: int = 0


class Streak(Struct, frozen=True):
    """Where one session stands with the hook."""

    blocks: int = 0
    given_up_turn: str = ""


def read_hook_activity(folder: str | os.PathLike[str] = ".") -> HookActivity | None:
    """For the repository that holds `folder`, all worktrees together; None if it never fired."""
    return _read(_activity_file(os.fspath(folder)), HookActivity)


def record_firing(
    folder: str, host: str, outcome: Outcome, claims_checked: int = 0, error: str = ""
) -> None:
    """Raises `OSError` if the state folder cannot be written."""

    def count(before: HookActivity | None) -> HookActivity:
        now = HookActivity(
            last_fired=time.time(), last_host=host, last_outcome=outcome, last_error=error
        )
        before = before or now
        return structs.replace(
            now,
            fired=before.fired + 1,
            claims_checked=before.claims_checked + claims_checked,
            blocks=before.blocks + (outcome == "blocked"),
        )

    _update(_activity_file(folder), HookActivity, count)


def read_streak(session: str) -> Streak:
    return (_read(_state_file("streaks"), dict[str, Streak]) or {}).get(session, Streak())


def save_streak(session: str, streak: Streak) -> None:
    """Raises `OSError` if the state folder cannot be written."""

    def replace(before: dict[str, Streak] | None) -> dict[str, Streak]:
        others = [pair for pair in (before or {}).items() if pair[0] != session]
        return dict(others[-_SESSIONS_KEPT:]) | ({} if streak == Streak() else {session: streak})

    _update(_state_file("streaks"), dict[str, Streak], replace)


def read_session_base(session: str, folder: str) -> str | None:
    """The commit whose settings hold for `session` in `folder`, if it has stopped there before."""
    return (_read(_state_file("bases"), dict[str, str]) or {}).get(f"{session} {folder}")


def save_session_base(session: str, folder: str, commit: str) -> None:
    """Where that fails, the next stop finds the commit again."""

    def add(before: dict[str, str] | None) -> dict[str, str]:
        return dict(list((before or {}).items())[-_SESSIONS_KEPT:]) | {
            f"{session} {folder}": commit
        }

    with contextlib.suppress(OSError, ValueError):
        _update(_state_file("bases"), dict[str, str], add)


def first_to_claim(what: str, claimant: str) -> bool:
    """Whether no other has claimed `what` lately. Where nothing can be kept, all are first."""

    def claim(before: dict[str, str] | None) -> dict[str, str]:
        return {what: claimant} | dict(list((before or {}).items())[:_SESSIONS_KEPT])

    with contextlib.suppress(OSError):
        _update(_state_file("claims"), dict[str, str], claim)
    return (_read(_state_file("claims"), dict[str, str]) or {}).get(what, claimant) == claimant


def repository_file(folder: str, name: str, suffix: str = "json") -> str:
    """The hook's file of that name for the repository that holds `folder`."""
    place = os.fsencode(common_git_dir(folder) or os.path.realpath(folder))
    return _state_file(f"{name}-{zlib.crc32(place):08x}{zlib.adler32(place):08x}", suffix)


def _activity_file(folder: str) -> str:
    return repository_file(folder, "activity")


def _state_file(name: str, suffix: str = "json") -> str:
    return os.path.join(state_folder("hook"), f"{name}.{suffix}")


def _read(path: str, kind: type[_Value]) -> _Value | None:
    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            return _decode(file.read(), kind)
    except OSError:
        return None


def _update(path: str, kind: type[_Value], change: Callable[[_Value | None], _Value]) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # several agents may stop at once
        data = msgspec.json.encode(change(_decode(file.read(), kind)))
        file.seek(0)
        file.write(data)
        file.truncate()  # emptying it first would make ext4 write it to disk at once


def _decode(data: bytes, kind: type[_Value]) -> _Value | None:
    try:
        return msgspec.json.decode(data, type=kind)
    except ValueError:  # new, or cut short by a crash: the counts start again
        return None
