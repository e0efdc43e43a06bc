"""What `verify` would do, for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from sayso.report.style import text_table
from sayso.report.wording import left_out
from sayso.text import counted, one_line

_SIZES = {1: "A small", 2: "A medium", 3: "A big or delicate"}


def plan_text(plan: Mapping[str, Any], *, color: bool = False) -> str:
    files = counted(len(plan["files"]), "file")
    lines = [one_line(f"{files} since {plan['base'][:8]} ({plan['base_label']})")]
    columns = ("round", "model", "via", "focus", "payer")
    rows = [[str(each[column]) for column in columns] for each in plan["rounds"]]
    lines += text_table([columns, *rows], color=color) if rows else ["No model would be called."]
    return "\n".join([*lines, *(one_line(remark, 1_000) for remark in _remarks(plan))])


def _remarks(plan: Mapping[str, Any]) -> Iterator[str]:
    if plan["rounds"]:
        early = "at a clean round, or " if plan["stop_when_clean"] else ""
        yield f"It would stop {early}past {plan['budget']:,} tokens."
    yield f"{_SIZES[plan['tier']]} change (tier {plan['tier']}): {'; '.join(plan['tier_reasons'])}"
    if plan["fixer"]:
        yield f"Fixer: {plan['fixer']['model']}"
    yield from (f"With --prove: {check.command}" for check in plan["checks"] if check.runs)
    if plan["excluded"]:
        yield f"Left out: {left_out(plan['excluded'])}"
    for kind in ("skipped", "unreviewed"):
        yield from (f"{kind.capitalize()}: {file.path} ({file.reason})" for file in plan[kind])
    yield from (f"Note: {note}" for note in plan["notes"])
