"""Forgetting on purpose, told apart from the losses that a ledger would restore."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

from sayso.errors import InputError
from sayso.store.memory.access import Memory
from sayso.store.memory.graph import ABOUT, FINDING, PROJECT, Graph
from sayso.text import decode, one_line, split_lines


def now() -> str:
    """The time, in a form that sorts as text."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Forgotten:
    """When each name was last forgotten. It lies beside the graph, where no server drops it."""

    def __init__(self, graph: Path) -> None:
        self._path = graph.with_name(f"{graph.name}.sayso.forgotten")
        text = decode(self._path.read_bytes()) if self._path.is_file() else ""
        self._times = dict(line.partition(" ")[::2] for line in split_lines(text))

    def since(self, time: str, *names: str) -> bool:
        return any(self._times.get(digest(name), "") > time for name in names)

    def record(self, names: list[str]) -> None:
        with open(self._path, "a", encoding="utf-8") as file:
            file.writelines(f"{digest(name)} {now()}\n" for name in names)


def forget(memory: Memory, name: str) -> list[str]:
    """Remove an entity, or a project with its findings. Returns the names that went."""
    with memory.locked():
        names = _meant(memory.search(name), name)
        Forgotten(memory.path).record(names)
        memory.delete(frozenset(names))
    return names


def _meant(graph: Graph, name: str) -> list[str]:
    chosen = [entity for entity in graph.entities if entity.name == name] or [
        entity
        for entity in graph.entities
        if entity.kind == FINDING and entity.name.endswith(f" {name}")
    ]
    if not chosen:
        raise InputError(
            f"memory has no entity named {one_line(name)!r}; `sayso memory search` finds names"
        )
    if len({entity.name for entity in chosen}) > 1:
        names = ", ".join(repr(entity.name) for entity in chosen)
        raise InputError(f"several projects have that finding; name one of {names}")
    if chosen[0].kind != PROJECT:
        return [chosen[0].name]
    about = {r.source for r in graph.relations if r.kind == ABOUT and r.target == name}
    return [name, *(e.name for e in graph.entities if e.kind == FINDING and e.name in about)]
