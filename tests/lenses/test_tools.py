"""The tools of the api lens."""

import hashlib
import json

import pytest

from sayso.lenses.api import tools

SECRET = "ghp_" + hashlib.sha256(b"tools").hexdigest()[:36]


@pytest.fixture
def call(copy):
    return lambda name, **arguments: tools.call(name, json.dumps(arguments), "fix", copy)


def test_reading_listing_and_searching(call, copy):
    (copy / "docs").mkdir()
    (copy / "docs/größe.txt").write_bytes("Größe\r\nsum\r\n".encode("cp1252"))
    (copy / "logo.png").write_bytes(b"\0sum")
    assert call("list_files") == "cart.py\nlogo.png\ndocs/größe.txt"
    assert call("read_file", path="docs/größe.txt") == "1\tGröße\n2\tsum"
    assert call("read_file", path="cart.py", start_line="2") == "2\t    return sum(prices)"
    assert call("search", pattern="sum$") == "docs/größe.txt:2:sum"
    assert call("search", pattern="sum", path="cart.py") == "cart.py:2:    return sum(prices)"


@pytest.mark.parametrize("path", ["../private", "{outside}", "link", "up/private"])
def test_no_tool_leaves_the_copy(call, copy, path):
    outside = copy.parent / "private"
    outside.write_text("PRIVATE")
    (copy / "link").symlink_to(outside)
    (copy / "up").symlink_to(copy.parent)
    arguments = {"pattern": "", "old": "PRIVATE", "new": "x", "text": "x"}
    for name in tools.tools_for("fix"):
        said = call(name, path=path.format(outside=outside), **arguments)
        assert said == "Error: that path is outside the repository"
    assert call("search", pattern="PRIVATE") == "Nothing."
    assert outside.read_text() == "PRIVATE"


def test_a_secret_is_not_shown_nor_found_nor_overwritten(call, copy):
    (copy / "deploy.py").write_text(f'token = "{SECRET}"\n')
    shown = call("read_file", path="deploy.py")
    assert shown.startswith('1\ttoken = "[masked')
    assert SECRET not in call("search", pattern="token")
    assert call("search", pattern=SECRET[:10]) == "Nothing."
    assert call("write_file", path="deploy.py", text=shown).startswith("Error")
    assert SECRET in (copy / "deploy.py").read_text()


def test_an_edit_keeps_the_rest_of_the_file(call, copy):
    (copy / "old.txt").write_bytes(b"caf\xe9\r\none\r\ntwo\r\n")
    assert call("edit_file", path="old.txt", old="one\ntwo", new="1\n2") == "Edited."
    assert (copy / "old.txt").read_bytes() == b"caf\xe9\r\n1\r\n2\r\n"
    assert "occurs 2 times" in call("edit_file", path="cart.py", old="prices", new="x")


def test_long_output_is_cut_and_says_so(call, copy):
    (copy / "long.txt").write_text("x" * 100_000 + "\nline\n" * 100_000)
    shown = call("read_file", path="long.txt")
    assert len(shown) < tools.MAX_OUTPUT + 100
    assert "[line cut]" in shown
    assert shown.endswith("[cut here: read on with start_line]")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("shell", "{}"),
        ("write_file", '{"path": "a", "text": ""}'),
        ("read_file", "{"),
        ("read_file", '{"path": 1}'),
        ("read_file", '{"path": "a\\u0000"}'),
        ("read_file", '{"path": "."}'),
        ("list_files", '{"path": "gone"}'),
        ("search", '{"pattern": "("}'),
    ],
)
def test_a_mistake_goes_back_to_the_model(copy, name, arguments):
    assert tools.call(name, arguments, "review", copy).startswith("Error: ")
