"""A verification's report as Markdown, in which nothing that a model wrote is markup."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sayso.change.model import Line
from sayso.findings import Finding, Status
from sayso.report import wording
from sayso.report.proof import check_rows, proof_remarks
from sayso.report.style import code_block, escaped, inline_code, markdown_table
from sayso.verify.model import Report

_PARAGRAPH = 8_000


def report_markdown(report: Report) -> str:
    return "\n\n".join(filter(None, _blocks(report)))


def _blocks(report: Report) -> Iterator[str]:
    yield f"## sayso: {report.outcome.replace('-', ' ')}"
    headline = wording.headline(report)
    yield f"**{escaped(headline[:1].upper() + headline[1:], _PARAGRAPH)}.**"
    if report.files:
        yield f"{escaped(wording.subject(report))}. {escaped(wording.spending(report))}."
    yield "\n".join(f"- **Not checked:** {escaped(gap, _PARAGRAPH)}" for gap in report.incomplete)
    if report.waivers:  # before the findings, where no limit on length cuts them off
        added = (f"- {escaped(wording.added_waiver(each), _PARAGRAPH)}" for each in report.waivers)
        yield from (f"### {wording.ADDED_WAIVERS} ({len(report.waivers):,})", "\n".join(added))
    for heading, status, findings in wording.sections(report):
        yield f"### {heading} ({len(findings):,})"
        if status in (Status.OPEN, Status.UNANCHORED):
            for finding in findings:
                yield from _in_full(finding, report.excerpts.get(finding.key, ()))
        else:
            yield "\n".join(map(_in_brief, findings))
    tables = {"Rounds": wording.round_rows(report), "Agreement": wording.agreement_rows(report)}
    for heading, rows in tables.items():
        if rows:
            yield f"### {heading}\n\n{markdown_table(rows)}"
    if rows := check_rows(report.proof):
        yield f"### Proof\n\n{markdown_table(rows)}"
    yield _labelled(proof_remarks(report.proof, report.reproductions))
    if report.check:
        from sayso.report.gates import claims_summary, gates_markdown

        yield f"### What the agent said\n\n{claims_summary(report.check).capitalize()}."
        yield gates_markdown(report.check)
    yield _labelled(wording.remarks(report))


def finding_markdown(finding: Finding) -> str:
    """For a place where its code is in sight already."""
    return "\n\n".join(filter(None, _in_full(replace(finding, quote=""), ())))


def _labelled(remarks: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {escaped(text, _PARAGRAPH)}" for label, text in remarks)


def _in_full(finding: Finding, excerpt: tuple[Line, ...]) -> Iterator[str]:
    yield f"#### {finding.severity} {escaped(finding.title)}"
    place = f"{inline_code(finding.place)} · " if finding.place else ""
    yield f"{place}{escaped(wording.sources(finding))} · {inline_code(finding.key)}"
    yield escaped(finding.detail, _PARAGRAPH)
    if excerpt:
        yield code_block("\n".join(line.sign + line.text for line in excerpt), "diff")
    elif finding.quote:
        yield code_block(finding.quote)
    if finding.suggestion:
        yield f"**Fix:** {escaped(finding.suggestion, _PARAGRAPH)}"
    yield escaped(finding.note, _PARAGRAPH)
    yield " · ".join(f"{way}: {inline_code(command)}" for way, command in wording.recourse(finding))


def _in_brief(finding: Finding) -> str:
    label = "`[NIT_DEFERRED]`" if finding.status is Status.DEFERRED else finding.severity
    place = finding.place and inline_code(finding.place)
    parts = (label, place, escaped(finding.title), f"· {escaped(wording.sources(finding))}")
    return "- " + " ".join(filter(None, (*parts, finding.note and f"· {escaped(finding.note)}")))
