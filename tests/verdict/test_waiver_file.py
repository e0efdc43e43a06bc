"""The committed file: what sayso writes reads back, and what people did to it is kept."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sayso.errors import InputError
from sayso.verdict.waiver_file import Waiver, edited, parse_waivers

WAIVER = Waiver(
    key="m.py|issue",
    severity="P2",
    title="Issue",
    reason="Known",
    by="person",
    date=datetime.date(2026, 3, 2),
    path="m.py",
    code=("x = 1",),
)


def with_(text, waiver):
    return edited(text, lambda old: False, waiver)


FILE = with_("", WAIVER)


@given(st.text() | st.sampled_from(["\n[[waiver]]\n", "'''\"\"\"\\", "\x7f\u202e\xa0\r"]))
def test_any_text_reads_back(text):
    waiver = replace(WAIVER, key=text, reason=f"Why {text}", code=("x", text), detail=text)
    assert set(parse_waivers(with_(with_("", waiver), WAIVER))) == {waiver, WAIVER}


def test_entries_are_in_order_and_keep_their_comments_and_line_ends():
    saved = FILE.replace("[[waiver]]", "# Until May\n[[waiver]]").replace("\n", "\r\n")
    both = with_(with_(saved, replace(WAIVER, key="z")), replace(WAIVER, key="a"))
    assert [waiver.key for waiver in parse_waivers(both)] == ["a", WAIVER.key, "z"]
    assert edited(both, lambda waiver: waiver != WAIVER) == saved
    assert "Until May" not in edited(both, lambda waiver: waiver == WAIVER)


def test_letter_case_and_a_quoted_date_read_alike():
    typed = FILE.replace("reason", "Reason").replace('"P2"', '"p2"').replace("[[w", "[[W")
    assert parse_waivers(typed.replace("2026-03-02", '"2026-03-02"')) == (WAIVER,)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("reason", "raeson", "did you mean `reason`"),
        ('"Known"', '" "', "needs a reason"),
        ('"x = 1"', '""', "needs `path` and `code`"),
        ("by =", 'surroundings = ["x"]\nby =', "not as sayso wrote it"),
        ("[[waiver]]", "<<<<<<< HEAD\n[[waiver]]", "not valid TOML.*line 4"),
        ('"Known"', "[" * 5_000, "nested too deeply"),
    ],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(InputError, match=f"sayso-waivers.toml: .*{cause}"):
        parse_waivers(FILE.replace(old, new))
