"""The ledger's copy of what sayso wrote to memory, where any other writer can overwrite it.

An agent's memory server takes no lock. Findings are copied, and learnings are not.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from sayso.memory.records import read_record
from sayso.store.ledger import Ledger
from sayso.store.memory import Entity, Graph, Relation
from sayso.store.memory.forgetting import Forgotten, digest
from sayso.store.memory.graph import ABOUT


class Copy(msgspec.Struct, frozen=True):
    project: Entity
    finding: Entity

    @property
    def relation(self) -> Relation:
        return Relation(self.finding.name, self.project.name, ABOUT)


class Backup:
    def __init__(self, ledger: Ledger | None, graph: Path) -> None:
        self._ledger, self._graph = ledger, graph
        # A copy goes back only to the graph that it was written to.
        self._prefix = f"memory/{digest(str(graph))}/"

    def copies(self, *, forgotten: bool = False) -> list[Copy]:
        rows = self._ledger.items(self._prefix) if self._ledger else []
        gone = Forgotten(self._graph)
        return [
            copy
            for copy in (msgspec.json.decode(value, type=Copy) for _, value in rows)
            if (record := read_record(copy.finding))
            and forgotten == gone.since(record.sightings[0].time, record.name, copy.project.name)
        ]

    def save(self, copies: list[Copy]) -> list[Copy]:
        if self._ledger:
            with self._ledger.transaction():
                for copy in copies:
                    text = msgspec.json.encode(copy).decode()
                    self._ledger.put(self._prefix + copy.finding.name, text)
        return copies


def as_graph(copies: list[Copy]) -> Graph:
    entities = united(entity for copy in copies for entity in (copy.project, copy.finding))
    return Graph(entities, tuple(copy.relation for copy in copies))


def missing(copies: list[Copy], graph: Graph) -> list[Copy]:
    """Those of `copies` that `graph` does not hold whole."""
    held = {entity.name: set(entity.observations) for entity in graph.entities}
    relations = set(graph.relations)
    return [
        copy
        for copy in copies
        if copy.relation not in relations
        or any(set(e.observations) - held.get(e.name, set()) for e in (copy.project, copy.finding))
    ]


def united(entities: Iterable[Entity]) -> tuple[Entity, ...]:
    """One entity for each name, with the observations of all."""
    by_name: dict[str, Entity] = {}
    for entity in entities:
        earlier = by_name.get(entity.name, entity).observations
        observations = tuple(dict.fromkeys(earlier + entity.observations))
        by_name[entity.name] = Entity(entity.name, entity.kind, observations)
    return tuple(by_name.values())
