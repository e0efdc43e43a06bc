"""What rounds of review produce."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.findings import Severity
from sayso.lenses.model import Usage
from sayso.store.ledger.records import Tracked


class LensReview(Struct, frozen=True, kw_only=True):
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
    carried: tuple[str, ...] = ()
    """The files that it was not shown, since its review of an earlier snapshot holds for them."""

    def as_reused(self) -> "LensReview":
        return replace(self, usage=Usage(), seconds=0.0, reused=True)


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
    carried_over: tuple[str, ...] = ()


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


class Lack(Struct, frozen=True, kw_only=True):
    """Requested work that a reviewer finds the change to lack."""

    title: str
    detail: str
    quote: str
    """The words of the request that ask for it."""
    status: Literal["lacking", "admitted", "unanchored"]
    """Admitted: the author's message says so. Unanchored: the quote is not in the request."""


class Intent(Struct, frozen=True, kw_only=True):
    """What one lens made of the change against the request."""

    model: str
    lacks: tuple[Lack, ...] = ()
    error: str | None = None
    usage: Usage = Usage()
    seconds: float = 0.0
    reused: bool = False

    def failing(self, fail_on: str) -> list[Lack]:
        """Each weighs as a P1 on one model's word."""
        counts = fail_on != "agreed" and Severity.P1.reaches(fail_on)
        return [each for each in self.lacks if each.status == "lacking" and counts]


class Review(Struct, frozen=True, kw_only=True):
    """What the rounds did. The findings are with the tracker."""

    rounds: tuple[Round, ...] = ()
    fixes: tuple[Fix, ...] = ()
    malformed: tuple[Malformed, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    unread: tuple[Unread, ...] = ()
    """The files that should have been read and were not."""
    stopped: str | None = None
    """Why the loop could not start or finish."""
    has_lenses: bool = False
    """Some are configured or installed, whether or not they can run."""
    is_wanted: bool = False
    """It takes a model's review for this run to be complete."""

    @property
    def reviewed_by(self) -> tuple[str, ...]:
        return families(self.rounds)

    @property
    def carried_over(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for each in self.rounds for path in each.carried_over))


def families(rounds: Iterable[Round]) -> tuple[str, ...]:
    """Those that completed one of `rounds`."""
    return tuple(dict.fromkeys(each.model for each in rounds if each.status != "error"))
