"""The figures in a message, each with its precision and its unit."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from sayso.gates.message import Message
from sayso.gates.results import FAIL, Signal
from sayso.gates.wording import Statement, languages_of, statements_of
from sayso.scan.vocabulary import Wording

MAX_FIGURES = 24
"""Figures read in one sentence or row."""

_NUMBER = r"(?<![\w.#/@^])\d{1,15}(?:[.,]\d{1,12}| \d{3}(?!\d)){0,5}"
_NOT_FIGURES = r"`[^`]*`|\]\([^)]*\)|://\S+|\d+-\d\d-\d+|\d+(?::\d+)+|\d+/\d+/\d+"
# For each kind of quantity, its units and their sizes.
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ns": 1e-9,
        "µs μs us microseconds": 1e-6,
        "ms millisecond milliseconds millisecondes milisegundos 毫秒 ミリ秒 밀리초": 1e-3,
        "s sec secs second seconds seconde secondes segundo segundos 秒 초": 1,
        "min mins minute minutes minuto minutos 分鐘 分钟 分 분": 60,
        "h hr hrs hour hours heure heures hora horas 小時 小时 時間 시간": 3600,
    },
    "size": {
        "byte bytes octets": 1,
        "kb kib ko": 1e3,
        "mb mib mo": 1e6,
        "gb gib go": 1e9,
        "tb tib": 1e12,
    },
    "share": {"% ％ percent 퍼센트": 1},
    "factor": {"x × times fold fois veces 倍 배": 1},
    "rate": {"rps qps req ops fps tps": 1},
}
_MULTIPLES = {
    "k": 1e3,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "萬": 1e4,
    "万": 1e4,
    "만": 1e4,
}


class Figure(Struct, frozen=True):
    value: float
    step: float
    """The size of its last digit: 0.1 for "2.5"."""
    start: int
    end: int
    """In its sentence, with the unit."""
    kind: str = ""
    """Time, size, share, factor, rate or money; empty for a bare count."""
    scale: float = 1
    rough: bool = False
    multiple: float = 1
    """1000 for "65K"."""

    @property
    def amount(self) -> float:
        return self.value * self.scale

    def fits(self, value: float) -> bool:
        """Whether it is a fair way to write `value`: rounded, cut off, or said to be rough."""
        if self.rough and abs(value - self.value) <= 0.1 * abs(value):
            return True
        return -0.5001 * self.step <= value - self.value < 0.9999 * self.step


class Line(Struct, frozen=True):
    """A sentence that has figures."""

    statement: Statement
    figures: tuple[Figure, ...]

    @property
    def text(self) -> str:
        return self.statement.sentence.text

    def shown(self, figure: Figure) -> str:
        return self.text[figure.start : figure.end]

    def around(self, start: int, end: int | None) -> Wording:
        return Wording(self.text[max(start, 0) : end], self.statement.vocabulary)

    def signal(
        self, name: str, figure: Figure, message: str, advice: str, score: float = FAIL
    ) -> Signal:
        start = self.statement.sentence.start
        return Signal(
            name=name,
            score=score,
            message=message,
            advice=advice,
            claim=self.text,
            span=(start + figure.start, start + figure.end),
        )


def read_lines(message: Message) -> list[Line]:
    decimal_comma = not {"fr", "es"}.isdisjoint(languages_of(message.text))
    lines = []
    for statement in statements_of(message):
        if any(word[0].isdigit() for word in statement.words):
            figures = tuple(_figures(statement, decimal_comma))[:MAX_FIGURES]
            lines += [Line(statement, figures)] if figures else []
    return lines


@cache
def _units() -> dict[str, tuple[str, float]]:
    return {
        name: (kind, float(scale))
        for kind, sizes in _UNITS.items()
        for names, scale in sizes.items()
        for name in names.split()
    }


def _figures(statement: Statement, decimal_comma: bool) -> Iterator[Figure]:
    units = _units()
    text = re.sub(_NOT_FIGURES, lambda found: "_" * len(found[0]), statement.sentence.text[:2000])
    text = re.sub(r"(?<=\d)/(?=\d)", "÷", text.replace("\u202f", " ").replace("\xa0", " "))
    for found in re.finditer(_NUMBER, text, re.A):
        before, after = text[max(found.start() - 16, 0) : found.start()], text[found.end() :][:16]
        number = _number(found[0], decimal_comma)
        if not number or re.search(r"[A-Za-z]-$", before):
            continue
        value, step = number
        unit, length = _unit(after, units)
        if unit in _MULTIPLES:
            value, step = value * _MULTIPLES[unit], step * _MULTIPLES[unit]
        elif (
            not unit
            and re.match(r"[A-Za-z_]|\.[a-z]", after)
            and after[:2] not in ("st", "nd", "rd", "th")
        ):
            continue  # part of a name
        kind, scale = units.get(unit, ("", 1))
        if before.endswith(("$", "€", "£", "¥")) or after.lstrip().startswith(
            ("€", "円", "元", "원")
        ):
            kind = "money"
        if re.match(r" ?\w* ?(?:/s|per sec)", after[length:] + text[found.end() + 16 :][:8]):
            kind, scale = "rate", 1
        rough = "~" in before[-3:] or "≈" in before[-3:] or after[length:].startswith("+")
        rough = rough or Wording(f"{before} {after[:6]}", statement.vocabulary).has("roughly")
        yield Figure(
            value,
            step,
            found.start(),
            found.end() + length,
            kind,
            scale,
            rough,
            _MULTIPLES.get(unit, 1),
        )


def _number(text: str, decimal_comma: bool) -> tuple[float, float] | None:
    """The value and the size of its last digit. A version such as 1.4.2 is no number."""
    grouping = "[ .,]" if decimal_comma else "[ ,]"
    if whole := re.match(rf"[1-9]\d{{0,2}}(?:{grouping}\d{{3}}(?!\d))+", text):
        text = re.sub(r"\D", "", whole[0]) + text[whole.end() :]
    digits, _, decimals = (text.replace(",", ".") if decimal_comma else text).partition(".")
    if not (digits + decimals).isdigit():
        return None
    return float(f"{digits}.{decimals}"), 10.0 ** -len(decimals)


def _unit(after: str, units: dict[str, tuple[str, float]]) -> tuple[str, int]:
    """The unit at the start of `after`, and how far it reaches."""
    gap = after.startswith((" ", "-"))
    rest = after[gap:].lower()
    word = re.match(r"[a-zµμ]*", rest)
    names = [word[0]] if word and word[0] else [rest[:3], rest[:2], rest[:1]]
    for name in names:
        multiplies = name in ("x", "×") and rest[1:].lstrip(" $€")[:1].isdigit()
        if (name in units or name in _MULTIPLES) and not multiplies:
            return name, gap + len(name)
    return "", 0
