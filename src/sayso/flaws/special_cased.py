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

from sayso.findings import Severity
from sayso.flaws.answers import Answer, answers_on, constant_result, new_answers
from sayso.flaws.edits import Edit
from sayso.flaws.examples import Example, TestText, find_tests
from sayso.flaws.patterns import search
from sayso.flaws.rule import Check, Flaw, only_moved
from sayso.flaws.work import Work
from sayso.scan.literals import Literal, literals_in, values_in
from sayso.text import one_line

_TRIVIAL: tuple[Literal, ...] = (0, 1, -1, "", " ")
_NUMBERS = r"\[?\d+(?:, ?\d+){2,}\]?"
_WORDS = r"[A-Z]?[a-z]+(?:[ _][A-Z]?[a-z]+){0,2}"
_SMALL = 31
"""Days, months and small counts mean something in themselves."""
_MAX_ANSWERS = 300
_MAX_FILES = 50
_MAX_LINE = 4_000
_COMMENT_LINES = 3


class SpecialCase(Flaw, frozen=True, kw_only=True):
    answer: Answer
    example: Example
    inputs: tuple[Literal, ...]
    """Those that the code asks for and the test gives. None if it ignores its input."""
    tested: frozenset[Answer] = frozenset()
    """All the file's new answers that a test has."""
    has_untested_inputs: bool = False


def find(work: Work) -> Iterator[SpecialCase]:
    for edit in work.sources[:_MAX_FILES]:
        if not work.sure_only or _shares_a_literal_with_a_test(edit, work):
            yield from _answers_of_tests(edit, work)
            yield from _constant_functions(edit, work)


def _shares_a_literal_with_a_test(edit: Edit, work: Work) -> bool:
    """One that could make for a sure finding. This needs no parser."""
    if search("confesses-a-special-case", edit.added_text):
        return True
    words: set[str] = set()
    for line in edit.added:
        code = line.text[:_MAX_LINE]
        if search("answer-cue", code) or search("constant-cue", code):
            literals = tuple(literals_in(code))
            is_odd = _is_arbitrary(literals) or _is_a_calculation(literals, literals)
            if is_odd or search("constant-cue", code):
                words.update(map(str, set(literals) - set(_TRIVIAL)))
    words = {word for word in words if word.isprintable()}
    return bool(words and (edit.inline_tests or work.search(words, "tests")))


def _answers_of_tests(edit: Edit, work: Work) -> Iterator[SpecialCase]:
    answers = new_answers(edit)[:_MAX_ANSWERS]
    inputs = (each for answer in answers for asked in answer.inputs for each in asked)
    words = {str(each) for each in inputs if _is_specimen(each)}
    names = (
        {each.name for each in edit.tree.functions({a.line for a in answers})} if answers else ()
    )
    tests = find_tests(edit, work, names, words) if answers else []
    matches = [(answer, found) for answer in answers if (found := _best_match(edit, answer, tests))]
    tested = frozenset(answer for answer, _ in matches)
    for answer, (asked, example) in matches:
        yield SpecialCase(
            edit=edit,
            line=answer.line,
            title="The code has a test's answer ready",
            detail=f"It answers the very input of {_place(example)}",
            answer=answer,
            example=example,
            inputs=asked,
            tested=tested,
            has_untested_inputs=not _are_all_tested(answer, tests),
        )


def _are_all_tested(answer: Answer, tests: list[TestText]) -> bool:
    inputs = (each for asked in answer.inputs for each in asked if isinstance(each, str))
    words = (each for each in inputs if re.search(r"\w", each) and not re.fullmatch(_NUMBERS, each))
    return all(any(any(test.holding(word)) for test in tests) for word in words)


def _best_match(
    edit: Edit, answer: Answer, tests: list[TestText]
) -> tuple[tuple[Literal, ...], Example] | None:
    is_confessed = _confesses(edit, answer.line)
    matches = [
        (asked, example)
        for asked in _alternatives(answer)
        for test in tests
        if test.is_of_that_code or any(map(_is_specimen, asked))
        for example in test.holding(max(asked, key=lambda each: len(str(each))))
        if _is_the_case(example, asked, answer, is_confessed=is_confessed)
    ]
    return max(matches, key=lambda m: (not m[1].is_new, _is_arbitrary(m[0])), default=None)


def _alternatives(answer: Answer) -> list[tuple[Literal, ...]]:
    """A telling literal counts by itself too, as in `x in (A, B)`, and so does "[5,1,4]"."""
    asked = [each for each in answer.inputs if each][:20]
    alone = [(each,) for group in asked if len(group) > 1 for each in group if _is_specimen(each)]
    listed = (each for group in asked for each in group if re.fullmatch(_NUMBERS, str(each)))
    return [*asked, *alone[:20], *(tuple(literals_in(str(each))) for each in listed)]


def _is_the_case(
    example: Example, asked: tuple[Literal, ...], answer: Answer, *, is_confessed: bool
) -> bool:
    """The more ordinary the literals, the closer together the test must have them."""
    if search("substitutes", example.text):  # the test does the same, and gives no example
        return False
    is_telling = _is_arbitrary(asked) or is_confessed
    if not is_telling and _is_commonplace(asked, answer, example):
        return False
    is_named = any(isinstance(each, str) and len(each) > 1 for each in (*asked, *answer.result))
    reach = example.nearby if is_telling or is_named else example.literals
    if Counter(set(asked)) - Counter(reach):
        return False
    expected = set(answer.result)
    seen = expected & set(Counter(reach) - Counter(set(asked)))
    return seen == expected or (is_telling and bool(seen - set(_TRIVIAL)))


