"""The checks that need no model, key or network."""

from collections import Counter

from sayso.change.model import Change
from sayso.findings import Finding, Severity
from sayso.review.builtin import (
    conflicts,
    placeholders,
    secrets,
    silenced_ci,
    silenced_lint,
    syntax,
    weakened_tests,
)
from sayso.review.builtin.edits import read_edits

__all__ = ["run_checks"]

_CHECKS = (secrets, conflicts, syntax, placeholders, weakened_tests, silenced_ci, silenced_lint)
_MAX_LIKE_NITS = 3
"""For one rule in one file; more would bury the findings that matter."""


def run_checks(change: Change) -> list[Finding]:
    """The findings of every built-in check, the most severe first."""
    edits = read_edits(change)
    machine_made = {edit.path for edit in edits if edit.file.skipped}
    nits: Counter[tuple[str | None, str | None]] = Counter()
    findings = []
    for finding in (finding for module in _CHECKS for finding in module.check(edits)):
        if finding.severity is Severity.NIT:
            nits[finding.path, finding.rule] += 1
            if finding.path in machine_made or nits[finding.path, finding.rule] > _MAX_LIKE_NITS:
                continue
        findings.append(finding)
    return sorted(findings, key=lambda f: (f.severity.rank, f.path or "", f.line or 0))
