"""The files that lenses read: sayso's packaged ones, and the person's settings for each program.

One that cannot be parsed fails the call: going on could send the code to the wrong provider.
"""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from sayso.errors import InputError
from sayso.jsonc import plain_json
from sayso.lenses.model import LensError
from sayso.text import MEBIBYTE, decode, read_bytes

Table = dict[str, Any]

_MAX_SETTINGS_BYTES = 16 * MEBIBYTE


def packaged(name: str) -> str:
    return (resources.files(__package__) / "data" / name).read_text(encoding="utf-8")


def home_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(default)).absolute()


def read_json(path: Path) -> Table:
    """The object in a JSON file that may hold comments; empty if there is no such file."""
    return _read(path, _parse_json)


def parse_json(name: str, data: bytes) -> Table:
    return _parsed(name, data, _parse_json)


def read_toml(path: Path) -> Table:
    return _read(path, lambda text: tomllib.loads(re.sub(r"\r\n?", "\n", text)))


def table(within: Mapping[str, Any], *keys: str) -> Table:
    """The table at `keys`, or an empty one if something else is there."""
    for key in keys:
        found = within.get(key)
        within = found if isinstance(found, dict) else {}
    return dict(within)


def only(within: Mapping[str, Any], keys: Iterable[str]) -> Table:
    return {key: within[key] for key in keys if key in within}


def _parse_json(text: str) -> Table:
    return msgspec.json.decode(plain_json(text).strip() or "{}", type=Table)


def _read(path: Path, parse: Callable[[str], Table]) -> Table:
    if not os.path.isfile(path):
        return {}
    try:
        return _parsed(str(path), read_bytes(path, limit=_MAX_SETTINGS_BYTES), parse)
    except InputError as error:
        raise LensError(str(error)) from error


def _parsed(name: str, data: bytes, parse: Callable[[str], Table]) -> Table:
    # Going on without a broken file could send the code to another provider than the one it names.
    try:
        return parse(decode(data))
    except (ValueError, RecursionError) as error:
        raise LensError(f"cannot read {name}: {error}") from error
