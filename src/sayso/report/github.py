"""A verification's report for a GitHub Actions job: annotations and a summary."""

from collections.abc import Iterator

from sayso.change.skipping import WAIVERS_FILE
from sayso.findings import Status
from sayso.report import wording
from sayso.report.issues import explanation, present_line
from sayso.report.markdown import report_markdown
from sayso.text import MEBIBYTE, one_line, printable
from sayso.verify.model import Report
from sayso.verify.outcome import blocks

_LONGEST_MESSAGE = 4_000
_CUT = "**This is cut short at the limit that GitHub sets. The log has all of it.**"
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = {**_IN_MESSAGES, **str.maketrans({":": "%3A", ",": "%2C"})}


def annotations(report: Report) -> Iterator[str]:
    """Workflow commands, the weightiest first: GitHub shows only ten of each level."""
    for gap in report.incomplete:
        yield annotation("error", gap, title="sayso: not checked")
    for waiver in report.waivers:
        message = wording.added_waiver(waiver)
        yield annotation("warning", message, title="sayso: waiver added", file=WAIVERS_FILE)
    for finding in report.findings:
        if finding.status in (Status.OPEN, Status.DEFERRED):
            lesser = "warning" if finding.status is Status.OPEN else "notice"
            trail = (
                f"{wording.sources(finding)} · id {finding.id}\n{wording.recourse_line(finding)}"
            )
            yield annotation(
                "error" if blocks(finding, report.fail_on) else lesser,
                f"{explanation(finding)}\n\n{trail}".strip(),
                title=one_line(f"{finding.severity} {finding.title}"),
                file=finding.path,
                line=present_line(finding, report.excerpts.get(finding.key, ())),
            )


def annotation(level: str, message: str, **properties: str | int | None) -> str:
    """One line, which nothing in `message` or `properties` can end or add to."""
    listed = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTIES)}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{printable(message[:_LONGEST_MESSAGE]).translate(_IN_MESSAGES)}"


def job_summary(report: Report, limit: int = MEBIBYTE) -> str:
    """GitHub drops a summary of more than `limit` bytes whole."""
    return cut_to(report_markdown(report) + "\n", limit)


def cut_to(markdown: str, limit: int) -> str:
    summary = markdown.encode()
    if len(summary) <= limit:
        return markdown
    kept = summary[: limit - len(_CUT) - 3].rpartition(b"\n")[0].decode()
    # Before the text, since the cut may fall inside a block of code.
    return f"{_CUT}\n\n{kept}\n"
