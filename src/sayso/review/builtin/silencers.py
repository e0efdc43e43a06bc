"""The table of ways to silence a check."""

import re
from functools import cache

from sayso.scan.rows import read_rows

_MAX_LINE = 1000


def search(name: str, text: str) -> re.Match[str] | None:
    """Search the start of `text` for a row of `data/silencers.tsv`."""
    return _compiled(name).search(text[:_MAX_LINE])


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//", ";"))


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@cache
def _compiled(name: str) -> re.Pattern[str]:
    return re.compile(
        "|".join(row[1] for row in read_rows("silencers", __file__) if row[0] == name)
    )
