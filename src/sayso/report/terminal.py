"""A verification's report, for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from sayso.change.model import Line
from sayso.findings import Finding, Status
from sayso.report import wording
from sayso.report.proof import check_rows, proof_remarks
from sayso.report.style import LONGEST_LINE, finding_line, outcome_word, paint, text_table
from sayso.text import one_line, printable
from sayso.verify.model import Report

_LINE_SHADES = {"+": "green", "-": "red", " ": "dim"}
_INDENT = "    "


def report_text(report: Report, *, color: bool = False, width: int = 100) -> str:
    if report.outcome == "nothing-to-verify" and not report.check:
        return "\n".join([wording.headline(report), *map(printable, report.notes)])
    page = _Page(color, width)
    blocks = [
        [paint(one_line(wording.subject(report)), "dim", color)],
        *page.findings(report),
        page.labelled(("Adds a waiver", wording.added_waiver(each)) for each in report.waivers),
        page.table(wording.round_rows(report)),
        page.table(wording.agreement_rows(report)),
        page.table(check_rows(report.proof)),
        page.labelled(proof_remarks(report.proof, report.reproductions)),
        page.claims(report),
        page.labelled(wording.remarks(report)),
        page.ending(report),
    ]
    return "\n\n".join("\n".join(lines) for block in blocks if (lines := list(block)))


class _Page:
    def __init__(self, color: bool, width: int) -> None:
        self.color, self.width = color, width

    def findings(self, report: Report) -> Iterator[Iterable[str]]:
        for heading, status, findings in wording.sections(report):
            title = paint(f"{heading} ({len(findings):,})", "bold", self.color)
            if status in (Status.OPEN, Status.UNANCHORED):
                yield [title]
                yield from (self._in_full(f, report.excerpts.get(f.key, ())) for f in findings)
            else:
                yield [title, *(line for finding in findings for line in self._in_brief(finding))]

    def table(self, rows: list[list[str]]) -> list[str]:
        return text_table(rows, color=self.color) if rows else []

    def claims(self, report: Report) -> list[str]:
        if report.check is None:
            return []
        from sayso.report.gates import claims_summary, gates_text

        heading = paint(f"What the agent said ({claims_summary(report.check)})", "bold", self.color)
        return [heading, gates_text(report.check, color=self.color)]

    def labelled(self, remarks: Iterable[tuple[str, str]]) -> Iterator[str]:
        for label, text in remarks:  # unwrapped, so that a command in it can be copied
            yield f"{paint(label + ':', 'dim', self.color)} {one_line(text, 4_000)}"

    def ending(self, report: Report) -> Iterator[str]:
        word = outcome_word(report.outcome, self.color)
        yield f"{word}  {one_line(wording.headline(report), 1_000)}"
        yield from self.labelled(("Not checked", gap) for gap in report.incomplete)
        yield paint(wording.spending(report), "dim", self.color)

    def _in_full(self, finding: Finding, excerpt: tuple[Line, ...]) -> Iterator[str]:
        yield finding_line(finding, self.color)
        yield from self._wrapped(finding.detail)
        if excerpt:
            yield from self._code(finding, excerpt)
        elif finding.quote:
            yield from (f"{_INDENT}> {line}" for line in printable(finding.quote).split("\n")[:12])
        yield from self._wrapped(finding.suggestion and f"Fix: {finding.suggestion}")
        yield from self._wrapped(finding.note)
        trail = f"{wording.sources(finding)} · id {finding.id} · {finding.key}"
        yield _INDENT + paint(one_line(trail, LONGEST_LINE), "dim", self.color)
        if ways := wording.recourse_line(finding):
            yield _INDENT + paint(ways, "dim", self.color)

    def _in_brief(self, finding: Finding) -> Iterator[str]:
        sources = paint(one_line(wording.sources(finding)), "dim", self.color)
        yield f"{finding_line(finding, self.color)}  {sources}"
        if finding.status is Status.DEFERRED and not finding.is_builtin:
            yield from self._wrapped(finding.suggestion and f"Fix: {finding.suggestion}")
        yield from self._wrapped(finding.note)

    def _code(self, finding: Finding, excerpt: tuple[Line, ...]) -> Iterator[str]:
        digits = len(str(max(line.number for line in excerpt)))
        for line in excerpt:
            here = line.number == finding.line and (line.sign == "-") == (finding.side == "old")
            code = f"{line.number:>{digits}} {line.sign} {printable(line.text.expandtabs(4))}"
            shaded = paint(code.rstrip(), _LINE_SHADES[line.sign], self.color)
            yield f"{_INDENT}{'>' if here else ' '} {shaded}"

    def _wrapped(self, text: str) -> Iterator[str]:
        for paragraph in printable(text).split("\n") if text else ():
            yield from textwrap.wrap(
                paragraph,
                self.width,
                initial_indent=_INDENT,
                subsequent_indent=_INDENT,
                break_long_words=False,
                break_on_hyphens=False,
            )
