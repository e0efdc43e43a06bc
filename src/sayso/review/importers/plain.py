"""`{"reviewer": ..., "findings": [...]}`, a bare list of findings, or one finding.

A finding needs `title`, and may have `id`, `key`, `path`, `line`, `severity`, `detail`, `quote`,
`suggestion` and `rule`. The reviewer defaults to the file's name, and an id to its position from 1.
"""

from typing import Any

from sayso.lenses.embedded_json import lower_keys
from sayso.review.importers.model import (
    Entry,
    ImportedReview,
    entry,
    line_number,
    severity,
    tidy_path,
    unreadable,
)
from sayso.runs.decoding import Json, string, table


def recognises(document: Any) -> bool:
    fields = _lowered(document)
    return type(document) is list or type(fields.get("findings")) is list or "title" in fields


def read(document: Any, name: str) -> ImportedReview:
    fields = _lowered(document)
    reviewer = string(fields.get("reviewer")).strip() or name
    items = document if isinstance(document, list) else fields.get("findings")
    entries, failures = [], []
    for number, item in enumerate(items if isinstance(items, list) else [document], 1):
        if found := read_finding(item, number, reviewer):
            entries.append(found)
        else:
            failures.append(unreadable(reviewer, number, item))
    return ImportedReview((reviewer,), tuple(entries), tuple(failures))


def read_finding(item: Any, number: int, reviewer: str, **known: Any) -> Entry | None:
    fields = {"title": item} if isinstance(item, str) else _lowered(item)
    title = _first(fields, "title", "message", "summary")
    detail = _first(fields, "detail", "details", "description", "body")
    if not title and not detail:
        return None
    given_id = fields.get("id")
    return entry(
        reviewer,
        title or detail,
        detail=title and detail,
        key=_first(fields, "key"),
        id=str(number if given_id in (None, "") else given_id),
        path=tidy_path(_first(fields, "path", "file", "filename")),
        line=line_number(fields.get("line")),
        severity=severity(fields.get("severity") or ""),
        quote=_first(fields, "quote"),
        suggestion=_first(fields, "suggestion"),
        rule=_first(fields, "rule") or None,
        **known,
    )


def _lowered(item: Any) -> Json:
    return lower_keys(table(item))


def _first(fields: Json, *names: str) -> str:
    return next((text for name in names if (text := string(fields.get(name))).strip()), "")
