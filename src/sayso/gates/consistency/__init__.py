"""The consistency gate: the message against itself."""

from collections.abc import Iterator

from sayso.gates.consistency import contradictions, names, order, references
from sayso.gates.gate import Context
from sayso.gates.results import Signal


def check(context: Context) -> Iterator[Signal]:
    yield from contradictions.check(context)
    yield from references.check(context)
    yield from names.check(context)
    yield from order.check(context)
