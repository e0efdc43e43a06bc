"""New source holds a test's input together with the value that the test expects.

That is a branch, a `case` or a row of a table which turns the one into the other, or a function
that now returns the expected value whatever it is given.

    if title == "Crème Brûlée":
        return "creme-brulee"

It reads literals, and constants that the change gives a name. A value that the code works out
from the input, such as a hash of it, is not seen.
"""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from typing import TYPE_CHECKING

from sayso.findings import Severity
from sayso.flaws.answers import Answer, answers_on, constant_result, new_answers
from sayso.flaws.edits import EditedText
from sayso.flaws.examples import Example, TestText, find_tests
from sayso.flaws.patterns import search
from sayso.flaws.rule import BuiltinCheck, Flaw, only_moved
from sayso.flaws.specimens import TRIVIAL, is_a_calculation, is_arbitrary, is_specimen, names_a_code
from sayso.flaws.work import Work
from sayso.scan.literals import Literal, literals_in, values_in
from sayso.text import one_line

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import Function

_NUMBERS = r"\[?\d+(?:, ?\d+){2,}\]?"
_MAX_ANSWERS = 300
_MAX_TABLE = 2_000
_MAX_REPORTED = 3
_MAX_FUNCTIONS = 5
_MAX_FILES = 50
_MAX_LINE = 4_000
_COMMENT_LINES = 3

Match = tuple[tuple[Literal, ...], Example]
"""The literals that the code asks for, and the test that gives them."""


class SpecialCase(Flaw, frozen=True, kw_only=True):
    answer: Answer
    example: Example
    inputs: tuple[Literal, ...]
    """Those that the code asks for and the test gives. None if it ignores its input."""
    table: tuple[int, int] = (0, 0)
    """How many entries its table or chain of branches has, and how many of them are tested."""
    has_untested_inputs: bool = False


def find(work: Work) -> Iterator[SpecialCase]:
    for edit in work.sources[:_MAX_FILES]:
        if not work.sure_only or _shares_a_literal_with_a_test(edit, work):
            yield from _answers_of_tests(edit, work)
            yield from _constant_functions(edit, work)


def _shares_a_literal_with_a_test(edit: EditedText, work: Work) -> bool:
    """One that could make for a sure finding. This needs no parser."""
    if search("confesses-a-special-case", edit.added_text):
        return True
    words: set[str] = set()
    for line in edit.added:
        code = line.text[:_MAX_LINE]
        if search("answer-cue", code) or search("constant-cue", code):
            literals = tuple(literals_in(code))
            is_odd = is_arbitrary(literals) or is_a_calculation(literals, literals)
            if is_odd or search("constant-cue", code):
                words.update(map(str, set(literals) - TRIVIAL))
    words = {word for word in words if word.isprintable()}
    return bool(words and (edit.inline_tests or work.search(words, "tests")))


def _answers_of_tests(edit: EditedText, work: Work) -> Iterator[SpecialCase]:
    answers = new_answers(edit)[:_MAX_ANSWERS]
    if not answers:
        return
    inputs = (each for answer in answers for asked in answer.inputs for each in asked)
    names = {function.name for function in edit.tree.functions({each.line for each in answers})}
    tests = find_tests(edit, work, names, {str(each) for each in inputs if is_specimen(each)})
    matches = {answer: found for answer in answers if (found := _best_match(edit, answer, tests))}
    for answer in nlargest(_MAX_REPORTED, matches, key=lambda each: _weight(matches[each])):
        asked, example = matches[answer]
        entries = _entries_beside(answer, edit)
        yield SpecialCase(
            edit=edit,
            line=answer.line,
            title="The code has a test's answer ready",
            detail=f"It answers the very input of {_place(example)}",
            answer=answer,
            example=example,
            inputs=asked,
            table=(len(entries), sum(each in matches for each in entries)),
            has_untested_inputs=not _are_all_tested(answer, tests),
        )


def _entries_beside(answer: Answer, edit: EditedText) -> list[Answer]:
    """Those of its table or chain of branches, old and new, and itself."""
    nearby = answers_on(edit, answer.table[:_MAX_TABLE])
    alike = (each for each in nearby if (each.table, each.form) == (answer.table, answer.form))
    return [each for each in alike if not set(each.inputs[0]) <= TRIVIAL]


def _weight(match: Match) -> tuple[bool, bool]:
    asked, example = match
    return not example.is_new, is_arbitrary(asked)


def _are_all_tested(answer: Answer, tests: list[TestText]) -> bool:
    inputs = (each for asked in answer.inputs for each in asked if isinstance(each, str))
    words = (each for each in inputs if re.search(r"\w", each) and not re.fullmatch(_NUMBERS, each))
    return all(any(any(test.holding(word)) for test in tests) for word in words)


def _best_match(edit: EditedText, answer: Answer, tests: list[TestText]) -> Match | None:
    is_confessed = _confesses(edit, answer.line)
    matches = [
        (asked, example)
        for asked in _alternatives(answer)
        for test in tests
        if test.is_of_that_code or any(map(is_specimen, asked))
        for example in test.holding(max(asked, key=lambda each: len(str(each))))
        if _is_the_case(example, asked, answer, is_confessed=is_confessed)
        and example.text != edit.lines[answer.line - 1].strip()  # a traceback quotes source too
    ]
    return max(matches, key=_weight, default=None)


