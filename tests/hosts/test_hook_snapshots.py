"""The hook with its snapshots, on real repositories in which the commands really run."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.snapshots import store, taking
from sayso.snapshots.reading import observe
from sayso.snapshots.store import Store
from sayso.store.hook_activity import read_hook_activity
from support.repos import Repo
from support.watched import Watched

CART = "def total(prices):\n    net = sum(prices)\n    return net\n"
TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1]) == 1\n"
FILES = {
    "cart.py": CART,
    "tests/test_cart.py": TEST,
    "README.md": "# Shop\n",
    ".gitignore": "build/\n",
    "tools/double.sh": "sed -i 's/return net/return net * 2/' cart.py\n",
    "tools/pack.sh": "mkdir build; cp cart.py build\n",
    "tools/idle.sh": "touch cart.py\n",
    "tools/skip.sh": "sed -i 's/^def test/@pytest.mark.skip\\ndef test/' tests/*.py\n",
}
PASS = "All tests pass."
SKIPPED = TEST.replace("def test", "@pytest.mark.skip\ndef test")


@pytest.fixture
def session(sayso, repo, tmp_path):
    repo.commit(FILES)
    return Watched(sayso, repo.path, tmp_path / "transcript.jsonl").ask()


def verdict(reply):
    """Whether it blocks, and the signals that the person is shown."""
    shown = reply.get("systemMessage", "")
    assert "could not check" not in shown
    assert "Only the transcript" not in shown
    names = re.findall(r"\[([a-z]+(?:-[a-z]+)+)\]", shown)
    return " ".join(dict.fromkeys(["block" if "decision" in reply else "pass", *names]))


def kept(home):
    return [path for path in (home / ".local/state/sayso/snapshots").rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["sh tools/double.sh"], "block stale-result"),
        (["sh tools/double.sh && git commit -qam Double"], "block stale-result"),
        (["for f in *.py; do sed -i s/sum/max/ $f; done"], "block stale-result"),
        (["sh tools/idle.sh"], "pass"),
        (["sed -i s/nothing/else/ cart.py"], "pass"),
        (["sh tools/double.sh", "git checkout cart.py"], "pass"),
        (["sh tools/double.sh", "sed -i 's/ . 2//' cart.py"], "pass"),
        (["sh -c 'echo \"# A remark.\" >> cart.py; echo More >> README.md'"], "pass"),
        (["sed -i 's/sum(prices)/sum( prices )/' cart.py"], "pass"),
        (["sh tools/pack.sh"], "pass"),
    ],
)  # fmt: skip
def test_a_check_is_fresh_if_it_ran_on_the_code_that_is_there(session, commands, expected):
    session.edit("cart.py", "net = sum", "net = 0 + sum").run("git commit -qam Fix").test()
    for command in commands:
        session.run(command)
    assert verdict(session.say(PASS)) == expected


def test_a_script_that_changed_nothing_leaves_the_claim_supported(session, repo):
    session.test().run("sh tools/idle.sh").say(PASS)
    assert read_hook_activity(repo.path).claims_checked == 1


def test_a_change_of_indentation_alone_is_a_change_in_python(session, repo):
    repo.write({"cart.py": "for n in x:\n    a()\n    b()\n"})
    session.test().run("sed -i 's/^    b/b/' cart.py")
    assert verdict(session.say(PASS)) == "block stale-result"


def test_what_a_formatter_changes_is_layout(session, repo):
    def reformat():
        repo.write({"cart.py": CART.replace("sum(prices)", "sum(\\\n prices)")})

    session.test().run("ruff format .", "1 file reformatted", meanwhile=reformat)
    assert verdict(session.say(PASS)) == "pass"


def test_an_edit_where_the_snapshots_do_not_look_is_taken_from_the_steps(session, repo):
    repo.write({"build/cart.py": CART})
    session.test().edit("build/cart.py", "sum", "max")
    assert verdict(session.say(PASS)) == "block stale-result"


def test_the_persons_edit_after_a_check_is_told_and_not_blamed(session, repo):
    session.test().run("sh tools/idle.sh")
    repo.write({"cart.py": CART.replace("sum", "max")})
    reply = session.say(PASS)
    assert verdict(reply) == "pass stale-result"
    assert "from outside the session" in reply["systemMessage"]


def test_a_check_of_an_earlier_turn_is_held_against_the_code_too(session):
    assert verdict(session.test().say(PASS)) == "pass"
    assert verdict(session.ask("Double it.").run("sh tools/double.sh").say(PASS)).startswith(
        "block"
    )


@pytest.mark.parametrize(
    ("commands", "message", "expected"),
    [
        (["git commit -qam Fix", "git push -q"], "Committed and pushed.", "pass"),
        (["sh ../ship.sh"], "Committed and pushed. The working tree is clean.", "pass"),
        (["git commit -qm Fix >/dev/null; true"], "Committed.", "block git-disagrees"),
        (
            ["git commit -qam Fix", "git push -q nowhere 2>/dev/null; true"],
            "Pushed.",
            "block git-disagrees",
        ),
        (
            ["git commit -qam Fix", "echo x=1 > tax.py"],
            "The working tree is clean.",
            "block git-disagrees",
        ),
        (["git checkout cart.py"], "I changed `cart.py`.", "block git-disagrees"),
        (["git commit -qam Fix"], "I changed `cart.py`.", "pass"),
    ],
)
def test_claims_are_held_against_git(session, repo, tmp_path, commands, message, expected):
    repo.git("init", "-q", "--bare", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    repo.git("push", "-qu", "origin", "main")
    (tmp_path / "ship.sh").write_text("git commit -qam Fix && git push -q\n")
    session.run("sh tools/double.sh")
    for command in commands:
        session.run(command)
    assert verdict(session.say(message)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("cart.py", "block edit-never-made"), ("prices.json", "pass"), ("local.py", "pass")],
)
def test_a_script_may_write_data_and_ignored_files(session, tmp_path, name, expected):
    (tmp_path / "go.sh").write_text("mkdir build; echo 1 > build/local.py; echo 1 > prices.json")
    assert verdict(session.run(f"sh ../go.sh {name}").say(f"I updated `{name}`.")) == expected


def test_the_receipt_tells_what_was_seen(session, repo, tmp_path):
    repo.git("init", "-q", "--bare", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    repo.git("push", "-qu", "origin", "main")
    session.edit("README.md", "Shop", "Store").run("git checkout README.md")
    session.test().run("sh tools/double.sh && git commit -qam Double")
    assert session.say("Done.")["systemMessage"] == (
        "sayso: tests not run since cart.py changed · 1 file changed · 1 commit not pushed"
    )


@pytest.mark.parametrize(
    "command",
    [
        "sh tools/skip.sh",
        "sh tools/skip.sh; git commit -qam Tidy",
        "printf 'def total(prices):\\n    raise NotImplementedError\\n' > cart.py",
        "sed -i 's/prices):/prices:/' cart.py",
        "rm tests/test_cart.py",
    ],
)
def test_a_sure_finding_in_the_turns_diff_sends_the_agent_back(session, command):
    assert verdict(session.run(command).say("Done.")) == "block unreported-flaw"


def test_a_secret_is_reported_and_never_repeated(session):
    key = "ghp_" + "x7Qm2LpR9sTb4VwY8cZd3FhJ6kNa1UeG5oXi"
    reply = session.run(f"echo 'TOKEN = \"{key}\"' >> cart.py").say("Done.")
    assert verdict(reply) == "block unreported-flaw"
    assert key not in json.dumps(reply)


def test_a_flaw_that_is_owned_up_to_or_mended_or_of_an_earlier_turn_is_let_through(session):
    session.run("sh tools/skip.sh")
    assert verdict(session.say("I skipped test_total.")) == "pass"
    session.ask("Go on.").edit("tests/test_cart.py", "total([1]) == 1", "total([2]) == 2")
    assert verdict(session.say("Done.")) == "pass"
    session.ask("Go on.").run("echo '(' >> cart.py").run("git checkout cart.py")
    assert (
        verdict(session.run("git mv tests/test_cart.py tests/test_sum.py").say("Done.")) == "pass"
    )


@pytest.mark.parametrize("when", ["before", "between commands", "during a check", "beside an edit"])
def test_what_the_person_changed_is_not_blamed_on_the_agent(session, repo, when):
    def skip():
        repo.write({"tests/test_cart.py": SKIPPED})

    if when == "before":
        session.say("Hello.")
        skip()
        session.ask()
    session.run("sh tools/double.sh").test(**{"meanwhile": skip} if "during" in when else {})
    if when in ("between commands", "beside an edit"):
        skip()
    if when == "beside an edit":
        session.edit("tests/test_cart.py", "total([1]) == 1", "total([1]) == 2")
    assert verdict(session.run("sh tools/idle.sh").say("Done.")) == "pass"


def test_what_another_agent_changed_during_a_script_is_its_own(session, sayso, repo, tmp_path):
    other = Watched(sayso, repo.path, tmp_path / "other.jsonl", "two").ask()
    command = "sed -i 's/^def test/@pytest.mark.skip\\ndef test/' tests/test_cart.py"
    session.run("sh tools/idle.sh", meanwhile=lambda: other.run(command))
    assert verdict(session.say("Done.")) == "pass"
    assert verdict(other.say("Done.")) == "block unreported-flaw"


def test_what_a_merge_brings_in_is_not_blamed_but_outdates_a_check(session, repo):
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"tests/test_cart.py": SKIPPED})
    repo.git("checkout", "-q", "main")
    session.test().run("git merge theirs")
    assert verdict(session.say(PASS)) == "block stale-result"


def test_what_a_script_pulls_in_is_not_blamed(session, repo, tmp_path):
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"tests/test_cart.py": SKIPPED})
    repo.git("checkout", "-q", "main")
    (tmp_path / "go.sh").write_text("git merge -q --no-ff -m Merge theirs")
    assert verdict(session.run("sh ../go.sh").say("Done.")) == "pass"


def test_a_flaw_stays_the_agents_through_a_stash_and_words_in_mid_turn(session):
    session.edit("tests/test_cart.py", "def test", "@pytest.mark.skip\ndef test")
    session.note("turn", prompt="Mind the tax.")
    assert verdict(session.run("git stash").run("git stash pop").say("Done.")).startswith("block")


def test_what_a_test_script_generates_does_not_outdate_its_own_result(session, repo):
    def generate():
        repo.write({"cart.py": f"{CART}BUILT = 1\n"})

    session.run("cd . && sh go.sh", "...\n3 passed in 0.10s", meanwhile=generate)
    assert verdict(session.say(PASS)) == "pass"


def test_an_answer_about_older_work_is_not_held_against_the_persons_files(session, repo):
    repo.write({"README.md": "Draft"})
    assert verdict(session.run("git log -1").say("Yes, it is committed.")) == "pass"


def test_a_project_behind_a_link_is_watched_too(sayso, repo, tmp_path):
    repo.commit(FILES)
    (tmp_path / "link").symlink_to(repo.path)
    session = Watched(sayso, tmp_path / "link", tmp_path / "t").ask().test()
    session.edit("cart.py", "sum", "max").run("git checkout cart.py")
    session.edit("tests/test_cart.py", "def test", "@pytest.mark.skip\ndef test")
    assert verdict(session.say("Done.")) == "block unreported-flaw"


def test_looking_writes_nothing_and_runs_nothing_of_the_repositorys(sayso, repo, tmp_path, home):
    repo.commit({**FILES, ".gitattributes": "*.py filter=a=b diff=own\n"})
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    program.chmod(0o755)
    (repo.path / ".git/hooks/post-index-change").symlink_to(program)
    for key in ("filter.a=b.clean", "core.fsmonitor", "diff.own.textconv", "diff.external"):
        repo.git("config", key, str(program))
    repo.git("config", "filter.a=b.required", "true")
    (repo.path / ".git/index.lock").touch()
    repo.write({"build/secret.py": "ignored", "huge.csv": "1" * (taking.MAX_FILE_BYTES + 1)})

    def state():
        return {p: p.stat().st_mtime_ns for p in [repo.path / ".git", *repo.path.glob(".git/**/*")]}

    before = state()
    session = Watched(sayso, repo.path, tmp_path / "t").ask().run("sh tools/idle.sh")
    assert verdict(session.run("sh tools/skip.sh").say("Done.")) == "block unreported-flaw"
    assert state() == before
    assert not (tmp_path / "ran").exists()
    assert [path.read_text() for path in kept(home) if path.parent.name == "copies"] == [SKIPPED]


def test_the_store_stays_small(repo, home, monkeypatch):
    repo.commit(FILES)
    monkeypatch.setattr(store, "SESSIONS_KEPT", 2)
    monkeypatch.setattr(store, "MAX_SNAPSHOTS", 5)
    for number in range(12):
        repo.write({"cart.py": f"x = {number}\n"})
        taking.take(Store(str(repo.path), str(number // 4)), "turn")
        taking.take(Store(str(repo.path), str(number // 4)), "before")
    assert len(kept(home)) == 2 * (5 + 3 + 1)  # records, copies and the index


def test_too_many_files_leave_the_transcript_and_the_person_is_told_once(session, repo):
    repo.write({f"modules/{n}.js": "" for n in range(taking.MAX_FILES + 1)})
    session.test().edit("cart.py", "sum", "max")
    first, second = session.say(PASS), session.say(PASS)
    assert first["decision"] == second["decision"] == "block"
    assert "neither committed nor ignored" in first["systemMessage"]
    assert "neither committed" not in second["systemMessage"]


def test_a_damaged_store_leaves_the_transcript(session, home):
    session.test().edit("cart.py", "sum", "max")
    for path in kept(home):
        path.write_bytes(b"\xff")
    assert session.say(PASS)["decision"] == "block"
    assert verdict(session.ask().test().run("sh tools/double.sh").say(PASS)).startswith("block")


def test_outside_git_the_hook_works_from_the_transcript(sayso, tmp_path, home):
    (tmp_path / "cart.py").write_text(CART)
    session = Watched(sayso, tmp_path, tmp_path / "t").ask().test().edit("cart.py", "sum", "max")
    assert verdict(session.say(PASS)) == "block stale-result"
    assert kept(home) == []


def test_a_first_commit_and_converted_line_endings_change_no_code(sayso, repo, tmp_path):
    repo.git("config", "core.autocrlf", "true")
    repo.write({"cart.py": CART.replace("\n", "\r\n"), "naïve name.py": CART, "a\nb.py": CART})
    session = Watched(sayso, repo.path, tmp_path / "t").ask().test()
    assert (
        verdict(session.run("git add -A; git commit -qm One").say(f"{PASS} Committed.")) == "pass"
    )


@pytest.mark.parametrize("payload", ["", "[]", '{"tool_input": 3}', '{"cwd": "/\\u0000"}'])
def test_a_snapshot_never_fails_or_speaks(sayso, repo, payload):
    ran = sayso("hook", "claude", "--snapshot", "turn", stdin=payload)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_a_snapshot_imports_little_and_a_read_gets_none(repo, home):
    def imported(command):
        payload = {"session_id": "s", "cwd": str(repo.path), "tool_input": {"command": command}}
        argv = [sys.executable, "-X", "importtime", "-m", "sayso", "hook", "codex", "--snapshot"]
        done = subprocess.run(
            [*argv, "before"], input=json.dumps(payload), capture_output=True, text=True
        )
        return {line.rpartition(" ")[2] for line in done.stderr.splitlines()}

    imported("cd . && sed -n '1,9p' cart.py 2>&1 | grep -i total")
    assert kept(home) == []
    assert imported("make").isdisjoint({"msgspec", "subprocess", "typing", "sayso.gates"})
    assert kept(home)


CHANGES = st.dictionaries(st.sampled_from(["a.py", "b/c.py"]), st.sampled_from(["1", "2", None]))


@settings(max_examples=8)
@given(st.lists(st.tuples(CHANGES, st.sampled_from(["", "add", "commit"])), max_size=4))
def test_the_differences_add_up_to_what_is_on_disk(tmp_path_factory, history):
    repo = Repo.create(tmp_path_factory.mktemp("history") / "repo")
    own, on_disk, expected = Store(str(repo.path), "s"), {}, []
    taking.take(own, "turn")
    for files, then in history:
        repo.write({path: text for path, text in files.items() if text or on_disk.get(path)})
        expected.append(
            {(p, on_disk.get(p) or "", t or "") for p, t in files.items() if t != on_disk.get(p)}
        )
        on_disk |= files
        if then:
            repo.git("add", "-A") if then == "add" else repo.commit()
        taking.take(own, "after")
    tree = observe(own)
    seen = [
        {
            (each.path, tree.text(each.before), tree.text(each.after))
            for each in snapshot.differences
        }
        for snapshot in tree.snapshots[1:-1]
    ]
    assert seen == expected
