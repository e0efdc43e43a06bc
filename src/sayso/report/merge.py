"""The result of a merge, for people."""

import re

from sayso.review.merging import Issue, Merged
from sayso.text import counted, one_line

_TITLE_LENGTH = 300


def text(merged: Merged) -> str:
    lines = []
    for heading, issues in _sections(merged):
        lines.append(heading)
        for issue in issues:
            place = f"{_place(issue)}  " if _place(issue) else ""
            lines.append(f"  {issue.severity:<3} {place}{one_line(issue.title, _TITLE_LENGTH)}")
            lines.append(f"      {one_line(', '.join(issue.models))}")
        lines.append("")
    lines += [f"Incomplete: {one_line(failure, 2 * _TITLE_LENGTH)}" for failure in merged.failures]
    return "\n".join([*lines, _summary(merged)])


def markdown(merged: Merged) -> str:
    lines = [_escape(_summary(merged)), ""]
    for failure in merged.failures:
        lines += [f"**Incomplete:** {_escape(one_line(failure, 2 * _TITLE_LENGTH))}", ""]
    for heading, issues in _sections(merged):
        lines += [
            f"### {heading}",
            "",
            "| Severity | Place | Issue | Raised by |",
            "|---|---|---|---|",
        ]
        for issue in issues:
            cells = issue.severity, _place(issue), issue.title, ", ".join(issue.models)
            lines.append(f"| {' | '.join(_escape(one_line(c, _TITLE_LENGTH)) for c in cells)} |")
        lines.append("")
    return "\n".join(lines)


def _sections(merged: Merged) -> list[tuple[str, list[Issue]]]:
    return [
        (f"{heading} ({len(issues):,})", issues)
        for heading, confidence in (("Agreed", "high"), ("Raised by one reviewer", "single"))
        if (issues := [issue for issue in merged.findings if issue.confidence == confidence])
    ]


def _place(issue: Issue) -> str:
    line = f":{issue.line}" if issue.line else ""
    return one_line(f"{issue.path}{line}") if issue.path else ""


def _summary(merged: Merged) -> str:
    findings = counted(sum(len(issue.members) for issue in merged.findings), "finding")
    agreed = sum(issue.confidence == "high" for issue in merged.findings)
    closed = (
        f" Left out as suppressed, fixed or passing: {merged.closed:,}." if merged.closed else ""
    )
    return (
        f"{merged.outcome.capitalize()}: {findings} by {one_line(', '.join(merged.reviewed_by))}; "
        f"{counted(len(merged.findings), 'issue')}, {agreed:,} agreed.{closed}"
    )


def _escape(line: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~@#!$]", r"\\\g<0>", line)
