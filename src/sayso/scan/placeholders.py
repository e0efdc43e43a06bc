"""Text that stands where work should be: elisions, stubs, filler and notes for later."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, cast

from msgspec import Struct

from sayso.scan.rows import read_rows

Kind = Literal["elision", "stub", "todo", "filler"]

_MAX_LINE = 400
"""Longer lines are data or minified code; only their start is read."""
_COMMENT = r"(?:^|\s)(?:\{?/\*+|//+!?|#+|<!--|<%#|\{#|\(\*)|^\s*(?:--|;+|%+|\*|'|\"\"\"|REM\b)"
_SET_APART = ("...", "…", "[", "(", "<")
_DECORATION = " \t\r.…。·*/#%=~_-–—<>[](){}（）【】\"':;!,"


class Placeholder(Struct, frozen=True):
    kind: Kind
    """An elision stands for code that was there, a stub for code that was never written."""
    start: int
    end: int
    line: int
    """Counted from 1."""
    text: str


def find_placeholders(text: str) -> list[Placeholder]:
    """The placeholders in code or prose, in order, at most one a line."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    found: dict[int, Placeholder] = {}
    for kind, where, literals, pattern in read_rows("placeholders"):
        if kind == "words":
            continue
        for index in _lines_with(literals.split(), lowered, starts) - found.keys():
            if span := _match(where, pattern, lines[index][:_MAX_LINE]):
                start, end = (starts[index] + offset for offset in span)
                found[index] = Placeholder(cast(Kind, kind), start, end, index + 1, text[start:end])
    return [found[index] for index in sorted(found)]


def _lines_with(literals: list[str], text: str, starts: list[int]) -> set[int]:
    indexes = set()
    for literal in literals:
        position = text.find(literal)
        while position >= 0:
            following = bisect_right(starts, position)
            indexes.add(following - 1)
            position = text.find(literal, starts[following])
    return indexes


def _match(where: str, pattern: str, line: str) -> tuple[int, int] | None:
    if where == "line":
        found = _compiled(pattern).search(line)
        return found.span() if found else None
    for start in _remark_starts(line):
        remark = line[start:].rstrip()
        if where == "dotted" and not _is_dotted(remark):
            continue
        words = re.sub(r"\.{3,}|[…()]", " ", remark).strip(_DECORATION)
        if _compiled(pattern).search(" ".join(words.split())):
            return start, start + len(remark)
    return None


def _remark_starts(line: str) -> Iterator[int]:
    """Where a comment starts, and where the line does if it is set apart like one."""
    indent = len(line) - len(line.lstrip())
    if line.startswith(_SET_APART, indent) and not re.match(r"\.{3}\w|[\[(][\"']", line[indent:]):
        yield indent
    if comment := re.search(_COMMENT, line):
        before = line[: comment.start()]
        if not any(before.count(quote) % 2 for quote in "\"'`"):
            yield comment.end() - len(comment[0].lstrip())


def _is_dotted(remark: str) -> bool:
    bare = remark.replace("…", "...").strip(_DECORATION.replace(".", ""))
    return bare.startswith("...") or bare.endswith("...")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    for kind, name, _, words in read_rows("placeholders"):
        if kind == "words":
            pattern = pattern.replace(name, words)
    return re.compile(pattern, re.IGNORECASE)
