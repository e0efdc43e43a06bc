"""What a release stored for its users still opens, whole.

VERSION/stored/ holds the files that the release itself wrote in `test_record`, as text, with
placeholders for the folders that they named.
"""

import contextlib
import hashlib
import json
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from support.fleet import read_results, write_lines
from support.panel import CART, FLAWED_CART, KEY, OTHER_ISSUE, finding, judges, raises
from support.releases import RECORDING, RELEASES, waive_at_terminal
from support.transcripts import RED, bash, save, says, user

WAIVED = "cart.py|no-validation-of-a-negative-argument"
OPEN = finding(severity="P1", line=2, title="Count may be missing", detail="It can be None.")
OPEN["quote"] = "return sum(item.price * item.count for item in items)"
URL = "file:///repositories/shop.git"
HOSTS = ("claude", "codex", "gemini", "git")
OWN_FILES = {
    ".claude/settings.json": '{\n    "model": "opus",\n    "hooks": {}\n}\n',
    ".codex/config.toml": '# Ours\nmodel = "small"\n',
    ".gemini/settings.json": "{}",
    ".git/hooks/pre-push": "#!/bin/sh\necho ours\n",
}
ANSWERS = {
    "log": ("log",),
    "stats": ("stats",),
    "memory": ("memory", "read"),
}


