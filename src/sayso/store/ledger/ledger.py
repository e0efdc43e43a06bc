"""The ledger's reads and writes. Each write is one transaction, audit entry included."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from sayso.findings import BUILTIN
from sayso.store.ledger.database import Database, LedgerError
from sayso.store.ledger.records import (
    Call,
    Entry,
    LensStats,
    Result,
    Ruling,
    Tracked,
    Verification,
)
from sayso.text import printable, utc_timestamp

_IN_LIST = "IN (SELECT value FROM json_each(?))"
_STANDS = "number NOT IN withdrawals"
_RECENT_FINDINGS = 200
"""After a rebase, nothing else leads to a finding in a file that the change does not edit."""
_Record = TypeVar("_Record")


class Ledger:
    def __init__(self, database: Database) -> None:
        self._db = database

    @staticmethod
    def location(common_dir: Path) -> Path:
        return common_dir / "sayso" / "ledger.sqlite"

    @classmethod
    def open(cls, common_dir: Path, *, create: bool = True) -> Self:
        """A repository's ledger. Without `create`, a missing one reads as empty."""
        path = cls.location(common_dir)
        if not create and not path.exists():
            return cls.in_memory()
        try:
            path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise LedgerError(f"cannot create {path.parent}: {error.strerror}") from error
        return cls(Database(path))

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Database(":memory:"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        return self._db.transaction()

    # Results that are not worth paying for twice

    def get(self, key: str) -> str | None:
        rows = self._db.execute("SELECT value FROM results WHERE key = ?", (key,))
        return rows[0][0] if rows else None

    def put(self, key: str, value: str) -> None:
        self._db.execute("REPLACE INTO results VALUES (?, ?)", (key, value))

    def items(self, prefix: str) -> list[tuple[str, str]]:
        sql = "SELECT key, value FROM results WHERE key >= ? AND key < ? ORDER BY key"
        return self._db.execute(sql, (prefix, prefix + "\U0010ffff"))

    def latest(self, prefix: str, limit: int) -> list[str]:
        """The values that were last put under keys that start this way, the latest first."""
        sql = """SELECT value FROM results WHERE rowid IN (
            SELECT rowid FROM results WHERE key >= ? AND key < ? ORDER BY rowid DESC LIMIT ?)
            ORDER BY rowid DESC"""
        return [row[0] for row in self._db.execute(sql, (prefix, prefix + "\U0010ffff", limit))]

    # Verifications and findings

    def record_verification(self, verification: Verification, audit: str) -> None:
        with self.transaction():
            self._db.execute(
                "INSERT INTO verifications (base, tree, record) VALUES (?, ?, ?)",
                (verification.base, verification.tree, _json(verification)),
            )
            self.save_findings(verification.findings)
            self._append(verification.timestamp, "verification", None, audit)

    def verifications(
        self, tree: str, base: str | None = None, limit: int = 50
    ) -> list[Verification]:
        """Those of one snapshot, the latest first."""
        where, values = (
            ("tree = ?", [tree]) if base is None else ("tree = ? AND base = ?", [tree, base])
        )
        sql = f"SELECT record FROM verifications WHERE {where} ORDER BY number DESC LIMIT ?"
        return self._records(Verification, sql, [*values, limit])

    def save_findings(self, findings: Iterable[Tracked]) -> None:
        with self.transaction():
            for tracked in findings:
                found = tracked.finding
                self._db.execute(
                    "REPLACE INTO findings (uid, key, id, path, base, record) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    (tracked.uid, found.key, found.id, found.path, tracked.base, _json(tracked)),
                )

    def findings_near(self, paths: Iterable[str], base: str) -> list[Tracked]:
        """Those in any of `paths`, raised on `base` or raised lately, the latest first."""
        sql = f"""SELECT record FROM findings WHERE number IN (
            SELECT number FROM findings WHERE path {_IN_LIST} OR base = ?
            UNION SELECT * FROM (SELECT number FROM findings ORDER BY number DESC LIMIT ?))
            ORDER BY number DESC"""
        return self._records(Tracked, sql, [_json(list(paths)), base, _RECENT_FINDINGS])

    def findings_named(self, name: str) -> list[Tracked]:
        """Those with this key, or whose short id starts this way, the latest first."""
        name = printable(name)  # as every key is
        prefix = name.lower() if len(name) >= 4 else "-"
        sql = "SELECT record FROM findings WHERE key = ? OR id BETWEEN ? AND ? ORDER BY number DESC"
        return self._records(Tracked, sql, [name, prefix, prefix + "g"])

    # Rulings

    def record_ruling(self, ruling: Ruling, *extra_audit: str) -> None:
        kind = "waiver" if ruling.result is Result.WAIVED else "verdict"
        with self.transaction():
            self._db.execute(
                "INSERT INTO rulings (path, result, external, record) VALUES (?, ?, ?, ?)",
                (ruling.finding.path or "", ruling.result, ruling.external, _json(ruling)),
            )
            self._append(ruling.timestamp, kind, ruling.finding.key, ruling.audit)
            for line in extra_audit:
                self._append(ruling.timestamp, "warning", ruling.finding.key, line)

    def rulings(self, paths: Iterable[str | None]) -> list[Ruling]:
        """Those about findings in any of `paths`, the latest first."""
        sql = f"SELECT record FROM rulings WHERE path {_IN_LIST} AND {_STANDS} ORDER BY number DESC"
        return self._records(Ruling, sql, [_json([path or "" for path in paths])])

    def waivers(self) -> dict[int, Ruling]:
        """Those that were not withdrawn, by number."""
        source = f"FROM rulings WHERE result = ? AND {_STANDS} ORDER BY number"
        with self.transaction():
            numbers = self._db.execute(f"SELECT number {source}", [Result.WAIVED])
            records = self._records(Ruling, f"SELECT record {source}", [Result.WAIVED])
        return {number: ruling for (number,), ruling in zip(numbers, records, strict=True)}

    def withdraw(self, numbers: Iterable[int], audit: Mapping[str, str]) -> None:
        """Take these waivers back. `audit` has a line for each finding's key."""
        with self.transaction():
            for number in numbers:
                self._db.execute("INSERT OR IGNORE INTO withdrawals VALUES (?)", [number])
            for key, line in audit.items():
                self._append(utc_timestamp(), "withdrawal", key, line)

    def recent_results(self) -> list[tuple[Result, bool]]:
        """Each ruling since the last that ends a streak for good, and whether it was external."""
        rows = self._db.execute(
            """SELECT result, external FROM rulings WHERE number > coalesce((
                SELECT max(number) FROM rulings WHERE result IN (?, ?) AND NOT external), 0)
            ORDER BY number""",
            (Result.FIX_REQUIRED, Result.WAIVED),
        )
        return [(Result(result), bool(external)) for result, external in rows]

    # The audit trail, and what lenses cost

    def log(self, limit: int | None = None, key: str | None = None) -> list[Entry]:
        """The last `limit` entries, in the order they were made."""
        where, values = ("WHERE key = ?", [printable(key)]) if key else ("", [])
        sql = f"SELECT * FROM audit {where} ORDER BY number DESC LIMIT ?"
        return [Entry(*row) for row in reversed(self._db.execute(sql, [*values, limit or -1]))]

    def record_call(self, call: Call) -> None:
        self._db.execute(
            "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?)", msgspec.structs.astuple(call)
        )

    def stats(self) -> list[LensStats]:
        spent = self._db.execute(
            """SELECT model, count(*), sum(failed), sum(tokens), sum(cost_usd), sum(seconds)
            FROM calls GROUP BY model"""
        )
        raised = self._db.execute(
            """SELECT model.value, count(*), sum(confidence = 'high'), sum(status = 'fixed'),
                sum(status = 'dismissed'), sum(status = 'waived')
            FROM (SELECT json_extract(record, '$.finding.models') AS models,
                         json_extract(record, '$.finding.confidence') AS confidence,
                         json_extract(record, '$.finding.status') AS status FROM findings),
                json_each(models) AS model
            WHERE model.value != ? GROUP BY model.value""",
            (BUILTIN,),
        )
        stats = {row[0]: LensStats(model=row[0]) for row in (*spent, *raised)}
        for model, *values in spent:
            row = stats[model]
            row.calls, row.errors, row.tokens, row.cost_usd, row.seconds = values
        for model, *values in raised:
            row = stats[model]
            row.findings, row.agreed, row.fixed, row.dismissed, row.waived = values
        return [stats[model] for model in sorted(stats)]

    def _append(self, timestamp: str, kind: str, key: str | None, line: str) -> None:
        self._db.execute(
            "INSERT INTO audit (timestamp, kind, key, line) VALUES (?, ?, ?, ?)",
            (timestamp, kind, key, line),
        )

    def _records(self, kind: type[_Record], sql: str, values: list[object]) -> list[_Record]:
        try:
            return [msgspec.json.decode(row[0], type=kind) for row in self._db.execute(sql, values)]
        except msgspec.DecodeError as error:
            raise LedgerError(
                f"the ledger {self._db.path} holds a damaged record: {error}"
            ) from error


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
