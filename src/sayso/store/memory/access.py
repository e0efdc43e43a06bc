"""One way in to memory: through the configured server while it works, else the file."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sayso.config.memory import MemorySettings
from sayso.store.memory.connection import ServerError
from sayso.store.memory.file import GraphFile, graph_path
from sayso.store.memory.graph import BusyError, Graph, Store
from sayso.store.memory.server import GraphServer

if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")

_POLL_SECONDS = 0.01


class Memory:
    """A `Store` whose writers take turns, whichever way they reach the graph."""

    def __init__(self, path: Path, settings: MemorySettings, lock_wait: float) -> None:
        self.path = path
        self.trouble: str | None = None
        """Why the configured server was given up on."""
        self._file = GraphFile(path)
        self._server = (
            GraphServer(settings.server, path, settings.timeout) if settings.server else None
        )
        self._lock_wait = lock_wait

    def read(self) -> Graph:
        return self._use(lambda store: store.read())

    def search(self, query: str) -> Graph:
        return self._use(lambda store: store.search(query))

    def add(self, addition: Graph) -> None:
        with self.locked():
            self._use(lambda store: store.add(addition))

    def delete(self, names: frozenset[str]) -> None:
        with self.locked():
            self._use(lambda store: store.delete(names))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other sayso processes from writing. It nests."""
        self._file.prepare()
        self._use(lambda store: store.prepare())  # others need not wait while a server starts
        try:
            held = self._lock.acquire(self._lock_wait, _POLL_SECONDS)
        except TimeoutError as error:
            raise BusyError(f"another sayso holds {self._lock.lock_file}; try again") from error
        with held:
            yield

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and readers do without

        return FileLock(f"{self.path}.sayso.lock")

    def _use(self, action: Callable[[Store], T]) -> T:
        if self._server:
            try:
                return action(self._server)
            except ServerError as error:
                self.trouble = str(error)
                self.close()
        return action(self._file)


def open_memory(
    settings: MemorySettings, *, lock_wait: float | None = None
) -> contextlib.closing[Memory]:
    """The user's memory, for a `with` block."""
    return contextlib.closing(Memory(graph_path(), settings, lock_wait or settings.timeout))
