"""How findings and gaps become one outcome."""

from collections.abc import Iterable, Sequence
from typing import Literal

from sayso.errors import FAILED, INCOMPLETE, PASSED
from sayso.findings import Finding, Status

Outcome = Literal["pass", "fail", "incomplete", "nothing-to-verify"]

EXIT_CODES: dict[Outcome, int] = {
    "pass": PASSED,
    "nothing-to-verify": PASSED,
    "fail": FAILED,
    "incomplete": INCOMPLETE,
}

_STATUS_ORDER = (
    *(Status.OPEN, Status.UNANCHORED, Status.DEFERRED),
    *(Status.FIXED, Status.DISMISSED, Status.WAIVED),
)


def blocks(finding: Finding, fail_on: str) -> bool:
    is_believed = fail_on != "agreed" or is_corroborated(finding)
    return finding.status is Status.OPEN and finding.severity.reaches(fail_on) and is_believed


def is_corroborated(finding: Finding) -> bool:
    """It rests on more than one model's word."""
    return finding.confidence == "high" or finding.reproduced or finding.is_builtin


def decide(
    findings: Iterable[Finding], gaps: Sequence[str], fail_on: str, *, claims_hold: bool = True
) -> Outcome:
    if not claims_hold or any(blocks(finding, fail_on) for finding in findings):
        return "fail"
    return "incomplete" if gaps else "pass"


def likeliest_first(finding: Finding) -> tuple[int, bool, int, str, int]:
    """The order of a report: what is open, then what is corroborated, then what is grave."""
    return (
        _STATUS_ORDER.index(finding.status),
        not is_corroborated(finding),
        finding.severity.rank,
        finding.path or "",
        finding.line or 0,
    )
