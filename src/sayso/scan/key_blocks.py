"""The lines of private keys, whatever surrounds them: diff signs, quotes, `\\n`, line numbers."""

import re
from collections.abc import Iterator

from sayso.scan.randomness import is_dummy, looks_random

Span = tuple[int, int]

MASK_OPENING = "[masked "
_MARKER = r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
# Neither the "n" of an escaped newline nor a diff's plus sign is part of the key.
_START = r"(?<!\\)(?!(?<![^\n])\+)"
_FULL_LINE = _START + r"[A-Za-z0-9+/]{40,}={0,2}"
_LAST_LINE = _START + r"[A-Za-z0-9+/]{2,}+={0,2}(?=[\"'`,;+ \r]*+(?:\n|\\[rn]|-----END|\Z))"
_MAX_GAP = 200
"""Room between two lines for indentation, a file name or the headers of an encrypted key."""


def find_key_blocks(text: str) -> Iterator[tuple[Span, ...]]:
    """For each private key, even one that is cut off at either end, the spans of its lines."""
    if "PRIVATE KEY" not in text:
        return
    markers = list(re.finditer(_MARKER, text))
    for index, marker in enumerate(markers):
        previous = markers[index - 1] if index else None
        following = markers[index + 1] if index + 1 < len(markers) else None
        if marker[1] == "BEGIN":
            lines = _lines_after(text, marker.end(), following.start() if following else len(text))
        elif previous is None or previous[1] == "END":
            lines = _lines_before(text, previous.end() if previous else 0, marker.start())
        else:
            continue
        if any(_is_key_material(text[start:end]) for start, end in lines[:3]):
            yield (*lines, *_short_last_line(text, lines[-1][1]))


def _is_key_material(line: str) -> bool:
    return looks_random(line[:200]) and not is_dummy(line[:200])


def _lines_after(text: str, start: int, limit: int) -> list[Span]:
    lines = []
    for line in re.compile(_FULL_LINE).finditer(text, start, limit):
        if not _adjoins(text, start, line.start()):
            break
        lines.append(line.span())
        start = line.end()
    return lines


def _lines_before(text: str, limit: int, end: int) -> list[Span]:
    lines = []
    for line in reversed(list(re.compile(_FULL_LINE).finditer(text, limit, end))):
        if not _adjoins(text, line.end(), end):
            break
        lines.append(line.span())
        end = line.start()
    return lines[::-1]


def _adjoins(text: str, start: int, end: int) -> bool:
    if end - start > _MAX_GAP:
        return False
    gap = text[start:end]
    return MASK_OPENING not in gap and "-----" not in gap


def _short_last_line(text: str, start: int) -> list[Span]:
    rest, closed, _ = text[start : start + _MAX_GAP].partition("-----END")
    line = re.search(_LAST_LINE, rest + closed)
    if not line or line.end() > len(rest) or rest.count("\n", 0, line.start()) > 1:
        return []
    # With no closing marker, an ordinary word may follow the cut.
    if closed or line[0].endswith("=") or looks_random(line[0]):
        return [(start + line.start(), start + line.end())]
    return []
