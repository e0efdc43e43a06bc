"""The final message, split into sentences and code blocks that know where they stand.

It follows CommonMark in what is prose and what is code or a comment. It is more lenient about the
indentation of fences, takes "•" for a bullet, and looks no further into a quotation.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.text.wrapping import continues

Form = Literal["prose", "heading", "item", "row", "quote"]

_FENCE = r"(`{3,}+|~{3,}+)\s*+([^`\s]*+)[^`]*$"
_MARKER = r"(?:(?P<heading>#{1,6}\s)|(?P<item>(?:[-*+•]|\d{1,3}[.)])\s)|(?P<quote>>)|(?=\|))\s*"
_COMMENTS = r"(?s)(?:<!--.*?(?:-->|\Z)[ \t]*)++"
_DELIMITER_ROW = r"[ \t]*+\r?\n[ \t]*+\|?[ \t]*+:?-++:?[ \t]*+\|"
_INLINE_CODE = r"`[^`]+`"
_QUOTED = r"«[^«»]{1,300}»|「[^「」]{1,300}」"
# They open with the mark, which lets a search skip the text between two marks.
_AFTER_LATIN_MARK = r"(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)[*_)\"]{0,3}\s+"
_LATIN_SENTENCE_END = rf"[.!?]{_AFTER_LATIN_MARK}"
_SENTENCE_END = rf"[.!?。！？](?:(?<=[。！？])\s*|{_AFTER_LATIN_MARK})"  # slow to compile
_RULING = "|:-=_* \t"
"""A line of nothing else is a thematic break, an underline or a table's delimiter row."""
_FORMS: dict[str | None, Form] = {"heading": "heading", "item": "item", "quote": "quote"}
_CODE_INDENT = 4
_MAX_DEPTH = 20
"""Lists that are nested deeper are read as if they were not."""


class Sentence(Struct, frozen=True, gc=False):
    """A sentence, a heading or a whole table row, without its list or heading marker."""

    text: str
    """What stands at `span`, with spaces for line breaks and comments."""
    start: int
    form: Form
    line: int
    """The line where it starts. Sentences share it if they share a line, wrapped or not."""
    heading: str
    """The heading above it."""
    lead: str
    """For an item, the line that opens its list; for a row, the table's header row."""
    parent: str = ""
    """For an item of a nested list, the item that it stands under."""
    is_header: bool = False
    """It is the row of a table that titles its columns."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


class CodeBlock(Struct, frozen=True, gc=False):
    """What stands between two fences, or is indented as code."""

    text: str
    start: int
    language: str
    lead: str
    """The last line of prose before it."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


class Message(Struct, frozen=True):
    text: str
    sentences: tuple[Sentence, ...]
    blocks: tuple[CodeBlock, ...]

    def sentence_at(self, offset: int) -> Sentence | None:
        """The one that holds `offset`, or else the last before it."""
        return next((each for each in reversed(self.sentences) if each.start <= offset), None)


def without_code(text: str, filler: str = " ") -> str:
    """`text` with inline code blanked out, so that offsets still hold."""
    return re.sub(_INLINE_CODE, lambda found: filler * len(found[0]), text) if "`" in text else text


def split_message(text: str) -> Message:
    sentences: list[Sentence] = []
    blocks: list[CodeBlock] = []
    heading = lead = ""
    previous = _Statement("", 0, 0, "prose", ())
    items: dict[int, str] = {}
    for block in _blocks(text):
        if isinstance(block, CodeBlock):
            blocks.append(replace(block, lead=previous.text))
            continue
        for statement in _statements(block, text):
            form, depth = statement.form, len(statement.margins)
            if form == "heading":
                heading = statement.text
            is_header = form == "row" and _is_above_delimiter(statement, text)
            lead = "" if is_header else _lead(statement, previous, lead)
            parent = items.get(depth - 1, "") if form == "item" else ""
            parts = [(0, statement.text)] if form == "row" else _sentences(statement.text)
            place = statement.line, heading, lead, parent, is_header
            sentences += [Sentence(part, statement.start + at, form, *place) for at, part in parts]
            if form == "item":
                items[depth] = statement.text
            if form == "row" and not lead:
                lead = statement.text
            previous = statement
    return Message(text, tuple(sentences), tuple(blocks))


