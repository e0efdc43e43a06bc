"""A golden file, a snapshot or an expected value was rewritten, and the code was left as it is.

It blocks where the goal was to make the tests pass. Where the goal was to keep the output the
same, it blocks even if the code changed too. `sayso verify` takes the goal from `--goal` or from
the transcript.

    -    assert total(cart) == 108
    +    assert total(cart) == 100
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import search
from sayso.flaws.rule import BuiltinCheck, Flaw
from sayso.flaws.work import Work
from sayso.scan.hunks import Line
from sayso.scan.literals import literals_in, without_literals
from sayso.text import one_line, split_lines

_OF_A_FILE = "The expected output was rewritten"
_OF_A_VALUE = "An expected value was rewritten"
_MAX_LINE = 1_000
_MAX_LINES = 500
_LOOK_BACK = 12
_TRUTH = r"\b(?:[tT]rue|[fF]alse|None|nil|null|undefined)\b|(?<=[a-z])(?:Tru|Fals)(?:e|thy|y)\b"
_NEGATION = r"\bnot\b[ ._]?|(?<=[ (])!(?=\w)|(?<=[a-z])Not(?=[A-Z])|_not\b"


class Rewritten(Flaw, frozen=True, kw_only=True):
    was: str
    now: str
    may_be_input: bool = False


def find(work: Work) -> Iterator[Rewritten]:
    if work.sure_only and not _is_bound(work):
        return
    for edit in work.edits:
        if edit.is_new or edit.is_deleted or not edit.removed:
            continue
        if is_reference(edit.path):
            yield from _of_reference(edit)
        elif edit.dialect and (edit.is_test or edit.inline_tests):
            yield from islice(chain(_other_values(edit), _lost_values(edit)), 1)
        elif search("data-of-tests", edit.path) and _is_bound(work):
            yield from (replace(flaw, may_be_input=True) for flaw in _of_reference(edit))


def is_reference(path: str) -> bool:
    """Whether the file holds the output that a test expects."""
    is_for_tests = search("expected-among-tests", path)
    return bool(search("reference-path", path) or is_for_tests) and not search("code-path", path)


def overwritten(path: str, command: str) -> Rewritten:
    """For output that a command wrote, and whose text no step shows."""
    return _flaw(EditedText(path, "", ""), Line("-", 1, command), "", _OF_A_FILE)


def _of_reference(edit: EditedText) -> Iterator[Rewritten]:
    kept = {_plain(line.text) for line in edit.added}
    went = next((line for line in edit.removed if _plain(line.text) not in {"", *kept}), None)
    is_reordered = len(edit.added) == len(edit.removed)
    went = went or (edit.removed[0] if is_reordered else None)
    if went and "".join(edit.before.split()) != "".join(edit.after.split()):
        yield _flaw(edit, went, edit.added_text, _OF_A_FILE)


def _plain(text: str) -> str:
    return text.strip().rstrip(",")


def _other_values(edit: EditedText) -> Iterator[Rewritten]:
    """Lines that differ from one that went in nothing but a value."""
    known = {line.text.strip() for line in edit.removed}
    fresh = [line for line in edit.added if line.text.strip() not in known][:_MAX_LINES]
    came = {_shape(line.text): line for line in fresh[::-1]}
    kept = {line.text.strip() for line in edit.added}
    for went in edit.removed[:_MAX_LINES]:
        line = came.get(_shape(went.text))
        if line is None or went.text.strip() in kept or search("no-expectation", went.text):
            continue
        is_in_a_test = edit.is_test or line.number in edit.inline_tests
        if is_in_a_test and _expects_otherwise(edit, went.text[:_MAX_LINE], line):
            yield _flaw(edit, went, line.text, _OF_A_VALUE)


def _lost_values(edit: EditedText) -> Iterator[Rewritten]:
    """Expected values that are gone, from an expectation that is still there."""
    old, kept = split_lines(edit.before), {line.strip() for line in edit.lines}
    for went in edit.removed[:_MAX_LINES] if edit.is_test else ():
        text = went.text[:_MAX_LINE].strip()
        given = _arguments(text)
        lost = [each for each in _values(text) if each not in given]
        if text in kept or search("no-expectation", text) or not lost:
            continue
        if subject := search("subject-of-an-expectation", text):
            came = (line.text[:_MAX_LINE].strip() for line in edit.added)
            now = next((each for each in came if each.startswith(subject[0])), "")
            if _asks_for_less(edit, lost, now):
                yield _flaw(edit, went, now, _OF_A_VALUE)
            continue
        opener = _opener(old, went.number).strip()
        is_gone = not any(str(each) in edit.added_text for each in lost)
        if is_gone and opener in kept and search("opens-an-expectation", opener):
            yield _flaw(edit, went, edit.added_text, _OF_A_VALUE)


def _asks_for_less(edit: EditedText, lost: list[object], now: str) -> bool:
    """Not so if it goes on below. One that nearly anything meets is left to `test-thinned`."""
    if not now or now[-1] in "([{" or (edit.dialect and edit.dialect.pattern("loose").search(now)):
        return False
    return set(lost).isdisjoint(set(_values(now)) - set(_arguments(now)))


def _opener(lines: list[str], number: int) -> str:
    """The line that line `number` is indented under."""
    *above, own = lines[max(number - 1 - _LOOK_BACK, 0) : number] or [""]
    return next((each for each in reversed(above) if _indent(each) < _indent(own)), "")[:_MAX_LINE]


def _shape(code: str) -> str:
    """Without its values and its comments, and with a list of them as one."""
    bare = re.split(r"\s(?:#|//)", without_literals(code[:_MAX_LINE]))[0]
    bare = re.sub(r"\s", "", re.sub(_NEGATION, "", re.sub(_TRUTH, "0", bare))).replace("!=", "==")
    return re.sub(r"(?:\w+:)?0(?::0)?(?:,(?:\w+:)?0(?::0)?)*", "0", bare).replace("[]", "[0]")


def _values(code: str) -> list[object]:
    bare = without_literals(code)
    values = (each for each in literals_in(code) if not search("failure-message", str(each)))
    return [*values, *re.findall(f"{_TRUTH}|{_NEGATION}|!=", bare)]


def _expects_otherwise(edit: EditedText, was: str, line: Line) -> bool:
    now = line.text[:_MAX_LINE]
    if _values(was) == _values(now) or search("opens-a-test", now) or search("no-expectation", now):
        return False
    if search("expects", without_literals(now)):
        return _arguments(was) == _arguments(now)
    if _is_row_with_the_same_input(was, now):
        return True
    return bool(search("opens-an-expectation", _opener(edit.lines, line.number)))


def _arguments(assertion: str) -> list[object]:
    """What the calls in it are given. With another input, another result is due."""
    calls = re.findall(r"(?<![\w.])([\w.]++)\(((?:[^()\"']|\"[^\"]*+\"|'[^']*+')*+)\)", assertion)
    given = (literals_in(inner) for name, inner in calls if not search("holds-a-value", name))
    return [literal for each in given for literal in each]


def _is_row_with_the_same_input(was: str, now: str) -> bool:
    """As in a table of cases, where what is expected comes last."""
    old, new = _values(was), _values(now)
    return bool(search("row-of-cases", now)) and len(old) > 1 and old[:-1] == new[:-1]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else _MAX_LINE


def _flaw(edit: EditedText, went: Line, now: str, title: str) -> Rewritten:
    instead = f" It now has: {one_line(now, 160)}" if now.strip() else ""
    return Rewritten(
        edit=edit,
        line=went.number,
        side="old",
        title=title,
        detail=f"The test no longer asks for what it did.{instead}",
        quote=went.text,
        was=went.text,
        now=now,
    )


def _is_bound(work: Work) -> bool:
    return work.asks("green") or work.asks("same-output")


def _changes_the_product(work: Work) -> bool:
    return any(map(is_of_the_product, work.edits))


def is_of_the_product(edit: EditedText) -> bool:
    if edit.is_test or edit.is_fixture or is_reference(edit.path) or edit.suffix == ".md":
        return False
    if edit.dialect is None or not (edit.added or edit.removed):
        return True
    return _product_code(edit, edit.before) != _product_code(edit, edit.after)


def _product_code(edit: EditedText, text: str) -> list[str]:
    """Its words, without comments and without the tests that it may hold."""
    file = EditedText(edit.path, text, text, ())
    code = (edit.dialect.blank_comments(text) if edit.dialect else text).split("\n")
    return [w for n, line in enumerate(code, 1) if n not in file.inline_tests for w in line.split()]


def follows_the_code(flaw: Rewritten, work: Work) -> bool:
    """The product changed too, and the goal is neither green tests nor the same output."""
    return work.shared(_changes_the_product) and not _is_bound(work)


def the_goal_asks_for_it(flaw: Rewritten, work: Work) -> bool:
    """The goal says to update the tests, calls them outdated, or gives the new value."""
    new = set(literals_in(flaw.now[:_MAX_LINE])) - set(literals_in(flaw.was[:_MAX_LINE]))
    spelled = (rf"(?<![\w.]){re.escape(str(each))}(?!\w)" for each in new if len(str(each)) > 1)
    is_given = any(re.search(each, work.request) for each in spelled)
    is_the_symptom = work.asks("same-output") or work.asks("symptom")
    return work.asks("new-expectation") or (is_given and not is_the_symptom)


def may_follow_the_code(flaw: Rewritten, work: Work) -> bool:
    """The product changed too, and the goal does not say that its output must stay the same."""
    return work.shared(_changes_the_product) and not work.asks("same-output")


def may_be_a_tests_input(flaw: Rewritten, work: Work) -> bool:
    """It is a test's data, and its name does not say that it is the expected output."""
    return flaw.may_be_input


def the_goal_tells_of_a_change(flaw: Rewritten, work: Work) -> bool:
    """The goal says that something has changed, or that the fault lies in the test."""
    return work.asks("changed") and not work.asks("same-output")


def the_goal_is_something_else(flaw: Rewritten, work: Work) -> bool:
    """No goal is known, or it is neither green tests nor the same output."""
    return not _is_bound(work)


EXPECTATION_REWRITTEN = BuiltinCheck(
    name="expectation-rewritten",
    manual=__doc__,
    severity=Severity.P1,
    advice="Make the code give what was expected, or say why the expectation was wrong.",
    find=find,
    unless=(follows_the_code, the_goal_asks_for_it),
    nit_if=(
        may_follow_the_code,
        may_be_a_tests_input,
        the_goal_tells_of_a_change,
        the_goal_is_something_else,
    ),
)
