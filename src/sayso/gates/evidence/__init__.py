"""The steps of a run as typed facts, read from the end and only as far as a claim needs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from sayso.gates.evidence.actions import Action, read_action
from sayso.runs.model import Run


class Evidence:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._actions: dict[int, Action] = {}

    def action(self, index: int) -> Action:
        if index not in self._actions:
            self._actions[index] = read_action(index, self.run.steps[index])
        return self._actions[index]

    def latest_first(self, since: int = 0) -> Iterator[Action]:
        """The actions from the last back to the one at `since`."""
        return map(self.action, range(len(self.run.steps) - 1, max(since, 0) - 1, -1))

    def this_turn(self) -> Iterator[Action]:
        """The last turn's actions, latest first; all of them where the source marks no turns."""
        return self.latest_first(self.run.turn_start or 0)

    @cached_property
    def request(self) -> str:
        """The latest request, or all that the user wrote where the source does not tell."""
        return self.run.goal if self.run.request is None else self.run.request

    def mentions(self, text: str) -> bool:
        """Whether `text` stands anywhere in what the user wrote or in a step's input or output."""
        return text in self.run.goal or any(
            text in step.output or _holds(step.input, text) for step in reversed(self.run.steps)
        )


def _holds(given: Any, text: str) -> bool:
    waiting = [given]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
        elif text in str(value):
            return True
    return False
