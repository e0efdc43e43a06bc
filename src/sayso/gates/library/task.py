"""What a caller knows about the task whose answer is to be checked."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from sayso.errors import InputError
from sayso.runs.document import run_from_document
from sayso.runs.model import Run, Step

StepLike = Step | Mapping[str, Any]
"""A `Step`, or a mapping with "tool", "input", "output" and, for a command, "exit_code"."""


class TaskContext(Struct, frozen=True):
    goal: str = ""
    available_tools: Sequence[str] = ()
    steps: Sequence[StepLike] = ()
    constraints: Sequence[str] = ()
    required_outputs: Sequence[str] = ()
    """Fields, sections or files that the answer must have."""
    schema: Mapping[str, Any] | None = None
    """A JSON Schema that the answer must meet."""

    def with_steps(self, steps: Sequence[StepLike]) -> "TaskContext":
        return replace(self, steps=(*self.steps, *steps))

    def run(self, output: object) -> Run:
        """The run that ends in `output`: text, or data that JSON can hold."""
        if output is None:
            raise InputError("the output to verify is None; give the agent's final message")
        document = {
            "goal": self.goal,
            "request": self.goal,
            "tools": self.available_tools,
            "steps": self.steps,
            "constraints": self.constraints,
            "required_outputs": self.required_outputs,
            "schema": self.schema,
            "output": output,
        }
        return run_from_document(_as_json(document))


def _as_json(value: object) -> Any:
    """Lists, dicts and scalars, from whatever a caller's tools return."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_json(inner) for inner in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str | int | float | None):
        return value
    return _as_json(to_builtins(value, enc_hook=_foreign))


def _foreign(value: object) -> object:
    dump = getattr(value, "model_dump", None)
    return dump() if callable(dump) else str(value)
