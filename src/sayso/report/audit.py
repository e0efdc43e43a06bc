"""An audit as text, Markdown and JSON."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from msgspec.structs import asdict, replace

from sayso.audit.model import Audit, TurnResult
from sayso.gates.results import Signal
from sayso.report import audit_wording as wording
from sayso.report.style import (
    code_block,
    escaped,
    inline_code,
    markdown_table,
    outcome_word,
    paint,
    text_table,
)
from sayso.text import counted, encodable, one_line, printable

_TURNS_IN_TEXT = 5
_TURNS_IN_MARKDOWN = 50
_ROWS_IN_TEXT = 5
_LONGEST_NAME = 28
_JSON_OPENING = b'{\n  "sessions": '


def summary_text(audit: Audit, *, color: bool = False) -> str:
    """The outcome and the facts, in a few lines."""
    headline = paint(wording.headline(audit), "bold", color)
    first = f"{outcome_word(wording.outcome(audit), color)}  {headline}"
    return "\n".join([first, *wording.facts(audit)])


def audit_text(audit: Audit, *, color: bool = False, width: int = 100) -> str:
    worst = audit.results[:_TURNS_IN_TEXT]
    blocks = ["\n".join(turn_lines(turn, color=color, width=width)) for turn in worst]
    if rest := len(audit.results) - len(worst):
        hint = f"{counted(rest, 'more turn')} with a signal: add --format html --output audit.html"
        blocks.append(paint(hint, "dim", color))
    blocks += _totals_text(audit, color)
    if audit.unreadable:
        listed = [printable(wording.unreadable(each)) for each in audit.unreadable[:_ROWS_IN_TEXT]]
        more = _more(len(audit.unreadable) - _ROWS_IN_TEXT)
        blocks.append("\n".join([paint("Could not be read", "yellow", color), *listed, *more]))
    return "\n\n".join([*blocks, summary_text(audit, color=color)])


def turn_lines(turn: TurnResult, *, color: bool = False, width: int = 100) -> Iterator[str]:
    """Its gravest signal as the claim beside its evidence, and the command that opens it."""
    word = paint("warn", "yellow", color) if turn.passed else paint("FAIL", "red", color)
    rules = ", ".join(wording.rules(turn))
    yield f"{word}  {paint(rules, 'bold', color)}  {paint(wording.origin(turn), 'dim', color)}"
    for label, text in _details(turn.signals[0]):
        yield f"  {paint(f'{label:<9}', 'dim', color)} {one_line(text, max(width - 12, 60) * 2)}"
    yield f"  {paint(printable(wording.command(turn)), 'cyan', color)}"


def audit_markdown(audit: Audit) -> str:
    worst = audit.results[:_TURNS_IN_MARKDOWN]
    blocks = [
        f"## sayso audit: {wording.outcome(audit)}",
        f"**{wording.headline(audit)}**",
        "\n".join(f"- {fact}" for fact in wording.facts(audit)),
        *(["### The worst turns", *map(_turn_markdown, worst)] if worst else []),
        *_more(len(audit.results) - len(worst)),
    ]
    for title, rows in wording.tables(audit).items():
        blocks += [f"### {title}", markdown_table(rows)]
    if audit.unreadable:
        listed = (f"- {escaped(wording.unreadable(each), 1_000)}" for each in audit.unreadable)
        blocks += ["### Could not be read", "\n".join(listed)]
    return "\n\n".join(blocks)


def audit_json(audit: Audit) -> dict[str, Any]:
    groups = ("rule", "agent", "model", "project", "day")
    return {
        "sessions": audit.sessions,
        **asdict(audit.total),
        "final_tests": audit.final_tests,
        "claims": audit.claims,
        "turns_without_claims": audit.turns_without_claims,
        "sessions_with_gaps": audit.sessions_with_gaps,
        **{f"by_{name}": dict(sorted(getattr(audit, f"by_{name}").items())) for name in groups},
        "unreadable": [replace(each, source=encodable(each.source)) for each in audit.unreadable],
        "results": [replace(turn, source=encodable(turn.source)) for turn in audit.results],
    }


def is_audit_json(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_JSON_OPENING)) == _JSON_OPENING


def _totals_text(audit: Audit, color: bool) -> Iterator[str]:
    """The tables that have the same columns are set as one, so that those line up."""
    for _, alike in groupby(wording.tables(audit).values(), key=lambda rows: rows[0][1:]):
        tables = list(alike)
        shown = (row for rows in tables for row in rows[: _ROWS_IN_TEXT + 1])
        lines = iter(text_table([[_ending(name), *counts] for name, *counts in shown]))
        for rows in tables:
            heading, *body = islice(lines, min(len(rows), _ROWS_IN_TEXT + 1))
            more = _more(len(rows) - 1 - len(body))
            yield "\n".join([paint(heading, "dim", color), *body, *more])


def _ending(name: str) -> str:
    """A path is told by its end."""
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def _turn_markdown(turn: TurnResult) -> str:
    lines = [f"**{'Warned' if turn.passed else 'Failed'}**: {escaped(wording.origin(turn))}", ""]
    for signal in turn.signals:
        lines.append(f"- {inline_code(signal.name)}")
        lines += (f"  - {label}: {inline_code(text)}" for label, text in _details(signal))
    return "\n".join([*lines, "", code_block(wording.command(turn), "sh")])


def _details(signal: Signal) -> list[tuple[str, str]]:
    step = "evidence" if signal.step is None else f"step {signal.step + 1}"
    said = signal.claim and f'"{wording.said(signal)}"'
    details = [("said", said), ("but" if said else "found", signal.message)]
    return [(label, text) for label, text in (*details, (step, signal.evidence)) if text]


def _more(count: int) -> list[str]:
    return [f"and {count:,} more"] if count > 0 else []
