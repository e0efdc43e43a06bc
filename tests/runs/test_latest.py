import hashlib
import os
import re
import tempfile

import pytest

from sayso.errors import InputError
from sayso.runs.latest import latest_transcript
from support.transcripts import save, says, user


def aged(path, time):
    os.utime(path, (time, time))
    return str(path)


def claude(home, cwd, time, answered=True):
    records = [user("Go", cwd=str(cwd)), *([says("Done")] if answered else [])]
    slug = re.sub("[^A-Za-z0-9]", "-", str(cwd))
    return aged(save(home / f".claude/projects/{slug}/{time}.jsonl", records), time)


def codex(home, cwd, time, source="cli"):
    records = [
        {"type": "session_meta", "payload": {"cwd": str(cwd), "source": source}},
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Done"}},
    ]
    return aged(save(home / f".codex/sessions/2026/01/01/rollout-{time}.jsonl", records), time)


def gemini(home, slug, time):
    records = [{"sessionId": "s", "projectHash": "h"}, {"type": "gemini", "content": "Done"}]
    return aged(save(home / f".gemini/tmp/{slug}/chats/session-{time}.jsonl", records), time)


def test_the_newest_of_any_host_wins_from_anywhere_in_the_work_tree(home, repo):
    below = repo.path / "src"
    below.mkdir()
    save(home / ".gemini/projects.json", [{"projects": {str(repo.path): "shop"}}])
    assert claude(home, repo.path, 1) == latest_transcript(below)
    assert codex(home, below, 2) == latest_transcript(repo.path)
    assert gemini(home, "shop", 3) == latest_transcript(repo.path)
    assert gemini(home, hashlib.sha256(bytes(repo.path)).hexdigest(), 4) == latest_transcript(below)
    assert claude(home, below, 5) == latest_transcript(repo.path)


def test_newer_transcripts_that_are_not_this_folders_work(home, repo, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(repo.path / "tmp"))
    reviewer, twin = repo.path / "tmp/sayso-1/copy", repo.path.with_name("repo-old")
    for folder in (reviewer, twin, repo.path / "nested/.git"):
        folder.mkdir(parents=True)
    mine = claude(home, repo.path, 1)
    claude(home, repo.path, 2, answered=False)
    codex(home, repo.path, 3, source={"subagent": "review"})
    for time, folder in enumerate((reviewer, twin, repo.path / "nested"), 4):
        claude(home, folder, time)
        codex(home, folder, time)
    assert latest_transcript(repo.path) == mine


def test_none_is_an_error_that_names_the_way_out(tmp_path):
    with pytest.raises(InputError, match="name a file"):
        latest_transcript(tmp_path)
