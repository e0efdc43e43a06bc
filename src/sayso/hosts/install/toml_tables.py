"""Adds and removes one `[parent.name]` table in a TOML file, and keeps the rest as it was.

Whole lines are edited where that gives the right document, since tomlkit takes the comments after
a table for that table's own. Inline and dotted tables are left to tomlkit.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit


def loads(text: str) -> dict[str, Any]:
    """Raises `ValueError`, as everything here does on text that is not TOML."""
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from error


def put(text: str, parent: str, name: str, values: Mapping[str, Any]) -> str:
    """Set `values` in the table, whose other keys stay."""
    document = loads(text)
    tables = document.get(parent, {})
    if not isinstance(tables, dict) or not isinstance(old := tables.get(name, {}), dict):
        raise ValueError(f"`{parent}.{name}` cannot be a table here")
    wanted = {**document, parent: {**tables, name: {**old, **values}}}

    def by_lines() -> str:
        newline = "\r\n" if "\r\n" in text else "\n"
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        table = f"{gap}[{parent}.{name}]\n{tomlkit.dumps(values)}"
        return text + table.replace("\n", newline)

    def by_tomlkit() -> str:
        editable: Any = tomlkit.parse(text)
        table = editable[parent].setdefault(name, tomlkit.inline_table())
        table.update({key: value for key, value in values.items() if old.get(key) != value})
        return tomlkit.dumps(editable)

    return text if wanted == document else _first_right(wanted, parent, by_lines, by_tomlkit)


def remove(text: str, parent: str, name: str) -> str:
    wanted = loads(text)
    if not isinstance(wanted.get(parent), dict) or wanted[parent].pop(name, None) is None:
        return text

    def by_lines() -> str:
        kept: list[str] = []
        inside = False
        for line in re.findall(r"[^\n]*\n|[^\n]+", text):
            if line.lstrip().startswith("["):
                heading = re.sub(r"""[\s"']""", "", line)
                inside = heading.startswith((f"[{parent}.{name}]", f"[{parent}.{name}."))
                if inside and kept and not kept[-1].strip():
                    kept.pop()
            if not inside or line.strip()[:1] in ("", "#"):
                kept.append(line)
        return "".join(kept)

    def by_tomlkit() -> str:
        editable: Any = tomlkit.parse(text)
        del editable[parent][name]
        return tomlkit.dumps(editable)

    return _first_right(wanted, parent, by_lines, by_tomlkit)


def _first_right(wanted: dict[str, Any], parent: str, *ways: Callable[[], str]) -> str:
    for way in ways:
        try:
            if {parent: {}} | loads(edited := way()) == wanted:
                return edited
        except (ValueError, LookupError, tomlkit.exceptions.TOMLKitError):
            continue
    raise ValueError(f"`{parent}` is written in a way that sayso cannot edit safely")
