"""reviewdog's diagnostic format: one result with `diagnostics`, or one diagnostic a line."""

from typing import Any

from sayso.review.importers.model import (
    Entry,
    ImportedReview,
    distinct,
    entry,
    line_number,
    severity,
    tidy_path,
    unreadable,
)
from sayso.runs.decoding import Json, string, table, tables

_NUMBERED_SEVERITIES = {"1": "error", "2": "warning", "3": "info"}


def recognises(document: Any) -> bool:
    if isinstance(document, list):
        return any(map(_is_diagnostic, document))
    fields = table(document)
    # Protocol buffers leave an empty list out, so a clean result may hold only its source.
    clean = _source(fields) and fields.keys() <= {"source", "severity", "diagnostics"}
    return type(fields.get("diagnostics")) is list or bool(clean) or _is_diagnostic(fields)


def read(document: Any, name: str) -> ImportedReview:
    if isinstance(document, list) or _is_diagnostic(document):
        document = {"diagnostics": document}
    items = document.get("diagnostics") or []
    tool = _source(document) or name
    entries, failures = [], []
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        if string(table(item).get("message")).strip():
            entries.append(_entry(item, number, tool, document.get("severity") or ""))
        else:
            failures.append(unreadable(tool, number, item))
    reviewers = distinct(entry.reviewer for entry in entries) or (tool,)
    return ImportedReview(reviewers, tuple(entries), tuple(failures))


def _is_diagnostic(item: Any) -> bool:
    return "message" in table(item) and isinstance(item.get("location"), dict)


def _source(item: Json) -> str:
    return string(table(item.get("source")).get("name")).strip()


def _entry(item: Json, number: int, tool: str, overall_severity: object) -> Entry:
    location = table(item.get("location"))
    start = table(table(location.get("range")).get("start"))
    own_severity = item.get("severity")
    level = str(overall_severity if own_severity in (None, 0, "UNKNOWN_SEVERITY") else own_severity)
    return entry(
        _source(item) or tool,
        item["message"],
        id=str(number),
        path=tidy_path(string(location.get("path"))),
        line=line_number(start.get("line")),
        severity=severity(_NUMBERED_SEVERITIES.get(level, level)),
        suggestion=string(next(tables(item.get("suggestions")), {}).get("text")),
        rule=string(table(item.get("code")).get("value")) or None,
    )
