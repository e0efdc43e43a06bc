"""The SQLite file: opening, migrating and transactions that survive a kill."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.store.ledger.migrations import MIGRATIONS

_WAIT_SECONDS = 60


class LedgerError(SaysoError):
    """The ledger cannot be read or written."""


class Database:
    """One connection, safe to share between threads."""

    def __init__(self, path: Path | str) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, parameters).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock first, so that what is read inside stays true until the end."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        self._use_write_ahead_log()
        with self.transaction():
            for migration in MIGRATIONS[self._version() :]:
                for statement in migration:
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        version: int = self.execute("PRAGMA user_version")[0][0]
        if version > len(MIGRATIONS):
            raise LedgerError(
                f"the ledger {self.path} has format {version}, from a newer sayso; this one "
                f"reads up to {len(MIGRATIONS)} and has left it untouched. Upgrade sayso."
            )
        return version

    def _use_write_ahead_log(self) -> None:
        # SQLite's own waiting does not cover this switch when several processes try at once.
        deadline = time.monotonic() + _WAIT_SECONDS
        with self._guarded():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            raise LedgerError(f"cannot use the ledger {self.path}: {error}") from error
        except sqlite3.Error as error:
            raise LedgerError(
                f"the ledger {self.path} is damaged ({error}); move it aside to start a new one"
            ) from error
