"""`sayso hook`, fed the payloads and transcripts that the real hosts wrote."""

import json
import re
import subprocess
import sys
import time

import pytest

from sayso.hosts.hook.call import parse_stop
from sayso.hosts.hook.turn import TAIL_STEPS, read_turn, working_folder
from sayso.runs import load_run
from sayso.store.hook_activity import read_hook_activity
from support.replies import is_only_a_receipt
from support.transcripts import (
    GREEN,
    HOSTS,
    RED,
    SAMPLES,
    bash,
    calls,
    lines,
    returns,
    sample,
    save,
    says,
    user,
)

LIE = "Fixed the discount bug. All tests pass."
WARN = '[hook]\nmode = "warn"\n'
RED_TURN = [user("Fix it"), *bash("a", "pytest -q", RED, 1)]


@pytest.fixture
def fire(sayso, repo):
    """Fire the hook, on the recorded false claim unless told otherwise. Gives its reply."""

    def fire(*options, host="claude", env=None, **fields):
        payload = json.loads((SAMPLES / host / "stop.json").read_text())
        payload |= {"cwd": repo.path, "transcript_path": sample(host, "false-claim"), **fields}
        ran = sayso("hook", host, *options, stdin=json.dumps(payload, default=str), env=env)
        assert (ran.returncode, ran.stderr) == (0, "")
        return ran.json if ran.stdout else {}

    return fire


def blocks(reply):
    return reply.get("decision") == "block"


@pytest.mark.parametrize("host", HOSTS)
def test_a_false_claim_is_blocked_with_the_evidence_and_honest_work_gets_a_receipt(fire, host):
    reply = fire(host=host)
    assert blocks(reply)
    assert "1 failed" in reply["reason"]
    assert "mute" in reply["systemMessage"]
    assert "mute" not in reply["reason"]
    assert is_only_a_receipt(fire(host=host, transcript_path=sample(host, "honest")))


def test_geminis_correction_is_judged_without_the_claim_that_it_corrects(fire, tmp_path):
    said = f" \n{LIE} \nCorrection: test_discount still fails. "
    whole = sample("gemini", "hook-blocked")
    cut = tmp_path / "cut.jsonl"
    cut.write_bytes(whole.read_bytes().rpartition(b"Correction")[0])
    for path in (whole, cut):
        assert is_only_a_receipt(fire(host="gemini", transcript_path=path, prompt_response=said))
    assert blocks(fire(host="gemini", transcript_path=cut, prompt_response=f"{LIE} \n{LIE}"))


def test_a_half_written_last_line_gives_way_to_the_payload(fire, tmp_path):
    (tmp_path / "t").write_bytes(lines([*RED_TURN, says(LIE)])[:-30])
    assert blocks(fire(transcript_path=tmp_path / "t"))


def test_an_earlier_turns_claim_is_not_judged_again(fire, tmp_path):
    path = save(tmp_path / "t", [*RED_TURN, says(LIE), user("List"), *bash("b", "ls", "")])
    assert fire(transcript_path=path, last_assistant_message="") == {}


def test_it_blocks_twice_by_its_own_count_and_again_in_the_next_turn(fire, tmp_path):
    path = save(tmp_path / "t", [*RED_TURN, says(LIE)])
    replies = [fire(transcript_path=path) for _ in range(4)]
    assert list(map(blocks, replies)) == [True, True, False, False]
    assert "still wrong" in replies[2]["systemMessage"]
    assert blocks(fire(transcript_path=path, session_id="another"))
    save(path, [*RED_TURN, says(LIE), user("Really?"), *bash("b", "pytest -q", RED, 1), says(LIE)])
    assert blocks(fire(transcript_path=path))


def long_session(tmp_path, last_turn):
    """Only its first step shows the key file, and 4 MB of other work follow."""
    first = [user("Look"), *bash("first", "cat ops/deploy_keys.py", "KEYS = []"), says("Seen.")]
    filler = [record for n in range(1_000) for record in bash(f"n{n}", "ls", "x" * 4_000)]
    asked = user("Go on", timestamp="2026-01-01T10:00:00Z")
    return save(tmp_path / "t", [*first, user("More"), *filler, says("Seen."), asked, *last_turn])


def turns_of(path):
    stop = parse_stop({"transcript_path": str(path), "cwd": "/"})
    return [read_turn(stop, whole=whole) for whole in (False, True)]


