"""The comments on a pull request. A hidden mark in each tells a later job what was said."""

import re
from collections.abc import Sequence

from sayso.change.locating import squeeze
from sayso.findings import Finding, Status, short_id
from sayso.report.github import cut_to
from sayso.report.markdown import finding_markdown
from sayso.verify.model import Report

SUMMARY_MARK = "<!-- sayso summary -->"

_FINDING_MARK = r"<!-- sayso finding ([0-9a-f]+)((?: [0-9a-f]+)*) -->"
_LONGEST_COMMENT = 60_000
"""GitHub refuses more than 65,536 characters."""
_MAX_MARKED_LINES = 20
_DISTINCTIVE_LINE = 12


def summary_comment(markdown: str, number: int, *, has_open: bool) -> str:
    return _comment(SUMMARY_MARK, markdown, _locally(number) if has_open else "")


def line_comment(finding: Finding, number: int) -> str:
    mark = f"<!-- sayso finding {' '.join([finding.id, *sorted(_line_marks(finding))])} -->"
    return _comment(mark, finding_markdown(finding), _locally(number))


def not_yet_commented(report: Report, bodies: Sequence[str]) -> list[Finding]:
    """The open findings that none of `bodies` is about.

    From job to job a model rewords a finding, and a push moves its lines. So a comment stands
    for the finding with its id, or else for one finding that quotes the same code.
    """
    marks = (re.match(_FINDING_MARK, body) for body in bodies)
    said = {mark[1]: set(mark[2].split()) for mark in marks if mark}
    ids = {finding.id for finding in report.findings}
    spare = [lines for said_id, lines in said.items() if said_id not in ids]
    new = []
    for finding in report.findings:
        if finding.status is not Status.OPEN or not finding.path or finding.id in said:
            continue
        if reworded := next((lines for lines in spare if lines & _line_marks(finding)), None):
            spare.remove(reworded)
        else:
            new.append(finding)
    return new


def _comment(mark: str, markdown: str, footer: str) -> str:
    text = cut_to(f"{markdown.strip()}\n\n{footer}", _LONGEST_COMMENT)
    return f"{mark}\n\n{text}".strip()


def _line_marks(finding: Finding) -> set[str]:
    lines = [squeeze(line) for line in finding.quote.splitlines() if line.strip()]
    telling = [line for line in lines if len(line) >= _DISTINCTIVE_LINE] or lines
    return {
        short_id(f"{finding.rule}\0{finding.path}\0{line}") for line in telling[:_MAX_MARKED_LINES]
    }


def _locally(number: int) -> str:
    return (
        f"<sub>Ids are those of this job. In your clone, run `sayso verify --pr {number}` first, "
        "and add `--share` to a waiver so that it counts here.</sub>"
    )
