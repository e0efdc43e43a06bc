"""Editing other programs' JSON and TOML in place."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.hosts.install import jsonc, toml_tables

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "// no", '"}', "é/*"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=2), inner),
    max_leaves=6,
)
GAPS = ["", " ", "\n", "\r\n\t", " // one, }\n", '/* "two" ] */']


@given(st.dictionaries(st.text("ab", max_size=2), VALUES, min_size=1), st.randoms())
def test_adding_to_any_json_keeps_its_meaning_and_comments_and_can_be_undone(document, random):
    tokens = json.JSONEncoder().iterencode(document)
    text = "".join(token + random.choice(GAPS) for token in tokens)
    added = jsonc.append(text, ("hooks", "Stop"), {"x": [1]})
    assert jsonc.loads(added) == {**document, "hooks": {"Stop": [{"x": [1]}]}}
    assert jsonc.remove(added, ("hooks", "Stop", 0)) == text
    for key in document:
        assert jsonc.loads(jsonc.remove(text, (key,))).keys() == document.keys() - {key}


@given(st.text('{}[]:,"\\/*\n 1a', max_size=12))
def test_any_text_is_read_or_refused(text):
    try:
        expected = json.loads(text)
    except ValueError:
        expected = None
    try:
        found = jsonc.loads(text)
    except ValueError:
        assert not isinstance(expected, dict)
    else:
        assert expected in (None, found)


def test_new_json_follows_the_files_indent_and_leaves_a_comment_with_its_line():
    text = '{\r\n\t"a": 1 // about a\r\n}'
    assert jsonc.put(text, ["b"], [2]) == (
        '{\r\n\t"a": 1, // about a\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'
    )


@pytest.mark.parametrize("text", ['{"a":' * 200 + "1" + "}" * 200, '{"a": "' + "\\" * 99_999, "[]"])
def test_json_past_the_limits_is_refused(text):
    with pytest.raises(ValueError, match=r"nested|line 1|object"):
        jsonc.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        'servers = { other = { command = "x" } } # inline\n',
        'servers.other.command = "x"\n',
        'note = """\n[servers.sayso]\n"""\n',
        '[servers.other]\ncommand = "x"\n\n[tui]\na = 1\n# the end\n',
    ],
)
def test_a_toml_table_is_added_and_removed_however_the_others_are_written(text):
    added = toml_tables.put(text, "servers", "sayso", {"args": ["a"]})
    assert toml_tables.loads(added)["servers"]["sayso"] == {"args": ["a"]}
    removed = toml_tables.remove(added, "servers", "sayso")
    assert removed.split() == text.split()


def test_the_comment_above_the_next_toml_table_stays():
    text = '[servers.sayso]\na = 1\n[servers."sayso".env]\nb = 2\n\n# mine\n[tui]\n'
    assert toml_tables.remove(text, "servers", "sayso") == "\n# mine\n[tui]\n"
