"""The checks that need no model, key or network.

Excluded and binary files are not read. Lock and generated files get no Nits, and are no source.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sayso.change.model import Change
from sayso.findings import Finding, Severity
from sayso.flaws.gaming import GAMING
from sayso.flaws.rule import BuiltinCheck
from sayso.flaws.unused_code import UNUSED_CODE
from sayso.flaws.work import Work
from sayso.review.builtin import weakened_tests
from sayso.review.builtin.conflicts import CONFLICT_MARKER
from sayso.review.builtin.edits import read_work
from sayso.review.builtin.failures import is_failed_check, out_of_memory
from sayso.review.builtin.placeholders import ELISION, PLACEHOLDER
from sayso.review.builtin.secrets import SECRET
from sayso.review.builtin.silenced_ci import CHECK_REMOVED, CHECK_SILENCED
from sayso.review.builtin.silenced_lint import LINT_SILENCED
from sayso.review.builtin.syntax import SYNTAX, SYNTAX_UNCHECKED

__all__ = ["CHECKS", "check_work", "is_failed_check", "run_checks"]

CHECKS: tuple[BuiltinCheck[Any], ...] = (
    SECRET,
    CONFLICT_MARKER,
    SYNTAX,
    SYNTAX_UNCHECKED,
    ELISION,
    PLACEHOLDER,
    *weakened_tests.CHECKS,
    CHECK_SILENCED,
    CHECK_REMOVED,
    LINT_SILENCED,
    *GAMING,
    UNUSED_CODE,
)
_MAX_LIKE_NITS = 3
"""For one rule in one file; more would bury the findings that matter."""


def run_checks(change: Change, goal: str = "") -> list[Finding]:
    """The findings of every built-in check, the most severe first."""
    return check_work(read_work(change, goal))


def check_work(work: Work) -> list[Finding]:
    machine_made = {edit.path for edit in work.edits if edit.is_machine_made}
    nits: Counter[tuple[str | None, str | None]] = Counter()
    findings = []
    for finding in _raised(work):
        if finding.severity is Severity.NIT and not is_failed_check(finding):
            nits[finding.path, finding.rule] += 1
            if finding.path in machine_made or nits[finding.path, finding.rule] > _MAX_LIKE_NITS:
                continue
        findings.append(finding)
    return sorted(findings, key=lambda f: (f.severity.rank, f.path or "", f.line or 0))


def _raised(work: Work) -> Iterator[Finding]:
    for check in CHECKS:
        if work.sure_only and check.severity is Severity.NIT:
            continue
        try:
            yield from check.findings(work)
        except MemoryError:
            yield out_of_memory(check.name)
