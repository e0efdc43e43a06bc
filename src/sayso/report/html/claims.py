"""Sets each claim beside its evidence and the signals that it raised."""

from typing import Literal

from msgspec import Struct

from sayso.gates.results import CheckResult, Signal

_ORDER = ("refuted", "failed", "warning", "unchecked", "supported")


class ClaimRow(Struct, frozen=True):
    standing: Literal["refuted", "failed", "warning", "unchecked", "supported"]
    claim: str
    """Empty where a gate objects to what the agent did, or left unsaid."""
    step: int | None
    evidence: str
    signals: tuple[Signal, ...]


def claim_rows(result: CheckResult) -> list[ClaimRow]:
    """The worst first. Every signal is in one row: its claim's, else its own."""
    waiting = {signal: gate for gate in result.gates for signal in gate.signals}
    rows = []
    for claim in dict.fromkeys(result.checked):
        about = (claim.span, claim.step, claim.evidence)
        own = tuple(
            signal
            for signal in waiting
            if claim.standing != "supported"
            and (signal.span, signal.step, signal.evidence) == about
        )
        for signal in own:
            del waiting[signal]
        rows.append(ClaimRow(claim.standing, claim.text, claim.step, claim.evidence, own))
    rows += (
        ClaimRow("warning" if gate.passed else "failed", s.claim, s.step, s.evidence, (s,))
        for s, gate in waiting.items()
    )
    return sorted(rows, key=lambda row: _ORDER.index(row.standing))
