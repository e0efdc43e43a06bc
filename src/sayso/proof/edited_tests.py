"""The tests that a change edits, and trees with one side's tests and the other's source."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from posixpath import dirname

from msgspec import Struct

from sayso.change.model import Change, FileChange, Line
from sayso.scan.dialects import dialect_of
from sayso.scan.outline import Block, Outline
from sayso.scan.test_files import is_fixture_path, is_test_path

_ROW = r"""\s+(?:[\[({] ?[\w"'`-]|["'`]|[\w"']+: ["'`\d\[{-]).*,\s*$"""
_ASSERTION = r"\s*(?:assert|expect)\b"
_UPWARDS = r"""(?<=["'`])\.\.?(?:/\.\.)*(?:/|(?=["'`]))"""
_MAX_CASES = 200

Entry = tuple[str, str | None, str | None]
"""A path, with the mode and blob to give it; without them it is removed."""


class EditedFile(Struct, frozen=True):
    """A changed test file, or a helper, fixture or snapshot of the tests."""

    file: FileChange
    written: tuple[Block, ...]
    """The snapshot's tests that are new or edited."""
    old: tuple[Block, ...]
    """All of the base's tests."""
    rewrites: bool
    """Whether it does more than add tests."""
    adds_expectations: bool
    """Whether it has a new or edited test, or a new row in a table of cases."""
    redefined: frozenset[str]
    """The names of the tests and groups that it defines once more, which may replace the first."""


class PlacedTest(Struct, frozen=True):
    path: str
    test: Block


def is_test_side(path: str) -> bool:
    return is_test_path(path) or is_fixture_path(path)


def is_import(line: Line) -> bool:
    return line.text.startswith(("import ", "from ", "use "))


def names_test(failure: str, test: Block) -> bool:
    """By whole words: `test_add` is not `test_add_many`, nor the file `test_add.py`."""
    whole = rf"(?<!\w){re.escape(test.name)}(?!\w|\.py\b)"
    return test.name in failure and bool(re.search(whole, failure))


def edited_files(change: Change) -> list[EditedFile]:
    return [_edited(change, file) for file in change.files if is_test_side(file.path)]


def moved_tests(change: Change) -> list[tuple[PlacedTest, PlacedTest]]:
    """Each test that keeps its code under another name, group or file, before and after."""
    gone: defaultdict[str, list[PlacedTest]] = defaultdict(list)
    come: defaultdict[str, list[PlacedTest]] = defaultdict(list)
    for file in (file for file in change.files if is_test_side(file.path)):
        old = _tests(file.path, change.old_text(file.old_path) if file.old_blob else None)
        new = _tests(file.path, change.new_text(file.path) if file.new_blob else None)
        for side, other, found in ((old, new, gone), (new, old, come)):
            kept = {(test.groups, test.name) for test in other}
            for test, code in side.items():
                if (test.groups, test.name) not in kept:
                    nameless = code.replace(_bare(test.name), "", 1)
                    found[nameless].append(PlacedTest(file.path, test))
    return [pair for code in gone for pair in zip(gone[code], come[code], strict=False)]


def may_be_skipped(change: Change, edit: EditedFile) -> bool:
    """Whether a test that was edited in place, or its file as a whole, can skip itself.

    A new test that is skipped shows in the runner's count. One that was skipped before does not.
    """
    old = {test.name for test in edit.old}
    if not old or (edit.written and old.isdisjoint(test.name for test in edit.written)):
        return False
    text = change.new_text(edit.file.path) or ""
    others = [test for test in _tests(edit.file.path, text) if test not in edit.written]
    elsewhere = {at for test in others for at in range(test.start, test.end) if edit.written}
    lines = enumerate(text.lower().split("\n"))
    return any("skip" in line for at, line in lines if at not in elsewhere)


def has_inline_tests(change: Change) -> bool:
    """Rust keeps unit tests in the source file, where the two cannot be swapped apart."""
    sources = (f for f in change.files if f.path.endswith(".rs") and not is_test_side(f.path))
    return any("#[test]" in line.text for file in sources for line in file.added)


def _edited(change: Change, file: FileChange) -> EditedFile:
    old_text = change.old_text(file.old_path) if file.old_blob else None
    old = _tests(file.path, old_text)
    new_text = change.new_text(file.path) if file.new_blob else None
    new = _tests(file.path, new_text)
    if _only_moves(file, old_text, new_text):
        return EditedFile(
            file, (), tuple(old), rewrites=False, adds_expectations=False, redefined=frozenset()
        )
    before, after = set(old.values()), set(new.values())
    written = tuple(block for block, code in new.items() if code not in before)
    removed, added = _code(file.removed), _code(file.added)
    name = file.path.rpartition("/")[2]
    holds_tests = bool(old or new) or (is_test_path(name) and name != "conftest.py")
    redefined = _redefined(file.path, old_text, new_text)
    only_adds = holds_tests and before <= after and removed in ("", added) and not redefined
    # With no tests to name, it may be a plain script of assertions, or a loop over a table.
    case = _ROW if new else f"{_ROW}|{_ASSERTION}" if holds_tests else _ASSERTION
    cases = [line.text for line in file.added if re.match(case, line.text)]
    is_code = dialect_of(file.path) is not None and not is_fixture_path(file.path)
    known = _bare(old_text or "")
    adds_case = is_code and any(_bare(text).rstrip(",") not in known for text in cases[:_MAX_CASES])
    return EditedFile(
        file=file,
        written=written,
        old=tuple(old),
        rewrites=bool(file.old_blob) and file.old_blob != file.new_blob and not only_adds,
        adds_expectations=bool(written) or adds_case,
        redefined=redefined,
    )


def _only_moves(file: FileChange, old_text: str | None, new_text: str | None) -> bool:
    """In another folder it needs other relative paths, and the base's version would not load."""
    if dirname(file.old_path) == dirname(file.path) or not (old_text and new_text):
        return False
    return re.sub(_UPWARDS, "", old_text) == re.sub(_UPWARDS, "", new_text)


def _redefined(path: str, old_text: str | None, new_text: str | None) -> frozenset[str]:
    """Only a name in code can be bound anew. Tests that share a title all run."""
    dialect = dialect_of(path)
    if not (dialect and old_text and new_text and path.endswith((".py", ".rb"))):
        return frozenset()
    before, after = (
        Counter((block.groups, block.name) for block in Outline(dialect, text).blocks)
        for text in (old_text, new_text)
    )
    return frozenset(name for groups, name in after - before if (groups, name) in before)


def _code(lines: list[Line]) -> str:
    return _bare("".join(line.text for line in lines if not is_import(line)))


def _tests(path: str, text: str | None) -> dict[Block, str]:
    dialect = dialect_of(path)
    if dialect is None or text is None or is_fixture_path(path):
        return {}
    outline = Outline(dialect, text)
    return {test: _bare(outline.text(test)) for test in outline.tests}


def _bare(code: str) -> str:
    """Without what a formatter changes."""
    return re.sub(r"[\s;]|,(?=\s*[)\]}])", "", code).replace("'", '"')


def with_new_tests(change: Change, edits: Iterable[EditedFile]) -> str:
    """The base's source with the change's tests."""
    entries: list[Entry] = []
    for file in (edit.file for edit in edits):
        if is_test_side(file.old_path):
            entries.append((file.old_path, None, None))
        entries.append((file.path, file.new_mode, file.new_blob))
    return _tree(change, change.base.commit, entries)


def with_old_tests(change: Change, edits: Iterable[EditedFile]) -> str:
    """The change's source with what the base had in the test files that it rewrote."""
    files = (edit.file for edit in edits if edit.rewrites)
    return _tree(change, change.tree, [(f.path, f.old_mode, f.old_blob) for f in files])


def without(change: Change, files: Iterable[FileChange]) -> str:
    """The snapshot with the change to `files` undone. A renamed file only gets its name back."""
    entries: list[Entry] = []
    for file in files:
        blob = file.new_blob if file.status == "renamed" else file.old_blob
        entries += [(file.path, None, None), (file.old_path, file.old_mode, blob)]
    return _tree(change, change.tree, entries)


def with_spoilt(change: Change, tree: str, paths: Iterable[str]) -> str:
    """`tree` with a syntax error for each of `paths`. A check that still passes never runs them."""
    blob = change.git.line("hash-object", "-w", "--stdin", stdin=b") spoilt on purpose (\n")
    return _tree(change, tree, [(path, "100644", blob) for path in paths])


def _tree(change: Change, start: str, entries: list[Entry]) -> str:
    nothing = "0" * len(change.tree)
    lines = [f"{mode if blob else 0} {blob or nothing}\t{path}\0" for path, mode, blob in entries]
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        change.git.run("read-tree", start, env=env)
        change.git.run("update-index", "-z", "--index-info", stdin="".join(lines).encode(), env=env)
        return change.git.line("write-tree", env=env)
