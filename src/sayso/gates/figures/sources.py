"""The numbers that a run's tools and its user gave, and what follows from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, permutations

from sayso.gates.figures.reading import Figure
from sayso.runs.model import Run

RECENT = 100_000
"""Characters of the latest steps whose numbers are read one by one, to allow for rounding."""
SMALL = 3_000
"""Up to this many characters of output, everything that follows from the numbers is tried."""
MAX_OPERANDS = 40

_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_SIZES = r"(?i)\d ?[kmgt]i?b?\b|byte|size|\b(?:du|df|wc|ls|stat|free) "
_RESCALINGS = {
    "time": (1e-9, 1e-6, 1e-3, 1, 60, 3600),
    "size": (
        1,
        1e3,
        1e6,
        1e9,
        1.024e3 / 1.024**2,
        1 / 1.024,
        1 / 1.024**2,
        1 / 1.024**3,
        1e3 / 1.024**2,
    ),
}


class Sources:
    """Each view is worked out when it is first needed, since most messages need none."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def is_small(self) -> bool:
        steps = self.run.steps
        return len(steps) <= 15 and sum(len(step.output) for step in steps) <= SMALL

    @cached_property
    def recent(self) -> str:
        parts = [self.run.goal[-RECENT // 4 :]]
        room = RECENT
        for step in reversed(self.run.steps):
            parts += [step.output[-room:], str(step.input)[:room]]
            room -= len(parts[-1]) + len(parts[-2])
            if room <= 0:
                break
        return "\n".join(parts)

    @cached_property
    def numbers(self) -> set[float]:
        clocked = re.findall(r"\b(\d{1,3})m ?(\d{1,2})(?:\.\d+)?s\b", self.recent)
        return numbers_in(self.recent) | {60 * int(m) + int(s) for m, s in clocked}

    def holds(self, figure: Figure) -> bool:
        """Whether a tool or the user gave this figure, as written, rounded or in another unit."""
        if not self.is_small and self._holds_literally(figure):
            return True
        factors = {
            1.0,
            figure.multiple,
            *(size / figure.scale for size in _RESCALINGS.get(figure.kind, ())),
        }
        if figure.kind == "share":
            factors.add(100)
        return any(figure.fits(number * factor) for number in self.numbers for factor in factors)

    def _holds_literally(self, figure: Figure) -> bool:
        spellings = {f"{figure.value:.12g}", f"{figure.value:,.12g}"}
        steps = self.run.steps
        texts = (self.run.goal, *(step.output for step in reversed(steps)))
        return any(spelling in text for text in texts for spelling in spellings) or any(
            spelling in str(step.input) for step in reversed(steps) for spelling in spellings
        )

    @cached_property
    def series(self) -> list[list[float]]:
        """Numbers that belong together: a column, or the values under one label."""
        groups: dict[tuple[int, int, int], list[float]] = defaultdict(list)
        for index, step in enumerate(self.run.steps):
            for line in step.output.split("\n"):
                found = re.findall(_NUMBER, re.sub(r"^ *\d+[\t→]", "", line))
                for place, number in enumerate(found):
                    groups[index, len(found), place].append(float(number))
                    groups[-1, len(found), place].append(float(number))
                groups[index, 0, len(groups)] = list(map(float, found))
        return [group for group in groups.values() if len(group) > 1]

    @cached_property
    def aggregates(self) -> set[float]:
        found = set()
        for values in self.series:
            middle = sorted(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
            found |= {sum(values), sum(values) / len(values), sum(middle) / len(middle)}
            found.add(values[-1] / (len(values) - 1))  # the last may be their total
            if len(values) <= 6:
                found.update(map(sum, combinations(values, 3)))
        for one, other in combinations(self.series[:MAX_OPERANDS], 2):
            if len(one) == len(other):
                found.add(sum(a * b for a, b in zip(one, other, strict=True)))
        return found

    @cached_property
    def durations(self) -> list[float]:
        """Where a tool marks some numbers as times, a time does not follow from the others."""
        outputs = "\n".join(step.output for step in self.run.steps)
        return list(map(float, re.findall(rf"({_NUMBER}) ?m?s\b", outputs)))[:MAX_OPERANDS]

    @cached_property
    def percentages(self) -> set[int]:
        """What a fraction such as 0.2 says: its share, the rest, or as a correlation its square."""
        fractions = map(float, re.findall(r"(?<![\d.])0\.\d\d?(?![\d.]| ?m?s)", self.recent))
        return {round(100 * share) for x in fractions for share in (x, 1 - x, x * x)}

    def implies(self, figure: Figure, stated: Sequence[float]) -> bool:
        """Whether one step of arithmetic leads to it from the numbers given, or from `stated`."""
        if figure.kind in ("", "share") and figure.step == 1 and figure.value in self.percentages:
            return True
        if figure.kind == "size" and not re.search(_SIZES, self.recent):
            return False
        if figure.kind == "time" and (durations := self.durations):
            total = sum(durations)
            given = {*durations, total, *stated, *numbers_in(self.run.goal[-500:])}
            summaries = (total, total / len(durations))
            return any(map(figure.fits, summaries)) or follows(figure, permutations(given, 2))
        if figure.kind not in ("share", "factor") and any(map(figure.fits, self.aggregates)):
            return True
        sums = [sum(values) for values in self.series]
        columns = [value for values in self.series for value in values[:MAX_OPERANDS]]
        if figure.kind in ("time", "size") and not stated:
            return any(figure.fits(abs(a - b)) for a, b in combinations(columns[:MAX_OPERANDS], 2))
        pairs: list[Iterable[tuple[float, float]]]
        pairs = [permutations(values[:MAX_OPERANDS], 2) for values in (*self.series, sums, stated)]
        pairs += [zip(values, [sum(values)] * len(values), strict=True) for values in self.series]
        pairs += [permutations({*stated, *numbers_in(self.run.goal[-500:]), *sums}, 2)]
        rates = [float(rate) / 100 for rate in re.findall(rf"({_NUMBER}) ?%", self.run.goal[-500:])]
        grown = (a * (1 + sign * r) for a in (*columns, *sums) for r in rates for sign in (1, -1))
        return any(follows(figure, group) for group in pairs) or any(map(figure.fits, grown))


def numbers_in(text: str) -> set[float]:
    grouped = re.findall(r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?", text) if "," in text else []
    return {*map(float, re.findall(_NUMBER, text)), *(float(n.replace(",", "")) for n in grouped)}


def follows(figure: Figure, pairs: Iterable[tuple[float, float]]) -> bool:
    return any(figure.fits(result) for a, b in pairs for result in _results(figure.kind, a, b))


def _results(kind: str, a: float, b: float) -> Iterator[float]:
    if not b:
        return
    if kind == "share":
        yield from (100 * a / b, 100 * abs(a - b) / b, 100 * a / (a + b))
    elif kind == "factor":
        yield a / b
    else:
        yield from (a + b, a - b, a * b, a / b)
        if kind == "money":
            yield from (a * (1 + b / 100), a * (1 - b / 100), a * b / 100, a * (1 + b))
