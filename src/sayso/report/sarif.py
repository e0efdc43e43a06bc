"""Results as SARIF 2.1.0, in the subset that GitHub code scanning takes.

A model's finding has the rule `review`, and a gate's signal `GATE/SIGNAL`. The fingerprint
`sayso/v1` is made of the rule, the path and the quoted code.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sayso.change.model import Line
from sayso.checking.single import CheckedRun
from sayso.findings import Finding, Severity, Status
from sayso.gates.results import CheckResult, GateResult, Signal
from sayso.report import wording
from sayso.report.issues import as_finding, explanation, present_line
from sayso.report.proof import check_rows, proof_remarks
from sayso.review.merging import Merged
from sayso.text import one_line, printable
from sayso.verify.model import Report

Json = dict[str, Any]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Severity.P0: "error", Severity.P1: "error", Severity.P2: "warning", Severity.NIT: "note"}
_SUPPRESSED = (Status.DISMISSED, Status.WAIVED)
_REVIEW_RULE = "review"
_LONGEST_RULE = 255


def report_sarif(report: Report) -> Json:
    # A fixed finding is left out, which is how code scanning learns to close its alert.
    results = [
        _finding(finding, report.excerpts.get(finding.key, ()), wording.recourse_line(finding))
        for finding in report.findings
        if finding.status not in (Status.FIXED, Status.UNANCHORED)
    ]
    results += _signals(report.check, None) if report.check else ()
    facts = ("outcome", "base", "tree", "reviewed_by")
    return _log(results, report.incomplete, _notes(report), {f: getattr(report, f) for f in facts})


def check_sarif(checked: CheckedRun) -> Json:
    result, reading = checked.result, checked.reading
    facts = {"outcome": "pass" if result.passed else "fail", "claims": result.claims}
    return _log(_signals(result, reading.path), (), reading.notes, facts)


def merge_sarif(merged: Merged) -> Json:
    results = [_finding(as_finding(issue), ()) for issue in merged.findings]
    facts = {"outcome": merged.outcome, "reviewed_by": merged.reviewed_by}
    return _log(results, merged.incomplete, (), facts)


def _log(results: list[Json], gaps: Sequence[str], notes: Iterable[str], facts: Json) -> Json:
    rules = [_rule(name) for name in sorted({result["ruleId"] for result in results})]
    notices = [*(("error", gap) for gap in gaps), *(("note", note) for note in notes)]
    invocation = {
        "executionSuccessful": not gaps,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, text in notices
        ],
    }
    run = {
        "tool": {"driver": {"name": "sayso", "version": version("sayso"), "rules": rules}},
        "invocations": [invocation],
        "results": list(_told_apart(results)),
        "properties": facts,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> Json:
    """The same for every run: what differs is in the results."""
    if name == _REVIEW_RULE:
        summary, description = "A reviewer's finding", "A reviewer raised this about the change."
    else:
        summary, description = name, f"The rule {name} raised this."
    return {
        "id": name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": description},
        "help": {"text": f"{description} The message says what is wrong."},
    }


def _finding(finding: Finding, excerpt: Sequence[Line], recourse: str = "") -> Json:
    rule = one_line(finding.rule or "", _LONGEST_RULE) or _REVIEW_RULE
    code = finding.quote if finding.side == "new" else ""
    suppression = {
        "kind": "external",
        "status": "accepted",
        "justification": printable(finding.note or finding.status),
    }
    facts = ("key", "id", "line", "severity", "models", "confidence", "status", "reproduced")
    return {
        "ruleId": rule,
        "level": _LEVELS[finding.severity],
        "message": _message(one_line(finding.title, 1_000), explanation(finding)),
        "locations": [_location(finding.path, present_line(finding, excerpt), code)],
        # The code outlasts both a line number and the words that a model chose for it.
        "partialFingerprints": _fingerprint(rule, finding.path, finding.quote or finding.title),
        "suppressions": [suppression] if finding.status in _SUPPRESSED else [],
        "properties": {fact: getattr(finding, fact) for fact in facts}
        | ({"recourse": recourse} if recourse else {}),
    }


def _signals(result: CheckResult, path: str | None) -> list[Json]:
    return [_signal(gate, signal, path) for gate in result.gates for signal in gate.signals]


def _signal(gate: GateResult, signal: Signal, path: str | None) -> Json:
    rule = f"{gate.name}/{signal.name}"
    step = "" if signal.step is None else f" (step {signal.step + 1})"
    return {
        "ruleId": rule,
        "level": "note" if gate.passed else "error" if signal.score == gate.score else "warning",
        "message": _message(
            signal.message,
            signal.claim and f"Claim: {signal.claim}",
            signal.evidence and f"Evidence{step}: {signal.evidence}",
            signal.advice,
        ),
        "locations": [_location(path, None, "")],
        "partialFingerprints": _fingerprint(rule, None, signal.claim or signal.message),
        "suppressions": [],
        "properties": {"score": signal.score},
    }


def _notes(report: Report) -> Iterator[str]:
    for finding in report.findings:
        if finding.status is Status.UNANCHORED:
            yield f"Unanchored: {finding.severity} {finding.title} ({wording.sources(finding)})"
    yield from (f"Adds a waiver: {wording.added_waiver(each)}" for each in report.waivers)
    for name, standing, _, summary in check_rows(report.proof)[1:]:
        yield f"Check {name}: {standing}; {summary}"
    remarks = (*proof_remarks(report.proof, report.reproductions), *wording.remarks(report))
    yield from (f"{label}: {text}" for label, text in remarks)


def _message(*paragraphs: str) -> Json:
    """`[text](target)` is a link even in a plain message (3.11.6), so the two are parted."""
    text = printable("\n\n".join(filter(None, paragraphs)))
    return {"text": text.replace("](", "]\u200b(") or "(no text)"}


def _location(path: str | None, line: int | None, code: str) -> Json:
    """Code scanning wants a file and a line of every result: failing those, the root and 1."""
    snippet = {"snippet": {"text": printable(code)}} if path and line and code else {}
    region = {"startLine": line or 1, **snippet}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(path or ".")}, "region": region}}


def _uri(path: str) -> str:
    relative = os.fsencode(path.removeprefix(f"{Path.cwd()}/"))
    return ("file://" if relative.startswith(b"/") else "") + quote(relative)


def _fingerprint(rule: str, path: str | None, text: str) -> dict[str, str]:
    identity = "\0".join((rule, path or "", re.sub(r"\s+", "", text)))
    return {"sayso/v1": hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]}


def _told_apart(results: list[Json]) -> Iterator[Json]:
    """Results that share their rule, file and code are numbered."""
    seen: Counter[str] = Counter()
    for result in results:
        ((name, digest),) = result["partialFingerprints"].items()
        seen[digest] += 1
        yield {**result, "partialFingerprints": {name: f"{digest}:{seen[digest]}"}}
