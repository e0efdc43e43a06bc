import os
import re
import tempfile

from sayso.audit.discovery import all_transcripts, project_transcripts, transcripts_in
from sayso.runs import event_log
from support import sessions
from support.sessions import LIE, put
from support.transcripts import lines


def in_every_host(home, cwd, name):
    """The paths of one session a host, each started in `cwd`."""
    slug = re.sub("[^A-Za-z0-9]", "-", str(cwd))
    put(home / f".gemini/tmp/{name}/.project_root", bytes(cwd))
    places = {
        sessions.claude: f".claude/projects/{slug}/{name}.jsonl",
        sessions.codex: f".codex/sessions/2026/01/01/rollout-{name}.jsonl",
        sessions.gemini: f".gemini/tmp/{name}/chats/session-1.jsonl",
        sessions.copilot: f".copilot/session-state/{name}/events.jsonl",
        sessions.qwen: f".qwen/projects/{slug}/chats/{name}.jsonl",
        sessions.cursor: event_log.log_file("cursor", name),
    }
    return {str(put(home / place, written([LIE], cwd))) for written, place in places.items()}


def paths(transcripts):
    return {transcript.path for transcript in transcripts}


def test_a_project_has_the_sessions_of_all_its_worktrees_and_no_others(home, repo, monkeypatch):
    repo.commit({"src/cart.py": ""})
    beside, twin = repo.path.with_name("feature"), repo.path.with_name("repo-old")
    repo.git("worktree", "add", str(beside))
    reviewer = repo.path / "tmp/sayso-1/copy"
    for folder in (twin, reviewer):
        folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(repo.path / "tmp"))
    folders = (repo.path, repo.path / "src", beside, repo.path / ".claude/worktrees/removed")
    own = {p for n, folder in enumerate(folders) for p in in_every_host(home, folder, f"own{n}")}
    others = in_every_host(home, twin, "twin") | in_every_host(home, twin / "../gone", "gone")
    in_every_host(home, reviewer, "reviewer")
    assert paths(project_transcripts(str(repo.path / "src"))) == own
    assert paths(project_transcripts(str(beside))) == own
    assert paths(all_transcripts()) == own | others
    assert {each.folder for each in project_transcripts(str(twin))} == {str(twin)}


def test_a_folder_gives_its_sessions_once_and_not_their_parts(tmp_path):
    main = [put(tmp_path / name, sessions.claude([LIE])) for name in ("a.jsonl", "b/C.JSONL")]
    part = put(tmp_path / "a/subagents/agent-1.jsonl", sessions.claude([LIE]))
    put(tmp_path / "a/tool-results/1.json", b"{}")
    put(tmp_path / "rollout.jsonl", sessions.codex([LIE], source={"subagent": "review"}))
    put(tmp_path / "g.jsonl", lines([{"sessionId": "s", "projectHash": "h", "kind": "subagent"}]))
    put(tmp_path / "node_modules/x/package.json", b"{}")
    put(tmp_path / "notes.txt", b"")
    os.mkfifo(tmp_path / "pipe.jsonl")
    (tmp_path / "b/again.jsonl").symlink_to(main[0])
    (tmp_path / "b/loop").symlink_to(tmp_path)
    found = transcripts_in([str(tmp_path), str(main[0]), str(part)])
    assert [transcript.path for transcript in found] == list(map(str, [*main, part]))