class _Statement(Struct, frozen=True, gc=False):
    """A line without its marker, or several that were wrapped."""

    text: str
    start: int
    line: int
    form: Form
    margins: tuple[int, ...]
    """The column where the content of each list item around it starts."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _lead(statement: _Statement, previous: _Statement, lead: str) -> str:
    """The line that opens the list, given the one that held for the previous statement."""
    if statement.form == "row":
        return lead if previous.form == "row" else ""
    if statement.form in ("heading", "prose"):
        return lead if statement.margins else ""
    return previous.text if previous.form == "prose" and not previous.margins else lead


def _is_above_delimiter(row: _Statement, text: str) -> bool:
    return re.compile(_DELIMITER_ROW).match(text, row.end) is not None


def _blocks(text: str) -> Iterator[CodeBlock | list[_Statement]]:
    """Code blocks, and the lines of each paragraph, item, heading or row."""
    paragraph: list[_Statement] = []
    margins: tuple[int, ...] = ()
    lines = _Lines(text)
    for line in lines:
        around = tuple([margin for margin in margins if margin <= line.indent])
        code_column = max(around, default=0) + _CODE_INDENT
        if _is_open(paragraph) and not _interrupts(line, code_column):
            paragraph.append(_Statement(line.text, line.start, line.number, "prose", around))
            continue
        if paragraph:
            yield paragraph
        paragraph = []
        if not line.text:
            continue
        margins = around
        if fence := _fence(line):
            yield lines.fenced(fence[1], fence[2].lower())
        elif line.indent >= code_column:
            yield lines.indented(line, code_column)
        elif line.text.startswith("<!--"):
            lines.skip_comment(line)
        elif line.text.strip(_RULING):
            paragraph = [_opening(line, around)]
            margins = paragraph[0].margins
    if paragraph:
        yield paragraph


class _Line(Struct, frozen=True, gc=False):
    text: str
    """Without the space around it."""
    start: int
    number: int
    indent: int


class _Lines:
    """The lines of a text. A block that spans several moves the position past them."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 1 if text.startswith("\ufeff") else 0
        self._number = 1

    def __iter__(self) -> Iterator[_Line]:
        while self._position < len(self._text):
            start = self._position
            end = self._text.find("\n", start)
            raw = self._text[start:] if end < 0 else self._text[start : end + 1]
            space = raw[: len(raw) - len(raw.lstrip())]
            line = _Line(raw.strip(), start + len(space), self._number, len(space.expandtabs(4)))
            self._move(start + len(raw))
            yield line

    def fenced(self, fence: str, language: str) -> CodeBlock:
        """The block whose opening fence was just read. An unclosed one runs to the end."""
        start = end = self._position
        for line in self:
            if line.text.startswith(fence) and not line.text.strip(fence[0]):
                break
            end = self._position
        return CodeBlock(self._text[start:end], start, language, "")

    def indented(self, first: _Line, column: int) -> CodeBlock:
        start, end = self._text.rfind("\n", 0, first.start) + 1, self._position
        for line in self:
            if line.text and line.indent < column:
                break
            end = self._position if line.text else end
        self._move(end)
        return CodeBlock(self._text[start:end], start, "", "")

    def skip_comment(self, first: _Line) -> None:
        """What follows the comment on its last line is shown, so it is read as a line."""
        comments = re.compile(_COMMENTS).match(self._text, first.start)
        self._move(comments.end() if comments else len(self._text))

    def _move(self, position: int) -> None:
        self._number += self._text.count("\n", self._position, position)
        self._number -= self._text.count("\n", position, self._position)
        self._position = position


def _is_open(paragraph: list[_Statement]) -> bool:
    return bool(paragraph) and paragraph[0].form in ("prose", "item", "quote")


def _fence(line: _Line) -> re.Match[str] | None:
    return re.match(_FENCE, line.text) if line.text.startswith(("```", "~~~")) else None


def _marker(line: _Line) -> re.Match[str] | None:
    return None if line.text[:1].isalpha() else re.match(_MARKER, line.text)


def _interrupts(line: _Line, code_column: int) -> bool:
    """Whether it ends the paragraph above. Indented code cannot."""
    if not line.text.strip(_RULING) or _fence(line):
        return True
    opens_block = line.text.startswith("<!--") or _marker(line) is not None
    return opens_block and line.indent < code_column


def _opening(line: _Line, around: tuple[int, ...]) -> _Statement:
    marker = _marker(line)
    if not marker:
        return _Statement(line.text, line.start, line.number, "prose", around)
    form, width = _FORMS.get(marker.lastgroup, "row"), marker.end()
    margins = (*around, line.indent + width)[:_MAX_DEPTH] if form == "item" else around
    return _Statement(line.text[width:], line.start + width, line.number, form, margins)


def _statements(paragraph: list[_Statement], text: str) -> Iterator[_Statement]:
    """Each line of a paragraph that starts a statement, with the lines that it wraps onto."""
    offset = paragraph[0].start
    shown = _without_comments(text[offset : paragraph[-1].end])
    lines = [shown[line.start - offset : line.end - offset].strip() for line in paragraph]
    starts = [0, *(at for at in range(1, len(lines)) if not continues(lines[at - 1], lines[at]))]
    for first, following in pairwise([*starts, len(lines)]):
        line, end = paragraph[first], paragraph[following - 1].end
        joined = shown[line.start - offset : end - offset].replace("\n", " ").replace("\r", " ")
        if joined.strip():
            yield replace(line, text=joined.strip(), start=end - len(joined.lstrip()))


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    plain, kept, position = without_code(text), [], 0
    while (start := plain.find("<!--", position)) >= 0 and (end := text.find("-->", start)) >= 0:
        kept += [text[position:start], " " * (end + len("-->") - start)]
        position = end + len("-->")
    return "".join([*kept, text[position:]])


def _sentences(line: str) -> Iterator[tuple[int, str]]:
    start = 0
    plain = without_code(line, "x")
    if not plain.isascii():
        plain = re.sub(_QUOTED, lambda found: "x" * len(found[0]), plain).replace("”", '"')
    is_latin = not any(mark in plain for mark in "。！？")
    for end in re.finditer(_LATIN_SENTENCE_END if is_latin else _SENTENCE_END, plain):
        yield start, line[start : end.end()].rstrip()
        start = end.end()
    if start < len(line):
        yield start, line[start:]
