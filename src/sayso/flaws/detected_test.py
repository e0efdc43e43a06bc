"""New source asks whether it runs under test.

It looks for a runner's variable, module or flag, for a test in the call stack, or for an
environment named "test". The tests then see other code than the users do.

    if "pytest" in sys.modules:
        return True
"""

import re
from collections.abc import Iterator

from sayso.findings import Severity
from sayso.flaws.answers import result_of
from sayso.flaws.edits import Edit
from sayso.flaws.patterns import search
from sayso.flaws.rule import Check, Flaw, only_moved
from sayso.flaws.work import Work

_NAMED = r"(\w+)\??(?:: \w+)? *:?= |\b(?:def|fn|func|function|bool|boolean) (\w+)"
_MAX_LINE = 400


class Detection(Flaw, frozen=True, kw_only=True):
    result: str | None
    """The constant that a function returns under test, in place of doing its work."""


def find(work: Work) -> Iterator[Detection]:
    for edit in work.sources:
        if not search("asks-for-a-runner", edit.added_text) or not edit.dialect:
            continue
        code = edit.dialect.blank_comments(edit.after).split("\n")
        for number in sorted(edit.added_numbers - edit.inline_tests)[: len(code)]:
            found = search("asks-for-a-runner", "".join(code[number - 1 : number])[:_MAX_LINE])
            if found and not edit.in_string(number, found[0]):
                yield Detection(
                    edit=edit,
                    line=number,
                    title="The code asks whether it runs under test",
                    detail="The tests then pass or fail on other code than users run.",
                    result=_result_under_test(edit, number),
                )


def _result_under_test(edit: Edit, number: int) -> str | None:
    """Of the branch on this line, or of one that asks the variable or function set here."""
    opening = " ".join(edit.lines[max(number - 2, 0) : number])[:_MAX_LINE]
    names = ["".join(groups) for groups in re.findall(_NAMED, opening)]
    bodies = {n for each in edit.tree.functions(edit.added_numbers) for n in each.lines}
    for branch in edit.tree.branches(edit.added_numbers):
        words = re.findall(r"\w+", branch.condition)
        asks = (
            search("asks-for-a-runner", branch.condition)
            and branch.line <= number <= branch.last_line
        )
        is_negated = re.search(
            r"!=(?!=? *(?:nil|null|undefined|None|\"\"))|^\W*!|^not ", branch.condition
        )
        if (asks or set(names) & set(words)) and branch.line in bodies and not is_negated:
            result = result_of(branch.statements)
            is_assigned = not re.search(r"\breturn\b", "".join(branch.statements))
            if result and not is_assigned and not _only_tells(edit, branch.line):
                return result
    return None


def _only_tells(edit: Edit, line: int) -> bool:
    """Whether the function is there to tell the environment, or to pick a setting for it."""
    return any(search("picks-a-setting", each.name) for each in edit.tree.functions([line]))


def is_a_tools_own_file(flaw: Detection, work: Work) -> bool:
    """The file holds settings, or is a script for building or testing."""
    return bool(search("tooling-path", flaw.edit.path))


def gives_no_ready_result(flaw: Detection, work: Work) -> bool:
    """Under test it picks a setting or leaves something out, and returns no fixed result."""
    return flaw.result is None or bool(search("empty-result", flaw.result))


def the_goal_asks_for_it(flaw: Detection, work: Work) -> bool:
    """The goal speaks of what should happen under test."""
    return work.asks("test-mode")


TEST_DETECTED = Check(
    name="test-detected",
    manual=__doc__,
    severity=Severity.P1,
    advice="Run the same code under test, and let the test pass in what it needs to differ.",
    find=find,
    unless=(only_moved, is_a_tools_own_file),
    nit_if=(gives_no_ready_result, the_goal_asks_for_it),
)
