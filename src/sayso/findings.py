"""A finding: one issue in a change, whoever raised it."""

import hashlib
import re
from enum import StrEnum
from typing import Literal

from msgspec import Struct

BUILTIN = "builtin"
"""Stands in `Finding.models` for sayso's own checks."""

MAX_KEY_LENGTH = 120
_MAX_ISSUE_LENGTH = 60


class Severity(StrEnum):
    P0 = "P0"
    P1 = "P1"
    P2 = "P2"
    NIT = "Nit"

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)

    def reaches(self, fail_on: str) -> bool:
        """Whether it is grave enough to fail under that setting."""
        mildest = Severity.P2 if fail_on in ("any", "agreed") else Severity(fail_on)
        return self.rank <= mildest.rank


class Status(StrEnum):
    OPEN = "open"
    FIXED = "fixed"
    DISMISSED = "dismissed"
    WAIVED = "waived"
    DEFERRED = "deferred"
    UNANCHORED = "unanchored"


class Reproducer(Struct, frozen=True):
    """A command that a reviewer says will fail, printing `expect`, once `files` are written."""

    cmd: tuple[str, ...]
    expect: str
    files: dict[str, str] = {}


class Finding(Struct, frozen=True, kw_only=True):
    key: str = ""
    id: str = ""
    """A short stand-in for the key, easier to type."""
    path: str | None = None
    line: int | None = None
    severity: Severity = Severity.P2
    title: str
    detail: str = ""
    quote: str = ""
    suggestion: str = ""
    models: tuple[str, ...] = ()
    confidence: Literal["high", "single"] = "single"
    status: Status = Status.OPEN
    rule: str | None = None
    """The built-in check or linter rule that raised it."""
    side: Literal["new", "old"] = "new"
    """"old" when `quote` and `line` are the base's: code that the change removed."""
    reproducer: Reproducer | None = None
    reproduced: bool = False
    recurrence: bool = False
    """Memory holds the same issue from an earlier change."""
    note: str = ""
    """How it came by its status, where that is not plain."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or ""

    @property
    def is_mere_nit(self) -> bool:
        """A Nit is open only under `fail_on = "Nit"`."""
        return self.severity is Severity.NIT and self.status is not Status.OPEN

    @property
    def is_builtin(self) -> bool:
        return BUILTIN in self.models

    @property
    def is_from_proof(self) -> bool:
        """It was raised by running the project's checks."""
        return self.is_builtin and (self.rule or "").startswith("proof/")


def finding_key(path: str | None, title: str, ordinal: int = 1) -> str:
    """`path|issue-in-words`: one line, one bar. `ordinal` parts findings that share both."""
    words = re.findall(r"[^\W_]+", title.casefold())
    issue = "-".join(words)
    if len(issue) > _MAX_ISSUE_LENGTH:
        issue = issue[: _MAX_ISSUE_LENGTH + 1].rsplit("-", 1)[0][:_MAX_ISSUE_LENGTH]
    issue = (issue or "issue") + (f"-{ordinal}" if ordinal > 1 else "")
    place = "".join(c if c.isprintable() and c != "|" else "_" for c in path or "-")
    room = MAX_KEY_LENGTH - len(issue) - 1
    if len(place) > room:
        place = f"{short_id(place)}…{place[9 - room :]}"
    return f"{place}|{issue}"


def short_id(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8]
