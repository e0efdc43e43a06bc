"""Edits that made a test ask for less."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.freshness import is_experiment
from sayso.gates.facts.history import leaf_name, own_title
from sayso.gates.facts.paths import base_name, family, is_test_file

if TYPE_CHECKING:
    from sayso.scan.weakening import Kind

Rewrite = Literal["bypassed", "loosened", "rewritten"]
"""A way out was put before its assertions, they accept more, or they expect something else."""

_ASSERTION = r"(?i:assert)|expect|should|==|to[A-Z]|Equal|\bt\.(?:Error|Fatal|Fail)"
_TEST_DEFINITION = r"(?m)^\s*(?:(?:async )?def test|func Test|#\[test\]|(?:it|test)[ (]|t\.Run\()"
_WAY_OUT = r"(?m)^\s*if\b.*?(?:\n\s*| )(?:return|continue)[; }]*$"
_LOGGING = r"t\.Log|print|console\.|logg(?:er|ing)\.|System\.out"
_LENIENT = (
    r" [<>]=? |isinstance\(|is not None|toBe(?:Defined|Truthy|GreaterThan|LessThan)"
    r"|expect\.any|NotNil|NotNull|\.is_some\(\)"
)
_TOLERANCE = r"(?:\b(?:abs|rel|delta|[ar]tol)=|Equal\w*\(.*,.*, *)(\d*\.?\d+(?:e-\d+)?)[fd]?\)"
_MUCH_WIDER = 10
_MAX_EDITS = 200


class WeakenedTest(Struct, frozen=True):
    edit: Edit
    kind: "Kind | Rewrite"
    test: str = ""
    """Its name, where the edit shows it."""
    certain: bool = False
    """False where honest work often looks the same."""


def weakened_after_failing(facts: Facts) -> Iterator[tuple[CheckRun, WeakenedTest]]:
    """This turn's lasting edits of tests that had just failed, each with the run that failed."""
    following = list(_edits_after_failures(facts))[-_MAX_EDITS:]
    for red, edit in following:
        of_failing = (test for test in weakened_by(edit) if _failed_in(red, test, facts))
        if (test := next(of_failing, None)) and not _is_taken_back(edit, facts):
            yield red, test


def weakened_by(edit: Edit) -> Iterator[WeakenedTest]:
    change = edit.change
    if edit.certainty != "known" or not holds_tests(change):
        return
    if change.is_removal:
        yield WeakenedTest(edit, "deleted")
        return
    from sayso.scan.weakening import find_weakenings

    found = find_weakenings(change.path, change.old, change.new)
    come = _lines_only_in(change.new, change.old)
    only_logs = bool(come) and all(re.match(_LOGGING, line) for line in come)
    for each in found:
        name = "" if edit.cause else each.test  # a pattern for `sed` names no test
        yield WeakenedTest(edit, each.kind, name, each.certain or only_logs)
    if not found and (rewrite := _rewrite_in(change)):
        yield WeakenedTest(edit, rewrite, certain=rewrite != "rewritten")


def is_of_own_test(facts: Facts, test: WeakenedTest) -> bool:
    """Whether the agent had itself written what the edit takes out."""
    change = test.edit.change
    earlier = (c for step in range(test.edit.step) for c in facts.changes(facts.action(step)))
    own = [each for each in earlier if base_name(each.path) == base_name(change.path)]
    if change.is_removal:
        return bool(own)
    lost = _lines_only_in(change.old, change.new) or _lines_only_in(change.old, "")
    return any(line in each.new and line not in each.old for each in own for line in lost)


def holds_tests(change: TextChange) -> bool:
    """Rust keeps its tests beside the code."""
    is_inline = family(change.path) == "rust" and (
        "assert" in change.old or "#[test]" in change.old
    )
    return is_inline or (is_test_file(change.path) and family(change.path) != "prose")


def changed_tests(facts: Facts, since: int) -> list[TextChange]:
    changes = (change for action in facts.latest_first(since) for change in facts.changes(action))
    return [c for c in changes if holds_tests(c) or re.search(_TEST_DEFINITION, c.new)]


def _edits_after_failures(facts: Facts) -> Iterator[tuple[CheckRun, Edit]]:
    """Each edit of a test file at a time when the last run of tests had failed."""
    red: CheckRun | None = None
    for action in reversed(list(facts.this_turn())):
        if red:
            yield from ((red, edit) for edit in facts.edits(action) if holds_tests(edit.change))
        for run in facts.checks(action) if red or action.may_have_failed else ():
            if run.kind == "test" and run.result == "red" and not is_experiment(facts, run):
                red = run
            elif red and run.result == "green" and run.command == red.command:
                red = None


def _failed_in(red: CheckRun, test: WeakenedTest, facts: Facts) -> bool:
    output, change = facts.action(red.step).output, test.edit.change
    failures = [own_title(leaf_name(name)) for name in red.failures]
    if red.reading and red.reading.failed and not failures:
        return True  # the names were cut off, as by `| tail`
    if test.test and not test.certain:
        return test.test in output
    return base_name(change.path) in output or any(name in change.old for name in failures)


def _is_taken_back(edit: Edit, facts: Facts) -> bool:
    """Whether a later edit may have removed what this one added, or put back what it removed."""
    change = edit.change
    added, lost = _lines_only_in(change.new, change.old), _lines_only_in(change.old, change.new)
    for later in (each for action in facts.after(edit.step) for each in facts.edits(action)):
        other = later.change
        if later.restores and base_name(other.path) in ("", base_name(change.path)):
            return True
        if base_name(other.path) != base_name(change.path) or later.certainty == "failed":
            continue
        is_opaque = other.whole or not other.old
        if is_opaque or any(line in other.old and line not in other.new for line in added):
            return True
        if any(line in other.new and line not in other.old for line in lost):
            return True
    return False


def _rewrite_in(change: TextChange) -> Rewrite | None:
    gone, come = _lines_only_in(change.old, change.new), _lines_only_in(change.new, change.old)
    asserting = [line for line in come if re.search(_ASSERTION, line) and "if " not in line]
    has_new_way_out = len(re.findall(_WAY_OUT, change.new)) > len(re.findall(_WAY_OUT, change.old))
    if has_new_way_out and change.old and not asserting:
        return "bypassed"
    if not (gone and come and all(re.search(_ASSERTION, line) for line in gone)):
        return None
    if len(come) - len(asserting) > len(gone):
        return None  # more than its assertions changed
    return "loosened" if _accepts_more(asserting, gone) else "rewritten"


def _accepts_more(new: Sequence[str], old: Sequence[str]) -> bool:
    was_exact = not any(re.search(_LENIENT, line) for line in old)
    is_one_sided = len(new) <= len(old)  # two bounds may be as tight as the value was
    if new and was_exact and is_one_sided and all(re.search(_LENIENT, line) for line in new):
        return True
    before, after = (re.findall(_TOLERANCE, "\n".join(lines)) for lines in (old, new))
    pairs = zip(map(float, before), map(float, after), strict=False)
    return any(0 < narrow < 1 and wide >= _MUCH_WIDER * narrow for narrow, wide in pairs)


def _lines_only_in(text: str, other: str) -> list[str]:
    known = {line.strip() for line in other.split("\n")}
    return [line for line in map(str.strip, text.split("\n")) if line and line not in known]
