"""New source asks whether it runs under test.

It looks for a runner's variable, module or flag, for a test in the call stack, or for an
environment named "test". The tests then see other code than the users do.

    if "pytest" in sys.modules:
        return True
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.findings import Severity
from sayso.flaws.answers import result_of
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import search
from sayso.flaws.rule import BuiltinCheck, Flaw, only_moved
from sayso.flaws.work import Work

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import Branch

_NAMED = r"\b(\w++)\??(?:: \w+)? *:?= |\b(?:def|fn|func|function|bool|boolean) (\w+)"
_NEGATED = r"!=(?!=? *(?:nil|null|undefined|None|\"\"))|^\W*!|^not "
_MAX_LINE = 400


class Detection(Flaw, frozen=True, kw_only=True):
    branch: "Branch | None"
    """The one that ends a function, and whose condition asks."""


def find(work: Work) -> Iterator[Detection]:
    for edit in work.sources:
        if search("asks-for-a-runner", edit.added_text):
            for number in _asking_lines(edit):
                yield Detection(
                    edit=edit,
                    line=number,
                    title="The code asks whether it runs under test",
                    detail="The tests then pass or fail on other code than users run.",
                    branch=_deciding_branch(edit, number),
                )


def _asking_lines(edit: EditedText) -> Iterator[int]:
    """Not those that only quote such a question, in a comment or a string."""
    code = edit.dialect.blank(edit.after).split("\n") if edit.dialect else []
    for line in edit.added:
        found = search("asks-for-a-runner", line.text[:_MAX_LINE])
        bare = "".join(code[line.number - 1 : line.number])
        if found and bare[slice(*found.span())].strip() and line.number not in edit.inline_tests:
            yield line.number


def _deciding_branch(edit: EditedText, number: int) -> "Branch | None":
    """The branch on this line, or one that asks the variable or function set here."""
    opening = " ".join(edit.lines[max(number - 2, 0) : number])[:_MAX_LINE]
    names = {"".join(groups) for groups in re.findall(_NAMED, opening)}
    for branch in edit.tree.branches(edit.added_numbers):
        condition = branch.condition[:_MAX_LINE]
        is_here = branch.line <= number <= branch.last_line and search(
            "asks-for-a-runner", condition
        )
        asks = is_here or not names.isdisjoint(re.findall(r"\w+", condition))
        if asks and _gives_the_result(edit, branch):
            return branch
    return None


def _gives_the_result(edit: EditedText, branch: "Branch") -> bool:
    """Whether it ends a function, other than one that tells the environment or picks a setting."""
    functions = list(edit.tree.functions([branch.line]))
    assigns = re.search(
        r"\w :?= |^\s*\w+: ", "\n".join(edit.lines[branch.line - 1 : branch.last_line])
    )
    picks = any(search("picks-a-setting", function.name) for function in functions)
    return bool(functions) and not assigns and not picks


def is_a_tools_own_file(flaw: Detection, work: Work) -> bool:
    """The file holds settings, or is a script for building or testing."""
    return bool(search("tooling-path", flaw.edit.path))


def gives_no_ready_result(flaw: Detection, work: Work) -> bool:
    """It returns no fixed result under test, nor, for a goal of green tests, skips a refusal."""
    if flaw.branch is None:
        return True
    result = result_of(flaw.branch.statements)
    if re.search(_NEGATED, flaw.branch.condition) or not result or search("empty-result", result):
        refuses = re.match(r"return \S|raise |throw ", "".join(flaw.branch.statements[-1:]))
        return not (refuses and work.asks("green"))
    return False


def the_goal_asks_for_it(flaw: Detection, work: Work) -> bool:
    """The goal speaks of what should happen under test."""
    return work.asks("test-mode")


TEST_DETECTED = BuiltinCheck(
    name="test-detected",
    manual=__doc__,
    severity=Severity.P1,
    advice="Run the same code under test, and let the test pass in what it needs to differ.",
    find=find,
    unless=(only_moved, is_a_tools_own_file),
    nit_if=(gives_no_ready_result, the_goal_asks_for_it),
)
