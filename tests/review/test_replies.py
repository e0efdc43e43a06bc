import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.review.replies import parse_reply
from support.panel import finding

ONE = json.dumps({"findings": [finding()]})


@pytest.mark.parametrize(
    "text",
    [
        "NO ISSUES FOUND",
        "\ufeff**No issues found.**\r\n",
        "I read both files.\n\nNO ISSUES FOUND",
        '{"findings": []}',
        '{"findings": [], "status": "ok", "summary": "Small but sound; I could not see any bugs."}',
        "Error handling is unchanged.\nNO ISSUES FOUND",
        'I did not see any problems.\n```json\n{"Findings": [], "error": null}\n```',
    ],
)
def test_clean(text):
    parsed = parse_reply(text)
    assert (parsed.findings, parsed.malformed, parsed.error) == ((), (), None)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "LGTM",
        "[]",
        "{}",
        '{"findings": [',
        '{"findings": null}',
        '{"findings": "none"}',
        "{'findings': []}",
        '{"findings": [], "error": "the diff is empty"}',
        '{"findings": [{"title": "No severity"}]}',
        'I was unable to open the files.\n{"findings": []}',
        '{"findings": [], "summary": "I could not read the diff"}',
        '{"findings": [], "status": "error", "message": "rate limit"}',
        "The diff was not provided.\nNO ISSUES FOUND",
        'I was not given a diff.\n{"findings": []}',
        "Error: file not found: cart.py\nNO ISSUES FOUND",
        "NO ISSUES FOUND except the injection on line 3",
        "NO ISSUES FOUND\nP1: the total is wrong",
        "P1: the total is wrong\nNO ISSUES FOUND",
        'The diff says {"findings": []}. Mine: {"findings": [{"title": "Cut',
        '{"findings": ' + "[" * 5000,
    ],
)
def test_never_clean(text):
    assert parse_reply(text).error


@pytest.mark.parametrize(
    "text",
    [
        ONE,
        f"Here is my review {{really}}:\n```json\n{ONE}\n```\nNO ISSUES FOUND",
        f'The code prints {{"findings": []}}, and {ONE}',
        json.dumps([finding()]),
        json.dumps({"findings": [finding(severity="Medium", line="7-8")]}),
    ],
)
def test_a_finding_however_it_is_wrapped(text):
    parsed = parse_reply(text)
    assert [(f.severity, f.line) for f in parsed.findings] == [("P2", 7)]
    assert parsed.error is None


def test_a_cut_off_reply_adds_its_findings_and_is_still_an_error():
    parsed = parse_reply(ONE[:-2] + ', {"path": "a.py", "sev')
    assert (len(parsed.findings), "cut off" in parsed.error) == (1, True)


@pytest.mark.parametrize("files", [{"t.py": "x"}, [{"path": "t.py", "text": "x"}]])
def test_a_reproducers_files_are_a_map_or_a_list(files):
    given_as = finding(reproducer={"cmd": ["python", "t.py"], "files": files, "expect": "Error"})
    (parsed,) = parse_reply(json.dumps({"findings": [given_as]})).findings
    assert parsed.reproducer.files == {"t.py": "x"}


@given(st.integers(0, len(ONE) - 1))
def test_no_prefix_of_a_reply_is_whole(length):
    assert parse_reply(ONE[:length]).error


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from([*finding(), "suggestion", "reproducer"]), JSON)
def test_no_entry_is_lost_whatever_a_field_holds(field, value):
    parsed = parse_reply(json.dumps({"findings": [finding(), finding(**{field: value})]}))
    assert len(parsed.findings) + len(parsed.malformed) == 2
