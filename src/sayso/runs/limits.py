"""How much text the gates take. A run with more is refused, and never checked in part."""

from sayso.errors import InputError
from sayso.runs.model import Run

MAX_MESSAGE = 1_000_000
"""Characters of a final message."""
MAX_OUTPUT = 20_000_000
"""Characters of one tool's output, and of all that the user wrote."""


def require_within_limits(run: Run, first_step: int = 0) -> None:
    """The steps before `first_step` are known to be within them."""
    _require("the final message", run.output, MAX_MESSAGE)
    _require("what the user wrote", max(run.goal, run.request or "", key=len), MAX_OUTPUT)
    for number, step in enumerate(run.steps[first_step:], first_step + 1):
        if len(step.output) > MAX_OUTPUT:
            _require(f"the output of step {number}", step.output, MAX_OUTPUT)


def _require(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters, more than the limit of {limit:,}")
