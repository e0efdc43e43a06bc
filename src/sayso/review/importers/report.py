"""sayso's own JSON, from `verify`, `review` or `merge`. Its findings keep their models."""

from typing import Any

from sayso.findings import Status
from sayso.review.importers.model import ImportedReview, unreadable
from sayso.review.importers.plain import read_finding
from sayso.runs.decoding import Json, table

_REVIEWER = "sayso"
_CLOSED = (Status.FIXED, Status.DISMISSED, Status.WAIVED, Status.UNANCHORED)


def recognises(document: Any) -> bool:
    fields = table(document)
    return {"schema", "outcome"} <= fields.keys() and type(fields.get("findings")) is list


def read(document: Json, name: str) -> ImportedReview:
    entries, failures, closed = [], [], 0
    if (
        document["outcome"] == "incomplete"
        or document.get("unreviewed")
        or document.get("incomplete")
    ):
        failures.append(f"{_REVIEWER}: the review in {name} was incomplete")
    for number, item in enumerate(document["findings"], 1):
        if table(item).get("status") in _CLOSED:
            closed += 1
        elif found := read_finding(item, number, _REVIEWER, models=_models(table(item))):
            entries.append(found)
        else:
            failures.append(unreadable(_REVIEWER, number, item))
    return ImportedReview((_REVIEWER,), tuple(entries), tuple(failures), closed)


def _models(item: Json) -> tuple[str, ...]:
    models = item.get("models")
    return tuple(map(str, models)) if models and isinstance(models, list) else (_REVIEWER,)
