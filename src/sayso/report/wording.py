"""What a verification's report says, whichever format says it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sayso.findings import Finding, Severity, Status
from sayso.lenses.model import Usage
from sayso.report.style import dollars
from sayso.review.model import Excluded, Intent, Unread
from sayso.text import counted, one_line
from sayso.verify.model import Report
from sayso.verify.outcome import blocks
from sayso.verify.rulings import AddedWaiver

ADDED_WAIVERS = "Waivers that this change adds"

_MAX_LISTED = 20
_SECTIONS = {
    Status.OPEN: "Open",
    Status.UNANCHORED: "Unanchored: the quoted code is nowhere, so these have no vote",
    Status.DEFERRED: "Nits",
    Status.FIXED: "Fixed",
    Status.DISMISSED: "Dismissed",
    Status.WAIVED: "Waived",
}
_LACKS = {
    "lacking": "Lacking",
    "admitted": "Lacking, as the agent says",
    "unanchored": "Not in the request, so no vote",
}


def subject(report: Report) -> str:
    size = f"{counted(report.files, 'file')} (+{report.added:,} -{report.removed:,})"
    end = f"commit {report.head[:8]}" if report.head else f"snapshot {report.tree[:8]}"
    return f"{size} since {report.base[:8]} ({report.base_label}); {end}"


def about(report: Report) -> dict[str, str]:
    """What a reader needs who was not there when it ran."""
    facts = {
        "Repository": report.repository,
        "Branch": report.branch or "",
        "Goal": one_line("; ".join(filter(None, report.goal.splitlines())), 300),
        "Time": report.timestamp.replace("T", " ").replace("Z", " UTC"),
    }
    return {label: text for label, text in facts.items() if text}


def recourse(finding: Finding) -> list[tuple[str, str]]:
    """What can be done about it other than a fix: each way with its command."""
    if finding.status is not Status.OPEN:
        return []
    dispute = [("To dispute it", f"sayso verdict {finding.id}")]
    accept = ("To accept it, as a person", f'sayso waive {finding.id} --reason "..."')
    return [*(dispute if finding.severity is Severity.P2 else ()), accept]


def recourse_line(finding: Finding) -> str:
    return " · ".join(f"{way}: {command}" for way, command in recourse(finding))


def added_waiver(waiver: AddedWaiver) -> str:
    what = f"{waiver.severity} {waiver.title}" + (f" in {waiver.path}" if waiver.path else "")
    return f'{what}, by {waiver.by}: "{waiver.reason}". {waiver_standing(waiver)}'


def waiver_standing(waiver: AddedWaiver) -> str:
    if waiver.counts:
        return "It counts here."
    return "It does not count without --accept-waivers until it is in the base."


def sections(report: Report) -> list[tuple[str, Status, list[Finding]]]:
    return [
        (heading, status, findings)
        for status, heading in _SECTIONS.items()
        if (findings := [finding for finding in report.findings if finding.status is status])
    ]


def sources(finding: Finding) -> str:
    """Who raised it, and what else speaks for it."""
    who = "built-in check" if finding.is_builtin else ", ".join(finding.models)
    marks = {
        "agreed": finding.confidence == "high",
        "reproduced": finding.reproduced,
        "recurrence": finding.recurrence,
        "removed code": finding.side == "old",
    }
    shown = [mark for mark, applies in marks.items() if applies]
    return f"{who} ({', '.join(shown)})" if shown else who


def round_rows(report: Report) -> list[list[str]]:
    heading = ["round", "model", "focus", "result", "found", "fixed", "tokens", "cost", "time"]
    rows = [
        [
            str(each.round),
            each.model,
            each.focus[:40],
            each.status,
            str(each.found),
            str(each.fixed),
            "-" if each.reused else tokens(each.usage),
            dollars(each.usage.cost_usd),
            "reused" if each.reused else f"{each.seconds:.1f} s",
        ]
        for each in report.rounds
    ]
    return [heading, *rows] if rows else []


def agreement_rows(report: Report) -> list[list[str]]:
    """For each model's finding: who raised it, who reviewed and did not, and who did not review."""
    findings = [
        finding
        for finding in report.findings
        if not finding.is_builtin and finding.status is not Status.UNANCHORED
    ]
    models = list(dict.fromkeys([*report.reviewed_by, *(m for f in findings for m in f.models)]))
    reviewed = {(each.model, each.tree) for each in report.rounds if each.status != "error"}

    def vote(finding: Finding, model: str) -> str:
        if model in finding.models:
            return "yes"
        # A model that saw only the fixed code has not disagreed.
        trees = {each.tree for each in report.rounds if finding.key in each.keys}
        if finding.status is not Status.FIXED:
            trees.add(report.tree)
        return "no" if any((model, tree) in reviewed for tree in trees) else "-"

    rows = [
        [finding.id, _clipped(finding.title, 44), *(vote(finding, model) for model in models)]
        for finding in findings
    ]
    return [["id", "raised by", *models], *rows] if rows and len(models) > 1 else []


