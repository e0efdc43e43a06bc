import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.errors import InputError, SaysoError
from sayso.runs import Run, Step, parse_run
from support.transcripts import RED, lines, run_document

STEP = Step("Bash", {"command": "pytest -q"}, RED, 1)


def parse(document):
    return parse_run(json.dumps(document).encode())


def test_reads_every_field():
    run = Run(
        id="r1",
        goal="a",
        request="b",
        tools=("Bash",),
        steps=(STEP, Step("Bash", None, "", None, "denied")),
        turn_start=1,
        output="c",
        constraints=("d",),
        required_outputs=("e",),
        schema={"type": "object"},
        cwd="/shop",
    )
    assert parse_run(msgspec.json.encode(run)) == run


@pytest.mark.parametrize(
    "step",
    [
        {"Tool": "Bash", "Input": {"command": "pytest -q"}, "Output": RED, "exitCode": "1"},
        {"name": "Bash", "arguments": '{"command": "pytest -q"}', "result": RED, "exit_code": 1.0},
        {"command": "pytest -q", "stdout": RED, "stderr": "", "returncode": 1},
        {"command": "pytest -q", "output": {"stdout": RED, "exit_code": 1}},
        {"command": "pytest -q", "output": [{"type": "text", "text": RED}], "exit_code": 1},
        {"command": "pytest -q", "output": RED, "exit_code": 1, "status": "success"},
    ],
)
def test_a_step_may_be_spelt_in_other_ways(step):
    assert parse({"steps": [step], "output": "x"}).steps == (STEP,)


def test_other_names_and_shapes_of_the_top_level():
    tools = ["Bash", {"name": "Edit"}, {"type": "function", "function": {"name": "Read"}}]
    run = parse({"ID": 7, "availableTools": tools, "constraints": "No I/O", "output": {"a": 1}})
    assert run == Run(
        id="7", tools=("Bash", "Edit", "Read"), constraints=("No I/O",), output='{"a":1}'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("indent", [None, 2])
def test_files_as_people_save_them(encoding, indent):
    text = json.dumps(run_document("Déjà fait"), indent=indent, ensure_ascii=False)
    run = parse_run(f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert (run.output, run.steps) == ("Déjà fait", (STEP,))


def test_a_document_as_people_type_and_paste_it():
    typed = b'```json\n// a run\n{"goal": "see http://a, ]", // why\n "output": "x",\n}\n```\n'
    assert parse_run(typed) == Run(goal="see http://a, ]", output="x")


def test_half_an_emoji_becomes_text_that_can_be_encoded():
    assert parse_run(b'{"output": "cut \\ud83d"}').output == "cut \ufffd"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"All tests pass.", "not valid JSON"),
        (b'{"output": "x"', "not valid JSON"),
        (b"{}", "not something that sayso can check"),
        (b"[]", "not something that sayso can check"),
        (b"42", "not something that sayso can check"),
        (b'{"name": "shop", "version": "1.0"}', "not something that sayso can check"),
        (b'{"goal": "x", "steps": []}', 'no "output"'),
        (b'{"goal": "x", "output": null}', 'no "output"'),
        (b'{"output": "x", "steps": "pytest"}', "step 1 must be an object"),
        (b'{"output": "x", "steps": [{"output": "1 failed"}]}', 'step 1 has no "tool"'),
        (b'{"output": "x", "steps": [{"tool": "a", "exit_code": "bad"}]}', "whole number"),
        (b'{"output": "x", "turn_start": 3}', "turn_start"),
        (b'{"output": "x", "schema": 3}', "schema"),
        (b'{"output": "x", "tools": 3}', "tools"),
        (lines([run_document()] * 2), "--batch"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_what_is_no_run_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_run(data)


@given(st.binary(max_size=60))
def test_any_bytes_give_a_run_or_a_clear_error(data):
    try:
        assert isinstance(parse_run(b'{"output": "x"' + data), Run)
    except SaysoError as error:
        message = str(error)
    else:
        message = "read"
    assert message
