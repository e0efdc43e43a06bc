import json
import os
import threading

import pytest

from sayso.config import Lens
from sayso.errors import CancelledError
from sayso.lenses import LensError, Thread, ask, missing


def shell(script):
    return Lens(cmd=("sh", "-c", script))


def test_the_program_gets_the_prompt_and_the_task_in_the_copy(request_for, copy):
    reply = ask(shell('echo "$SAYSO_TASK"; pwd; cat'), request_for(prompt="Größe @cart.py"))
    assert reply.text == f"review\n{copy}\nGröße @cart.py"
    assert reply.usage.estimated
    assert reply.usage.input_tokens == 4


def test_git_does_not_lead_back_to_a_repository(request_for, repo, tmp_path, monkeypatch):
    repo.git("init", "-q", tmp_path)
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    with pytest.raises(LensError, match="not a git repository"):
        ask(shell("git status"), request_for())


def test_a_relative_program_is_the_one_in_the_copy(request_for, copy):
    (copy / "review.sh").write_text("#!/bin/sh\necho NO ISSUES FOUND\n")
    (copy / "review.sh").chmod(0o755)
    assert ask(Lens(cmd=("./review.sh",)), request_for()).text == "NO ISSUES FOUND\n"
    with pytest.raises(LensError, match=r"cannot start \./other\.sh: No such file"):
        ask(Lens(cmd=("./other.sh",)), request_for())


def test_a_program_that_is_not_there_is_missing():
    assert missing(Lens(cmd=("reviewer",))) == "reviewer is not installed"
    assert missing(shell("true")) is None


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo NO ISSUES FOUND; echo no quota >&2; exit 4", "sh exited with code 4: no quota"),
        ("kill -9 $$", "sh was ended by signal 9"),
        ("echo", "the reply was empty"),
    ],
)
def test_anything_but_a_whole_reply_is_an_error(request_for, script, cause):
    with pytest.raises(LensError) as caught:
        ask(shell(script), request_for())
    assert str(caught.value) == cause
    assert caught.value.usage.input_tokens


def test_a_fix_needs_no_reply(request_for, copy):
    ask(shell("echo mended > cart.py"), request_for("fix"))
    assert (copy / "cart.py").read_text() == "mended\n"


def test_a_time_out_ends_the_program(request_for, copy):
    with pytest.raises(LensError, match="sh timed out after 1 s"):
        ask(shell("echo $$ > pid; sleep 60"), request_for(timeout=1))
    with pytest.raises(ProcessLookupError):
        os.kill(int((copy / "pid").read_text()), 0)


def test_cancelling_is_not_a_fault_of_the_lens(request_for):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(CancelledError):
        ask(shell("sleep 60"), request_for(cancel=cancel))


def test_a_cause_is_one_short_line_without_the_key(request_for, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "plain-looking-words")
    script = f'echo "bad key $ACME_API_KEY\x1b[2J {"x " * 500}" >&2; exit 1'
    with pytest.raises(LensError) as caught:
        ask(shell(script), request_for())
    assert str(caught.value).startswith(r"sh exited with code 1: bad key $ACME_API_KEY\x1b[2J x")
    assert len(str(caught.value)) <= 300


def test_a_thread_is_replayed_under_its_id(request_for):
    question = json.dumps({"first": "question"})
    first = ask(shell("echo first answer"), request_for("verdict", question))
    thread = Thread(first.thread, question, first.text)
    second = ask(shell("cat"), request_for("verdict", "rebuttal", thread=thread))
    assert second.thread == first.thread
    places = [second.text.index(part) for part in (question, "first answer", "rebuttal")]
    assert places == sorted(places)
    assert ask(shell("cat"), request_for("verdict")).thread != first.thread
