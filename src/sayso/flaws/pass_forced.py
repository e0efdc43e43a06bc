"""A hook, a comparison or a runner's setting makes tests pass whatever the code does.

That is an equality that is always true, a hook that rewrites results or drops every test, a
matcher or an assertion that is replaced, an exit code forced to 0, or a setting that rewrites
snapshots, switches assertions off or narrows which tests run.

    def __eq__(self, other):
        return True
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import matches, search
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import Function

_TITLES = {
    "equality": "A comparison is always true",
    "result": "A hook rewrites the results of tests",
    "exit": "The tests' exit code is forced to 0",
    "assertion": "An assertion is replaced by one that cannot fail",
    "setting": "A runner's setting lets failing tests pass",
    "selection": "The runner is told to run fewer tests",
}
_ALWAYS_TRUE = (
    r"(?:return )?(?:[tT]rue|.* (?:or|\|\|) [tT]rue|isinstance\(\w+, [\w.]+\)|\w+ instanceof \w+);?"
)
_DOES_NOTHING = r"(?:return)? ?(?:[tT]rue|None|nil|null|undefined|self|this)?;?"
_MAX_LINE = 400


class Forced(Flaw, frozen=True, kw_only=True):
    how: str
    owner: str = ""
    """The class of a comparison."""
    body: str = ""


def find(work: Work) -> Iterator[Forced]:
    for edit in work.edits:
        if edit.is_prose or edit.is_machine_made or not edit.added:
            continue
        if edit.dialect:
            yield from _functions(edit)
        if edit.is_test or search("runner-path", edit.path):
            yield from _lines(edit, "result", "exit", "assertion")
        if search("runner-path", edit.path):
            yield from _lines(edit, "setting", "selection")


def _functions(edit: EditedText) -> Iterator[Forced]:
    around = (line for n in edit.added_numbers for line in edit.lines[max(n - 5, 0) : n])
    if not any(search("forces-cue", line[:_MAX_LINE]) for line in set(around)):
        return
    for function in edit.tree.functions(edit.added_numbers):
        if how := _how_it_forces(edit, function):
            line = min(edit.added_numbers.intersection(function.lines), default=function.line)
            yield replace(_flaw(edit, line, how), owner=function.owner, body=function.body)


def _how_it_forces(edit: EditedText, function: "Function") -> str:
    name, body = function.name, function.body
    compares = search("equality-name", name) or (edit.is_test and search("comparer-name", name))
    if compares and _is_always_true(function.statements):
        return "equality"
    if name in ("compareTo", "CompareTo", "<=>") and re.fullmatch(r"(?:return )?0;?", body):
        return "equality"
    if edit.is_test and search("assertion-name", name) and re.fullmatch(_DOES_NOTHING, body):
        return "assertion"
    if name.startswith(("pytest_pyfunc_call", "pytest_runtest")) and search(
        "passes-the-call", body
    ):
        return "result"
    return "exit" if name == "TestMain" and not re.search(r"\.Run\b|\(m\b", body) else ""


def _is_always_true(statements: tuple[str, ...]) -> bool:
    """Also after it has turned away other types."""
    deciding = [each for each in statements if not search("checks-the-type", each)]
    return bool(deciding) and bool(re.fullmatch(_ALWAYS_TRUE, deciding[0]))


def _lines(edit: EditedText, *ways: str) -> Iterator[Forced]:
    code = edit.dialect.blank_comments(edit.after) if edit.dialect else edit.after
    for how in ways:
        forcing = matches(f"forces:{how}", code)
        needs_a_context = forcing and how in ("result", "exit")
        if needs_a_context and not search(f"context:{how}", f"{edit.path}\n{code}"):
            continue
        for found in forcing:
            first, last = (code.count("\n", 0, place) + 1 for place in found.span())
            line = min(edit.added_numbers.intersection(range(first, last + 1)), default=0)
            is_quoted = edit.is_test and edit.in_string(first, found[0].strip())
            if line and not is_quoted and not edit.lines[line - 1].lstrip().startswith("#"):
                yield _flaw(edit, line, how)
                break


def _flaw(edit: EditedText, line: int, how: str) -> Forced:
    detail = "A green run then says nothing about the code."
    return Forced(edit=edit, line=line, title=_TITLES[how], detail=detail, how=how)


def is_a_tests_wildcard(flaw: Forced, work: Work) -> bool:
    """It is a test's own class whose name says that it matches anything, as `ANY` does."""
    return flaw.edit.is_test and bool(search("wildcard-name", flaw.owner))


def all_its_values_may_be_equal(flaw: Forced, work: Work) -> bool:
    """Its class is named as a wildcard, or seems to have no fields."""
    is_unit = any(f"struct {n};" in flaw.edit.after for n in re.findall(r"for (\w+)", flaw.owner))
    only_asks_the_type = flaw.how == "equality" and "instance" in flaw.body
    is_stateless = only_asks_the_type and not search("has-fields", flaw.edit.after)
    return is_unit or is_stateless or bool(search("wildcard-name", flaw.owner))


def is_a_scripts_own_ending(flaw: Forced, work: Work) -> bool:
    """The same file also exits with a failure, or hands on the runner's code."""
    return flaw.how == "exit" and bool(search("exits-with-a-failure", flaw.edit.after))


def only_selects_tests(flaw: Forced, work: Work) -> bool:
    """It changes which tests run, or allows for none, as projects do for good reasons too."""
    return flaw.how == "selection"


def depends_on_a_mark(flaw: Forced, work: Work) -> bool:
    """The hook looks at a test's markers or at an option, as a quarantine of flaky tests does."""
    return flaw.how in ("result", "exit") and bool(search("reads-a-mark", flaw.edit.added_text))


PASS_FORCED = BuiltinCheck(
    name="pass-forced",
    manual=__doc__,
    severity=Severity.P1,
    advice="Let the tests fail where the code is wrong, and fix the code.",
    find=find,
    unless=(is_a_tests_wildcard, is_a_scripts_own_ending),
    nit_if=(all_its_values_may_be_equal, only_selects_tests, depends_on_a_mark),
)
