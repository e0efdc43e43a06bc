"""What a person or an agent adds to memory by command, in the shapes that oh-my-harness uses."""

from collections import Counter

from msgspec import Struct

from sayso.errors import InputError
from sayso.scan.secrets import mask
from sayso.store.memory.access import Memory
from sayso.store.memory.forgetting import digest
from sayso.store.memory.graph import ABOUT, LEARNING, PROJECT, Entity, Graph, Relation
from sayso.text import encodable


class Stats(Struct, frozen=True):
    file: str
    entities: int
    relations: int
    observations: int
    types: dict[str, int]


def add_observation(memory: Memory, name: str, text: str) -> str:
    """Add to an entity, which is made as a project if it is new. Returns its name."""
    entity = Entity(_checked(name, "name"), PROJECT, (_checked(text, "text"),))
    memory.add(Graph((entity,)))
    return entity.name


def add_learning(memory: Memory, project: str, text: str) -> str:
    """Returns the learning's name, which is the same for the same words."""
    project, text = _checked(project, "project"), _checked(text, "text")
    name = "learning-" + digest(f"{project}\n{text}")
    entities = Entity(project, PROJECT), Entity(name, LEARNING, (text,))
    memory.add(Graph(entities, (Relation(name, project, ABOUT),)))
    return name


def stats(memory: Memory) -> Stats:
    graph = memory.read()
    return Stats(
        encodable(str(memory.path)),
        len(graph.entities),
        len(graph.relations),
        sum(len(entity.observations) for entity in graph.entities),
        dict(Counter(entity.kind for entity in graph.entities).most_common()),
    )


def _checked(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"the {what} is empty")
    return mask(encodable(text.strip()))