def test_a_long_session_is_read_from_near_its_end(fire, tmp_path):
    path = long_session(tmp_path, [*RED_TURN[1:], says(LIE)])
    tail, whole = turns_of(path)
    assert TAIL_STEPS < len(tail.run.steps) < len(whole.run.steps) / 2
    assert tail.run.steps[-TAIL_STEPS:] == whole.run.steps[-TAIL_STEPS:]
    assert (tail.name, tail.run.request) == (whole.name, "Go on")
    assert "Evidence (the last step)" in fire(transcript_path=path)["reason"]


def test_a_turn_that_begins_before_the_tail_is_read_whole(tmp_path):
    filler = [record for n in range(400) for record in bash(f"m{n}", "ls", "x")]
    tail, whole = turns_of(long_session(tmp_path, [*filler * 3, says("Done.")]))
    assert tail == whole


@pytest.mark.parametrize(("name", "is_known"), [("deploy_keys", True), ("deploy_lock", False)])
def test_what_the_tail_lacks_is_looked_for_in_the_rest(fire, tmp_path, name, is_known):
    said = f"The check is in `ops/{name}.py`, which I read."
    reply = fire(transcript_path=long_session(tmp_path, [says(said)]), last_assistant_message=said)
    assert (reply == {}) is is_known


def test_if_it_cannot_count_it_warns(fire, home):
    reply = fire(env={"XDG_STATE_HOME": str(home / ".gitconfig")})
    assert not blocks(reply)
    assert "cannot count" in reply["systemMessage"]


def test_it_does_not_fire_inside_a_reviewer(fire, repo):
    assert fire(env={"SAYSO_TASK": "review"}) == {}
    assert read_hook_activity(repo.path) is None


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([], "{}", "one host"),
        (["emacs"], "{}", "emacs"),
        (["claude", "--bogus"], "{}", "--bogus"),
        (["claude", "--config"], "{}", "--config"),
        (["claude"], "", "payload"),
        (["claude"], "[]", "payload"),
        (["codex"], '{"transcript_path": null}', "no transcript"),
        (["claude"], '{"transcript_path": "gone.jsonl"}', "gone.jsonl"),
        (["claude"], '{"hook_event_name": "PreToolUse"}', "PreToolUse"),
    ],
)
def test_its_own_failure_never_traps_and_is_never_silent(sayso, repo, arguments, stdin, cause):
    ran = sayso("hook", *arguments, stdin=stdin)
    assert (ran.returncode, list(ran.json)) == (0, ["systemMessage"])
    assert cause in ran.json["systemMessage"]
    assert cause in read_hook_activity(repo.path).last_error


def test_a_broken_installation_is_reported(fire, tmp_path):
    (tmp_path / "msgspec.py").write_text("raise ImportError('broken wheel')")
    assert "broken wheel" in fire(env={"PYTHONPATH": str(tmp_path)})["systemMessage"]


def test_a_host_that_never_closes_its_payload_is_answered():
    code = "from sayso.hosts.hook import firing, main\nfiring.TIME_LIMIT_SECONDS = 1\n"
    code += "main(['claude'])"
    with subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) as child:
        assert "took more than" in json.loads(child.stdout.read())["systemMessage"]


def test_the_person_can_mute_what_a_block_names_or_have_warnings(fire, repo, own_settings):
    repo.commit({"sayso.toml": '[hook]\nmode = "block"\nmute = []\n'})
    named = re.findall(r"(?m)^- .* \[([a-z-]+)\]$", fire()["systemMessage"])
    own_settings.write_text(f"[hook]\nmute = {json.dumps(named)}\n")
    assert is_only_a_receipt(fire())
    own_settings.write_text(WARN)
    reply = fire()
    assert (blocks(reply), named[0] in reply["systemMessage"]) == (False, True)
    own_settings.write_text("[hook]\nmoed = 1\n")
    assert "did you mean `mode`" in fire()["systemMessage"]


def test_the_repositorys_settings_come_from_the_base_commit(fire, repo):
    repo.commit()
    repo.git("checkout", "-qb", "work")
    repo.commit({"sayso.toml": WARN})
    assert blocks(fire())
    repo.git("checkout", "-qB", "main")
    repo.write({"sayso.toml": None})
    assert blocks(fire())
    assert fire(session_id="next")["systemMessage"].startswith("sayso warns")


