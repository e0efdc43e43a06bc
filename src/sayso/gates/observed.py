"""What sayso saw for itself, beside what the steps show."""

from msgspec import Struct


class ObservedCheck(Struct, frozen=True):
    """A check that sayso ran on the final code.

    It can refute a claim and never supports one, and the agent need not own up to it.
    """

    name: str
    """What the project calls it, such as "tests": all that tells the kind of an unknown script."""
    command: str
    output: str
    exit_code: int | None


class ObservedMutant(Struct, frozen=True):
    """Changed code that sayso broke on purpose, and whether a test noticed."""

    place: str
    code: str
    status: str
    """One of killed, survived, invalid and untried."""


class ObservedFlaw(Struct, frozen=True, kw_only=True):
    """A sure finding of a built-in check, in what changed during the turn."""

    rule: str
    title: str
    path: str
    """From the root of the work tree."""
    line: int
    text: str
    """The line as it stands in the file."""
    quote: str = ""
    """The same with any secret masked."""
    is_removed: bool = False
    """The line is of the file as it was when the turn began."""
