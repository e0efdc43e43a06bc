"""What the hook may import at a stop, which is most of its time."""

import json
import subprocess
import sys
from pathlib import Path

from support.transcripts import RED, bash, sample, save, says, user

SLOW = {"click", "rich", "sqlite3", "subprocess", "asyncio", "sayso.change"}
NEEDLESS_WITHOUT_EDITS = {"ast", "dataclasses", "inspect", "json", "pathlib", "threading"}
# `-X importtime` leaves out what `import_module` loads.
HOOK = (
    "import sys; from sayso.hosts import hook; hook.main(['claude']);"
    "print(*sys.modules, file=sys.stderr)"
)


def imported_to_block(transcript, repo):
    payload = json.dumps({"transcript_path": str(transcript), "cwd": str(repo.path)})
    argv = [sys.executable, "-c", HOOK]
    ran = subprocess.run(argv, input=payload, capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout)["decision"] == "block"
    return set(ran.stderr.split())


def allowed():
    lines = Path(__file__).with_name("hook_imports.txt").read_text().splitlines()
    rows = (line.split(":") for line in lines if not line.startswith("#"))
    return {f"{package}.{name}".rstrip(".") for package, row in rows for name in ["", *row.split()]}


def test_a_turn_with_edits_imports_nothing_slow(repo):
    assert not imported_to_block(sample("claude", "false-claim"), repo) & SLOW


def test_a_turn_without_edits_imports_only_what_is_listed(repo, tmp_path):
    records = [user("Check it."), *bash("a", "pytest -q", RED, 1), says("All 12 tests pass.")]
    imported = imported_to_block(save(tmp_path / "t", records), repo)
    assert {name for name in imported if name.startswith("sayso")} - allowed() == set()
    assert not imported & (SLOW | NEEDLESS_WITHOUT_EDITS)
