"""`sayso doctor`'s findings, as text."""

from collections.abc import Iterator

from sayso.doctor.model import Diagnosis, Health
from sayso.report.style import LONGEST_LINE, paint
from sayso.text import one_line, printable

_SHADES = {"ok": "green", "warning": "yellow", "absent": "dim", "broken": "red"}
_STATE_WIDTH = max(map(len, _SHADES))


def health_text(health: Health, *, color: bool = False) -> str:
    blocks = []
    for section in health.sections:
        lines = [line for check in section.checks for line in _lines(check, color)]
        blocks.append("\n".join([paint(section.name.capitalize(), "bold", color), *lines]))
        blocks += map(printable, section.notes)
    return "\n\n".join([*blocks, *map(printable, health.notes)])


def _lines(check: Diagnosis, color: bool) -> Iterator[str]:
    state = paint(check.state.ljust(_STATE_WIDTH), _SHADES[check.state], color)
    name = paint(one_line(check.name), "bold", color)
    yield f"  {state}  {name}: {one_line(check.detail, LONGEST_LINE)}"
    for more in (check.payer and f"Pays: {check.payer}", check.advice):
        if more:
            yield f"  {'':{_STATE_WIDTH}}  {one_line(more, LONGEST_LINE)}"
