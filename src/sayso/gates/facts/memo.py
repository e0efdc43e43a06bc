"""What was read of single steps. The turns of one transcript share it, and read each step once."""

from collections import defaultdict
from typing import Any

from sayso.runs.model import Step


class StepMemo:
    """An entry may depend on its step and on those before it, and on nothing else of a run."""

    def __init__(self) -> None:
        self.tables: dict[object, dict[int, Any]] = defaultdict(dict)
        """For each kind of fact, its value by the index of the step."""
        self.of_texts: dict[tuple[Any, ...], Any] = {}
        """What depends on a text alone, and so always holds."""
        self._steps: tuple[Step, ...] = ()

    def move_to(self, steps: tuple[Step, ...]) -> int:
        """Forget all from the first step on that is new or has changed, and give its index."""
        known, self._steps = self._steps, steps
        if known == steps[: len(known)]:
            return len(known)
        pairs = enumerate(zip(known, steps, strict=False))
        kept = next((index for index, (old, new) in pairs if old != new), len(steps))
        for table in self.tables.values():
            for index in range(kept, len(known)):
                table.pop(index, None)
        return kept
