"""SARIF 2.1.0. The numbers in comments are sections of the standard."""

import re
from typing import Any

from sayso.review.importers.model import (
    Entry,
    ImportedReview,
    distinct,
    entry,
    line_number,
    severity,
    unreadable,
)
from sayso.review.importers.sarif_places import item_at, locate
from sayso.runs.decoding import Json, string, table, tables
from sayso.scan.secrets import mask
from sayso.text import one_line

_NOT_PROBLEMS = ("pass", "notApplicable", "informational")
_LINK_TO_LOCATION = r"\[([^\[\]]{1,200})\]\(\d{1,9}\)"


def recognises(document: Any) -> bool:
    fields = table(document)
    return "runs" in fields and str(fields.get("version", "2")).startswith("2")


def read(document: Json, name: str) -> ImportedReview:
    runs = [_Run(run, name) for run in tables(document["runs"])]
    if not runs:
        return ImportedReview((name,), failures=(f"{name}: the log holds no run of any tool",))
    entries, closed = [], 0
    failures = [failure for run in runs for failure in run.failures()]
    results = ((run, result) for run in runs for result in run.results)
    for number, (run, result) in enumerate(results, 1):
        if _is_closed(table(result)):
            closed += 1
        elif found := run.entry(table(result), number):
            entries.append(found)
        else:
            failures.append(unreadable(run.tool, number, result))
    return ImportedReview(
        distinct(run.tool for run in runs), tuple(entries), tuple(failures), closed
    )


def _is_closed(result: Json) -> bool:
    # The standard leaves mixed suppressions to the reader; this follows Microsoft's SARIF tutorial.
    states = {
        string(suppression.get("status") or suppression.get("state"))
        for suppression in tables(result.get("suppressions"))
    }
    suppressed = states not in (set(), {"rejected"}, {"underReview"})
    gone = result.get("baselineState") == "absent"
    return suppressed or gone or result.get("kind") in _NOT_PROBLEMS


class _Run:
    def __init__(self, run: Json, name: str) -> None:
        self._run = run
        self._driver = table(table(run.get("tool")).get("driver"))
        self._extensions = table(run.get("tool")).get("extensions")
        components = (*tables(self._extensions), self._driver)
        self._by_id = {
            (kind, string(descriptor.get("id"))): descriptor
            for component in components
            for kind in ("rules", "notifications")
            for descriptor in tables(component.get(kind))
        }
        self.tool = string(self._driver.get("name")).strip() or name
        self.results: list[Any] = run["results"] if type(run.get("results")) is list else []

    def failures(self) -> list[str]:
        invocations = list(tables(self._run.get("invocations")))
        errors = [
            one_line(mask(self._message(notice, descriptor))) or "no reason given"
            for invocation in invocations
            for key in ("toolConfigurationNotifications", "toolExecutionNotifications")
            for notice in tables(invocation.get(key))
            for descriptor in [self._descriptor("notifications", table(notice.get("descriptor")))]
            if _level(notice, descriptor) == "error"  # which means that the run failed (3.20.21)
        ]
        if errors:
            return [f"{self.tool} failed: {error}" for error in errors]
        if any(invocation.get("executionSuccessful") is False for invocation in invocations):
            return [f"{self.tool} failed: its log says that the run was not successful"]
        if type(self._run.get("results")) is not list:  # a clean run has an empty list (3.14.23)
            return [f"{self.tool} analysed nothing: its run has no list of results"]
        return []

    def entry(self, result: Json, number: int) -> Entry | None:
        reference = {"id": result.get("ruleId"), "index": result.get("ruleIndex")}
        reference |= table(result.get("rule"))
        rule = self._descriptor("rules", reference)
        rule_id = string(reference["id"] or rule.get("id"))
        summary = string(table(rule.get("shortDescription")).get("text"))
        message = self._message(result, rule).strip() or summary.strip() or rule_id.strip()
        if not message:
            return None
        path, line, quote = locate(result, self._run)
        fields: Json = {
            "detail": "" if summary in message else summary,
            "line": line,
            "severity": severity(_level(result, rule)),
        }
        if self.tool == "sayso":
            fields |= _own_fields(table(result.get("properties")))
        return entry(
            self.tool,
            message,
            id=str(number),
            path=path,
            quote=quote,
            rule=rule_id or None,
            **fields,
        )

    def _descriptor(self, kind: str, reference: Json) -> Json:
        extension = item_at(self._extensions, table(reference.get("toolComponent")).get("index"))
        indexed = item_at((extension or self._driver).get(kind), reference.get("index"))
        return indexed or self._by_id.get((kind, string(reference.get("id"))), {})

    def _message(self, item: Json, descriptor: Json) -> str:
        message = table(item.get("message"))
        shared = table(self._driver.get("globalMessageStrings"))
        name = string(message.get("id"))
        stored = table(table(descriptor.get("messageStrings")).get(name) or shared.get(name))
        texts = (
            message.get("text"),
            message.get("markdown"),
            stored.get("text"),
            item.get("message"),
        )
        text = next(filter(None, map(string, texts)), "")
        if isinstance(arguments := message.get("arguments"), list):
            text = _fill(text, arguments)
        return re.sub(_LINK_TO_LOCATION, r"\1", text)


def _own_fields(properties: Json) -> Json:
    """What sayso's own log adds. Without `models`, a model could agree with itself."""
    fields: Json = {"detail": "", "line": line_number(properties.get("line"))}
    if word := properties.get("severity"):
        fields["severity"] = severity(word)
    if (models := properties.get("models")) and isinstance(models, list):
        fields["models"] = tuple(map(str, models))
    return fields


def _level(item: Json, descriptor: Json) -> str:
    default = table(descriptor.get("defaultConfiguration")).get("level")
    return string(item.get("level") or default) or "warning"


def _fill(template: str, arguments: list[Any]) -> str:
    """Replace `{0}`, `{{` and `}}` (3.11.5). `str.format` would also follow `{0.attribute}`."""

    def value(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        return str(arguments[int(found[1])]) if int(found[1]) < len(arguments) else found[0]

    return re.sub(r"\{\{|\}\}|\{(\d{1,4})\}", value, template, count=1_000)
