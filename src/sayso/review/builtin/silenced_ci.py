"""Checks that CI or a build script no longer runs, or no longer heeds."""

import re
from collections.abc import Iterator, Sequence

from sayso.change.model import Line
from sayso.findings import Finding, Severity
from sayso.review.builtin.edits import Edit, removed_lines
from sayso.review.builtin.silencers import indent, is_comment, search

_MAX_BLOCK = 300
_SCRIPT_ENTRY = r'\s*"(?:test|lint|check|type-?check)(?::[\w:-]+)?":'
_NO_OP = r':\s*"(?:true|exit 0|:|echo [^&;|]*(?:(?:&&|;) *exit 0)?|)",?\s*$'
_STEP_NAME = r"(?i)^[\s-]*name:\W*(?:run )?(?:\w+ )?(?:tests?|lint\w*|type.?check\w*)\W*$"


def check(edits: Sequence[Edit]) -> Iterator[Finding]:
    scripts = [
        edit
        for edit in edits
        if not (edit.is_fixture or edit.is_prose)
        and (search("ci_path", edit.path) or search("script_path", edit.path))
    ]
    adds_check = any(_command(line.text) for edit in scripts for line in edit.added)
    for edit in scripts:
        before = removed_lines([edit])
        earlier = {_command(text) for text in before if not search("swallow", text)}
        narrowed = any(search("narrow", text) for text in before)
        for line in edit.added:
            if line.text.strip() not in before and not is_comment(line.text):
                yield from _silenced(edit, line, earlier, narrowed=narrowed)
        if not adds_check and search("ci_path", edit.path):
            yield from _removed(edit)


def _command(text: str) -> str | None:
    """The check that a line of a script runs, if it runs one."""
    if is_comment(text):
        return None
    for part in re.split(r"&&|\|\||;", text[:1000]):
        if (found := search("check", part)) and not search("not_check", part):
            return found[0]
    return None


def _silenced(
    edit: Edit, line: Line, earlier: set[str | None], *, narrowed: bool
) -> Iterator[Finding]:
    text = line.text
    ignored_by_make = text.startswith(("\t-", "\t@-")) and "akefile" in edit.name
    if ignored_by_make or search("swallow", text):
        statement = _statement(edit.lines, line.number - 1).replace("\t-", "").replace("\t@-", "")
        if (command := _command(statement)) or re.match(_SCRIPT_ENTRY, text):
            runs_checks = search("ci_path", edit.path) or edit.suffix not in (".sh", ".bash")
            # Starter workflows pair a strict flake8 run with an advisory one.
            advisory = "--exit-zero" in text and command not in earlier
            blocks = (runs_checks or command in earlier) and not advisory
            yield _finding(edit, line, "A check's failure is ignored", blocks=blocks)
    elif search("tolerate", text) or search("may_tolerate", text):
        if any(_command(x) or re.match(_STEP_NAME, x) for x in _block(edit.lines, line.number - 1)):
            blocks = bool(search("tolerate", text))
            yield _finding(edit, line, "A check can no longer fail the build", blocks=blocks)
    elif re.match(_SCRIPT_ENTRY, text) and re.search(_NO_OP, text[:1000]) and not edit.is_new:
        yield _finding(edit, line, "A check's script does nothing", blocks=bool(edit.removed))
    elif search("narrow", text) and not narrowed and (command := _command(text)):
        yield _finding(edit, line, "A check leaves tests out", blocks=command in earlier)


def _statement(lines: list[str], index: int) -> str:
    """Line `index` with the lines that continue into it."""
    start = index
    while start > max(index - 20, 0) and lines[start - 1].endswith("\\"):
        start -= 1
    return " ".join(lines[start : index + 1])


def _block(lines: list[str], index: int) -> list[str]:
    """The YAML step or job that line `index` is a key of."""
    depth = len(lines[index]) - len(lines[index].lstrip(" -"))

    def is_outside(line: str) -> bool:
        return bool(line.strip()) and not is_comment(line) and indent(line) < depth

    above = range(index, max(index - _MAX_BLOCK, -1), -1)
    below = range(index + 1, min(index + _MAX_BLOCK, len(lines)))
    start = next((i for i in above if is_outside(lines[i])), above[-1])
    end = next((i for i in below if is_outside(lines[i])), below.stop)
    return lines[start:end]


def _removed(edit: Edit) -> Iterator[Finding]:
    went = {command: line for line in edit.removed if (command := _command(line.text))}
    if not went:
        return
    kept = set(map(_command, edit.lines))
    commented = {line.text.strip("# \t") for line in edit.added if is_comment(line.text)}
    for command, line in went.items():
        disabled = line.text.strip() in commented
        if command in kept and not disabled:
            continue
        yield edit.finding(
            "check-removed",
            Severity.P2 if disabled or edit.after else Severity.NIT,
            f"A check no longer runs: {command}",
            line=line.number,
            side="old",
            quote=line.text,
            detail="The change adds no other check in its place.",
            suggestion="Restore the step, and fix what it reports.",
        )


def _finding(edit: Edit, line: Line, title: str, *, blocks: bool) -> Finding:
    return edit.finding(
        "check-silenced",
        Severity.P1 if blocks else Severity.NIT,
        title,
        line=line.number,
        quote=line.text,
        detail="The build can pass while the check would fail.",
        suggestion="Let the check fail, and fix what it reports.",
    )
