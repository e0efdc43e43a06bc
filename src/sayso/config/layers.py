"""Finds the settings files and lays them over one another."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from sayso.errors import SettingsError
from sayso.text import MEBIBYTE, read_bytes
from sayso.xdg import config_home

if TYPE_CHECKING:
    from sayso.config.settings import Settings

HARNESS_FILE = ".claude/.omh/harness.config.json"
REPOSITORY_FILES = (HARNESS_FILE, "pyproject.toml", "sayso.toml")
MAX_SETTINGS_BYTES = 4 * MEBIBYTE

PROGRAM_KEYS = (
    ("verify", "lenses"),
    ("verify", "fixer"),
    ("verdict", "judge"),
    ("memory", "server"),
    ("proof", "checks"),
    ("proof", "link"),
)
"""What starts a program or names a server."""

Reader = Callable[[str], bytes | None]
"""Gives the content of a path in the repository, or None if there is no such file."""


class Loaded(msgspec.Struct, frozen=True):
    settings: "Settings"
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What was not read and why, for the report."""
    trusted_exclude: tuple[str, ...] | None = None
    """`verify.exclude` without the change's own edit, if it may have made one."""


def user_file() -> str:
    return os.path.join(config_home(), "config.toml")


def folder_reader(root: str | os.PathLike[str]) -> Reader:
    def read(name: str) -> bytes | None:
        path = os.path.join(root, name)
        return read_bytes(path, limit=MAX_SETTINGS_BYTES) if os.path.isfile(path) else None

    return read


def load_settings(
    repository: Reader | None = None,
    *,
    config: str | os.PathLike[str] | None = None,
    lenient: bool = False,
) -> Loaded:
    """The user's file, then the repository's; or the file `config` alone.

    `lenient` reads a broken file of the repository as an empty one. Which `repository` to pass is
    for `sayso.trust` to say.
    """
    if config is not None:
        name = os.fspath(config)
        return _combine({name: _parse(name, read_bytes(name, limit=MAX_SETTINGS_BYTES))})
    layers = {user_file(): _parse(user_file(), folder_reader("")(user_file()))}
    parse = _parse_or_empty if lenient else _parse
    for name in REPOSITORY_FILES:
        layers[name] = parse(name, repository(name) if repository else None)
    return _combine(layers)


def _mentions_sayso(data: bytes) -> bool:
    return b"sayso" in data.replace(b"\0", b"").lower()  # UTF-16 pads its letters with NULs


def _parse(name: str, data: bytes | None) -> dict[str, Any]:
    # Somebody else's pyproject.toml is not sayso's to reject, nor worth a parser's import.
    if data is None or (name.endswith("pyproject.toml") and not _mentions_sayso(data)):
        return {}
    from sayso.config.parse import parse_settings

    return parse_settings(name, data)


def _parse_or_empty(name: str, data: bytes | None) -> dict[str, Any]:
    try:
        return _parse(name, data)
    except SettingsError:
        return {}


def _combine(layers: dict[str, dict[str, Any]]) -> Loaded:
    from sayso.config.settings import Settings

    tables: dict[str, Any] = {}
    for layer in layers.values():
        tables = _merge(tables, layer)
    settings = msgspec.convert(tables, Settings, strict=False) if tables else Settings()
    return Loaded(settings, tuple(name for name in layers if layers[name]))


def _merge(lower: dict[str, Any], upper: dict[str, Any], parent: str = "") -> dict[str, Any]:
    merged = dict(lower)
    for key, value in upper.items():
        # Half of one lens and half of another would be neither.
        whole = (parent, key) in PROGRAM_KEYS
        if isinstance(value, dict) and isinstance(lower.get(key), dict) and not whole:
            value = _merge(lower[key], value, key)
        merged[key] = value
    return merged
