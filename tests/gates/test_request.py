"""The request is what the person asked, without the host's preamble and pasted logs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.gates.facts.request import last_own_words, own_words

ASKED = "Fix the rounding. Do not commit."


@pytest.mark.parametrize(
    "message",
    [
        ASKED,
        f"<system-reminder>Never edit files.</system-reminder>\n{ASKED}",
        f"<ide_opened_file>The user opened a.py.</ide_opened_file>{ASKED}",
        "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nNever push.\n</INSTRUCTIONS>\n"
        f"<environment_context>\n  <cwd>/app</cwd>\n</environment_context>\n\n{ASKED}",
        f"# Context from my IDE setup:\n- a.py\n\n## My request for Codex:\n{ASKED}",
        f"<command-name>/fix</command-name>\n<command-args>{ASKED}</command-args>\n\n"
        "Base directory for this skill: /skills/fix\n\nNever change tests.",
        f"error: invalid value 'x' for '--mode'\n  [possible values: read-only, write]\n{ASKED}",
        f'{ASKED}\nTraceback (most recent call last):\n  File "a.py", line 1\nOSError: read-only',
        f"$ make\n[lint] do not use print\n{ASKED}\n\n[Request interrupted by user]",
    ],
)
def test_only_the_persons_words_are_left(message):
    assert own_words(message) == ASKED


@pytest.mark.parametrize(
    "message",
    ["Error: the total is off. Fix it.", "Style the <file> tag.", "Do this:\n  - a\n  - b"],
)
def test_what_only_looks_like_them_stays(message):
    assert own_words(message) == message


@settings(derandomize=True, max_examples=100, database=None)
@given(st.lists(st.sampled_from(["<skill>", "</skill>", "<ide_x>", "\n", " ", "$ a", "Go."])))
def test_nothing_is_added(pieces):
    message = "".join(pieces)
    assert len(own_words(message)) <= len(message)
    assert own_words(message).count("Go.") <= message.count("Go.")


LINES = [
    "",
    "",
    " ",
    "Never push.",
    "$ make",
    "  at 3",
    "[Image: x]",
    "<command-args>a",
    "<file>a</file>",
]


@given(st.lists(st.sampled_from(LINES), max_size=30).map("\n".join), st.integers(1, 60))
def test_the_last_own_words_are_the_end_of_them_all(message, length):
    assert last_own_words(message, length) == own_words(message)[-length:]
