"""A tool call while its transcript is being read."""

from typing import Any

from msgspec import Struct

from sayso.runs.model import Step, StepStatus


class Clock(Struct, gc=False):
    """The turn that is being read. A conversation shares it with its calls."""

    turn: int = 0


class Call(Struct, gc=False):
    """A step while it is being read: its result comes in later records."""

    at: str
    id: str
    tool: str
    input: Any
    aside: bool
    """Not made by the agent itself just then, so a message before it may still be final."""
    clock: Clock
    since: int
    """The turn from which on it has had its present result."""
    earlier: tuple[tuple[int, Step], ...] = ()
    """What it was before a result came in a later turn, and from which turn on."""
    output: str = ""
    exit_code: int | None = None
    status: StepStatus | None = "running"
    subagent_calls: int | None = None
    output_missing: bool = False
    subagent_steps_shown: bool = False

    def end(
        self, output: str, exit_code: int | None = None, status: StepStatus | None = None
    ) -> None:
        if self.since < self.clock.turn:
            self.earlier += ((self.since, self._present()),)
            self.since = self.clock.turn
        self.output, self.exit_code = output, exit_code
        self.status = status or (None if exit_code is None else "failed" if exit_code else "ok")

    def step(self, turn: int) -> Step | None:
        """As it stood at the end of `turn`; None if it was dropped, or not yet made."""
        if not self.tool:
            return None
        if self.since <= turn:
            return self._present()
        return next((step for since, step in reversed(self.earlier) if since <= turn), None)

    def next_change(self, turn: int) -> int:
        """The first turn after `turn` in which it is made or gets another result."""
        return next((since for since, _ in self.earlier if since > turn), self.since)

    def _present(self) -> Step:
        result = (self.output, self.exit_code, self.status)
        notes = (self.subagent_calls, self.output_missing, self.subagent_steps_shown)
        return Step(self.tool, self.input, *result, *notes)
