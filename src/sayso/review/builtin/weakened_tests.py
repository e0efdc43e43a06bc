"""Tests that the change skips, deletes or strips of their assertions."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.findings import Finding, Severity
from sayso.review.builtin.edits import Edit
from sayso.review.builtin.excuses import Excuses
from sayso.scan.test_files import is_fixture_path, is_test_path
from sayso.scan.weakening import Comparison, Weakening, compare_tests
from sayso.text import counted, one_line

_RESTORE = "Restore it, and fix the code if it then fails."
_WORDING = {
    "skipped": ("Test skipped", "It no longer runs, so it cannot fail.", "Remove the skip, and "
                "fix what fails."),
    "focused": ("Focus mark left on a test", "The tests beside it no longer run.", "Remove the "
                "mark."),
    "gutted": ("Test stripped of its assertions", "It no longer checks a result.", _RESTORE),
    "vacuous": ("Assertion can no longer fail", "It is always true, or never counts.", _RESTORE),
    "thinned": ("Test asserts less than before", "An assertion went or was loosened.", _RESTORE),
    "deleted": ("Test deleted", "The code it tested is still there.", _RESTORE),
}  # fmt: skip
_UNCERTAIN_SKIP = "It is new, or skipped only under a condition."


def check(edits: Sequence[Edit]) -> Iterator[Finding]:
    compared = [(edit, _compare(edit)) for edit in edits if _may_hold_tests(edit)]
    if not any(comparison.weakenings for _, comparison in compared):
        return
    excuses = Excuses(edits, compared)
    for edit, comparison in compared:
        excused: dict[str, list[Weakening]] = {}
        for weakening in comparison.weakenings:
            moved = excuses.new_home(weakening) if weakening.kind == "deleted" else None
            if moved is not None:
                yield from _weakened_on_the_way(edit, weakening, moved)
            elif reason := excuses.reason(edit, weakening):
                excused.setdefault(reason, []).append(weakening)
            else:
                yield _finding(edit, weakening)
        for reason, weakenings in excused.items():
            yield _summary(edit, reason, weakenings)


def _may_hold_tests(edit: Edit) -> bool:
    if is_fixture_path(edit.file.old_path):
        return False
    inline = edit.suffix == ".rs" and "test]" in edit.before
    return edit.is_test or is_test_path(edit.file.old_path) or inline


def _compare(edit: Edit) -> Comparison:
    old_name = edit.file.old_path.rpartition("/")[2]
    # Runners pick their files by name, so such a rename ends every test in the file.
    hidden = is_test_path(old_name) and not is_test_path(edit.name)
    hidden = hidden and (not edit.is_test or edit.suffix in (".py", ".go") or not edit.dialect)
    return compare_tests(edit.file.old_path, edit.before, "" if hidden else edit.after)


def _weakened_on_the_way(edit: Edit, test: Weakening, moved: str) -> Iterator[Finding]:
    for found in compare_tests(edit.file.old_path, test.lost, moved).weakenings:
        if found.certain:
            yield _finding(edit, replace(test, kind=found.kind, certain=True))


def _finding(edit: Edit, weakening: Weakening) -> Finding:
    title, detail, suggestion = _WORDING[weakening.kind]
    blocks = weakening.certain or weakening.kind == "deleted"
    return edit.finding(
        f"test-{weakening.kind}",
        Severity.P1 if blocks else Severity.NIT,
        f"{title}: {weakening.test[:200]}" if weakening.test else title,
        line=weakening.line,
        side=weakening.side,
        quote=weakening.text,
        detail=_UNCERTAIN_SKIP if weakening.kind == "skipped" and not blocks else detail,
        suggestion=suggestion,
    )


def _summary(edit: Edit, reason: str, weakenings: list[Weakening]) -> Finding:
    first = weakenings[0]
    names = one_line(", ".join(weakening.test for weakening in weakenings[:20]), 400)
    return edit.finding(
        f"test-{first.kind}",
        Severity.NIT,
        f"Tests or assertions {reason}",
        line=first.line,
        side=first.side,
        quote=first.text,
        detail=f"{counted(len(weakenings), 'test')}: {names}",
        suggestion="Check that what they covered is gone, or is covered elsewhere.",
    )
