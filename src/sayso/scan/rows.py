"""Rule tables as tab-separated rows: patterns need no escaping, and no parser is imported."""

import os
from functools import cache


@cache
def read_rows(name: str, beside: str = __file__) -> tuple[tuple[str, ...], ...]:
    """The rows of `data/NAME.tsv` beside a module, without comments and blank lines."""
    path = os.path.join(os.path.dirname(beside), "data", f"{name}.tsv")
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    return tuple(tuple(line.split("\t")) for line in lines if line and not line.startswith("#"))
