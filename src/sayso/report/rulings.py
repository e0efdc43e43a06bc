"""A verdict or a waiver."""

from typing import Any

from sayso.report.style import finding_line, paint
from sayso.store.ledger.records import Result
from sayso.text import one_line, printable
from sayso.verdict.audit import warnings
from sayso.verify.disputes import Verdict

_NIT = "NIT_DEFERRED"
_SHADES = {Result.FIX_REQUIRED: "red", Result.NEED_HUMAN: "yellow"}


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    finding, ruling = verdict.finding, verdict.ruling
    hearing = ruling.hearing if ruling else None
    return {
        "schema": 1,
        "key": finding.key,
        "verdict": ruling.result if ruling else _NIT,
        "confidence": ruling.confidence if ruling and hearing else None,
        "evidence": ruling.evidence if ruling else (),
        "thread": hearing and hearing.thread,
        "warning": bool(ruling and ruling.warning),
        "audit": ruling.audit if ruling else f"[{_NIT}] key={finding.key}",
        "warnings": warnings(ruling) if ruling else [],
        "judge": hearing and hearing.judge.model,
        "same_family": bool(hearing and hearing.same_family),
        "reasoning": ruling.reason if ruling else "",
        "policy": ruling.policy if ruling else "",
        "rejected_evidence": ruling.rejected_evidence if ruling else (),
        "rebuttal": bool(ruling and ruling.rebuttal),
        "recorded": verdict.recorded,
    }


def verdict_text(verdict: Verdict, *, color: bool = False) -> str:
    finding, ruling = verdict.finding, verdict.ruling
    if ruling is None:
        return f"[{_NIT}] key={finding.key}\nA Nit fails no run, so it needs no verdict."
    word = paint(ruling.result, _SHADES.get(ruling.result, "green"), color)
    lines = [finding_line(finding, color), "", f"{word}  {ruling.policy}".rstrip()]
    if ruling.hearing:
        judge = one_line(ruling.hearing.judge.model)
        lines.append(f"{judge} said {ruling.said}: {printable(ruling.reason)}".rstrip(": "))
    if ruling.rejected_evidence:
        lines.append(f"No such place, so not counted: {', '.join(ruling.rejected_evidence)}")
    if verdict.recorded:
        lines.append("This ruling is from the ledger: the code has not changed since.")
    if ruling.result in _SHADES:
        rebut = "" if ruling.rebuttal else " rebut once with tests, specs or code (--rebuttal),"
        lines.append(f"Fix it,{rebut} or leave the decision to a person.")
    return "\n".join([*lines, "", ruling.audit, *warnings(ruling)])
