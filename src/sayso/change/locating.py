"""Finds a piece of code in a file, wherever its lines have moved."""

import bisect
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

_MAX_PLACES = 1_000


class Span(Struct, frozen=True):
    """Line numbers, from 1, both included."""

    first: int
    last: int

    def distance(self, line: int) -> int:
        return max(self.first - line, line - self.last, 0)


def squeeze(text: str) -> str:
    """`text` without white space: models and formatters both rewrap code."""
    return "".join(text.split())


class Listing:
    """The lines of one file, ready to be searched without regard to white space."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        squeezed = [squeeze(line) for line in lines]
        self._text = "".join(squeezed)
        self._ends = list(accumulate(map(len, squeezed)))

    def find(self, *pieces: str, whole_lines: bool = False) -> list[Span]:
        """Each place where `pieces` stand in order, with anything between them."""
        first, *rest = map(squeeze, pieces)
        spans: list[Span] = []
        start = self._text.find(first) if first else -1
        while start >= 0 and len(spans) < _MAX_PLACES:
            end = start + len(first)
            for piece in rest:
                if (found := self._text.find(piece, end)) < 0:
                    return spans
                end = found + len(piece)
            if not whole_lines or (self._is_boundary(start) and self._is_boundary(end)):
                spans.append(Span(self._line_at(start), self._line_at(end - 1)))
            start = self._text.find(first, start + len(first))
        return spans

    def code(self, span: Span) -> str:
        return "\n".join(self.lines[span.first - 1 : span.last])

    def _line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._ends, offset) + 1

    def _is_boundary(self, offset: int) -> bool:
        return offset == 0 or self._ends[bisect.bisect_left(self._ends, offset)] == offset


def nearest(spans: Sequence[Span], line: int | None) -> Span | None:
    return min(spans, key=lambda span: span.distance(line or 0), default=None)
