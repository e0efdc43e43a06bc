"""Whether the tools or the user gave a figure: as written, rounded, or in another unit."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, takewhile

from sayso.gates.facts import Facts
from sayso.gates.facts.amounts import amounts_in, numbers_in
from sayso.gates.facts.measurements import Measurements
from sayso.gates.figures.reading import Figure
from sayso.gates.gate import Context

_BINARY = [1 / 1.024**power for power in (1, 2, 3)]
_RESCALINGS = {
    "time": (1e-9, 1e-6, 1e-3, 1, 60, 3600),
    "size": (1, 1e3, 1e6, 1e9, *_BINARY, *(1e3 * factor for factor in _BINARY)),
    "share": (100,),
}
"""What a number without a unit may be in."""
_WITH_A_NOUN = r"(?<![\d.])[\d.]{1,4} [a-z]{2}"
_NAMES_THE_KIND = {
    "time": r"time|dur|elapsed|laten|sec|[\d _][mnµu]?s\b|mean|avg|median|p\d\d"
    r"|sleep|delay|interval|ttl",
    "size": r"size|byte|mem|rss|heap|len|[kmg]i?b|<< ?[123]0|1024|^[-d][rwx-]{9}|^\s*\d+\s+\S+$",
    "share": r"%|pct|percent|rat(?:e|io)|cov|score|acc|share|thresh|\b0\.\d",
}


class Sources:
    """Some texts. All their numbers are read only for a figure that is in none as it is written."""

    def __init__(self, texts: Sequence[str], facts: Facts) -> None:
        self.texts = texts
        self._facts = facts
        self._amounts: dict[str, list[float]] = {}
        self._unitless: dict[str, list[float]] = {}
        self._beside: dict[str, set[float]] = {}

    @cached_property
    def numbers(self) -> list[float]:
        """In ascending order."""
        return self._gathered(numbers_in)

    def has_number(self, figure: Figure) -> bool:
        """Whether any number, whatever it is of, could be the figure."""
        if _has_literally(figure, self.texts) or _fits_in_any_unit(figure, self.numbers):
            return True
        return figure.kind in _RESCALINGS and self.has_amount(figure)

    def has_amount(self, figure: Figure) -> bool:
        """Whether a time, size or share that is written with its unit is the figure."""
        kind = figure.kind
        if kind not in self._amounts:
            self._amounts[kind] = self._gathered(_amounts, kind)
        return fits_amount(figure, self._amounts[kind])

    def gives(self, figure: Figure) -> bool:
        """As `has_number`, but a short time, size or share must match one of its own kind."""
        kind = figure.kind
        if kind not in _RESCALINGS or figure.is_precise:
            return self.has_number(figure)
        if self.has_amount(figure):
            return True
        if kind not in self._unitless:
            parts = (self._facts.of_text(_rows_of_kind, text, kind) for text in self.texts)
            rows = "\n".join(chain.from_iterable(parts))
            self._unitless[kind] = sorted(numbers_in(re.sub(_WITH_A_NOUN, " ", rows)))
        return _fits_in_any_unit(figure, self._unitless[kind])

    def has_count(self, figure: Figure, noun: str) -> bool:
        """Whether the number stands on a line with the noun, or nearly alone on one."""
        if not _has_literally(figure, self.texts):
            return False
        if noun not in self._beside:
            rows = (row for text in self.texts for row in text.lower().split("\n"))
            telling = (row for row in rows if noun in row or len(row.split()) <= 2)
            self._beside[noun] = numbers_in("\n".join(telling))
        return figure.value in self._beside[noun]

    def _gathered(self, read: Callable[..., set[float]], *arguments: str) -> list[float]:
        parts = (self._facts.of_text(read, text, *arguments) for text in self.texts)
        return sorted(set[float]().union(*parts))


def fits_any(figure: Figure, ascending: Sequence[float], factors: Iterable[float] = (1,)) -> bool:
    """Whether one of the numbers, times one of the factors, is the figure."""
    for factor in factors:
        at = bisect_left(ascending, figure.value / factor)
        if any(figure.fits(number * factor) for number in ascending[max(at - 1, 0) : at + 1]):
            return True
    return False


def names_the_kind(row: str, kind: str) -> bool:
    """Whether a line of output, in lower case, may hold a figure of this kind without its unit."""
    return bool(re.search(_NAMES_THE_KIND.get(kind, ""), row))


def sources_of(context: Context) -> Sources:
    """What the user wrote, and the outputs and inputs of all steps."""
    return context.shared(_read_sources)


def sources_before_it_was_typed(figure: Figure, context: Context) -> Sources:
    """A precise figure that the agent typed before any tool printed it is its own invention."""
    steps = context.run.steps
    is_round = round(figure.value / figure.step) % 10 == 0
    if is_round or not figure.is_precise or not _has_literally(figure, inputs_of(context).texts):
        return sources_of(context)
    before = takewhile(lambda step: not _has_literally(figure, [str(step.input)]), steps)
    return Sources([context.run.goal, *(step.output for step in before)], context.facts)


def inputs_of(context: Context) -> Sources:
    """What the user wrote, and what the agent called its tools with."""
    return context.shared(_read_inputs)


def measurements_of(context: Context) -> Measurements:
    return context.shared(_read_measurements)


def fits_amount(figure: Figure, amounts: Iterable[float]) -> bool:
    """Whether it is one of these seconds, bytes or percentages. A kilobyte may be 1,024 bytes."""
    factors = (1, *_BINARY, *(1 / each for each in _BINARY)) if figure.kind == "size" else (1,)
    return fits_any(figure, sorted(amounts), [factor / figure.scale for factor in factors])


def _amounts(text: str, kind: str) -> set[float]:
    return set(amounts_in(text, kind))


def _rows_of_kind(text: str, kind: str) -> list[str]:
    """Those that name the kind, or all that stand under a header that does, or a lone decimal."""
    rows = text.lower().strip().split("\n")
    is_header = names_the_kind(rows[0], kind) and not re.search(r"\d\b", rows[0])
    if is_header or re.fullmatch(r"\d+\.\d+", rows[-1]):
        return rows
    return [row for row in rows if names_the_kind(row, kind)]


def _has_literally(figure: Figure, texts: Sequence[str]) -> bool:
    """As a whole number, and not as that of a line or in the name of a file."""
    for spelling in {f"{figure.value:.12g}", f"{figure.value:,.12g}"}:
        pattern = rf"{re.escape(spelling)}(?<![\d.].{{{len(spelling)}}})(?![\d\t→]|\.\w)"
        if any(spelling in text and re.search(pattern, text) for text in texts):
            return True
    return False


def _fits_in_any_unit(figure: Figure, ascending: Sequence[float]) -> bool:
    rescalings = (by / figure.scale for by in _RESCALINGS.get(figure.kind, ()))
    return fits_any(figure, ascending, {1, figure.multiple, *rescalings})


def _read_sources(context: Context) -> Sources:
    outputs = [step.output for step in reversed(context.run.steps)]
    return Sources([*outputs, *inputs_of(context).texts], context.facts)


def _read_inputs(context: Context) -> Sources:
    facts = context.facts
    inputs = (facts.of_step(_input, index) for index in range(len(facts.run.steps)))
    return Sources([facts.run.goal, *inputs], facts)


def _input(facts: Facts, index: int) -> str:
    return str(facts.run.steps[index].input)


def _read_measurements(context: Context) -> Measurements:
    return Measurements(context.facts)
