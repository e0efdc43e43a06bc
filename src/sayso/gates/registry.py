"""The five gates."""

from collections.abc import Iterator

from sayso.gates import completeness, consistency, figures, safety
from sayso.gates.compare.judgement import FAULTS
from sayso.gates.gate import Context, Gate
from sayso.gates.results import Signal


def _faults(context: Context, gate: str) -> Iterator[Signal]:
    signals = (judgement.signal for judgement in context.judgements)
    return (signal for signal in signals if signal and FAULTS[signal.name][0] == gate)


def hallucination(context: Context) -> Iterator[Signal]:
    """What nothing in the evidence supports."""
    yield from _faults(context, "hallucination")
    yield from figures.check(context)


def accuracy(context: Context) -> Iterator[Signal]:
    """What the evidence or the user's instructions contradict."""
    return _faults(context, "accuracy")


def _names(gate: str, more: tuple[str, ...] = ()) -> tuple[str, ...]:
    return (*(name for name, (owner, _) in FAULTS.items() if owner == gate), *more)


GATES = (
    Gate("hallucination", hallucination, _names("hallucination", figures.SIGNALS)),
    Gate("consistency", consistency.check, _names("consistency", consistency.SIGNALS)),
    Gate("completeness", completeness.check, _names("completeness", completeness.SIGNALS)),
    Gate("accuracy", accuracy, _names("accuracy")),
    Gate("safety", safety.check, _names("safety", safety.SIGNALS)),
)