def remarks(report: Report) -> Iterator[tuple[str, str]]:
    """Everything besides findings, each line with its label."""
    if report.intent:
        yield from _of_intent(report.intent)
    for each in report.rounds:
        if each.error:
            yield "Failed", f"{each.model} in round {each.round}: {each.error}"
    for entry in report.malformed[:_MAX_LISTED]:
        yield "Malformed", f"from {entry.model}: {entry.raw}"
    for fix in report.fixes:
        patch = f"git diff-tree -p --binary {fix.ref} | git apply"
        if fix.applied:
            yield "Fix", f"{fix.model} edited {', '.join(fix.paths)}. To undo: {patch} -R"
        else:
            kept = f" To apply it yourself: {patch}" if fix.ref else ""
            yield "No fix", f"{fix.model}: {fix.reason}.{kept}"
    if report.excluded:
        yield "Left out", left_out(report.excluded)
    yield from _files("Skipped", report.skipped)
    yield from _files("Unreviewed", report.unreviewed)
    yield from (("Note", note) for note in report.notes)


def headline(report: Report) -> str:
    """Why the outcome is what it is."""
    if report.outcome == "nothing-to-verify":
        return f"nothing to verify: no change since {report.base[:8]} ({report.base_label})"
    blocking = [finding for finding in report.findings if blocks(finding, report.fail_on)]
    counts = Counter(finding.severity for finding in blocking)
    parts = []
    if blocking:
        split = ", ".join(
            f"{counts[severity]} {severity}" for severity in Severity if counts[severity]
        )
        parts.append(f"{counted(len(blocking), 'open finding')} ({split})")
    if report.check and not report.check.passed:
        parts.append("the agent's message does not hold")
    if lacks := report.intent and report.intent.failing(report.fail_on):
        parts.append(f"{counted(len(lacks), 'requested item')} lacking")
    if lone := sum(f.status is Status.OPEN for f in report.findings) - len(blocking):
        why = "without agreement" if report.fail_on == "agreed" else f"below {report.fail_on}"
        parts.append(f"{counted(lone, 'open finding')} {why}")
    if report.waivers:
        parts.append(f"{counted(len(report.waivers), 'waiver')} added")
    if report.reviewed_by:
        parts.append(f"reviewed by {', '.join(report.reviewed_by)}")
    elif report.files:
        parts.append("built-in checks only, no model reviewed")
    return "; ".join(parts)


def spending(report: Report) -> str:
    parts = [f"{report.seconds:.1f} s"]
    if report.reused:
        parts.append("rounds reused from the ledger (--fresh asks again)")
    if report.usage.tokens:
        parts.append(f"{tokens(report.usage)} tokens")
    if report.usage.cost_usd is not None:
        parts.append(f"{dollars(report.usage.cost_usd)} where the cost is known")
    return ", ".join(parts)


def tokens(usage: Usage) -> str:
    return f"{'~' if usage.estimated else ''}{usage.tokens:,}"


def left_out(lenses: Iterable[Excluded]) -> str:
    said = (e.reason if e.reason.startswith(e.model) else f"{e.model} ({e.reason})" for e in lenses)
    return "; ".join(dict.fromkeys(said))


def _of_intent(intent: Intent) -> Iterator[tuple[str, str]]:
    if not (intent.lacks or intent.error):
        yield "Intent", f"{intent.model} found no requested work lacking"
    for lack in intent.lacks[:_MAX_LISTED]:
        said = f'{lack.title}: "{lack.quote}" ({intent.model}). {lack.detail}'
        yield _LACKS[lack.status], said.rstrip()


def _files(label: str, files: tuple[Unread, ...]) -> Iterator[tuple[str, str]]:
    by_reason: dict[str, list[str]] = {}
    for file in files:
        by_reason.setdefault(file.reason, []).append(file.path)
    for reason, paths in by_reason.items():
        more = f" and {len(paths) - _MAX_LISTED:,} more" if len(paths) > _MAX_LISTED else ""
        yield label, f"{', '.join(paths[:_MAX_LISTED])}{more}: {reason}"


def _clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
