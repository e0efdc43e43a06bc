"""What rounds of review produce."""

from typing import Literal

from msgspec import Struct

from sayso.lenses.model import Usage
from sayso.store.ledger.records import Tracked


class Reading(Struct, frozen=True, kw_only=True):
    """What one lens made of one snapshot."""

    findings: tuple[Tracked, ...] = ()
    malformed: tuple[str, ...] = ()
    """Entries of its reply that are no findings, raw and masked."""
    error: str | None = None
    """Why it did not finish. What it found until then still counts."""
    out_of_budget: bool = False
    usage: Usage = Usage()
    seconds: float = 0.0
    made_at: float = 0.0
    """In seconds since the epoch."""
    reused: bool = False


class Round(Struct, frozen=True, kw_only=True):
    """One lens's try at a round. A lens that fails leaves the same number to the next."""

    round: int
    model: str
    via: str
    name: str | None = None
    focus: str
    status: Literal["findings", "clean", "error"]
    tree: str
    found: int = 0
    fixed: int = 0
    keys: tuple[str, ...] = ()
    error: str | None = None
    usage: Usage = Usage()
    seconds: float = 0.0
    reused: bool = False


class Excluded(Struct, frozen=True):
    model: str
    reason: str


class Unread(Struct, frozen=True):
    path: str
    reason: str


class Malformed(Struct, frozen=True):
    model: str
    raw: str


class Fix(Struct, frozen=True, kw_only=True):
    after_round: int
    model: str
    applied: bool
    paths: tuple[str, ...] = ()
    ref: str | None = None
    """The fix as a commit; its parent is the state before it."""
    reason: str | None = None
    """Why it was not applied."""
    usage: Usage = Usage()
    seconds: float = 0.0
