"""The five gates' result as text, Markdown and JSON. No rich here: `check` must start fast."""

import re
from typing import Any

import msgspec

from sayso.gates.results import CheckResult, GateResult, Signal
from sayso.text import counted, one_line
from sayso.verify.checking import Checked

_RED, _GREEN, _YELLOW, _BOLD, _DIM = "31", "32", "33", "1", "2"
_LONGEST_LINE = 400


def gates_text(result: CheckResult, *, color: bool = False) -> str:
    """A line for each gate, with its signals below it."""
    width = max((len(gate.name) for gate in result.gates), default=0)
    lines = []
    for gate in result.gates:
        word = _standing(gate)
        shade = {"pass": _GREEN, "warn": _YELLOW, "FAIL": _RED}[word]
        lines.append(f"{one_line(gate.name):<{width}}  {_paint(word, shade, color)}")
        for signal in gate.signals:
            name = _paint(f"[{one_line(signal.name)}]", _DIM, color)
            lines.append(f"  {_paint(_short(signal.message), _BOLD, color)} {name}")
            lines += (f"    {label + ':':<10}{_short(text)}" for label, text in _details(signal))
    return "\n".join(lines)


def gates_markdown(result: CheckResult) -> str:
    """A table of the gates and a list of their signals, with no heading."""
    lines = ["| gate | result | score |", "|---|---|---|"]
    lines += (f"| {_escaped(g.name)} | {_standing(g)} | {g.score:.2f} |" for g in result.gates)
    signals = [(gate, signal) for gate in result.gates for signal in gate.signals]
    if signals:
        lines.append("")
    for gate, signal in signals:
        lines.append(
            f"- **{_escaped(gate.name)}** {_code(signal.name)}: {_escaped(signal.message)}"
        )
        lines += (f"  - {label}: {_code(text)}" for label, text in _details(signal))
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
    word = _paint("PASS", _GREEN, color) if result.passed else _paint("FAIL", _RED, color)
    return f"{word}  {claims_summary(result)}"


def check_text(checked: Checked, *, color: bool = False) -> str:
    heading = [_paint(one_line(_subject(checked), 1000), _DIM, color), *checked.reading.notes]
    body = gates_text(checked.result, color=color)
    return "\n".join([*heading, "", body, "", outcome_line(checked.result, color=color)])


def check_markdown(checked: Checked) -> str:
    result = checked.result
    return "\n\n".join(
        [
            f"## sayso check: {'pass' if result.passed else 'fail'}",
            f"{_escaped(_subject(checked))}; {claims_summary(result)}.",
            *checked.reading.notes,
            gates_markdown(result),
        ]
    )


def check_json(checked: Checked) -> dict[str, Any]:
    reading = checked.reading
    source = {"path": reading.path and one_line(reading.path, 4096), "format": reading.format}
    return {**msgspec.structs.asdict(checked.result), "source": source, "notes": reading.notes}


def _subject(checked: Checked) -> str:
    reading = checked.reading
    steps = counted(len(reading.run.steps), "step")
    return f"{reading.path or 'standard input'} ({reading.format}, {steps})"


def _standing(gate: GateResult) -> str:
    return "FAIL" if not gate.passed else "warn" if gate.signals else "pass"


def _details(signal: Signal) -> list[tuple[str, str]]:
    step = "evidence" if signal.step is None else f"step {signal.step + 1}"
    details = [("claim", signal.claim), (step, signal.evidence), ("to do", signal.advice)]
    return [(label, text) for label, text in details if text.strip()]


def _paint(text: str, shade: str, color: bool) -> str:
    return f"\x1b[{shade}m{text}\x1b[0m" if color else text


def _short(text: str) -> str:
    return one_line(text, _LONGEST_LINE)


def _escaped(text: str) -> str:
    # The entities keep GitHub from making a link or a mention of it.
    escaped = re.sub(r"[\\`*_\[\]<>|~&#!$]", r"\\\g<0>", _short(text))
    return escaped.replace("@", "@&#8203;").replace("://", ":&#8203;//")


def _code(text: str) -> str:
    line = _short(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
