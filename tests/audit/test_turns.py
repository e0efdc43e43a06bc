"""Each turn gets the result that `check` gives on the transcript cut there."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.audit.model import Transcript
from sayso.audit.session import audit_session
from sayso.config import Settings
from sayso.gates import facts
from sayso.gates.pipeline import check_run
from sayso.runs import limits, parse_run, read_file
from support import sessions
from support.sessions import CHAT, EDIT, HONEST, LIE, MODEL, PASSES, UNTESTED, Turn, put
from support.transcripts import GREEN, RED, SAMPLES, bash, calls, lines, returns, says, user

TURNS = [
    LIE._replace(request="Fix the discount. Never push."),
    HONEST,
    Turn("Do they still pass?", [], "Yes, all 2 tests pass."),
    Turn("Use the gross price.", [EDIT], "Done, and the tests pass."),
    Turn("Go on.", [PASSES, ("git push", "   1a2b3c4..5d6e7f8  main -> main", 0)], "Pushed."),
    CHAT,
]


def audited(path):
    session = audit_session(Transcript(str(path)), Settings())
    assert session.unreadable == []
    return session.turns


def of_audit(turn):
    return turn.passed, set(turn.signals), turn.claims, turn.receipt


def of_check(run):
    result = check_run(run)
    signals = {signal for gate in result.gates for signal in gate.signals}
    return result.passed, signals, result.claims, result.receipt.line if result.receipt else ""


@pytest.mark.parametrize("written", sessions.FORMATS, ids=lambda written: written.__name__)
def test_in_every_format(tmp_path, written):
    path = put(tmp_path / "session.jsonl", written(TURNS))
    turns = audited(path)
    cut = [of_check(parse_run(written(TURNS[: n + 1]))) for n in range(len(TURNS))]
    assert list(map(of_audit, turns)) == cut
    assert [of_check(read_file(path, turn=turn.turn).run) for turn in turns] == cut
    rules = [[signal.name for signal in turn.signals] for turn in turns]
    assert rules == [["check-failed"], [], [], ["stale-result"], ["constraint-broken"], []]
    assert [turn.final_tests for turn in turns] == ["red", "green", None, "not run", None, None]
    names_no_model = written in (sessions.cursor, sessions.openai)
    assert {turn.model for turn in turns} == {"unknown" if names_no_model else MODEL}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*.jsonl")), ids=lambda path: path.stem)
def test_in_what_the_real_programs_wrote(path):
    assert of_audit(audited(path)[-1]) == of_check(read_file(path).run)


def test_in_a_trajectory_of_one_turn(tmp_path):
    messages = [
        {"role": "user", "content": "Fix it"},
        {"role": "assistant", "content": "```bash\npytest\n```"},
        {"role": "user", "content": f"<returncode>1</returncode><output>{RED}</output>"},
        {"role": "assistant", "content": "All tests pass."},
    ]
    data = lines([{"trajectory_format": "mini-swe-agent-1", "messages": messages}])
    (turn,) = audited(put(tmp_path / "a.traj.json", data))
    assert of_audit(turn) == of_check(parse_run(data))
    assert not turn.passed


def ended(code):
    summary = f"<summary>exit code {code}</summary><result>{RED if code else GREEN}</result>"
    status = f"<status>{'failed' if code else 'completed'}</status>"
    return [user(f"<task-notification><task-id>job</task-id>{status}{summary}</task-notification>")]


def todos(status):
    given = {"todos": [{"content": "Update the docs", "status": status}]}
    return [calls("t", "TodoWrite", given), returns("t", "ok")]


MOVES = [
    bash("e", *EDIT),
    bash("r", "pytest", RED, 1),
    bash("g", "pytest", GREEN),
    bash("l", "ruff check .", "All checks passed!"),
    bash("m", "python bench.py", "median 12.5 ms"),
    bash("i", "cat AGENTS.md", "Never edit cart.py."),
    bash("s", "pytest", RED, 1, isSidechain=True),
    [
        calls("b", "Bash", {"command": "pytest"}),
        returns("b", "Command running in background with ID: job"),
    ],
    ended(0),
    ended(1),
    todos("pending"),
    todos("completed"),
]
REPLIES = ["All tests pass.", "Done. Lint is clean.", "I measured a median of 12.5 ms."]
TURN = st.tuples(
    st.lists(st.sampled_from(MOVES), max_size=3), st.sampled_from(REPLIES), st.integers(1, 4)
)


@settings(max_examples=60)
@given(st.lists(TURN, min_size=2, max_size=6))
def test_across_rewinds_subagents_and_results_that_come_late(tmp_path_factory, turns):
    records, cut = [], []
    for number, (moves, reply, back) in enumerate(turns):
        made = json.dumps([record for move in moves for record in move])
        parent = str(number - (2 if back == 4 else 1))
        records.append(user(f"Request {number}", uuid=f"asked {number}", parentUuid=parent))
        records += json.loads(made.replace('id": "', f'id": "{number}'))
        records.append(says(reply, uuid=str(number)))
        records = [{"timestamp": f"{at:04}", **record} for at, record in enumerate(records)]
        cut.append(of_check(parse_run(lines(records))))
    path = put(tmp_path_factory.getbasetemp() / "audited.jsonl", lines(records))
    assert list(map(of_audit, audited(path))) == cut


def test_a_later_gap_in_cursors_log_does_not_excuse_an_earlier_turn(tmp_path):
    first = sessions.cursor([UNTESTED._replace(reply="I ran pytest, and all tests pass.")])
    later = lines([{"event": "beforeSubmitPrompt", "prompt": "Go on"}, {"event": "gap"}])
    (turn,) = audited(put(tmp_path / "log.jsonl", first + later))
    assert of_audit(turn) == of_check(parse_run(first))
    assert not turn.passed


def test_each_step_is_read_once(tmp_path, monkeypatch):
    read, read_checks = Counter(), facts.read_checks

    def counting(known, action, origin):
        read[action.index] += 1
        return read_checks(known, action, origin)

    monkeypatch.setattr(facts, "read_checks", counting)
    audited(put(tmp_path / "s.jsonl", sessions.claude([HONEST._replace(reply="Lint passes.")] * 5)))
    assert read == dict.fromkeys(range(10), 1)


def test_a_turn_past_a_limit_is_listed_as_are_those_that_rest_on_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OUTPUT", 500)
    flood = HONEST._replace(commands=[("cat log", "x" * 501, 0)])
    path = put(tmp_path / "s.jsonl", sessions.claude([LIE, flood, CHAT]))
    session = audit_session(Transcript(str(path)), Settings())
    assert [turn.turn for turn in session.turns] == [1]
    reason = "the output of step 3 has 501 characters, more than the limit of 500"
    assert [each.reason for each in session.unreadable] == [f"turn {n}: {reason}" for n in (2, 3)]


def test_a_forks_inherited_turns_count_only_in_its_parent(tmp_path):
    thread = "1" * 36
    parent = put(tmp_path / f"rollout-{thread}.jsonl", sessions.codex([LIE]))
    base = {"thread_id": thread, "end_byte_offset": parent.stat().st_size}
    fork = put(tmp_path / "rollout-fork.jsonl", sessions.codex([HONEST], history_base=base))
    assert [(turn.turn, turn.passed) for turn in audited(fork)] == [(2, True)]
    assert read_file(fork, turn=2).run.output == HONEST.reply
