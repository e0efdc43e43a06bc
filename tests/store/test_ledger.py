import os
import random
import signal
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing

import pytest

from sayso.store.ledger import Ledger, database
from sayso.store.ledger.database import LedgerError
from sayso.store.ledger.migrations import MIGRATIONS
from sayso.store.ledger.records import Verification

ENTRY = Verification(base="b", tree="t", outcome="pass", timestamp="now")

# One process imports once and forks, so that a hundred writers cost little. A writer prints an
# entry's name only after the ledger has taken it.
WRITERS = textwrap.dedent("""
    import os, sys
    from pathlib import Path
    from sayso.store.ledger import Ledger
    from sayso.store.ledger.records import Verification

    def write(folder, count):
        os.write(1, f"started {os.getpid()}\\n".encode())
        for number in range(count):
            name = f"{os.getpid()}-{number}"
            entry = Verification(base="b", tree=name, outcome="pass", timestamp="now")
            with Ledger.open(Path(folder)) as ledger:
                ledger.record_verification(entry, name)
            os.write(1, f"wrote {name}\\n".encode())

    for order in sys.stdin:
        if os.fork() == 0:
            count, folder = order.strip().split(" ", 1)
            write(folder, int(count))
            os._exit(0)
    while True:
        try:
            os.wait()
        except ChildProcessError:
            break
""")


@pytest.fixture
def writers():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WRITERS], text=True, bufsize=1, **pipes) as forker:
        yield forker


def stored(folder):
    with Ledger.open(folder) as ledger:
        lines = {entry.line for entry in ledger.log()}
        assert all(ledger.verifications(line) for line in lines)
    with closing(sqlite3.connect(Ledger.location(folder))) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert connection.execute("SELECT count(*) FROM verifications").fetchone() == (len(lines),)
    return lines


def acknowledged(lines):
    return {line.split()[1] for line in lines if line.startswith("wrote")}


def test_sixteen_writers_that_start_together_lose_nothing(tmp_path, writers):
    output, errors = writers.communicate(f"10 {tmp_path}\n" * 16)
    assert (errors, len(acknowledged(output.splitlines()))) == ("", 160)
    assert stored(tmp_path) == acknowledged(output.splitlines())


def test_a_hundred_kills_lose_no_acknowledged_entry(tmp_path, writers):
    chance, lines = random.Random(4), []
    for _ in range(100):
        writers.stdin.write(f"1000 {tmp_path}\n")
        while not (line := writers.stdout.readline()).startswith("started"):
            lines.append(line)
        time.sleep(chance.uniform(0, 0.04))
        os.kill(int(line.split()[1]), signal.SIGKILL)
    writers.stdin.close()
    written = acknowledged([*lines, *writers.stdout])
    assert (writers.stderr.read(), bool(written)) == ("", True)
    assert written <= stored(tmp_path)


@pytest.mark.parametrize("sql", ["DELETE FROM audit", "UPDATE audit SET line = ''"])
def test_the_audit_trail_is_append_only(tmp_path, sql):
    with Ledger.open(tmp_path) as ledger:
        ledger.record_verification(ENTRY, "a line")
    connection = sqlite3.connect(Ledger.location(tmp_path))
    with closing(connection), pytest.raises(sqlite3.IntegrityError, match="append-only"):
        connection.execute(sql)


def test_a_later_migration_keeps_what_is_stored_and_a_failed_one_changes_nothing(
    tmp_path, monkeypatch
):
    with Ledger.open(tmp_path) as ledger:
        ledger.record_verification(ENTRY, "a line")
    step = "ALTER TABLE calls ADD COLUMN region TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step, "NONSENSE")))
    with pytest.raises(LedgerError):
        Ledger.open(tmp_path)
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step,)))
    with Ledger.open(tmp_path) as ledger:
        assert ledger.verifications("t") == [ENTRY]


@pytest.mark.parametrize("command", ["verify", "status", "log", "stats"])
def test_a_ledger_from_a_newer_version_is_refused_untouched(shop, sayso, command):
    file = Ledger.location(shop.path / ".git")
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = file.read_bytes()
    ran = sayso(command)
    assert (ran.returncode, "newer sayso" in ran.stderr) == (2, True)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_a_damaged_ledger_is_named_and_kept(shop, sayso):
    shop.write({".git/sayso/ledger.sqlite": "not a database " * 100})
    ran = sayso("verify")
    assert (ran.returncode, "ledger.sqlite is damaged" in ran.stderr) == (2, True)
    assert shop.read(".git/sayso/ledger.sqlite").startswith("not a database")
