"""What the tests of some code give it and expect of it."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from msgspec import Struct

from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import search
from sayso.flaws.work import Work
from sayso.scan.dialects import dialect_of
from sayso.scan.literals import Literal, values_in

_BEFORE, _AFTER = 4, 8
"""How many lines around an input may hold the rest of its case."""
_MAX_LINE = 4_000
_MAX_PLACES = 40
_MIN_NAME = 3
_NAMED_INPUT = r"(?:const |var |let )?(\w{3,}+)(?:: \S+)? = "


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

    def __init__(
        self, path: str, text: str, new_lines: Collection[int], *, is_of_that_code: bool
    ) -> None:
        self.path = path
        self.text = text
        self.is_of_that_code = is_of_that_code
        """It is named for the source file, or names one of the functions."""
        self._new_lines = new_lines

    @cached_property
    def _lines(self) -> list[str]:
        dialect = dialect_of(self.path)
        code = dialect.blank_comments(self.text) if dialect else self.text
        return [line[:_MAX_LINE] for line in code.split("\n")]

    def holding(self, literal: Literal) -> Iterator[Example]:
        cue = "".join(re.findall(r"[A-Za-z]+|\d", str(literal))[:1])
        lines = enumerate(self._lines) if cue in self.text else ()
        places = (index for index, line in lines if cue in line and literal in _values(line))
        return map(self._example, islice(places, _MAX_PLACES))

    def calling(self, name: str) -> Iterator[Example]:
        call = rf"\b{re.escape(name)}\b[ (]"
        lines = (i for i, line in enumerate(self._lines) if name in line and re.search(call, line))
        return map(self._example, lines)

    def _example(self, index: int) -> Example:
        around = [*self._case_lines(index, -1, _BEFORE), *self._case_lines(index, 1, _AFTER)]
        if named := re.match(_NAMED_INPUT, self._lines[index]):
            around += [at for at, line in enumerate(self._lines) if named[1] in line][:_MAX_PLACES]
        own = _values(self._lines[index])
        nearby = [*own, *(literal for each in around for literal in _values(self._lines[each]))]
        text = self._lines[index].strip()
        return Example(self.path, index + 1, text, own, nearby, index + 1 in self._new_lines)

    def _case_lines(self, index: int, step: int, most: int) -> Iterator[int]:
        for each in range(index + step, index + step * (most + 1), step):
            if not 0 <= each < len(self._lines) or search("opens-a-test", self._lines[each]):
                return
            yield each


_values = lru_cache(maxsize=4096)(values_in)


def find_tests(
    edit: EditedText, work: Work, functions: Collection[str], words: Collection[str] = ()
) -> list[TestText]:
    """The tests that name the file or one of its `functions`, or hold one of `words`."""
    stem = edit.name.partition(".")[0]
    names = {name for name in functions if len(name) >= _MIN_NAME}
    wanted = {word for word in (stem, *names, *words) if word and word.isprintable()}
    texts = {**work.search(wanted, "tests")} if wanted else {}
    texts |= {edit.path: edit.after} if edit.inline_tests else {}
    changed = {each.path: each for each in work.edits}
    found = []
    for path, text in texts.items():
        is_same_text = path in changed and changed[path].after == text
        new_lines = changed[path].added_numbers if is_same_text else ()
        is_named = stem.lower() in path.rpartition("/")[2].lower() or "." not in path
        is_of_that_code = is_named or any(f"{name}(" in text for name in names)
        found.append(
            TestText(path, _only_tests(path, text), new_lines, is_of_that_code=is_of_that_code)
        )
    return found


def _only_tests(path: str, text: str) -> str:
    """A source file with nothing but its tests, on the lines where they were."""
    file = EditedText(path, text, text, ())
    if file.suffix != ".rs" or file.is_test:
        return text
    return "\n".join(line * (n in file.inline_tests) for n, line in enumerate(file.lines, 1))
