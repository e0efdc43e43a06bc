"""What the tools answer: short, and with the next step spelled out."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from sayso.findings import Finding, Status
from sayso.gates.results import CheckResult
from sayso.report.rulings import verdict_json
from sayso.report.wording import added_waiver
from sayso.scan.secrets import mask
from sayso.store.memory import Graph
from sayso.text import one_line
from sayso.verify.disputes import Verdict
from sayso.verify.model import Report
from sayso.verify.status import ChangeStatus

MAX_LISTED = 25

_LONGEST_TEXT = 800
_AFTER_OUTCOME = {
    "pass": "Tell the user that it passed, and which models reviewed it.",
    "nothing-to-verify": "Nothing has changed since the base. For committed work, pass `base`.",
    "unverified": "Call `verify`.",
    "incomplete": "This is no pass. Tell the user what was not checked; change no code over it.",
    "fail": "Fix every open P0-P2 yourself and verify again; a P2 may go to `verdict` instead. "
    "After two cycles, or on a P0 or P1 that you dispute, stop and ask the user.",
}
_NO_MODEL = "Tell the user that only the built-in checks ran: no model reviewed the change."
_AFTER_VERDICT = {
    "FIX_REQUIRED": "Fix it. If tests, specs or code show otherwise, you have one `rebuttal`.",
    "NEED_HUMAN": "Stop and ask the user.",
}


class Issue(BaseModel):
    key: str
    severity: str
    status: str
    place: str
    title: str
    detail: str
    suggestion: str
    models: list[str]
    note: str = Field(default="", description="What it takes to close it, where that is not plain.")


class Verified(BaseModel):
    outcome: Literal["pass", "fail", "incomplete", "nothing-to-verify", "unverified"]
    next: str
    base: str
    reviewed_by: list[str]
    findings: list[Issue] = Field(description="Those that are not settled, the gravest first.")
    more_findings: int
    not_checked: list[str]
    notes: list[str]


class Judged(BaseModel):
    key: str
    verdict: str
    next: str
    confidence: float | None
    evidence: list[str]
    reasoning: str
    policy: str
    thread: str | None
    audit: str
    warnings: list[str]


class Objection(BaseModel):
    signal: str
    fails: bool = Field(description="False for a mere warning.")
    message: str
    evidence: str
    advice: str


class Checked(BaseModel):
    passed: bool
    source: str = Field(description="Where the tool results came from.")
    claims: dict[str, int]
    objections: list[Objection]


class Remembered(BaseModel):
    name: str
    kind: str
    observations: list[str]


class Recalled(BaseModel):
    entities: list[Remembered]
    more_entities: int


def verified(result: Report | ChangeStatus, notes: Sequence[str]) -> Verified:
    unsettled = (Status.OPEN, Status.UNANCHORED, Status.DEFERRED)
    findings = [finding for finding in result.findings if finding.status in unsettled]
    unreviewed = result.outcome == "pass" and not result.reviewed_by
    return Verified(
        outcome=result.outcome,
        next=_NO_MODEL if unreviewed else _AFTER_OUTCOME[result.outcome],
        base=f"{result.base[:12]} ({result.base_label})",
        reviewed_by=list(result.reviewed_by),
        findings=[_issue(finding) for finding in findings[:MAX_LISTED]],
        more_findings=len(findings[MAX_LISTED:]),
        not_checked=_few(result.incomplete),
        notes=_few([*(f"Adds a waiver: {added_waiver(w)}" for w in result.waivers), *notes]),
    )


def judged(verdict: Verdict) -> Judged:
    fields = verdict_json(verdict)
    step = _AFTER_VERDICT.get(fields["verdict"], "It needs no fix. Show the user the audit line.")
    if fields["rebuttal"] and fields["verdict"] == "FIX_REQUIRED":
        step = "Fix it, or leave the decision to the user."
    return Judged.model_validate({**fields, "next": step, "reasoning": _short(fields["reasoning"])})


def checked(result: CheckResult, source: str) -> Checked:
    objections = [
        Objection(
            signal=signal.name,
            fails=signal.fails,
            message=_short(signal.message),
            evidence=_short(signal.evidence),
            advice=signal.advice,
        )
        for gate in result.gates
        for signal in gate.signals
    ]
    objections.sort(key=lambda objection: not objection.fails)
    claims = {name: getattr(result.claims, name) for name in result.claims.__struct_fields__}
    return Checked(
        passed=result.passed, source=source, claims=claims, objections=objections[:MAX_LISTED]
    )


def recalled(graph: Graph) -> Recalled:
    entities = [
        Remembered(
            name=_short(entity.name),
            kind=_short(entity.kind),
            observations=_few([mask(text) for text in entity.observations[-MAX_LISTED:]]),
        )
        for entity in graph.entities[:MAX_LISTED]
    ]
    return Recalled(entities=entities, more_entities=len(graph.entities[MAX_LISTED:]))


def _issue(finding: Finding) -> Issue:
    return Issue(
        key=finding.key,
        severity=finding.severity,
        status=finding.status,
        place=_short(finding.place),
        title=_short(finding.title),
        detail=_short(finding.detail),
        suggestion=_short(finding.suggestion),
        models=list(finding.models),
        note=_short(finding.note),
    )


def _few(texts: Sequence[str]) -> list[str]:
    more = len(texts[MAX_LISTED:])
    return [*map(_short, texts[:MAX_LISTED]), *([f"and {more} more"] if more else [])]


def _short(text: str) -> str:
    return one_line(text, _LONGEST_TEXT)
