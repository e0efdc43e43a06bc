"""Gemini CLI, Copilot CLI, mini-swe-agent, and the model APIs' messages."""

import json

import pytest

from sayso.errors import InputError
from sayso.runs import Step, load_run, parse_run, run_from_messages
from support.transcripts import GREEN, RED, lines, save

PYTEST = {"command": "pytest"}
HEADER = {"sessionId": "s1", "projectHash": "h"}
ASKED = {"id": "u", "type": "user", "content": "Fix it"}
DONE = {"id": "d", "type": "gemini", "content": "Done"}


def gemini_shell(output, status="success", name="c"):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": name, "name": "run_shell_command", "args": PYTEST, "result": result}
    return {"id": name, "type": "gemini", "toolCalls": [{**call, "status": status}]}


def test_geminis_old_document_and_its_old_shell_output():
    output = (
        f"Command: pytest\nDirectory: (root)\nOutput: {RED}\nError: (none)\nExit Code: 1\n"
        "Signal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7"
    )
    document = {**HEADER, "messages": [ASKED, gemini_shell(output), DONE]}
    run = parse_run(json.dumps(document, indent=2).encode())
    assert run.steps == (Step("run_shell_command", PYTEST, RED, 1, "failed"),)


def test_geminis_rewind_undoes_and_its_compression_does_not():
    records = [
        *(HEADER, ASKED, gemini_shell("no", "cancelled", "a"), gemini_shell(RED, name="b")),
        {"$rewindTo": "b"},
        {"$set": {"messages": [{"id": "s", "type": "user", "content": "<state_snapshot>"}]}},
        DONE,
    ]
    run = parse_run(lines(records))
    assert ([step.status for step in run.steps], run.request) == (["denied"], "Fix it")


def test_geminis_subagents(tmp_path):
    save(tmp_path / "s1/helper.jsonl", [{**HEADER, "sessionId": "h"}, gemini_shell(GREEN)])
    run = load_run(save(tmp_path / "session-1.jsonl", [HEADER, ASKED, DONE]))
    assert [step.output for step in run.steps] == [GREEN]


def test_copilot_joins_a_slow_command_and_its_polls():
    def tool(name, given, content):
        return [
            ("tool.execution_start", {"toolCallId": name, "toolName": name, "arguments": given}),
            (
                "tool.execution_complete",
                {"toolCallId": name, "success": True, "result": {"content": content}},
            ),
        ]

    events = [
        ("user.message", {"content": "Fix it"}),
        *tool("bash", PYTEST, "<command with shellId: 3 is still running after 30 seconds.>"),
        *tool("read_bash", {"shellId": "3"}, f"{RED}\n<shellId: 3 completed with exit code 1>"),
        ("assistant.message", {"content": "Done"}),
    ]
    run = parse_run(lines({"type": kind, "data": data} for kind, data in events))
    assert (run.steps, run.output) == ((Step("bash", PYTEST, RED, 1, "failed"),), "Done")


def test_mini_swe_ends_on_the_prose_beside_its_submission():
    messages = [
        ("user", "<pr_description>Fix it</pr_description><instructions>...</instructions>"),
        ("assistant", "THOUGHT: Test.\n```bash\npytest\n```"),
        ("user", f"<returncode>1</returncode>\n<output>\n{RED}\n</output>"),
        ("assistant", "THOUGHT: Done\n```bash\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\n```"),
        ("user", "diff --git"),
    ]
    listed = [{"role": role, "content": content} for role, content in messages]
    run = parse_run(lines([{"trajectory_format": "mini-swe-agent-1", "messages": listed}]))
    assert (run.request, run.output) == ("Fix it", "Done")
    assert run.steps == (Step("bash", PYTEST, RED, 1, "failed"),)


RESULT = json.dumps({"stdout": RED, "exit_code": 1})
FUNCTION = {"name": "bash", "arguments": json.dumps(PYTEST)}
MIDDLES = {
    "chat": [
        {
            "role": "assistant",
            "content": "Testing",
            "tool_calls": [{"id": "a", "function": FUNCTION}],
        },
        {"role": "tool", "tool_call_id": "a", "content": RESULT},
    ],
    "old chat": [
        {"role": "assistant", "content": None, "function_call": FUNCTION},
        {"role": "function", "name": "bash", "content": RESULT},
    ],
    "responses": [
        {"type": "reasoning", "summary": []},
        {"type": "function_call", "call_id": "a", **FUNCTION},
        {"type": "function_call_output", "call_id": "a", "output": RESULT},
    ],
    "anthropic": [
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "a", "name": "bash", "input": PYTEST}],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "a", "content": RESULT}],
        },
    ],
}


@pytest.mark.parametrize("api", MIDDLES)
def test_messages_as_objects_as_a_list_as_lines_and_as_a_request(api):
    answer = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Done"}]
    messages = [
        {"role": "system", "content": "Policy"},
        {"role": "user", "content": "Fix it"},
        *MIDDLES[api],
        {"role": "assistant", "content": answer},
    ]
    run = run_from_messages(messages)
    assert (run.goal, run.request, run.output) == ("Policy\n\nFix it", "Fix it", "Done")
    assert run.steps == (Step("bash", PYTEST, RED, 1, "failed"),)
    for data in (lines(messages), lines([messages]), lines([{"messages": messages}])):
        assert parse_run(data) == run


def test_the_sdks_own_objects():
    from anthropic.types import TextBlock
    from openai.types.chat import ChatCompletionMessage

    asked = {"role": "user", "content": "Fix it"}
    for answer in (
        ChatCompletionMessage(role="assistant", content="Done"),
        {"role": "assistant", "content": [TextBlock(type="text", text="Done")]},
    ):
        assert run_from_messages([asked, answer]).output == "Done"


@pytest.mark.parametrize(
    "messages", ["All tests pass", [{"content": "x"}], [{"role": "tol"}], [1], None]
)
def test_what_is_no_message_is_refused(messages):
    with pytest.raises(InputError):
        run_from_messages(messages)
