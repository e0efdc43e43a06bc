"""What passes between the retry helper and the caller's generator."""

from collections.abc import Sequence

from msgspec import Struct

from sayso.gates.library.task import StepLike, TaskContext
from sayso.gates.results import CheckResult


class RetryRequest(Struct, frozen=True):
    """What the generator is called with."""

    attempt: int
    """Counted from 1."""
    context: TaskContext
    """Holds the steps of all attempts so far: they took effect, and need not be repeated."""
    feedback: str = ""
    """What the failed gates said of `previous_output`. Empty at the first attempt."""
    previous_output: object = None


class Draft(Struct, frozen=True):
    """What a generator returns if it called tools: its answer, and this attempt's new steps."""

    output: object
    steps: Sequence[StepLike] = ()


class Attempt(Struct, frozen=True):
    number: int
    output: object
    context: TaskContext
    """What `output` was held against."""
    result: CheckResult


class RetryResult(Struct, frozen=True):
    attempts: tuple[Attempt, ...]

    @property
    def passed(self) -> bool:
        return self.attempts[-1].result.passed

    @property
    def output(self) -> object:
        """The answer that passed. None after a failure, so that it is not sent by mistake."""
        return self.attempts[-1].output if self.passed else None

    @property
    def failure_mode(self) -> str | None:
        """The name of the gate that objected most to the last attempt."""
        failed = [gate for gate in self.attempts[-1].result.gates if not gate.passed]
        return max(failed, key=lambda gate: gate.score).name if failed else None
