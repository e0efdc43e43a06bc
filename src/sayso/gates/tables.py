"""Word tables: packaged text files that load in a fraction of the time that TOML takes.

A line such as `[lint]` opens a section. Its entries are separated by commas or line ends, and
`pass{,es,ed}` stands for three entries. A line that starts with `#` is a comment.
"""

import os
import re
from functools import cache

_ENTRY = r"(?:[^,{]+|\{[^}]*\})+"


@cache
def table(name: str) -> dict[str, tuple[str, ...]]:
    """The sections of the file `name`, a path from this package without its suffix."""
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as lines:
        for line in map(str.strip, lines):
            if line.startswith("[") and line.endswith("]"):
                entries = sections.setdefault(line[1:-1], [])
            elif not line.startswith("#"):
                for entry in re.findall(_ENTRY, line):
                    entries += _expand(entry.strip())
    return {section: tuple(found) for section, found in sections.items()}


def _expand(entry: str) -> list[str]:
    if "{" not in entry:
        return [entry]
    before, _, rest = entry.partition("{")
    choices, _, after = rest.partition("}")
    endings = _expand(after)
    return [before + choice + ending for choice in choices.split(",") for ending in endings]
