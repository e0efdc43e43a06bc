"""A review as it is read from any format, and the loose values that all formats share."""

import os
import posixpath
import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from sayso.findings import Finding, Severity, finding_key
from sayso.scan.secrets import mask
from sayso.text import one_line

_SEVERITIES = {
    Severity.P0: ("p0", "critical", "blocker", "fatal"),
    Severity.P1: ("p1", "high", "major", "error"),
    Severity.NIT: ("nit", "p3", "low", "minor", "info", "note", "none", "style", "nitpick"),
}


class Entry(Struct, frozen=True):
    reviewer: str
    finding: Finding
    """Its `id` is the reviewer's own, and `models` are the opinions behind it."""


class ImportedReview(Struct, frozen=True):
    reviewers: tuple[str, ...]
    """One file may hold the runs of several tools."""
    entries: tuple[Entry, ...] = ()
    failures: tuple[str, ...] = ()
    """Why it is not a whole review: a tool failed, or a finding cannot be read."""
    closed: int = 0
    """Results that the file itself marks as suppressed, fixed or passing."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(entry.finding for entry in self.entries)


def entry(reviewer: str, message: str, *, detail: str = "", key: str = "", **fields: Any) -> Entry:
    """A finding titled by the first line of `message`, with its secrets masked."""
    title, _, rest = mask(message).strip().partition("\n")
    fields |= {name: mask(fields[name]) for name in ("quote", "suggestion") if fields.get(name)}
    finding = Finding(
        key=one_line(mask(key)) or finding_key(fields.get("path"), title),
        title=title.strip(),
        detail=f"{rest.strip()}\n\n{mask(detail)}".strip(),
        **{"models": (reviewer,), **fields},
    )
    return Entry(reviewer, finding)


def unreadable(reviewer: str, number: int, item: object) -> str:
    raw = one_line(mask(msgspec.json.encode(item).decode()))
    return f"{reviewer}: finding {number} has no text: {raw}"


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def severity(word: object) -> Severity:
    name = str(word).strip().lower()
    return next((level for level, names in _SEVERITIES.items() if name in names), Severity.P2)


def line_number(value: object) -> int | None:
    """From 12, "12", "L12" or "12-14". Tools write 0 for a whole file."""
    found = re.match(r"\s*[Ll]?(\d{1,9})(?!\d)", str(value))
    return (int(found[1]) or None) if found else None


def tidy_path(path: str) -> str | None:
    """With forward slashes, and relative if it lies under the current folder."""
    tidy = posixpath.normpath(path.strip().replace("\\", "/"))
    return None if tidy == "." else tidy.removeprefix(os.getcwd() + "/")
