"""The turns of an audit over time, as bars."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date

from msgspec import Struct

from sayso.audit.model import Tally

_MAX_BARS = 62
_MIN_BARS = 7
_PERIODS = ("day", "week", "month", "year")


class Bar(Struct):
    label: str
    turns: int = 0
    failed: int = 0
    warned: int = 0


class Chart(Struct, frozen=True):
    period: str
    bars: list[Bar]
    """One for each period from the first turn to the last, so that a pause shows."""

    @property
    def most_turns(self) -> int:
        return max(bar.turns for bar in self.bars)

    @property
    def most_flagged(self) -> int:
        return max(1, *(bar.failed + bar.warned for bar in self.bars))


def chart_of(by_day: Mapping[str, Tally]) -> Chart | None:
    """By the shortest period that needs few enough bars. None if no turn has a time."""
    days = {date.fromisoformat(day): tally for day, tally in by_day.items()}
    if not days:
        return None
    for period in _PERIODS:
        first, last = _number(min(days), period), _number(max(days), period)
        if last - first < _MAX_BARS:
            break
    tallies = defaultdict(list)
    for day, tally in days.items():
        tallies[_number(day, period)].append(tally)
    start = max(min(first, last - _MIN_BARS + 1), 1)
    return Chart(period, [_bar(_label(n, period), tallies[n]) for n in range(start, last + 1)])


def _bar(label: str, tallies: list[Tally]) -> Bar:
    return Bar(
        label,
        sum(tally.turns for tally in tallies),
        sum(tally.failed for tally in tallies),
        sum(tally.warned for tally in tallies),
    )


def _number(day: date, period: str) -> int:
    """Of the period that holds `day`. Weeks begin on Monday, as day 1 does."""
    return {
        "day": day.toordinal(),
        "week": (day.toordinal() - 1) // 7,
        "month": day.year * 12 + day.month - 1,
        "year": day.year,
    }[period]


def _label(number: int, period: str) -> str:
    if period == "year":
        return str(number)
    if period == "month":
        return f"{date(number // 12, number % 12 + 1, 1):%b %Y}"
    day = date.fromordinal(number if period == "day" else number * 7 + 1)
    return f"{day.day} {day:%b %Y}"
