"""The graph through a memory MCP server's tools."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from sayso.store.memory.connection import Connection, ServerError
from sayso.store.memory.graph import Entity, Graph, Relation


class GraphServer:
    """A `Store`. The server starts at the first call, and is told to use the file at `path`."""

    def __init__(self, argv: Sequence[str], path: Path, patience: float) -> None:
        self._argv, self._path, self._patience = argv, path, patience
        self._connection: Connection | None = None

    def prepare(self) -> None:
        self._connect()

    def read(self) -> Graph:
        return _graph(self._call("read_graph"))

    def search(self, query: str) -> Graph:
        return _graph(self._call("search_nodes", query=query))

    def add(self, addition: Graph) -> None:
        answer = self._call("create_entities", entities=_arguments(addition.entities))
        # It skips an entity that it has, new observations and all.
        created = _graph(answer).entities
        additions = [
            {"entityName": entity.name, "contents": entity.observations}
            for entity in addition.entities
            if entity.observations and entity not in created
        ]
        if additions:
            self._call("add_observations", observations=additions)
        if addition.relations:
            self._call("create_relations", relations=_arguments(addition.relations))

    def delete(self, names: frozenset[str]) -> None:
        self._call("delete_entities", entityNames=sorted(names))

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _call(self, tool: str, **arguments: object) -> str:
        return self._connect().call(tool, **arguments)

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self._start()
            self._connection.greet()
        return self._connection

    def _start(self) -> Connection:
        # It saves by renaming a new file into place, which would make a private graph public.
        private = not self._path.exists() or not self._path.stat().st_mode & 0o077
        return Connection(
            self._argv,
            env={**os.environ, "MEMORY_FILE_PATH": str(self._path)},
            umask=0o077 if private else -1,
            patience=self._patience,
        )


def _arguments(records: Sequence[Entity | Relation]) -> list[dict[str, Any]]:
    plain = (msgspec.to_builtins(record) for record in dict.fromkeys(records))
    return [{key: value for key, value in fields.items() if key != "type"} for fields in plain]


def _graph(answer: str) -> Graph:
    try:
        found = msgspec.json.Decoder(Graph | tuple[Entity, ...]).decode(answer)
    except (ValueError, RecursionError) as error:
        raise ServerError(f"its answer is not a graph: {error}") from error
    return found if isinstance(found, Graph) else Graph(found)
