"""Finds a piece of code in a file, wherever its lines have moved."""

import bisect
from collections.abc import Sequence
from itertools import accumulate, islice

from msgspec import Struct

_MAX_PLACES = 1_000
_MAX_TWINS = 12
_SURROUNDING_CHARACTERS = 120


class Span(Struct, frozen=True):
    """Line numbers, from 1, both included."""

    first: int
    last: int

    def distance(self, line: int) -> int:
        return max(self.first - line, line - self.last, 0)

    def gap(self, other: "Span") -> int:
        """0 if they overlap."""
        return max(self.first - other.last, other.first - self.last, 0)


def squeeze(text: str) -> str:
    """`text` without white space: models and formatters both rewrap code."""
    return "".join(text.split())


def same_code(a: str, b: str) -> bool:
    """Whether one piece of code holds the other: reviewers quote more or less around a fault."""
    shorter, longer = sorted((squeeze(a), squeeze(b)), key=len)
    return shorter in longer if shorter else not longer


class Listing:
    """The lines of one file, ready to be searched without regard to white space."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        squeezed = [squeeze(line) for line in lines]
        self._text = "".join(squeezed)
        self._ends = list(accumulate(map(len, squeezed)))
        self._places: dict[str, dict[str, list[Span]]] = {}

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

    def surroundings(self, span: Span) -> tuple[str, ...]:
        """What stands around `span`, then around its twins: the same lines in other places."""
        own = self._around(span)
        twins = (around for around in self._places_of(self.code(span)) if around != own)
        return own, *islice(twins, _MAX_TWINS)

    def recognise(self, code: str, surroundings: Sequence[str] = ()) -> list[Span]:
        """The places of the whole lines `code` most like the one that had these `surroundings`."""
        places = self._places_of(code)
        if not surroundings:
            return [span for spans in places.values() for span in spans]
        own, *twins = surroundings
        if own in places:
            return places[own]
        scores = {around: _likeness(own, around) for around in places}
        if len(places) < len(surroundings):  # one of them is gone, and it may be this one
            scores = {
                around: score
                for around, score in scores.items()
                if all(score >= _likeness(twin, around) for twin in twins)
            }
        return places[max(scores, key=scores.__getitem__)] if scores else []

    def _places_of(self, code: str) -> dict[str, list[Span]]:
        """By their surroundings."""
        if code not in self._places:
            places = self._places[code] = {}
            for span in self.find(code, whole_lines=True):
                places.setdefault(self._around(span), []).append(span)
        return self._places[code]

    def _around(self, span: Span) -> str:
        start = self._ends[span.first - 2] if span.first > 1 else 0
        end = self._ends[min(span.last, len(self._ends)) - 1]
        before = self._text[max(start - _SURROUNDING_CHARACTERS, 0) : start]
        return f"{before}\n{self._text[end : end + _SURROUNDING_CHARACTERS]}"

    def _line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._ends, offset) + 1

    def _is_boundary(self, offset: int) -> bool:
        return offset == 0 or self._ends[bisect.bisect_left(self._ends, offset)] == offset


def _likeness(a: str, b: str) -> int:
    """How far two surroundings agree, outwards from the code between them."""
    (before_a, after_a), (before_b, after_b) = a.split("\n"), b.split("\n")
    return _shared_start(before_a[::-1], before_b[::-1]) + _shared_start(after_a, after_b)


def _shared_start(a: str, b: str) -> int:
    differing = (n for n, (ours, theirs) in enumerate(zip(a, b, strict=False)) if ours != theirs)
    return next(differing, min(len(a), len(b)))


def nearest(spans: Sequence[Span], line: int | None) -> Span | None:
    return min(spans, key=lambda span: span.distance(line or 0), default=None)
