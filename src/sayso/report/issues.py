"""What the formats that point into files need to know about a finding."""

from collections.abc import Sequence

from sayso.change.model import Line
from sayso.findings import Finding, short_id
from sayso.review.merging import Issue


def as_finding(issue: Issue) -> Finding:
    return Finding(
        key=issue.key,
        id=short_id(issue.key),
        path=issue.path,
        line=issue.line,
        severity=issue.severity,
        title=issue.title,
        detail=issue.detail,
        quote=issue.quote,
        suggestion=issue.suggestion,
        models=issue.models,
        confidence=issue.confidence,
        rule=issue.members[0].rule,
    )


def present_line(finding: Finding, excerpt: Sequence[Line]) -> int | None:
    """Its line in the snapshot. Removed code has none, so it takes the nearest that is left."""
    if finding.side == "new":
        return finding.line
    removed = [
        i for i, line in enumerate(excerpt) if (line.sign, line.number) == ("-", finding.line)
    ]
    if not removed:
        return None
    neighbours = [*excerpt[removed[0] :], *reversed(excerpt[: removed[0]])]
    return next((line.number for line in neighbours if line.sign != "-"), None)


def explanation(finding: Finding) -> str:
    """Its detail and its fix, as plain paragraphs."""
    fix = finding.suggestion and f"Fix: {finding.suggestion}"
    return "\n\n".join(filter(None, (finding.detail, fix)))
