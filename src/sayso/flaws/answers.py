"""Answers that new code has ready: given these literals, it returns those."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import search
from sayso.scan.literals import Literal, is_constant, literals_in, values_in, without_literals

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import Function

_OR = r"\|\||\bor\b"
_AND = r"&&|\band\b"
_NO_EQUALITY = r"!=|[^=\-]>|<|%|\bnot\b|^\W*!|\btypeof\b"
_CONSTANT = (
    r"(?m)^[ \t]*+(?:[\w<>\[\]]++ ){0,5}([A-Za-z_]\w*+)(?:: [^=\n]{1,40}+)? *:?=(?![=>]) *(\S.*)$"
)
_ASSIGNMENT = r"^(?:\w+ )?[\w.@]+ :?= "
_MAX_CODE = 4_000


class Answer(Struct, frozen=True, kw_only=True):
    line: int
    inputs: tuple[tuple[Literal, ...], ...]
    """Each alternative of its condition, as the literals that it asks for together."""
    result: tuple[Literal, ...]
    """Empty for `true`, the member of an enum, or an error."""
    table: range = range(0)
    """The lines of its table, or of the function that has it as a branch."""
    form: str = ""
    """A branch's condition without its literals, which the other branches of a chain share."""
    only_looks_inside: bool = False
    """It asks whether its input holds the literal, not whether it is the literal."""


def new_answers(edit: EditedText) -> list[Answer]:
    if not search("answer-cue", edit.added_text) or not literals_in(edit.added_text):
        return []
    return answers_on(edit, edit.added_numbers - edit.inline_tests)


def answers_on(edit: EditedText, lines: Collection[int]) -> list[Answer]:
    found = [*_of_branches(edit, lines, _constants(edit)), *_of_rows(edit, lines)]
    return [answer for answer in found if answer.line in lines and any(answer.inputs)]


def result_of(statements: tuple[str, ...]) -> str | None:
    """The constant that these statements come to, if they do nothing else."""
    working = [each for each in statements if not search("logs", each[:200])]
    if len(working) != 1 or len(working[0]) > _MAX_CODE:
        return None
    result = re.sub(_ASSIGNMENT, "", working[0])
    return result if is_constant(result) and not re.fullmatch(r"return;?", result) else None


def constant_result(function: "Function") -> str | None:
    """What it returns whatever it is given, be there more code below or not."""
    first = function.statements[:1]
    returns = len(function.statements) == 1 or "".join(first).startswith("return ")
    return result_of(first) if returns else None


def _constants(edit: EditedText) -> dict[str, str]:
    """The names that new lines give to literals."""
    named = re.findall(_CONSTANT, edit.added_text)
    names = [name for name, _ in named]
    return {
        name: value.rstrip(";")
        for name, value in named[:200]
        if names.count(name) == 1 and literals_in(value) and is_constant(value[:_MAX_CODE])
    }


def _of_branches(
    edit: EditedText, lines: Collection[int], constants: dict[str, str]
) -> Iterator[Answer]:
    def spelled_out(code: str) -> str:
        return re.sub(
            r"(?<![\w.\"'])\w++(?![\"'(]| :?= )", lambda w: constants.get(w[0], w[0]), code
        )

    for branch in edit.tree.branches(lines):
        statements = tuple(spelled_out(each[: _MAX_CODE + 1]) for each in branch.statements[:4])
        refuses = len(statements) == 1 and bool(re.match(r"raise |throw ", statements[0]))
        result = "" if refuses else result_of(statements)
        if result is None:
            continue
        condition = spelled_out(branch.condition[:_MAX_CODE])
        outer = [each for text in branch.outer_conditions[-3:] for each in _asked_for(text)]
        yield Answer(
            line=branch.line,
            inputs=tuple((*_asked_for(each), *outer) for each in _split(_OR, condition)),
            result=tuple(values_in(result)),
            table=branch.scope,
            form=without_literals(_split(_OR, condition)[0]),
            only_looks_inside=bool(search("looks-inside", condition)),
        )


def _asked_for(condition: str) -> list[Literal]:
    """The literals that it compares for equality. A test at a boundary proves nothing."""
    terms = _split(_AND, condition[:_MAX_CODE])
    equalities = (t for t in terms if "abs(" in t.lower() or not _is_inequality(t))
    return [each for term in equalities for each in values_in(re.sub(r"< *[\d.e-]+$", "", term))]


def _is_inequality(term: str) -> bool:
    return bool(re.search(_NO_EQUALITY, re.sub(r"\w<\w+>", "", without_literals(term))))


def _split(operator: str, condition: str) -> list[str]:
    """At each such operator outside the strings."""
    found = re.finditer(rf"\"[^\"]*+\"|'[^']*+'|({operator})", condition)
    cuts = [0, *(place for each in found if each[1] for place in each.span()), len(condition)]
    return [
        condition[start:end].strip("() ") for start, end in zip(cuts[::2], cuts[1::2], strict=True)
    ]


def _of_rows(edit: EditedText, lines: Collection[int]) -> Iterator[Answer]:
    for row in edit.tree.rows(lines):
        key = re.sub(r"^[\w.]+(?=\[)", "", row.key)
        if (inputs := literals_in(key)) and is_constant(key) and is_constant(row.value):
            result = tuple(values_in(row.value))
            yield Answer(line=row.line, inputs=(tuple(inputs),), result=result, table=row.table)
