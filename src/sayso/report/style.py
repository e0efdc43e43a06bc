"""The small parts that every rendering needs. No rich here: `check` and `status` start fast."""

import re
from collections.abc import Sequence

from sayso.findings import Finding, Severity, Status
from sayso.text import one_line, printable

_SHADES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_SEVERITY_SHADES = {Severity.P0: "red", Severity.P1: "red", Severity.P2: "yellow"}
_OUTCOME_SHADES = {"pass": "green", "fail": "red"}
LONGEST_LINE = 400


def paint(text: str, shade: str, color: bool) -> str:
    return f"\x1b[{_SHADES[shade]}m{text}\x1b[0m" if color and text else text


def outcome_word(outcome: str, color: bool) -> str:
    return paint(outcome.upper().replace("-", " "), _OUTCOME_SHADES.get(outcome, "yellow"), color)


def finding_line(finding: Finding, color: bool) -> str:
    label = "[NIT_DEFERRED]" if finding.status is Status.DEFERRED else finding.severity
    shade = _SEVERITY_SHADES.get(finding.severity, "dim")
    parts = (
        paint(label, shade if finding.status is Status.OPEN else "dim", color),
        paint(one_line(finding.place), "cyan", color),
        paint(one_line(finding.title), "bold", color),
    )
    return "  ".join(filter(None, parts))


def text_table(rows: Sequence[Sequence[str]], *, color: bool = False) -> list[str]:
    """Aligned columns; the first row is the heading."""
    cells = [[one_line(cell, LONGEST_LINE) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return [paint(heading, "dim", color), *lines]


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    heading, *lines = (f"| {' | '.join(map(escaped, row))} |" for row in rows)
    return "\n".join([heading, "|" + "---|" * len(rows[0]), *lines])


def escaped(text: str, limit: int = LONGEST_LINE) -> str:
    """`text` as one line of Markdown that shows as it is."""
    line = re.sub(r"[\\`*_\[\]<>|~&#!$]|^[-+=]", r"\\\g<0>", one_line(text, limit))
    # GitHub makes mentions, references and links after escapes are undone; a space of no width
    # breaks them up.
    return re.sub(r"(?i)@|#(?=\d)|GH-(?=\d)|:(?=//)|www(?=\.)", r"\g<0>&#8203;", line)


def inline_code(text: str) -> str:
    line = one_line(text, LONGEST_LINE)
    fence = _fence(line, 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def code_block(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def dollars(cost: float | None) -> str:
    return "-" if cost is None else f"${cost:.2f}" if cost >= 0.01 or not cost else "<$0.01"


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, re.findall("`+", text)), default=0) + 1)
