"""What a sweep remembers of unfinished items, so that a second run pays for no round twice."""

import contextlib
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from sayso.change.caches import cache_folder
from sayso.errors import InputError
from sayso.fleet.model import Item
from sayso.review.model import Reading
from sayso.review.reader import is_final
from sayso.store.ledger import Ledger


class Journal:
    def __init__(self, store: Ledger) -> None:
        self._store = store

    def ticket(self, item: Item) -> str:
        """A name for this try at `item`, the same until its result is written."""
        key = f"ticket/{item.digest}"
        if not (ticket := self._store.get(key)):
            self._store.put(key, ticket := uuid.uuid4().hex)
        return ticket

    def readings(self, item: Item) -> dict[str, Reading]:
        stored = self._store.get(f"readings/{item.digest}")
        return msgspec.json.decode(stored or "{}", type=dict[str, Reading])

    def keep(self, item: Item, readings: dict[str, Reading]) -> None:
        final = {key: reading for key, reading in readings.items() if is_final(reading)}
        self._store.put(f"readings/{item.digest}", msgspec.json.encode(final).decode())

    def close(self, item: Item, *, finished: bool) -> None:
        self._store.put(f"ticket/{item.digest}", "")
        if finished:
            self.keep(item, {})


@contextlib.contextmanager
def open_journal(results: Path) -> Iterator[Journal]:
    """The journal of a results file. Deleting that file starts the sweep afresh."""
    folder = cache_folder("sweeps", str(results))
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(folder.with_suffix(".lock")).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"another sweep is writing {results}") from error
    with lock:
        if not results.exists():
            shutil.rmtree(folder, ignore_errors=True)
            results.touch()
        folder.mkdir(exist_ok=True)
        with Ledger.open(folder) as store:
            yield Journal(store)
