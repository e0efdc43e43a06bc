"""The graph's JSONL form. An edit leaves every line that it has no business with as it is."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from sayso.store.memory.graph import Entity, Graph, Relation
from sayso.text import decode

Record = Entity | Relation


def parse(data: bytes) -> Graph:
    records: Sequence[Record | None]
    try:
        records = msgspec.json.Decoder(Record).decode_lines(data)
    except (ValueError, RecursionError):
        records = _records([line for line in _split(data) if line.strip()])
    return Graph(
        tuple([record for record in records if type(record) is Entity]),
        tuple([record for record in records if type(record) is Relation]),
        partial=not all(records),
    )


def search(data: bytes, query: str) -> Graph:
    """As the server searches: entities with `query` in any case, and their relations."""
    query = query.lower()
    candidates = parse(_lines_that_may_hold(query, data))
    found = tuple(entity for entity in candidates.entities if entity.mentions(query))
    if not (names := {entity.name for entity in found}):
        return Graph(partial=candidates.partial)
    first_relation = data.rfind(b"\n", 0, data.find(b'"relationType"')) + 1
    rest = parse(data[first_relation:])
    touching = [r for r in rest.relations if r.source in names or r.target in names]
    return Graph(found, tuple(touching), partial=candidates.partial or rest.partial)


def with_added(data: bytes, addition: Graph) -> bytes:
    lines = _split(data)
    records = _records(lines)
    entities: dict[str, int] = {}
    for at, record in enumerate(records):
        if isinstance(record, Entity):
            entities.setdefault(record.name, at)
    for entity in addition.entities:
        at = entities.setdefault(entity.name, len(lines))
        if at == len(lines):
            lines.append(msgspec.json.encode(entity))
        else:
            lines[at] = _with_observations(lines[at], entity.observations)
    present = set(addition.relations).intersection(r for r in records if type(r) is Relation)
    missing = (r for r in dict.fromkeys(addition.relations) if r not in present)
    return _join([*lines, *map(msgspec.json.encode, missing)])


def without(data: bytes, names: frozenset[str]) -> bytes:
    lines = _split(data)
    kept = zip(lines, _records(lines), strict=True)
    return _join([line for line, record in kept if names.isdisjoint(_names(record))])


def _lines_that_may_hold(query: str, data: bytes) -> bytes:
    """Finding bytes is far quicker than parsing them."""
    if not query or not query.isascii():
        return data
    lowered, lines = data.lower(), {}
    for needle in (query.encode(), b"\\"):  # an escape may spell anything
        end = 0
        while (at := lowered.find(needle, end)) >= 0:
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) + 1 or len(data)
            lines[start] = data[start:end]
    return b"".join(lines[start] for start in sorted(lines))


def _names(record: Record | None) -> tuple[str, ...]:
    if isinstance(record, Relation):
        return record.source, record.target
    return (record.name,) if record else ()


def _split(data: bytes) -> list[bytes]:
    # Not `splitlines`: the server writes U+2028 and its like raw.
    return data.removesuffix(b"\n").split(b"\n") if data else []


def _join(lines: list[bytes]) -> bytes:
    return b"\n".join([*lines, b""])


def _records(lines: list[bytes]) -> list[Record | None]:
    strict = msgspec.json.Decoder(Record).decode
    records: list[Record | None] = []
    for line in lines:
        try:
            records.append(strict(line))
        except (ValueError, RecursionError):
            records.append(_salvage(line))
    return records


def _salvage(line: bytes) -> Record | None:
    """What can be read of a line in another encoding, or with odd or missing fields."""
    try:
        fields = json.loads(decode(line))
        if fields["type"] == "entity":
            fields["entityType"] = fields.get("entityType") or ""
            fields["observations"] = [o for o in _observations(fields) if isinstance(o, str)]
        whole_characters = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        return msgspec.json.Decoder(Record).decode(whole_characters)
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _observations(fields: dict[str, Any]) -> list[Any]:
    given = fields.get("observations")
    return given if isinstance(given, list) else [] if given is None else [given]


def _with_observations(line: bytes, observations: tuple[str, ...]) -> bytes:
    fields = json.loads(decode(line))
    old = _observations(fields)
    new = [text for text in dict.fromkeys(observations) if text not in old]
    if not new:
        return line
    text = json.dumps(
        fields | {"observations": old + new}, ensure_ascii=False, separators=(",", ":")
    )
    return text.encode(errors="backslashreplace")  # which is JSON's spelling of half a character
