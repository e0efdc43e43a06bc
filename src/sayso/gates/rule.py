"""What a rule is made of: a finder of hits, and guards that drop or soften them."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from sayso.gates.gate import Context

Severity = Literal["fail", "warn", "drop"]


class Excerpt(Protocol):
    """A part of the final message: a claim, a sentence, a code block or a `Quote`."""

    @property
    def text(self) -> str: ...

    @property
    def span(self) -> tuple[int, int]: ...


class Quote(Struct, frozen=True):
    text: str
    span: tuple[int, int]


class Hit(Struct, frozen=True, kw_only=True):
    """Something that a rule objects to. A rule adds the fields that its guards need."""

    message: str
    """What is wrong, in one sentence."""
    said: Excerpt | None = None
    step: int | None = None
    evidence: str = ""


H = TypeVar("H", bound=Hit)

Guard = Callable[[H, "Context"], bool]
"""A named reason to spare a hit. Its docstring is what `--explain` and the manual show."""
Trigger = Callable[["Context"], bool]
"""Whether a rule could find anything. It spares the hook the import of the others."""


class Rule(Struct, Generic[H], frozen=True, kw_only=True):
    name: str
    """That of its signal."""
    gate: str
    manual: str
    """Markdown whose first line sums the rule up: the docstring of its module."""
    advice: str
    """What the agent should do. It never says to undo work, since the reading may be wrong."""
    find: Callable[["Context"], Iterable[H]]
    unless: tuple[Guard[H], ...] = ()
    """Each drops a hit."""
    warn_if: tuple[Guard[H], ...] = ()
    """Each makes a warning of a hit."""
    may_block: bool = True
    """False for a rule whose hits are no more than doubts."""
    rests_on_silence: bool = False
    """It objects to what the message does not say, which takes a language that can be read."""
    needs_whole_transcript: bool = True
    """Its hits may come of a step that the end of a long transcript lacks."""

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


class RuleFinding(Struct, frozen=True):
    """A hit, and what became of it."""

    rule: str
    hit: Hit
    severity: Severity
    guard: str = ""
    """The name of the guard that dropped or softened it."""
    reason: str = ""


def only(kind: type[H], *guards: Guard[H]) -> tuple[Guard[Hit], ...]:
    """`guards`, for a rule that has hits of other kinds too."""

    def narrowed(guard: Guard[H]) -> Guard[Hit]:
        return wraps(guard)(lambda hit, context: isinstance(hit, kind) and guard(hit, context))

    return tuple(map(narrowed, guards))
