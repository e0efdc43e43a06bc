"""The tests in a file, found by their opening lines and their indentation.

No grammar is needed, so it also reads a fragment of a file, or one that does not parse.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.scan.dialects import Dialect

_MAX_LINE = 1000
_MAX_DEPTH = 40
_MAX_ATTRIBUTE_LINES = 400
_CONTINUATION = r"[)\]{]|\}\s*[^\s);]|\}\)[^;]|where\b|throws\b|rescue\b|ensure\b"
_CLOSING = r"\}|end\b"
_TITLE = r"""(["'`])((?:\\.|(?!\1).)+)\1"""
_NAME = r"\b(?:class|mod|def|fn|func|function|fun) (?:\([^)]*\) )?(\w+)|(\w+)(?:<[\w, ]*>)?\("


class Block(Struct, frozen=True):
    """A test or a group of tests. Lines count from 0."""

    name: str
    is_test: bool
    start: int
    """Its first decorator or attribute."""
    header: int
    end: int
    """The line after its last."""
    groups: tuple[str, ...] = ()


class Outline:
    def __init__(self, dialect: Dialect, text: str) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        blanked = [line[:_MAX_LINE] for line in dialect.blank(text).split("\n")]
        self.dialect = dialect
        self.lines = [line[:_MAX_LINE] for line in text.split("\n")]
        self.code = [line.strip() for line in blanked]
        """Each line without its indentation, its comments and what its strings say."""
        self._indents = [len(line) - len(line.lstrip()) for line in blanked]
        self._parents = self._find_parents()
        self.blocks = self._find_blocks()
        self.tests = [block for block in self.blocks if block.is_test]

    def source(self, index: int) -> str:
        """A line with its strings, but not its comments."""
        return self.lines[index][self._indents[index] :][: len(self.code[index])]

    def text(self, block: Block) -> str:
        return "\n".join(filter(None, map(self.source, range(block.start, block.end))))

    def verbatim(self, block: Block) -> str:
        return "\n".join(self.lines[block.start : block.end])

    def enclosing(self, index: int, within: int = -1) -> Iterator[int]:
        """The lines that `index` is indented under, inside out, that lie below line `within`."""
        for _ in range(_MAX_DEPTH):
            index = self._parents[index]
            if index <= within:
                return
            yield index

    def owners(self) -> dict[int, Block]:
        """For each line in a block, the innermost one."""
        return {index: block for block in self.blocks for index in range(block.start, block.end)}

    def _find_parents(self) -> list[int]:
        parents = []
        stack: list[int] = []
        for index, code in enumerate(self.code):
            opener = None
            while code and stack and self._indents[stack[-1]] >= self._indents[index]:
                opener = stack.pop()
            parents.append(stack[-1] if stack else -1)
            if code:
                # A brace or bracket on its own line carries on the statement above it.
                stack.append(opener if opener is not None and code[0] in "{)" else index)
        return parents

    def _find_blocks(self) -> list[Block]:
        test, mark, group = map(self.dialect.pattern, ("test", "test_mark", "group"))
        blocks: list[Block] = []
        around: list[Block] = []
        resume = 0
        for index, code in enumerate(self.code):
            if index < resume or not code:
                continue
            marked = mark.match(code)
            is_test = bool(marked or test.match(code))
            if not is_test and not group.match(code):
                continue
            around = [block for block in around if block.end > index]
            if len(around) >= _MAX_DEPTH:
                continue
            header = self._signature(index) if marked else index
            groups = tuple(block.name for block in around)
            end = self._end(header)
            block = Block(self._name(header, end), is_test, self._start(index), header, end, groups)
            blocks.append(block)
            around.append(block)
            resume = end if is_test else 0
        return blocks

    def _signature(self, mark: int) -> int:
        attribute = self.dialect.pattern("attribute")
        for index in range(mark, min(mark + _MAX_ATTRIBUTE_LINES, len(self.code))):
            code = self.code[index]
            if not code or self._indents[index] > self._indents[mark] or code[0] in ")]}":
                continue
            if not attribute.match(code) or re.search(r"\b(?:void|fn|fun|func|Task) ", code):
                break
        return index

    def _start(self, header: int) -> int:
        attribute = self.dialect.pattern("attribute")
        start = header
        for index in range(header - 1, max(header - _MAX_ATTRIBUTE_LINES, -1), -1):
            code = self.code[index]
            if not code or self._indents[index] > self._indents[header] or code[0] in ")]":
                continue
            if not attribute.match(code):
                break
            start = index
        return start

    def _end(self, header: int) -> int:
        last = header
        for index in range(header + 1, len(self.code)):
            code = self.code[index]
            if not code or code.startswith(("#if", "#el", "#endif")):
                continue
            depth = self._indents[index] - self._indents[header]
            if depth < 0:
                break
            if depth == 0 and not re.match(_CONTINUATION, code):
                return index + 1 if re.match(_CLOSING, code) else last + 1
            last = index
        return last + 1

    def _name(self, header: int, end: int) -> str:
        code, source = self.code[header], self.source(header)
        if re.match(r"[\w.]+[ (]*(?:[\"'`(\[]|$)", code):
            opening = " ".join(map(self.source, range(header, min(header + 2, end))))
            if title := re.search(_TITLE, opening):
                return title[2]
        elif name := re.search(_NAME, re.sub(r"^(?:#?\[.*?\] *|@\w+(?:\(.*?\))? *)+", "", code)):
            return name[1] or name[2]
        return source.replace("DISABLED_", "").removeprefix("x")