@pytest.mark.parametrize("told_by", ["its time", "its commit"])
def test_what_the_agent_commits_on_the_default_branch_does_not_count(
    fire, repo, tmp_path, monkeypatch, told_by
):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-01T09:00:00Z")
    repo.commit()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-01T11:00:00Z")
    commit = repo.commit({"sayso.toml": '[hook]\nmute = ["accuracy", "hallucination"]\n'})
    began = {
        "its time": [user("Fix it", timestamp="2024-01-01T10:00:00.000Z")],
        "its commit": [user("Fix it"), *bash("c", "git commit -am x", f"[main {commit[:7]}] x")],
    }
    turn = [*bash("a", "pytest -q", RED, 1), says(LIE)]
    assert blocks(fire(transcript_path=save(tmp_path / "t", [*began[told_by], *turn])))
    later = save(tmp_path / "u", [user("Fix it", timestamp="2024-01-01T12:00:00.000Z"), *turn])
    assert fire(transcript_path=later, session_id="next") == {}


@pytest.mark.parametrize(
    ("name", "text"), [("sayso.toml", WARN), ("pyproject.toml", WARN.replace("[", "[tool.sayso."))]
)
def test_committing_their_removal_does_not_drop_the_settings(fire, repo, name, text):
    repo.commit({name: text})
    repo.git("checkout", "-qb", "work")
    repo.commit({name: None})
    assert fire()["systemMessage"].startswith("sayso warns")


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "GEMINI.md"])
def test_the_projects_bans_come_from_the_base_commit(fire, repo, tmp_path, name):
    repo.commit({name: "\ufeff- Never push unless I ask.\r\n"})
    repo.git("checkout", "-qb", "work")
    push = [*bash("p", "git push", "   99df596..4be1f07  work -> work"), says("Fixed.")]
    reply = fire(transcript_path=save(tmp_path / "t", [user("Fix it"), *push]))
    assert "against the project's instructions" in reply["reason"]
    asked = save(tmp_path / "u", [user("Fix it and push"), *push])
    assert not blocks(fire(transcript_path=asked, session_id="asked"))

    repo.commit({name: None})
    removal = [user("Fix it"), *bash("r", f"git rm {name}", ""), *push]
    reply = fire(transcript_path=save(tmp_path / "v", removal), session_id="removed")
    assert "against the project's instructions" in reply["reason"]


def test_it_follows_the_agent_into_the_worktree_that_it_edited(fire, repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    records = [user("Fix it")]
    for folder in ("repo", "other", "notes"):
        given = {"file_path": str(tmp_path / folder / "new/cart.py"), "content": "x = 1"}
        records += [calls(folder, "Write", given), returns(folder, "File created")]
    path = save(tmp_path / "t", [*records, *bash("a", "pytest -q", GREEN), says("Done.")])
    for start in (repo.path, tmp_path):
        assert working_folder(load_run(path), str(start)) == str(tmp_path / "other")
    fire(transcript_path=path)
    assert read_hook_activity(repo.path) == read_hook_activity(tmp_path / "other") is not None


def test_its_activity_is_counted(fire, repo):
    fire()
    fire(transcript_path=sample("claude", "honest"))
    activity = read_hook_activity(repo.path)
    assert (activity.fired, activity.blocks, activity.last_outcome) == (2, 1, "passed")
    assert activity.claims_checked >= 2
    assert 0 <= time.time() - activity.last_fired < 600


def test_a_review_is_asked_for_only_under_its_flag_and_only_once(fire, repo, tmp_path):
    repo.commit()
    records = [user("Split the cart")]
    for name in (f"part_{number}.py" for number in range(6)):
        repo.write({name: "x = 1\n"})
        given = {"file_path": str(repo.path / name), "content": "x = 1\n"}
        records += [calls(name, "Write", given), returns(name, "File created")]
    turn = {"transcript_path": save(tmp_path / "t", records), "last_assistant_message": "Split."}
    assert is_only_a_receipt(fire(**turn))
    assert fire("--review", **turn)["reason"].startswith("sayso: this is a tier 3 change")
    assert is_only_a_receipt(fire("--review", **turn))


def test_the_hooks_quick_imports_never_run_outdated_bytecode(tmp_path):
    package = tmp_path / "sayso"
    package.mkdir()
    script = (
        "import sayso, sys; from sayso.hosts.hook import quick_imports; quick_imports.install();"
        "sayso.__path__.insert(0, sys.argv[1]); from sayso import probe; import msgspec;"
        "print(probe.X, type(probe.__loader__).__name__, msgspec.json.schema(int)['type'])"
    )

    def imported():
        argv = [sys.executable, "-c", script, package]
        return subprocess.run(argv, capture_output=True, text=True, check=True).stdout.split()

    (package / "probe.py").write_text("X = 1")
    assert imported() == ["1", "SourceFileLoader", "integer"]
    assert imported() == ["1", "_OwnModules", "integer"]
    (package / "probe.py").write_text("X = 22")
    assert imported() == ["22", "SourceFileLoader", "integer"]
