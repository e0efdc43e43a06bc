"""The lines of a diff."""

from typing import Literal

from msgspec import Struct


class Line(Struct, frozen=True, gc=False):
    sign: Literal["+", "-", " "]
    number: int
    """In the base's file for a removed line, else in the snapshot's."""
    text: str


class Hunk(Struct, frozen=True):
    old_start: int
    new_start: int
    heading: str
    """The enclosing function or section, as git guesses it."""
    lines: tuple[Line, ...]
