"""Entities, their observations, and the relations between them."""

from typing import Protocol

from msgspec import Struct, field

from sayso.errors import SaysoError

FINDING = "Finding"
LEARNING = "Learning"
PROJECT = "Project"
ABOUT = "about"


class GraphError(SaysoError):
    """The graph cannot be read or written."""


class BusyError(GraphError):
    """Another writer did not finish in time."""


class Entity(Struct, frozen=True, gc=False, tag="entity"):
    name: str
    kind: str = field(name="entityType")
    observations: tuple[str, ...] = ()

    def mentions(self, lowered: str) -> bool:
        return lowered in "\0".join((self.name, self.kind, *self.observations)).lower()

    def values(self, label: str) -> list[str]:
        """What follows "label: " in observations: the server keeps no field of any other kind."""
        start = f"{label}: "
        return [text.removeprefix(start) for text in self.observations if text.startswith(start)]


class Relation(Struct, frozen=True, gc=False, tag="relation"):
    source: str = field(name="from")
    target: str = field(name="to")
    kind: str = field(name="relationType")


class Graph(Struct, frozen=True):
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    partial: bool = False
    """Lines that are neither were passed over."""


class Store(Protocol):
    """A way to a graph."""

    def prepare(self) -> None:
        """Do what comes before a write and needs no lock."""

    def read(self) -> Graph: ...

    def search(self, query: str) -> Graph: ...

    def add(self, addition: Graph) -> None:
        """Add what is not there yet: entities, observations of existing ones, and relations."""

    def delete(self, names: frozenset[str]) -> None:
        """Remove entities and their relations."""
