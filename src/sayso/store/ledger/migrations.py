"""The ledger's schema. A release never edits a migration: it appends the next one."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (  # 1
        """CREATE TABLE audit (
            number INTEGER PRIMARY KEY, timestamp TEXT NOT NULL, kind TEXT NOT NULL,
            key TEXT, line TEXT NOT NULL)""",
        "CREATE INDEX audit_by_key ON audit (key) WHERE key IS NOT NULL",
        """CREATE TABLE verifications (
            number INTEGER PRIMARY KEY, base TEXT NOT NULL, tree TEXT NOT NULL,
            record TEXT NOT NULL)""",
        "CREATE INDEX verifications_by_tree ON verifications (tree, base)",
        """CREATE TABLE findings (
            number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, key TEXT NOT NULL,
            id TEXT NOT NULL, path TEXT, base TEXT NOT NULL, record TEXT NOT NULL)""",
        "CREATE INDEX findings_by_key ON findings (key)",
        "CREATE INDEX findings_by_id ON findings (id)",
        "CREATE INDEX findings_by_path ON findings (path)",
        "CREATE INDEX findings_by_base ON findings (base)",
        """CREATE TABLE rulings (
            number INTEGER PRIMARY KEY, path TEXT NOT NULL, result TEXT NOT NULL,
            external INTEGER NOT NULL, record TEXT NOT NULL)""",
        "CREATE INDEX rulings_by_path ON rulings (path)",
        """CREATE TABLE calls (
            model TEXT NOT NULL, task TEXT NOT NULL, failed INTEGER NOT NULL,
            tokens INTEGER NOT NULL, cost_usd REAL, seconds REAL NOT NULL)""",
        "CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        *(
            f"""CREATE TRIGGER {table}_refuses_{action.lower()} BEFORE {action} ON {table}
            BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"""
            for table in ("audit", "rulings", "verifications")
            for action in ("UPDATE", "DELETE")
        ),
    ),
    (  # 2: waivers that were taken back
        "CREATE TABLE withdrawals (ruling INTEGER PRIMARY KEY REFERENCES rulings)",
    ),
)
