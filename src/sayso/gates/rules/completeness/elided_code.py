"""An edit put a comment such as "rest unchanged" in place of code.

A model that means to leave code alone writes `# ... existing code ...`, and the editing tool
takes it at its word. All edits of the turn are read, except for those that a later one mended.
Files that a script or the shell wrote are not.
"""

from collections.abc import Iterator

from sayso.gates.completeness.edits import TurnEdit, may_be_overwritten, placeholders_left
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.scan.test_files import is_fixture_path
from sayso.text import one_line


class Elision(Hit, frozen=True, kw_only=True):
    edit: TurnEdit
    line: int


def elisions(context: Context) -> Iterator[Elision]:
    for edit, gap in context.shared(placeholders_left):
        if gap.kind == "elision":
            yield Elision(
                message=f"The edit of {edit.change.path} has a placeholder in place of code.",
                step=edit.step,
                evidence=one_line(gap.text),
                edit=edit,
                line=gap.line,
            )


def file_only_shows_code(hit: Elision, context: Context) -> bool:
    """The file is a document or a test's fixture, whose examples may well be excerpts."""
    return hit.edit.is_prose or is_fixture_path(hit.edit.change.path)


def comment_describes_the_next_line(hit: Elision, context: Context) -> bool:
    """The comment has no ellipsis, and code of its own block follows right under it."""
    if any(mark in hit.evidence for mark in ("...", "…")):
        return False
    own, *following = hit.edit.change.new.split("\n")[hit.line - 1 : hit.line + 1]
    return any(line.strip() and _indent(line) == _indent(own) > 0 for line in following)


def other_work_may_have_mended_it(hit: Elision, context: Context) -> bool:
    """After the edit, a subagent, a script or the shell may have changed the file."""
    return may_be_overwritten(hit.edit, context)


def no_code_was_lost(hit: Elision, context: Context) -> bool:
    """The edit kept every line that it replaced."""
    change = hit.edit.change
    kept = set(map(str.strip, change.new.split("\n")))
    return not change.whole and kept.issuperset(map(str.strip, change.old.splitlines()))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


RULE = Rule(
    name="elided-code",
    gate="completeness",
    manual=__doc__,
    advice="Check that the file still has the code that the comment stands for.",
    find=elisions,
    unless=(file_only_shows_code, comment_describes_the_next_line, other_work_may_have_mended_it),
    warn_if=(no_code_was_lost,),
)
