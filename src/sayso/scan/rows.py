"""Rule tables as tab-separated rows: patterns need no escaping, and no parser is imported."""

import os
from functools import cache


@cache
def read_rows(name: str) -> tuple[tuple[str, ...], ...]:
    """The rows of `data/NAME.tsv`, without comments and blank lines."""
    path = os.path.join(os.path.dirname(__file__), "data", f"{name}.tsv")
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    return tuple(tuple(line.split("\t")) for line in lines if line and not line.startswith("#"))