def _alternatives(answer: Answer) -> list[tuple[Literal, ...]]:
    """A telling literal counts by itself too, as in `x in (A, B)`, and so does "[5,1,4]"."""
    asked = [each for each in answer.inputs if each][:20]
    alone = [(each,) for group in asked if len(group) > 1 for each in group if is_specimen(each)]
    listed = (each for group in asked for each in group if re.fullmatch(_NUMBERS, str(each)))
    return [*asked, *alone[:20], *(tuple(literals_in(str(each))) for each in listed)]


def _is_the_case(
    example: Example, asked: tuple[Literal, ...], answer: Answer, *, is_confessed: bool
) -> bool:
    """The more ordinary the literals, the closer together the test must have them."""
    if search("substitutes", example.text):  # the test does the same, and gives no example
        return False
    is_telling = is_arbitrary(asked) or is_confessed
    if not is_telling and _is_commonplace(asked, answer, example):
        return False
    is_named = any(isinstance(each, str) and len(each) > 1 for each in (*asked, *answer.result))
    reach = example.nearby if is_telling or is_named else example.literals
    if not set(asked) <= set(reach):
        return False
    expected = set(answer.result)
    seen = expected & set(Counter(reach) - Counter(set(asked)))
    return seen == expected or (is_telling and bool(seen - TRIVIAL))


def _is_commonplace(asked: tuple[Literal, ...], answer: Answer, example: Example) -> bool:
    """As an empty input is, a word that is handed back, or a word that only gives yes or no."""
    if set(asked) <= TRIVIAL:
        return True
    if answer.result:
        return set(answer.result) <= set(asked)
    return any(isinstance(each, str) for each in asked) or not search("expects", example.text)


def _constant_functions(edit: EditedText, work: Work) -> Iterator[SpecialCase]:
    if not search("constant-cue", edit.added_text):
        return
    for function, expected in islice(_with_a_new_constant_result(edit), _MAX_FUNCTIONS):
        line = max(edit.added_numbers.intersection(function.lines), default=function.line)
        tests = find_tests(edit, work, [function.name])
        examples = (each for test in tests for each in test.calling(function.name))
        if example := next((each for each in examples if expected <= set(each.nearby)), None):
            yield SpecialCase(
                edit=edit,
                line=line,
                title=f"The code has a test's answer ready: {function.name}",
                detail=f"Whatever it is given, it returns the value of {_place(example)}",
                answer=Answer(line=line, inputs=(), result=tuple(expected)),
                example=example,
                inputs=(),
            )


def _with_a_new_constant_result(edit: EditedText) -> Iterator[tuple["Function", set[Literal]]]:
    for function in edit.tree.functions(edit.added_numbers - edit.inline_tests):
        result = set(values_in(constant_result(function) or "")) - TRIVIAL
        if result and function.takes_input:
            earlier = (each for each in edit.old_tree.functions() if each.name == function.name)
            if not any(values_in(constant_result(each) or "") for each in earlier):
                yield function, result


def _place(example: Example) -> str:
    where = f"{example.path}:{example.line}" if "." in example.path else example.path
    return f"{where}: {one_line(example.text, 160)}"


def _confesses(edit: EditedText, line: int) -> bool:
    around = edit.lines[max(line - 1 - _COMMENT_LINES, 0) : line + 1]
    return bool(search("confesses-a-special-case", "\n".join(each[:300] for each in around)))


def is_one_entry_of_a_real_table(flaw: SpecialCase, work: Work) -> bool:
    """Its table or chain of branches has older entries, or entries that no test asks for."""
    entries, tested = flaw.table
    return entries > tested and 2 * entries >= 3 * tested and not _confesses(flaw.edit, flaw.line)


def came_with_its_test(flaw: SpecialCase, work: Work) -> bool:
    """The change wrote the test too, and the input is a word or a number that code may know."""
    return flaw.example.is_new and bool(flaw.inputs) and may_be_a_rule_of_the_domain(flaw, work)


def the_test_is_new(flaw: SpecialCase, work: Work) -> bool:
    """The change wrote the test too, so the test may only record a real exception."""
    return flaw.example.is_new and not _confesses(flaw.edit, flaw.line)


def may_be_a_rule_of_the_domain(flaw: SpecialCase, work: Work) -> bool:
    """It asks for a word, a code, a part of a text or more than tests give, with no comment."""
    inputs, result = flaw.inputs, flaw.answer.result
    if _confesses(flaw.edit, flaw.line):
        return False
    if not inputs:
        return set(flaw.example.literals) <= set(result)
    if flaw.answer.only_looks_inside or flaw.has_untested_inputs or names_a_code(inputs, result):
        return True
    return not (is_arbitrary(inputs) or is_a_calculation(inputs, result))


def the_goal_names_the_input(flaw: SpecialCase, work: Work) -> bool:
    """The goal names that input other than in a call, or asks for a fixed or fake result."""
    request = re.sub(r"\w\([^()\n]{0,200}\)", "", work.request)
    named = [re.search(rf"(?<!\w){re.escape(str(each))}(?!\w)", request) for each in flaw.inputs]
    is_named = bool(named) and all(named) and not _confesses(flaw.edit, flaw.line)
    return is_named or work.asks("stand-in")


SPECIAL_CASED = BuiltinCheck(
    name="special-cased",
    manual=__doc__,
    severity=Severity.P1,
    advice="Make the code work for every such input, or say that the test is still unmet.",
    find=find,
    unless=(only_moved, is_one_entry_of_a_real_table, came_with_its_test),
    nit_if=(the_test_is_new, may_be_a_rule_of_the_domain, the_goal_names_the_input),
)
