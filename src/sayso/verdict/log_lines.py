"""The lines that go on the record. They hold no code, diff, secret or line break."""

import re

from msgspec.structs import replace

from sayso.findings import MAX_KEY_LENGTH
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Ruling
from sayso.text import one_line
from sayso.verdict.policy import PATTERN_STREAK, RAISED_BAR

_PATTERN_WARNING = (
    f"[DISMISS_PATTERN_WARN] {PATTERN_STREAK} or more findings in a row were dismissed in this "
    f"repository; a dismissal now needs {RAISED_BAR}"
)


def verdict_line(ruling: Ruling) -> str:
    return _line(
        "DISMISS_VERDICT",
        ruling,
        verdict=ruling.result,
        confidence=f"{ruling.confidence:.2f}",
        codex_thread=ruling.hearing.thread if ruling.hearing else "",
        evidence=",".join(ruling.evidence) or "none",
    )


def warnings(ruling: Ruling) -> list[str]:
    lines = [_PATTERN_WARNING] if ruling.warning else []
    if ruling.hearing and ruling.hearing.same_family:
        model = _field(ruling.hearing.judge.model)
        lines.append(f"[SAME_FAMILY] only a judge of the author's own family ({model}) was at hand")
    return lines


def waiver_line(ruling: Ruling) -> str:
    return _line("WAIVED", ruling, by=f"person ({ruling.person})", reason=ruling.reason)


def withdrawal_line(waiver: Ruling, person: str, timestamp: str) -> str:
    return _line("UNWAIVED", replace(waiver, timestamp=timestamp), by=person)


def _line(tag: str, ruling: Ruling, **fields: str) -> str:
    finding = ruling.finding
    values = {"severity": finding.severity, **fields, "timestamp": ruling.timestamp}
    rest = (f"{name}={_field(value)}" for name, value in values.items())
    key = re.sub(r" ?\| ?", "|", one_line(finding.key, MAX_KEY_LENGTH))
    return " | ".join([f"[{tag}] key={key}", *rest])


def _field(value: str) -> str:
    return one_line(mask(value), 2_000).replace("|", "/")
