"""The table of what the checks look for in code, and in the goal."""

import re
from functools import cache

from sayso.scan.rows import read_rows


def search(name: str, text: str) -> re.Match[str] | None:
    """Search `text` for the rows of this name in `data/patterns.tsv`."""
    return pattern(name).search(text)


@cache
def pattern(name: str) -> re.Pattern[str]:
    rows = [row[1] for row in read_rows("patterns", __file__) if row[0] == name]
    return re.compile("|".join(rows), re.MULTILINE)
