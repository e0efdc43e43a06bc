"""The table of what the checks look for in code, and in the goal."""

import re
from functools import cache

from sayso.scan.rows import read_rows

_Row = tuple[str, list[str]]
"""A pattern, and the pieces of which a text must hold one for it. Most rows name none."""


def search(name: str, text: str) -> re.Match[str] | None:
    """Search `text` for the rows of this name in `data/patterns.tsv`."""
    found = _pattern_for(name, text)
    return found.search(text) if found else None


def matches(name: str, text: str) -> list[re.Match[str]]:
    found = _pattern_for(name, text)
    return list(found.finditer(text)) if found else []


@cache
def pattern(name: str) -> re.Pattern[str]:
    return _compiled(tuple(source for source, _ in _rows(name)))


def _pattern_for(name: str, text: str) -> re.Pattern[str] | None:
    """Without the rows that cannot match `text`: a substring is found many times faster."""
    if not _names_pieces(name):
        return pattern(name)
    folded = text.casefold()
    rows = [row for row, needs in _rows(name) if not needs or any(n in folded for n in needs)]
    return _compiled(tuple(rows)) if rows else None


@cache
def _names_pieces(name: str) -> bool:
    return any(needs for _, needs in _rows(name))


@cache
def _rows(name: str) -> list[_Row]:
    rows = (row for row in read_rows("patterns", __file__) if row[0] == name)
    return [(source, needs[0].split(", ") if needs else []) for _, source, *needs in rows]


@cache
def _compiled(sources: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(sources), re.MULTILINE)
