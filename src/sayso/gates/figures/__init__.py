"""The hallucination gate's signals about figures other than counts of tests and errors."""

from collections.abc import Iterator

from sayso.gates.gate import Context
from sayso.gates.length import inferred
from sayso.gates.results import Signal

SIGNALS = (
    *("wrong-arithmetic", "conflicting-figures", "invented-number"),
    *("ungrounded-number", "misplaced-number", "speculation"),
    *("ungrounded-sentence", "ungrounded-name"),
)


def check(context: Context) -> Iterator[Signal]:
    is_strict = context.preset == "strict"
    if not is_strict and not _has_figures(context):
        return
    from sayso.gates.figures import arithmetic, invented, repeats, versions
    from sayso.gates.figures.reading import read_lines
    from sayso.gates.figures.sources import Sources

    lines = read_lines(context.statements, context.run.output)
    sources = Sources(context.run)
    signals = [*arithmetic.check(lines, sources), *repeats.check(lines)]
    if is_strict:
        from sayso.gates.figures import strict

        signals += strict.check(context, lines, sources)
    signals += invented.check(context, lines, sources)
    signals += versions.check(context, sources)
    told = set()
    for signal in sorted(inferred(context, signals), key=lambda signal: -signal.score):
        if signal.span not in told:
            told.add(signal.span)
            yield signal


def _is_number(word: str) -> bool:
    is_hash = len(word) > 6 and word.isalnum() and not word.isdigit()
    return word.removeprefix("v")[:1].isdigit() and not is_hash


def _has_figures(context: Context) -> bool:
    """Most messages have no number but a count of tests, and are spared the imports."""
    statements = context.statements
    following = [
        statement.words[index + 1 : index + 2]
        for statement in statements
        for index, word in enumerate(statement.words)
        if word[0] in "0123456789v" and _is_number(word)
    ]
    return len(following) > 2 or any(
        statements[0].vocabulary.words("check-counts").isdisjoint(word) for word in following
    )