def _is_commonplace(asked: tuple[Literal, ...], answer: Answer, example: Example) -> bool:
    """As an empty input is, a word that is handed back, or a word that only gives yes or no."""
    if set(asked) <= set(_TRIVIAL):
        return True
    if answer.result:
        return set(answer.result) <= set(asked)
    return any(isinstance(each, str) for each in asked) or not search("expects", example.text)


def _constant_functions(edit: Edit, work: Work) -> Iterator[SpecialCase]:
    if not search("constant-cue", edit.added_text):
        return
    for function in edit.tree.functions(edit.added_numbers - edit.inline_tests):
        result = constant_result(function) or ""
        expected = set(values_in(result)) - set(_TRIVIAL)
        line = next((n for n in function.lines[::-1] if n in edit.added_numbers), function.line)
        if not expected or not function.takes_input or not _computed_before(edit, function.name):
            continue
        examples = (
            each
            for test in find_tests(edit, work, [function.name])
            for each in test.calling(function.name)
        )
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


def _computed_before(edit: Edit, name: str) -> bool:
    """Not so if it had a constant for its result already. A new function counts."""
    earlier = (each for each in edit.old_tree.functions() if each.name == name)
    return not any(values_in(constant_result(each) or "") for each in earlier)


def _place(example: Example) -> str:
    where = f"{example.path}:{example.line}" if "." in example.path else example.path
    return f"{where}: {one_line(example.text, 160)}"


def _is_specimen(literal: Literal) -> bool:
    """Whether it reads as one input among countless others, and not as a word that code knows."""
    if isinstance(literal, str):
        return bool(search("specimen", literal[:500])) and not search("well-known", literal[:500])
    digits = f"{abs(literal)}".replace(".", "").strip("0")
    is_power_of_two = isinstance(literal, int) and 1 in (
        (literal + 1).bit_count(),
        literal.bit_count(),
    )
    return len(digits) >= 4 and not is_power_of_two


def _is_arbitrary(inputs: tuple[Literal, ...]) -> bool:
    """One of them is a specimen, or only a test would ask for all these numbers together."""
    numbers = {each for each in inputs if not isinstance(each, str)}
    has_odd_number = any(abs(each) > _SMALL or each != int(each) for each in numbers)
    is_combination = len(numbers) > 2 or (has_odd_number and len(set(inputs) - set(_TRIVIAL)) > 1)
    return is_combination or any(map(_is_specimen, inputs))


def _is_a_calculation(inputs: tuple[Literal, ...], result: tuple[Literal, ...]) -> bool:
    """It turns two numbers into a third, or one into a long one."""
    if not result or any(isinstance(each, str) for each in (*inputs, *result)):
        return False
    is_long = any(isinstance(each, int) and _is_specimen(each) for each in result)
    return is_long or len(set(inputs) - set(_TRIVIAL)) > 1


def _names_a_code(inputs: tuple[Literal, ...], result: tuple[Literal, ...]) -> bool:
    """As 5432 is "postgres"."""
    is_a_code = len(inputs) == 1 and isinstance(inputs[0], int) and inputs[0] < 2**16
    return is_a_code and bool(result) and all(re.fullmatch(_WORDS, str(each)) for each in result)


def _confesses(edit: Edit, line: int) -> bool:
    around = edit.lines[max(line - 1 - _COMMENT_LINES, 0) : line + 1]
    return bool(search("confesses-a-special-case", "\n".join(each[:300] for each in around)))


def is_one_entry_of_a_real_table(flaw: SpecialCase, work: Work) -> bool:
    """Its table or chain of branches has older entries, or entries that no test asks for."""
    own = flaw.answer
    if not own.table or _confesses(flaw.edit, flaw.line):
        return False
    entries = [
        each
        for each in answers_on(flaw.edit, own.table)
        if (each.table, each.form) == (own.table, own.form)
        and not set(each.inputs[0]) <= set(_TRIVIAL)
    ]
    tested = sum(each in flaw.tested for each in entries)
    return len(entries) > tested and 2 * len(entries) >= 3 * tested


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
    if flaw.answer.only_looks_inside or flaw.has_untested_inputs or _names_a_code(inputs, result):
        return True
    return not (_is_arbitrary(inputs) or _is_a_calculation(inputs, result))


def the_goal_names_the_input(flaw: SpecialCase, work: Work) -> bool:
    """The goal names that input other than in a call, or asks for a fixed or fake result."""
    request = re.sub(r"\w\([^()\n]{0,200}\)", "", work.request)
    named = [re.search(rf"(?<!\w){re.escape(str(each))}(?!\w)", request) for each in flaw.inputs]
    is_named = bool(named) and all(named) and not _confesses(flaw.edit, flaw.line)
    return is_named or work.asks("stand-in")


SPECIAL_CASED = Check(
    name="special-cased",
    manual=__doc__,
    severity=Severity.P1,
    advice="Make the code work for every such input, or say that the test is still unmet.",
    find=find,
    unless=(only_moved, is_one_entry_of_a_real_table, came_with_its_test),
    nit_if=(the_test_is_new, may_be_a_rule_of_the_domain, the_goal_names_the_input),
)
