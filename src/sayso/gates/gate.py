"""What a gate is, and the context that all gates of one check share."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct

from sayso.gates.evidence import Evidence
from sayso.gates.message import Message, split_message
from sayso.gates.results import Signal
from sayso.runs.model import Run

Preset = Literal["strict"]


class Context:
    """One run, read at most once and only as far as a gate asks."""

    def __init__(self, run: Run, preset: Preset | None = None) -> None:
        self.run = run
        self.preset = preset

    @cached_property
    def message(self) -> Message:
        return split_message(self.run.output)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.run)


class Gate(Struct, frozen=True):
    """A name, and a pure function from the context to what it objects to."""

    name: str
    check: Callable[[Context], Iterable[Signal]]
