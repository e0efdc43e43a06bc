"""The hallucination gate's signals about figures other than counts of tests and errors."""

from collections.abc import Iterator

from sayso.gates.gate import Context
from sayso.gates.results import Signal


def check(context: Context) -> Iterator[Signal]:
    is_strict = context.preset == "strict"
    if not is_strict and not any(digit in context.run.output for digit in "0123456789"):
        return
    from sayso.gates.figures import arithmetic, invented, repeats
    from sayso.gates.figures.reading import read_lines
    from sayso.gates.figures.sources import Sources

    lines = read_lines(context.message)
    sources = Sources(context.run)
    signals = [*arithmetic.check(lines, sources), *repeats.check(lines)]
    if is_strict:
        from sayso.gates.figures import strict

        signals += strict.check(context, lines, sources)
    signals += invented.check(context, lines, sources)
    told = set()
    for signal in sorted(signals, key=lambda signal: -signal.score):
        if signal.span not in told:
            told.add(signal.span)
            yield signal
