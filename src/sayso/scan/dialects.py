"""What sayso knows of each language: its comments and strings, and how it writes tests."""

import re
from functools import cache

from msgspec import Struct

from sayso.scan.rows import read_rows

_NOTHING = r"(?!)"


class Dialect(Struct, frozen=True):
    name: str

    def pattern(self, field: str) -> re.Pattern[str]:
        """The pattern of one field of `data/dialects.tsv`, compiled when first asked for."""
        return _compiled(self.name, (field,))

    def blank(self, text: str) -> str:
        """`text` with spaces in place of its comments and of what its strings say."""
        return _compiled(self.name, ("comment", "string")).sub(_blanked, text)

    def blank_strings(self, text: str) -> str:
        """Likewise, but the comments stay."""
        return _compiled(self.name, ("comment", "string")).sub(_blanked_string, text)

    def blank_comments(self, text: str) -> str:
        """Likewise, but the strings stay."""
        return _compiled(self.name, ("comment", "string")).sub(_blanked_comment, text)


def dialect_of(path: str) -> Dialect | None:
    suffix = path.rpartition(".")[2].lower()
    for name, field, suffixes in read_rows("dialects"):
        if field == "suffixes" and suffix in suffixes.split():
            return Dialect(name)
    return None


@cache
def _compiled(name: str, fields: tuple[str, ...]) -> re.Pattern[str]:
    patterns = [
        pattern
        for names, field, pattern in read_rows("dialects")
        if field in fields and (names == "*" or name in names.split())
    ]
    return re.compile("|".join(patterns) or _NOTHING, re.MULTILINE)


def _is_comment(token: str) -> bool:
    return token.startswith(("#", "//", "/*", "=begin"))


def _blanked(found: re.Match[str]) -> str:
    token = found[0]
    spaces = "\n".join(" " * len(line) for line in token.split("\n"))
    if _is_comment(token):
        return spaces
    if "\n" in token or len(token) < 2:
        return token[0] + spaces[1:]  # a closing quote would pass for a line's indentation
    return token[0] + spaces[2:] + token[-1]


def _blanked_string(found: re.Match[str]) -> str:
    return found[0] if _is_comment(found[0]) else _blanked(found)


def _blanked_comment(found: re.Match[str]) -> str:
    return _blanked(found) if _is_comment(found[0]) else found[0]
