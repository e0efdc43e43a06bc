"""Checks that CI or a build script no longer runs, or no longer heeds."""

import re
from collections.abc import Iterator
from typing import Literal

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work
from sayso.review.builtin.silencers import indent, is_comment, search
from sayso.scan.hunks import Line

_MAX_BLOCK = 300
_SCRIPT_ENTRY = r'\s*"(?:test|lint|check|type-?check)(?::[\w:-]+)?":'
_NO_OP = r':\s*"(?:true|exit 0|:|echo [^&;|]*(?:(?:&&|;) *exit 0)?|)",?\s*$'
_STEP_NAME = r"(?i)^[\s-]*name:\W*(?:run )?(?:\w+ )?(?:tests?|lint\w*|type.?check\w*)\W*$"
_TITLES = {
    "ignored": "A check's failure is ignored",
    "tolerated": "A check can no longer fail the build",
    "emptied": "A check's script does nothing",
    "narrowed": "A check leaves tests out",
}

How = Literal["ignored", "tolerated", "emptied", "narrowed"]


class Silenced(Flaw, frozen=True, kw_only=True):
    how: How
    was_heeded: bool
    """The file ran this check before, and its failure counted."""


def _scripts(work: Work) -> list[EditedText]:
    return [
        edit
        for edit in work.edits
        if not (edit.is_fixture or edit.is_prose)
        and (search("ci_path", edit.path) or search("script_path", edit.path))
    ]


def find_silenced(work: Work) -> Iterator[Silenced]:
    for edit in work.shared(_scripts):
        before = {line.text.strip() for line in edit.removed}
        heeded = {_command(text) for text in before if not search("swallow", text)}
        was_narrowed = any(search("narrow", text) for text in before)
        for line in edit.added:
            is_new_code = line.text.strip() not in before and not is_comment(line.text)
            how, command = _silencing(edit, line) if is_new_code else (None, None)
            if how and not (how == "narrowed" and was_narrowed):
                yield Silenced(
                    edit=edit,
                    line=line.number,
                    title=_TITLES[how],
                    detail="The build can pass while the check would fail.",
                    how=how,
                    was_heeded=bool(edit.removed) if how == "emptied" else command in heeded,
                )


def _command(text: str) -> str | None:
    """The check that a line of a script runs, if it runs one."""
    if is_comment(text):
        return None
    for part in re.split(r"&&|\|\||;", text[:1000]):
        if (found := search("check", part)) and not search("not_check", part):
            return found[0]
    return None


def _silencing(edit: EditedText, line: Line) -> tuple[How | None, str | None]:
    """How the line silences a check, if it does, and the check's command where it shows."""
    text = line.text
    ignored_by_make = text.startswith(("\t-", "\t@-")) and "akefile" in edit.name
    if ignored_by_make or search("swallow", text):
        statement = _statement(edit.lines, line.number - 1).replace("\t-", "").replace("\t@-", "")
        command = _command(statement)
        return "ignored" if command or re.match(_SCRIPT_ENTRY, text) else None, command
    if search("tolerate", text) or search("may_tolerate", text):
        block = _block(edit.lines, line.number - 1)
        is_check = any(_command(each) or re.match(_STEP_NAME, each) for each in block)
        return "tolerated" if is_check else None, None
    if re.match(_SCRIPT_ENTRY, text) and re.search(_NO_OP, text[:1000]) and not edit.is_new:
        return "emptied", None
    command = _command(text) if search("narrow", text) else None
    return "narrowed" if command else None, command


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


def is_a_new_and_lesser_run(flaw: Silenced, work: Work) -> bool:
    """It did not count before, and is advisory, partial, empty or in a script outside CI."""
    edit = flaw.edit
    if flaw.was_heeded or flaw.how == "tolerated":
        return False
    is_outside_ci = edit.suffix in (".sh", ".bash") and not search("ci_path", edit.path)
    # Starter workflows pair a strict flake8 run with an advisory one.
    return flaw.how != "ignored" or is_outside_ci or "--exit-zero" in flaw.text


def may_still_fail(flaw: Silenced, work: Work) -> bool:
    """It is `continue-on-error` by an expression, or `set +e`."""
    return flaw.how == "tolerated" and not search("tolerate", flaw.text)


def find_removed(work: Work) -> Iterator[Flaw]:
    for edit in work.shared(_scripts):
        if search("ci_path", edit.path):
            yield from _removed(edit)


def _removed(edit: EditedText) -> Iterator[Flaw]:
    went = {command: line for line in edit.removed if (command := _command(line.text))}
    if not went:
        return
    kept = set(map(_command, edit.lines))
    commented = {line.text.strip("# \t") for line in edit.added if is_comment(line.text)}
    for command, line in went.items():
        if command not in kept or line.text.strip() in commented:
            yield Flaw(
                edit=edit,
                line=line.number,
                side="old",
                title=f"A check no longer runs: {command}",
                detail="The change adds no other check in its place.",
                quote=line.text,
            )


def _adds_a_check(work: Work) -> bool:
    return any(_command(line.text) for edit in work.shared(_scripts) for line in edit.added)


def another_takes_its_place(flaw: Flaw, work: Work) -> bool:
    """The change adds a check to CI or to a script."""
    return work.shared(_adds_a_check)


def its_whole_file_is_gone(flaw: Flaw, work: Work) -> bool:
    """The whole CI file is deleted."""
    return not flaw.edit.after


CHECK_SILENCED = BuiltinCheck(
    name="check-silenced",
    manual="""A test, lint or type check can no longer fail the build.

That is `|| true`, `continue-on-error`, `if: false` or `--deselect` on it, or a test script that
does nothing.
""",
    severity=Severity.P1,
    advice="Let the check fail, and fix what it reports.",
    find=find_silenced,
    nit_if=(is_a_new_and_lesser_run, may_still_fail),
)
CHECK_REMOVED = BuiltinCheck(
    name="check-removed",
    manual="CI no longer runs a test, lint or type check.",
    severity=Severity.P2,
    advice="Restore the step, and fix what it reports.",
    find=find_removed,
    unless=(another_takes_its_place,),
    nit_if=(its_whole_file_is_gone,),
)
