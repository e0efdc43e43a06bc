"""The result of a merge, for people."""

from sayso.report.style import LONGEST_LINE, escaped, markdown_table, outcome_word, paint
from sayso.review.merging import Issue, Merged
from sayso.text import counted, one_line


def merge_text(merged: Merged, *, color: bool = False) -> str:
    lines = []
    for heading, issues in _sections(merged):
        lines.append(paint(heading, "bold", color))
        for issue in issues:
            place = paint(one_line(_place(issue)), "cyan", color)
            parts = f"{issue.severity:<3}", place, one_line(issue.title, LONGEST_LINE)
            lines.append("  " + "  ".join(filter(None, parts)))
            lines.append("       " + paint(one_line(", ".join(issue.models)), "dim", color))
        lines.append("")
    lines += [f"Not checked: {one_line(gap, LONGEST_LINE)}" for gap in merged.incomplete]
    return "\n".join([*lines, f"{outcome_word(merged.outcome, color)}  {_summary(merged)}"])


def merge_markdown(merged: Merged) -> str:
    blocks = [f"## sayso merge: {merged.outcome}", escaped(_summary(merged))]
    blocks += [f"- **Not checked:** {escaped(gap)}" for gap in merged.incomplete]
    for heading, issues in _sections(merged):
        rows = [(i.severity, _place(i), i.title, ", ".join(i.models)) for i in issues]
        table = markdown_table([("severity", "place", "issue", "raised by"), *rows])
        blocks += [f"### {heading}", table]
    return "\n\n".join(blocks)


def _sections(merged: Merged) -> list[tuple[str, list[Issue]]]:
    return [
        (f"{heading} ({len(issues):,})", issues)
        for heading, confidence in (("Agreed", "high"), ("Raised by one reviewer", "single"))
        if (issues := [issue for issue in merged.findings if issue.confidence == confidence])
    ]


def _place(issue: Issue) -> str:
    return f"{issue.path}:{issue.line}" if issue.path and issue.line else issue.path or ""


def _summary(merged: Merged) -> str:
    findings = counted(sum(len(issue.members) for issue in merged.findings), "finding")
    agreed = sum(issue.confidence == "high" for issue in merged.findings)
    summary = (
        f"{findings} by {one_line(', '.join(merged.reviewed_by))}: "
        f"{counted(len(merged.findings), 'issue')}, {agreed:,} agreed."
    )
    closed = f" Left out as suppressed, fixed or passing: {merged.closed:,}."
    return summary + closed if merged.closed else summary
