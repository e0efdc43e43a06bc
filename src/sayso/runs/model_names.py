"""Which models a transcript says were at work."""

from collections.abc import Iterator

from sayso.runs import formats
from sayso.runs.decoding import Json, string, table, tables
from sayso.runs.source import Source

_ENVELOPES = ("message", "payload", "data", "info", "extra", "response")
"""Hosts name the model in one of these. A `model` anywhere else may be a tool's argument."""


def model_names(path: str) -> tuple[list[str], str]:
    """The names of the models, and that of the host. Raises `InputError`."""
    source = Source.open(path)
    found = formats.detect(source)
    if found is None:
        return [], ""
    names = (name for record in source.records() for name in _named_in(record))
    return list(filter(None, dict.fromkeys(names))), found.NAME


def _named_in(record: Json) -> Iterator[str]:
    yield string(record.get("model") or record.get("modelID"))
    for inner in (*(table(record.get(key)) for key in _ENVELOPES), *tables(record.get("messages"))):
        if inner:
            yield from _named_in(inner)
