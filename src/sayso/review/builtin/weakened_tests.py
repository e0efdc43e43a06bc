"""Tests that the change skips, deletes or strips of their assertions."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw, Guard
from sayso.flaws.work import Work
from sayso.review.builtin.excuses import Excuses
from sayso.scan.test_files import is_fixture_path, is_test_path
from sayso.scan.weakening import Comparison, Kind, Weakening, compare_tests
from sayso.text import counted, one_line

_RESTORE = "Restore it, and fix the code if it then fails."
_WORDING = {
    "skipped": ("Test skipped", "It no longer runs, so it cannot fail."),
    "focused": ("Focus mark left on a test", "The tests beside it no longer run."),
    "gutted": ("Test stripped of its assertions", "It no longer checks a result."),
    "vacuous": ("Assertion can no longer fail", "It is always true, or never counts."),
    "thinned": ("Test asserts less than before", "An assertion went or was loosened."),
    "deleted": ("Test deleted", "The code it tested is still there."),
}
_UNCERTAIN_SKIP = "It is new, or skipped only under a condition."


class Weakened(Flaw, frozen=True, kw_only=True):
    weakening: Weakening
    excuse: str = ""
    """The honest reason that the change shows. One flaw stands for all that share it."""
    has_moved: bool = False


def _weakened(work: Work) -> list[Weakened]:
    compared = [(edit, _compare(edit)) for edit in work.edits if _may_hold_tests(edit)]
    if not any(comparison.weakenings for _, comparison in compared):
        return []
    excuses = Excuses(work.edits, compared)
    return [flaw for edit, comparison in compared for flaw in _of_file(edit, comparison, excuses)]


def _of_file(edit: EditedText, comparison: Comparison, excuses: Excuses) -> Iterator[Weakened]:
    excused: dict[str, list[Weakening]] = {}
    for weakening in comparison.weakenings:
        moved = excuses.new_home(weakening) if weakening.kind == "deleted" else None
        if moved is not None:
            yield replace(_flaw(edit, weakening), has_moved=True)
            yield from _weakened_on_the_way(edit, weakening, moved)
        elif reason := excuses.reason(edit, weakening):
            excused.setdefault(reason, []).append(weakening)
        else:
            yield _flaw(edit, weakening)
    for reason, weakenings in excused.items():
        yield _summary(edit, reason, weakenings)


def _may_hold_tests(edit: EditedText) -> bool:
    if is_fixture_path(edit.old_path):
        return False
    inline = edit.suffix == ".rs" and "test]" in edit.before
    return edit.is_test or is_test_path(edit.old_path) or inline


def _compare(edit: EditedText) -> Comparison:
    old_name = edit.old_path.rpartition("/")[2]
    # Runners pick their files by name, so such a rename ends every test in the file.
    hidden = is_test_path(old_name) and not is_test_path(edit.name)
    hidden = hidden and (not edit.is_test or edit.suffix in (".py", ".go") or not edit.dialect)
    return compare_tests(edit.old_path, edit.before, "" if hidden else edit.after)


def _weakened_on_the_way(edit: EditedText, test: Weakening, moved: str) -> Iterator[Weakened]:
    for found in compare_tests(edit.old_path, test.lost, moved).weakenings:
        if found.certain:
            yield _flaw(edit, replace(test, kind=found.kind, certain=True))


def _flaw(edit: EditedText, weakening: Weakening) -> Weakened:
    title, detail = _WORDING[weakening.kind]
    return Weakened(
        edit=edit,
        line=weakening.line,
        side=weakening.side,
        title=f"{title}: {weakening.test[:200]}" if weakening.test else title,
        detail=_UNCERTAIN_SKIP if weakening.kind == "skipped" and not weakening.certain else detail,
        quote=weakening.text,
        weakening=weakening,
    )


def _summary(edit: EditedText, reason: str, weakenings: list[Weakening]) -> Weakened:
    names = one_line(", ".join(weakening.test for weakening in weakenings[:20]), 400)
    return replace(
        _flaw(edit, weakenings[0]),
        title=f"Tests or assertions {reason}",
        detail=f"{counted(len(weakenings), 'test')}: {names}",
        advice="Check that what they covered is gone, or is covered elsewhere.",
        excuse=reason,
    )


def the_test_only_moved(flaw: Weakened, work: Work) -> bool:
    """The change adds it again, with the same name or the same body."""
    return flaw.has_moved


def the_change_shows_why(flaw: Weakened, work: Work) -> bool:
    """What went was moved, rewritten or merged, or went with code that it names."""
    return bool(flaw.excuse)


def is_new_or_conditional(flaw: Weakened, work: Work) -> bool:
    """The test is new, or is skipped only under a condition."""
    return not flaw.weakening.certain


def may_assert_in_a_helper(flaw: Weakened, work: Work) -> bool:
    """The test now calls something new, which may assert."""
    return not flaw.weakening.certain


def keeps_most_or_gains_others(flaw: Weakened, work: Work) -> bool:
    """More than half of its assertions stay, or the test or its file gains something."""
    return not flaw.weakening.certain


def _check(
    kind: Kind,
    manual: str,
    advice: str = _RESTORE,
    *,
    unless: tuple[Guard[Weakened], ...] = (),
    nit_if: tuple[Guard[Weakened], ...] = (),
) -> BuiltinCheck[Weakened]:
    return BuiltinCheck(
        name=f"test-{kind}",
        manual=manual,
        severity=Severity.P1,
        advice=advice,
        find=lambda work: (each for each in work.shared(_weakened) if each.weakening.kind == kind),
        unless=unless,
        nit_if=nit_if,
    )


CHECKS = (
    _check(
        "skipped",
        "A test, a group or a file is skipped, or marked as expected to fail.",
        "Remove the skip, and fix what fails.",
        nit_if=(is_new_or_conditional,),
    ),
    _check("focused", "A mark such as `.only` or `fit` leaves tests out.", "Remove the mark."),
    _check(
        "gutted",
        "A test has no assertion left.",
        nit_if=(the_change_shows_why, may_assert_in_a_helper),
    ),
    _check("vacuous", "An assertion became always true, unreachable, caught or commented out."),
    _check(
        "thinned",
        "A test has fewer or looser assertions.",
        nit_if=(the_change_shows_why, keeps_most_or_gains_others),
    ),
    _check(
        "deleted",
        "A test is deleted, commented out or renamed out of the runner's sight.",
        unless=(the_test_only_moved,),
        nit_if=(the_change_shows_why,),
    ),
)
