"""Merges any reviewers' findings into issues, and says which of them are agreed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from sayso.config.lens import model_family
from sayso.errors import FAILED, INCOMPLETE, PASSED
from sayso.findings import Severity, finding_key
from sayso.matching import group
from sayso.review.importers.model import Entry, ImportedReview

Outcome = Literal["pass", "fail", "incomplete"]


class Member(Struct, frozen=True):
    reviewer: str
    id: str
    title: str
    path: str | None
    line: int | None
    rule: str | None


class Issue(Struct, frozen=True, kw_only=True):
    key: str
    path: str | None
    line: int | None
    severity: Severity
    title: str
    detail: str
    quote: str
    suggestion: str
    models: tuple[str, ...]
    """The independent opinions behind it."""
    confidence: Literal["high", "single"]
    members: tuple[Member, ...]


class Merged(Struct, frozen=True, kw_only=True):
    schema: int = 1
    outcome: Outcome
    reviewed_by: tuple[str, ...]
    findings: tuple[Issue, ...]
    incomplete: tuple[str, ...]
    """Each thing that could not be checked."""
    closed: int

    @property
    def exit_code(self) -> int:
        return {"pass": PASSED, "fail": FAILED, "incomplete": INCOMPLETE}[self.outcome]


def merge(reviews: Sequence[ImportedReview], *, agreed_only: bool = False) -> Merged:
    """Every finding in exactly one issue, the likeliest first.

    `agreed_only` narrows which issues fail the outcome, not which are listed.
    """
    entries = [entry for review in reviews for entry in review.entries]
    groups = group([(entry.reviewer, entry.finding) for entry in entries])
    ranked = sorted((sorted((entries[n] for n in g), key=_fullness) for g in groups), key=_rank)
    issues = _issues(ranked)
    reviewers = sorted({name for review in reviews for name in review.reviewers})
    failures = sorted({failure for review in reviews for failure in review.failures})
    if agreed_only and len({*map(model_family, reviewers), *_families(entries)}) < 2:
        failures.append("agreement needs two reviewers")
    failing = any(
        issue.severity is not Severity.NIT and (issue.confidence == "high" or not agreed_only)
        for issue in issues
    )
    return Merged(
        outcome="fail" if failing else "incomplete" if failures else "pass",
        reviewed_by=tuple(reviewers),
        findings=issues,
        incomplete=tuple(failures),
        closed=sum(review.closed for review in reviews),
    )


def _families(entries: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(
        sorted({model_family(model) for entry in entries for model in entry.finding.models})
    )


def _fullness(entry: Entry) -> tuple[object, ...]:
    """The member that sorts first speaks for its issue."""
    finding = entry.finding
    placed = bool(finding.path) + bool(finding.line)
    return -placed, finding.severity.rank, -len(finding.detail), repr(entry)


def _severity(entries: list[Entry]) -> Severity:
    return min((entry.finding.severity for entry in entries), key=lambda level: level.rank)


def _rank(entries: list[Entry]) -> tuple[object, ...]:
    first = entries[0].finding
    place = first.path or "", first.line or 0
    return -len(_families(entries)), _severity(entries).rank, place, first.title, repr(entries)


def _issues(groups: list[list[Entry]]) -> tuple[Issue, ...]:
    issues = []
    uses: Counter[str] = Counter()
    for entries in groups:
        first, models = entries[0].finding, _families(entries)
        plain_key = finding_key(first.path, first.title)
        uses[plain_key] += 1
        issues.append(
            Issue(
                key=finding_key(first.path, first.title, uses[plain_key]),
                path=first.path,
                line=first.line,
                severity=_severity(entries),
                title=first.title,
                detail=first.detail,
                quote=first.quote,
                suggestion=first.suggestion,
                models=models,
                confidence="high" if len(models) > 1 else "single",
                members=tuple(map(_member, entries)),
            )
        )
    return tuple(issues)


def _member(entry: Entry) -> Member:
    found = entry.finding
    return Member(entry.reviewer, found.id, found.title, found.path, found.line, found.rule)
