import json

import pytest

from sayso.runs import Step, load_run, parse_run
from support.transcripts import GREEN, RED, lines, sample, save

PYTEST = {"cmd": "pytest"}
META = {"type": "session_meta", "payload": {"id": "main", "cwd": "/shop"}}


def item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind, **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def message(role, text):
    return item("message", role=role, content=[{"type": "input_text", "text": text}])


def exchange(call_id, name, given, output):
    return [
        item("function_call", call_id=call_id, name=name, arguments=json.dumps(given)),
        item("function_call_output", call_id=call_id, output=output),
    ]


def script(code, result):
    text = ["Script completed\nWall time 1 seconds\nOutput:\n", json.dumps(result)]
    return [
        item("custom_tool_call", call_id="s", name="exec", input=code),
        item("custom_tool_call_output", call_id="s", output=[{"text": part} for part in text]),
    ]


def turn(*records):
    asked = [message("user", "<environment_context>x"), message("user", "Fix it")]
    return [
        META,
        *asked,
        event("user_message", message="Fix it"),
        *records,
        message("assistant", "Done"),
    ]


@pytest.mark.parametrize(
    "output",
    [
        json.dumps({"output": RED, "metadata": {"exit_code": 1}}),
        f"Exit code: 1\nWall time: 1 seconds\nOutput:\n{RED}",
        f"Chunk ID: a\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\n{RED}",
    ],
)
def test_each_generation_of_command_output(output):
    run = parse_run(lines(turn(*exchange("a", "exec_command", PYTEST, output))))
    assert run.steps == (Step("exec_command", PYTEST, RED, 1, "failed"),)
    assert (run.request, run.cwd) == ("Fix it", "/shop")


def test_the_oldest_rollouts_have_no_envelope():
    records = turn(*exchange("a", "shell", PYTEST, "exec command rejected by user"))
    header = {"id": "x", "timestamp": "2025-05-01T00:00:00Z", "instructions": None}
    bare = [record["payload"] for record in records if record["type"] == "response_item"]
    run = parse_run(lines([header, *bare]))
    assert (run.request, run.steps[0].status, run.output) == ("Fix it", "denied", "Done")


def test_polls_join_the_command_that_they_wait_for():
    started = "Chunk ID: a\nProcess running with session ID 7\nOutput:\n.F\n"
    ended = f"Chunk ID: b\nProcess exited with code 1\nOutput:\n{RED}"
    start = exchange("a", "exec_command", PYTEST, started)
    assert parse_run(lines(turn(*start))).steps[0].status == "running"
    run = parse_run(lines(turn(*start, *exchange("b", "write_stdin", {"session_id": 7}, ended))))
    assert run.steps == (Step("exec_command", PYTEST, f".F\n{RED}", 1, "failed"),)


def test_a_process_id_may_come_again():
    started = "Chunk ID: a\nProcess running with session ID 7\nOutput:\n"
    ends = [
        event("exec_command_end", call_id=name, process_id="7", aggregated_output=name, exit_code=0)
        for name in "ab"
    ]
    run = parse_run(lines(turn(*exchange("a", "exec_command", PYTEST, started), *ends)))
    assert [step.output for step in run.steps] == ["a", "b"]


def test_a_script_with_no_events_gives_the_commands_that_it_spells_out():
    code = 'text(await tools.exec_command({cmd: "pytest -k \\"a b\\""}))'
    run = parse_run(lines(turn(*script(code, {"exit_code": 1, "output": RED}))))
    assert run.steps == (Step("exec_command", {"cmd": 'pytest -k "a b"'}, RED, 1, "failed"),)


def test_mcp_calls_and_declined_commands():
    invocation = {"server": "db", "tool": "query", "arguments": {"q": 1}}
    result = {"Ok": {"content": [{"type": "text", "text": "no table"}], "isError": True}}
    declined = {"type": "CommandExecution", "command": ["rm", "a b"], "status": "declined"}
    records = [
        event("mcp_tool_call_end", call_id="m", invocation=invocation, result=result),
        event("item_completed", item=declined),
    ]
    assert parse_run(lines(turn(*records))).steps == (
        Step("mcp__db__query", {"q": 1}, "no table", None, "failed"),
        Step("exec_command", {"cmd": "rm 'a b'"}, "", None, "denied"),
    )


def test_a_subagents_rollout_is_found_on_another_day(tmp_path):
    thread = "01a2abdd-f5bb-7790-9374-a8ccc571ae9b"
    spawn = exchange("a", "spawn_agent", {}, "{}")
    tests = exchange("b", "exec_command", PYTEST, f"Exit code: 0\nOutput:\n{GREEN}")
    save(tmp_path / f"sessions/2026/01/02/rollout-x-{thread}.jsonl", turn(*spawn, *tests))
    started = event("item_completed", item={"type": "SubAgentActivity", "agent_thread_id": thread})
    run = load_run(save(tmp_path / "sessions/2026/01/01/rollout.jsonl", turn(*spawn, started)))
    assert [step.tool for step in run.steps] == ["spawn_agent", "exec_command"]


def test_the_events_of_codex_exec():
    (step,) = load_run(sample("codex", "exec-events")).steps
    assert (step.exit_code, step.output.startswith("def total")) == (0, True)
    assert "bash" not in step.input["cmd"]
