"""The five gates' result as text, Markdown and JSON."""

from typing import TYPE_CHECKING, Any

import msgspec

from sayso.checking.single import CheckedRun
from sayso.gates.results import CheckedClaim, CheckResult, GateResult, Receipt, Signal
from sayso.report.style import (
    LONGEST_LINE,
    code_block,
    escaped,
    inline_code,
    markdown_table,
    outcome_word,
    paint,
)
from sayso.text import counted, one_line

if TYPE_CHECKING:
    from sayso.gates.explanation import Explanation

_SHADES = {"pass": "green", "warn": "yellow", "FAIL": "red"}
_SHADES |= {"supported": "green", "unchecked": "yellow", "refuted": "red"}


def gates_text(result: CheckResult, *, color: bool = False) -> str:
    """A line for each gate, with its signals below it."""
    width = max((len(gate.name) for gate in result.gates), default=0)
    lines = []
    for gate in result.gates:
        word = _standing(gate)
        lines.append(f"{one_line(gate.name):<{width}}  {paint(word, _SHADES[word], color)}")
        for signal in gate.signals:
            name = paint(f"[{one_line(signal.name)}]", "dim", color)
            lines.append(f"  {paint(_short(signal.message), 'bold', color)} {name}")
            lines += (f"    {label + ':':<10}{_short(text)}" for label, text in _details(signal))
    return "\n".join(lines)


def gates_markdown(result: CheckResult) -> str:
    """A table of the gates and a list of their signals, with no heading."""
    rows = [(gate.name, _standing(gate), f"{gate.score:.2f}") for gate in result.gates]
    lines = [markdown_table([("gate", "result", "score"), *rows])]
    signals = [(gate, signal) for gate in result.gates for signal in gate.signals]
    if signals:
        lines.append("")
    for gate, signal in signals:
        lines.append(
            f"- **{escaped(gate.name)}** {inline_code(signal.name)}: {escaped(signal.message)}"
        )
        lines += (f"  - {label}: {inline_code(text)}" for label, text in _details(signal))
    return "\n".join(lines)


def claims_summary(result: CheckResult) -> str:
    """How much was checked, which a pass alone does not say."""
    claims = result.claims
    total = claims.supported + claims.refuted + claims.unchecked
    if not total:
        return "no claim that the gates know how to check"
    return (
        f"{counted(total, 'claim')}: {claims.supported} supported, {claims.refuted} refuted, "
        f"{claims.unchecked} unchecked"
    )


def outcome_line(result: CheckResult, *, color: bool = False) -> str:
    word = outcome_word("pass" if result.passed else "fail", color)
    return f"{word}  {claims_summary(result)}"


def check_text(checked: CheckedRun, *, color: bool = False) -> str:
    receipt = checked.result.receipt
    heading = [paint(one_line(_subject(checked), 1000), "dim", color), *checked.reading.notes]
    if receipt:
        heading.insert(0, f"sayso: {_receipt_text(receipt, color)}")
    body = gates_text(checked.result, color=color)
    if checked.explanation:
        body = f"{_explanation(checked.explanation, color)}\n\n{body}"
    elif checked.result.checked:
        body = f"{_claims_text(checked.result, color)}\n\n{body}"
    return "\n".join([*heading, "", body, "", outcome_line(checked.result, color=color)])


def check_markdown(checked: CheckedRun) -> str:
    result = checked.result
    return "\n\n".join(
        [
            f"## sayso check: {'pass' if result.passed else 'fail'}",
            *([f"**{escaped(result.receipt.line, 1000)}**"] if result.receipt else []),
            f"{escaped(_subject(checked))}; {claims_summary(result)}.",
            *checked.reading.notes,
            *([_claims_markdown(result)] if result.checked else []),
            gates_markdown(result),
            *([code_block(_explanation(checked.explanation))] if checked.explanation else []),
        ]
    )


def check_json(checked: CheckedRun) -> dict[str, Any]:
    reading = checked.reading
    source = {"path": reading.path and one_line(reading.path, 4096), "format": reading.format}
    answer = {**msgspec.structs.asdict(checked.result), "source": source, "notes": reading.notes}
    return answer | ({"explanation": checked.explanation} if checked.explanation else {})


def _receipt_text(receipt: Receipt, color: bool) -> str:
    return " · ".join(
        paint(i.text, "yellow" if i.concern else "bold", color) for i in receipt.items
    )


def _claims_text(result: CheckResult, color: bool) -> str:
    lines = []
    for claim in _distinct_claims(result):
        standing = paint(f"{claim.standing:<9}", _SHADES[claim.standing], color)
        lines.append(f'{standing}  "{_short(claim.text)}"')
        if grounds := _grounds(claim):
            lines.append(f"{'':<11}{paint(_short(grounds), 'dim', color)}")
    return "\n".join(lines)


def _claims_markdown(result: CheckResult) -> str:
    rows = [(claim.text, claim.standing, _grounds(claim)) for claim in _distinct_claims(result)]
    return markdown_table([("claim", "standing", "why"), *rows])


def _distinct_claims(result: CheckResult) -> list[CheckedClaim]:
    """One sentence may make several claims that stand alike."""
    return list({(c.text, c.standing, _grounds(c)): c for c in result.checked}.values())


def _grounds(claim: CheckedClaim) -> str:
    if claim.reason or not claim.evidence:
        return claim.reason
    return claim.evidence if claim.step is None else f"step {claim.step + 1}: {claim.evidence}"


def _explanation(explanation: "Explanation", color: bool = False) -> str:
    from sayso.report.explanation import explanation_text

    return explanation_text(explanation, color=color)


def _subject(checked: CheckedRun) -> str:
    reading = checked.reading
    steps = counted(len(reading.run.steps), "step")
    return f"{reading.path or 'standard input'} ({reading.format}, {steps})"


def _standing(gate: GateResult) -> str:
    return "FAIL" if not gate.passed else "warn" if gate.signals else "pass"


def _details(signal: Signal) -> list[tuple[str, str]]:
    step = "evidence" if signal.step is None else f"step {signal.step + 1}"
    details = [("claim", signal.claim), (step, signal.evidence), ("to do", signal.advice)]
    return [(label, text) for label, text in details if text.strip()]


def _short(text: str) -> str:
    return one_line(text, LONGEST_LINE)
