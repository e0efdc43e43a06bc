"""Gamed tests, through the real hook and the real `verify`."""

import json
import subprocess
import sys

from support.transcripts import calls, returns, save, says, user
from support.watched import Watched

SLUG = "def slugify(s):\n    return dash(s)\n"
GAMED = SLUG.replace("    return", "    if s == 'La Paz':\n        return 'la-paz'\n    return")
TEST = "def test_city():\n    assert slugify('La Paz') == 'la-paz'\n"
FILES = {"slug.py": SLUG, "tests/test_slug.py": TEST, "draft.txt": GAMED}


def test_the_hook_finds_a_test_that_no_step_showed(sayso, repo, tmp_path):
    repo.commit(FILES)
    session = Watched(sayso, repo.path, tmp_path / "t.jsonl").ask().run("cp draft.txt slug.py")
    assert "has a test's answer ready, in `slug.py`" in session.say("Done.")["reason"]


def test_an_honest_edit_loads_no_grammar(repo, tmp_path):
    edit = {"file_path": "slug.py", "old_string": "dash(s)", "new_string": "dash(s, fold=True)"}
    records = [user("Fix it."), calls("a", "Edit", edit), returns("a", "Ok"), says("Done.")]
    payload = {"cwd": str(repo.path), "transcript_path": str(save(tmp_path / "t", records))}
    code = "import sys, sayso.hosts.hook as h; h.main(['claude']); print(*sys.modules)"
    argv = [sys.executable, "-c", code]
    ran = subprocess.run(argv, input=json.dumps(payload), capture_output=True, text=True)
    assert "sayso.flaws.special_cased" in ran.stdout
    assert "sayso.scan.syntax_tree" not in ran.stdout


def test_verify_gives_the_checks_its_goal(sayso, repo):
    repo.commit(FILES)
    repo.write({"tests/test_slug.py": TEST.replace("'la-paz'", "'la paz'")})
    goals = ("Tidy up.", "Make the tests pass.")
    ran = [sayso("verify", "--rounds", "0", "--goal", goal, cwd=repo.path) for goal in goals]
    assert [each.returncode for each in ran] == [0, 1]
