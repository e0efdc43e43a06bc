"""Finds the settings files and lays them over one another."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from sayso.config.settings import Settings
from sayso.errors import SettingsError
from sayso.text import MEBIBYTE, decode, read_bytes

HARNESS_FILE = ".claude/.omh/harness.config.json"
REPOSITORY_FILES = (HARNESS_FILE, "pyproject.toml", "sayso.toml")
MAX_SETTINGS_BYTES = 4 * MEBIBYTE

# What starts a program or names a server. A change must not pick its own judges.
_GUARDED = (
    ("verify", "lenses"),
    ("verify", "fixer"),
    ("verdict", "judge"),
    ("memory", "server"),
    ("proof", "checks"),
    ("proof", "link"),
)
# These hold even if the change edits them, but a reader of its report must hear of it.
_TELLING = ("rounds", "fail_on", "exclude")

Reader = Callable[[str], bytes | None]
"""Gives the content of a path in the repository, or None if there is no such file."""


class Loaded(msgspec.Struct, frozen=True):
    settings: Settings
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What was not read and why, for the report."""


def user_file() -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(folder, "sayso", "config.toml")


def folder_reader(root: str | os.PathLike[str]) -> Reader:
    def read(name: str) -> bytes | None:
        path = os.path.join(root, name)
        return read_bytes(path, limit=MAX_SETTINGS_BYTES) if os.path.isfile(path) else None

    return read


def load_settings(
    repository: Reader | None = None,
    *,
    trusted: Reader | None = None,
    config: str | os.PathLike[str] | None = None,
) -> Loaded:
    """The user's file, then the repository's; or the file `config` alone.

    Where `trusted` has another version of a repository's file, the guarded keys come from it.
    """
    if config is not None:
        name = os.fspath(config)
        return _combine({name: _parse(name, read_bytes(name, limit=MAX_SETTINGS_BYTES))}, [])
    layers = {user_file(): _parse(user_file(), folder_reader("")(user_file()))}
    notes: list[str] = []
    for name in REPOSITORY_FILES:
        data = repository(name) if repository else None
        layers[name] = _parse(name, data)
        if trusted and (accepted := trusted(name)) != data:
            before = _parse_or_empty(name, accepted)
            layers[name], held = _hold_back(layers[name], before)
            notes += _notes(name, held, layers[name].get("verify", {}), before.get("verify", {}))
    return _combine(layers, notes)


def _notes(
    name: str, held: list[str], edited: dict[str, Any], before: dict[str, Any]
) -> Iterator[str]:
    if held:
        yield (
            f"This change edits {', '.join(held)} in {name}, and a change does not pick its own "
            f"judges: the edit was ignored. To accept it, pass --config {name}."
        )
    if own := [f"verify.{key}" for key in _TELLING if edited.get(key) != before.get(key)]:
        yield (
            f"This change sets its own {', '.join(own)} in {name}. To verify it under the "
            "settings it started from, pass --base-settings."
        )


def _parse(name: str, data: bytes | None) -> dict[str, Any]:
    # Somebody else's pyproject.toml is not sayso's to reject, nor worth a parser's import.
    if data is None or (name.endswith("pyproject.toml") and "sayso" not in decode(data)):
        return {}
    from sayso.config.parse import parse_settings

    return parse_settings(name, data)


def _parse_or_empty(name: str, data: bytes | None) -> dict[str, Any]:
    try:
        return _parse(name, data)
    except SettingsError:  # the change may be the very one that mends the file
        return {}


def _hold_back(edited: dict[str, Any], trusted: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    tables, held = dict(edited), []
    for table, key in _GUARDED:
        accepted = trusted.get(table, {}).get(key)
        if edited.get(table, {}).get(key) != accepted:
            rest = {name: value for name, value in tables.get(table, {}).items() if name != key}
            tables[table] = rest if accepted is None else {**rest, key: accepted}
            held.append(f"{table}.{key}")
    return tables, held


def _combine(layers: dict[str, dict[str, Any]], notes: list[str]) -> Loaded:
    tables: dict[str, Any] = {}
    for layer in layers.values():
        tables = _merge(tables, layer)
    settings = msgspec.convert(tables, Settings, strict=False) if tables else Settings()
    return Loaded(settings, tuple(name for name in layers if layers[name]), tuple(notes))


def _merge(lower: dict[str, Any], upper: dict[str, Any], parent: str = "") -> dict[str, Any]:
    merged = dict(lower)
    for key, value in upper.items():
        # Half of one lens and half of another would be neither.
        whole = (parent, key) in _GUARDED
        if isinstance(value, dict) and isinstance(lower.get(key), dict) and not whole:
            value = _merge(lower[key], value, key)
        merged[key] = value
    return merged
