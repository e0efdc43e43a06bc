"""What a sweep remembers between runs: unfinished items' rounds, and each tenant's spending.

It lies in the user's cache. If it is lost, the spending is rebuilt from the results.
"""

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
from sayso.review.model import LensReview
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

    def has_ticket(self, item: Item) -> bool:
        """Whether an earlier run left a try at `item` under way."""
        return bool(self._store.get(f"ticket/{item.digest}"))

    def readings(self, item: Item) -> dict[str, LensReview]:
        stored = self._store.get(f"readings/{item.digest}")
        return msgspec.json.decode(stored or "{}", type=dict[str, LensReview])

    def keep(self, item: Item, readings: dict[str, LensReview]) -> None:
        """Charge the tenant for the new ones of `readings`, and keep those of use again."""
        kept = self.readings(item)
        new = {key: reading for key, reading in readings.items() if key not in kept}
        kept |= {key: reading for key, reading in new.items() if is_final(reading)}
        if item.tenant:
            tokens = sum(reading.usage.tokens for reading in new.values())
            self.raise_spent(item.tenant, self.spent(item.tenant) + tokens)
        self._store.put(f"readings/{item.digest}", msgspec.json.encode(kept).decode())

    def spent(self, tenant: str) -> int:
        """Over all runs, also on results that were since replaced or never written."""
        return int(self._store.get(f"spent/{tenant}") or 0)

    def raise_spent(self, tenant: str, tokens: int) -> None:
        self._store.put(f"spent/{tenant}", str(max(tokens, self.spent(tenant))))

    def close(self, item: Item, *, finished: bool) -> None:
        self._store.put(f"ticket/{item.digest}", "")
        if finished:
            self._store.put(f"readings/{item.digest}", "")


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