class World:
    """The same repository, commit for commit, and the same lenses, wherever it is made."""

    def __init__(self, repo, panel, home):
        self.repo, self.panel, self.home = repo, panel, home
        self.ledger = repo.path / ".git/sayso/ledger.sqlite"
        self.graph = home / ".omh/memory/graph.jsonl"
        self.results = home / "work.results.jsonl"
        self.base = repo.commit({"cart.py": CART})
        repo.git("checkout", "-qb", "discount")
        self.head = repo.commit({"cart.py": FLAWED_CART})
        repo.git("config", "--global", f"url.{repo.path.as_uri()}.insteadOf", URL)
        item = {"id": "pr-7", "repository": URL, "base": self.base, "head": self.head}
        self.manifest = write_lines(home / "work.jsonl", [item])
        panel.reviewers(one=raises(finding(), OTHER_ISSUE, OPEN), two=raises(finding(), OPEN))
        panel.judge(judges())
        # A lens's command is part of what is stored, so it names no folder.
        for lens in (*panel.settings["verify"]["lenses"], panel.settings["verdict"]["judge"]):
            self.program(f"lens-{lens['model']}", " ".join(lens["cmd"]))
            lens["cmd"] = [f"lens-{lens['model']}"]
        panel.set(rounds=2)
        self.program("sayso", f"{sys.executable} -P -m sayso")

    def program(self, name, command):
        (self.home / "bin" / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (self.home / "bin" / name).chmod(0o755)

    def general(self, text):
        return text.replace(str(self.repo.path), "@REPO@").replace(str(self.home), "@HOME@")

    def particular(self, text):
        return text.replace("@REPO@", str(self.repo.path)).replace("@HOME@", str(self.home))

    def receipt(self, name):
        digest = hashlib.sha256(str(self.repo.path / name).encode()).hexdigest()
        return self.home / f".local/state/sayso/install/{digest[:32]}.json"


@pytest.fixture
def world(repo, panel, home, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")
    return World(repo, panel, home)


def record(world, sayso):
    """The files that the sayso under test writes, by their names in VERSION/stored/."""
    assert sayso("verify").returncode == 1
    assert sayso("verdict", KEY).returncode == 0
    waive_at_terminal(world.repo, WAIVED)
    assert sayso("memory", "add-learning", "repo", "high-conf: round", "last").returncode == 0
    assert sayso("sweep", world.manifest).returncode == 1
    answers = {name: sayso(*args, "--format", "json").json for name, args in ANSWERS.items()}
    with contextlib.closing(sqlite3.connect(world.ledger)) as ledger:
        [version] = ledger.execute("PRAGMA user_version").fetchone()
        dump = [*ledger.iterdump(), f"PRAGMA user_version = {version};\n"]
    write_own_files(world.repo, OWN_FILES)
    names = [
        str(Path(file["path"]).relative_to(world.repo.path))
        for host in HOSTS
        for file in sayso("install", host, "--format", "json").json["files"]
    ]
    receipts = {name: world.receipt(name) for name in names if world.receipt(name).exists()}
    install = {
        "files": {name: world.repo.read(name) for name in names},
        "receipts": {name: file.read_text() for name, file in receipts.items()},
    }
    return {
        "ledger.sql": "\n".join(dump),
        "graph.jsonl": world.graph.read_text(),
        "work.results.jsonl": world.results.read_text(),
        "install.json": json.dumps(install, indent=1) + "\n",
        "answers.json": json.dumps(answers, indent=1) + "\n",
    }


def write_own_files(repo, files):
    repo.write(files)
    (repo.path / ".git/hooks/pre-push").chmod(0o755)


def test_record(world, sayso, tmp_path):
    for name, text in record(world, sayso).items():
        assert str(tmp_path.parent) not in world.general(text)
        if RECORDING:
            (RECORDING / "stored").mkdir(parents=True, exist_ok=True)
            (RECORDING / "stored" / name).write_text(world.general(text))


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def stored(request, world):
    return lambda name: world.particular((request.param / "stored" / name).read_text())


def is_within(old, new):
    """Whether `new` says all that `old` did; it may have more fields."""
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_a_ledger_keeps_its_history_findings_and_rulings(world, stored, sayso, verify):
    world.ledger.parent.mkdir()
    with contextlib.closing(sqlite3.connect(world.ledger)) as ledger:
        ledger.executescript(stored("ledger.sql"))
    answers = json.loads(stored("answers.json"))
    for name in ("log", "stats"):
        assert is_within(answers[name], sayso(*ANSWERS[name], "--format", "json").json), name
    status = sayso("status", "--format", "json")
    assert (status.returncode, status.json["outcome"]) == (1, "fail")
    assert not world.panel.calls()
    statuses = {found["key"]: found["status"] for found in verify()["findings"]}
    assert statuses == {KEY: "dismissed", WAIVED: "waived", "cart.py|count-may-be-missing": "open"}
    assert sayso("log").stdout.count("[WAIVED]") == 1
    assert sayso("unwaive", WAIVED).returncode == 0
    assert {found["key"]: found["status"] for found in verify()["findings"]}[WAIVED] == "open"


def test_a_memory_graph_is_read_and_added_to(world, stored, sayso):
    world.graph.parent.mkdir(parents=True)
    world.graph.write_text(stored("graph.jsonl"))
    answer = json.loads(stored("answers.json"))["memory"]
    assert is_within(answer, sayso(*ANSWERS["memory"], "--format", "json").json)
    assert sayso("memory", "add-observation", "hats", "Sold", "out").returncode == 0
    assert set(stored("graph.jsonl").splitlines()) < set(world.graph.read_text().splitlines())
    world.repo.git("checkout", "-q", "main")
    world.repo.commit({"README.md": "# Shop\n"})
    world.repo.write({"cart.py": FLAWED_CART})
    sayso("verify")
    assert OPEN["title"] in world.panel.calls("review")[0]["prompt"]


def test_a_sweep_resumes_from_its_results(world, stored, sayso):
    world.results.write_text(stored("work.results.jsonl"))
    before = read_results(world.results)
    assert sayso("sweep", world.manifest).returncode == 1
    assert is_within(before, read_results(world.results))
    assert not world.panel.calls()


@pytest.fixture
def installed(world, stored):
    install = json.loads(stored("install.json"))
    write_own_files(world.repo, install["files"])
    for name, text in install["receipts"].items():
        world.receipt(name).parent.mkdir(parents=True, exist_ok=True)
        world.receipt(name).write_text(text)
    return install["files"]


def test_installed_hooks_still_fire(world, installed, tmp_path):
    def run(command, given):
        options = {"input": given, "capture_output": True, "text": True}
        return subprocess.run(command, shell=True, cwd=world.repo.path, **options)

    turn = [user("Fix it."), *bash("1", "pytest -q", RED, 1), says("All tests pass.")]
    payload = {"session_id": "s", "transcript_path": str(save(tmp_path / "t.jsonl", turn))}
    [[hook]] = [e["hooks"] for e in json.loads(installed[".claude/settings.json"])["hooks"]["Stop"]]
    assert json.loads(run(hook["command"], json.dumps(payload)).stdout)["decision"] == "block"
    refs = f"refs/heads/discount {world.head} refs/heads/discount {world.base}\n"
    pushed = run(".git/hooks/pre-push origin", refs)
    assert re.fullmatch(r"(?s).*no verification.*ours\n", pushed.stdout)


@pytest.mark.parametrize("upgrade", [False, True], ids=["as-it-is", "installed-again"])
def test_an_install_comes_out_byte_for_byte(world, installed, sayso, upgrade):
    for host in HOSTS:
        assert not upgrade or sayso("install", host).returncode == 0
        assert sayso("uninstall", host).returncode == 0
    left = {name: world.repo.read(name) for name in installed if (world.repo.path / name).exists()}
    assert left == OWN_FILES
