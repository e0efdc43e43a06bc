"""A verdict or a waiver."""

from collections.abc import Iterator
from typing import Any

from sayso.findings import Finding
from sayso.report.style import finding_line, paint
from sayso.store.ledger.records import Result, Ruling
from sayso.text import one_line, printable
from sayso.verdict.log_lines import warnings
from sayso.verify.disputes import Verdict

RESULT_WORDS: dict[str, str] = {
    Result.DISMISS_VERIFIED: "dismissed",
    Result.FIX_REQUIRED: "fix required",
    Result.NEED_HUMAN: "undecided",
    Result.WAIVED: "waived",
}

_NIT = "NIT_DEFERRED"
_NIT_NEEDS_NONE = "A Nit fails no run, so it needs no verdict."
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


def verdict_text(verdict: Verdict) -> str:
    """With the result's own name and the audit lines, which programs read."""
    finding, ruling = verdict.finding, verdict.ruling
    if ruling is None:
        return f"[{_NIT}] key={finding.key}\n{_NIT_NEEDS_NONE}"
    lines = [finding_line(finding, False), "", f"{ruling.result}  {ruling.policy}".rstrip()]
    if ruling.hearing:
        judge = one_line(ruling.hearing.judge.model)
        lines.append(f"{judge} said {ruling.said}: {printable(ruling.reason)}".rstrip(": "))
    lines += _remarks(ruling, recorded=verdict.recorded)
    if ruling.result in _SHADES:
        rebut = "" if ruling.rebuttal else " rebut once with tests, specs or code (--rebuttal),"
        lines.append(f"Fix it,{rebut} or leave the decision to a person.")
    return "\n".join([*lines, "", ruling.audit, *warnings(ruling)])


def verdict_for_a_person(verdict: Verdict, *, color: bool = False) -> str:
    finding, ruling = verdict.finding, verdict.ruling
    lines = [finding_line(finding, color), ""]
    if ruling is None:
        return "\n".join([*lines, _NIT_NEEDS_NONE])
    word = paint(RESULT_WORDS[ruling.result].upper(), _SHADES.get(ruling.result, "green"), color)
    lines.append(f"{word}  {ruling.policy}".rstrip())
    if ruling.hearing:
        judge = f"{one_line(ruling.hearing.judge.model)}, at confidence {ruling.confidence:.2f}"
        lines.append(f"The judge ({judge}): {printable(ruling.reason)}".rstrip(": "))
    elif ruling.reason:
        lines.append(printable(ruling.reason))
    if ruling.evidence:
        lines.append(f"Evidence: {printable(', '.join(ruling.evidence))}")
    lines += _remarks(ruling, recorded=verdict.recorded)
    lines += (f"Warning: {warning.partition('] ')[2]}" for warning in warnings(ruling))
    if ruling.result in _SHADES and not ruling.external:
        lines += ["", "Fix it, or:", *(f"  {way}" for way in _ways_out(finding, ruling))]
    return "\n".join(lines)


def _remarks(ruling: Ruling, *, recorded: bool) -> Iterator[str]:
    if ruling.rejected_evidence:
        yield f"No such place, so not counted: {', '.join(ruling.rejected_evidence)}"
    if recorded:
        yield "This ruling is from the ledger: the code has not changed since."


def _ways_out(finding: Finding, ruling: Ruling) -> Iterator[str]:
    if ruling.hearing and not ruling.rebuttal:
        yield f'answer once, with tests, specs or code: sayso verdict {finding.id} --rebuttal "..."'
    yield f'accept it, as a person: sayso waive {finding.id} --reason "..."'
