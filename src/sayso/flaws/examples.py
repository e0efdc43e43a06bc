"""What the tests of some code give it and expect of it."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec import Struct

from sayso.flaws.edits import Edit
from sayso.flaws.patterns import search
from sayso.flaws.work import Work
from sayso.scan.dialects import dialect_of
from sayso.scan.literals import Literal, values_in

_BEFORE, _AFTER = 4, 8
"""How many lines around an input may hold the rest of its case."""
_MAX_LINE = 4_000
_MAX_PLACES = 40
_MIN_NAME = 3


class Example(Struct, frozen=True):
    """A line of a test with its literals, and those of the lines around it."""

    path: str
    line: int
    text: str
    literals: list[Literal]
    nearby: list[Literal]
    is_new: bool
    """The change itself wrote it."""


class TestText:
    """A test file, a file of cases, or a runner's quotation of one."""

    def __init__(self, path: str, text: str, new_lines: Collection[int] = ()) -> None:
        self.path = path
        self.text = text
        self._new_lines = new_lines

    @cached_property
    def _lines(self) -> list[str]:
        dialect = dialect_of(self.path)
        code = dialect.blank_comments(self.text) if dialect else self.text
        return [line[:_MAX_LINE] for line in code.split("\n")]

    @cached_property
    def _literals(self) -> list[list[Literal]]:
        return [values_in(line) for line in self._lines]

    @cached_property
    def _places(self) -> dict[Literal, list[int]]:
        places: dict[Literal, list[int]] = {}
        for index, literals in enumerate(self._literals):
            for literal in set(literals):
                places.setdefault(literal, []).append(index)
        return places

    def holding(self, literal: Literal) -> Iterator[Example]:
        return map(self._example, self._places.get(literal, [])[:_MAX_PLACES])

    def calling(self, name: str) -> Iterator[Example]:
        call = rf"\b{re.escape(name)}\b[ (]"
        lines = (i for i, line in enumerate(self._lines) if name in line and re.search(call, line))
        return map(self._example, lines)

    def _example(self, index: int) -> Example:
        around = [*self._case_lines(index, -1, _BEFORE), *self._case_lines(index, 1, _AFTER)]
        own = self._literals[index]
        nearby = [*own, *(literal for each in around for literal in self._literals[each])]
        text = self._lines[index].strip()
        return Example(self.path, index + 1, text, own, nearby, index + 1 in self._new_lines)

    def _case_lines(self, index: int, step: int, most: int) -> Iterator[int]:
        for each in range(index + step, index + step * (most + 1), step):
            if not 0 <= each < len(self._lines) or search("opens-a-test", self._lines[each]):
                return
            yield each


def tests_of(edit: Edit, work: Work, words: Collection[str]) -> list[TestText]:
    """The tests that name the file or a function that it changed, or hold one of `words`."""
    names = {function.name for function in edit.tree.functions(edit.added_numbers)}
    names = {name for name in (*names, edit.name.partition(".")[0]) if len(name) >= _MIN_NAME}
    wanted = {*names, *(word for word in words if word.isprintable())}
    changed = {each.path: each for each in work.edits}
    texts = {**work.search(wanted, "tests")} if wanted else {}
    texts |= {edit.path: edit.after} if edit.inline_tests else {}
    found = []
    for path, text in texts.items():
        is_same_text = path in changed and changed[path].after == text
        new_lines = changed[path].added_numbers if is_same_text else ()
        found.append(TestText(path, _only_tests(path, text), new_lines))
    return found


def _only_tests(path: str, text: str) -> str:
    """A source file with nothing but its tests, on the lines where they were."""
    file = Edit(path, text, text, ())
    if file.suffix != ".rs" or file.is_test:
        return text
    return "\n".join(line * (n in file.inline_tests) for n, line in enumerate(file.lines, 1))
