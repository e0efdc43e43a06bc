"""Reads a manifest a line at a time. A bad line becomes an item that says what is wrong."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from sayso.errors import InputError
from sayso.fleet.model import Item
from sayso.runs.decoding import decode_json
from sayso.scan.secrets import mask
from sayso.text import MEBIBYTE, encodable, one_line, open_text

MAX_LINE_CHARACTERS = MEBIBYTE
MAX_FIELD_CHARACTERS = 2_000

_FIELDS = ("id", "repository", "base", "head", "runs", "tenant")


def read_manifest(path: Path) -> Iterator[Item]:
    seen = set()
    for number, line in _lines(path):
        fields: dict[str, str] = {}
        try:
            fields.update(_fields(line))  # keeps those before a faulty one
            item = _item(fields, path.parent)
            if item.id in seen:
                raise InputError(f"the id {item.id!r} is used twice")
        except InputError as error:
            name = fields["id"] if "id" in fields and fields["id"] not in seen else f"line {number}"
            item = Item(id=name, problem=f"line {number} of the manifest: {error}")
        seen.add(item.id)
        yield item


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    if not path.is_file():
        raise InputError(f"cannot read the manifest {path}: it is not a file")
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(f"line {number} of {path} is too long for a manifest")
            if number == 1 and line.strip() in ("[", "{"):
                raise InputError(f"{path} must hold one JSON object a line; `jq -c` writes that")
            if line.strip("\ufeff \t\n"):
                yield number, line.lstrip("\ufeff")


def _fields(line: str) -> Iterator[tuple[str, str]]:
    """The id first, so that a fault in another field is reported under it."""
    document = decode_json(line)
    if not isinstance(document, dict):
        raise InputError("it is not a JSON object")
    given = {key.strip().lower(): value for key, value in document.items()}
    for name in (name for name in _FIELDS if given.get(name) is not None):
        value = given[name]
        if type(value) not in (str, int) or len(str(value)) > MAX_FIELD_CHARACTERS:
            raise InputError(
                f"`{name}` must be text of at most {MAX_FIELD_CHARACTERS:,} characters"
            )
        if text := encodable(str(value)).strip():
            yield name, text


def _item(fields: dict[str, str], folder: Path) -> Item:
    if ("runs" in fields) == ("repository" in fields):
        raise InputError("it needs either `repository` or `runs`")
    source = "runs" if "runs" in fields else "repository"
    needed = ("id",) if source == "runs" else ("id", "base", "head")
    if absent := [f"`{name}`" for name in needed if name not in fields]:
        raise InputError(f"it lacks {' and '.join(absent)}")
    return Item(**{**fields, source: _location(fields[source], folder)})


def _location(given: str, folder: Path) -> str:
    """A URL as it is, and a path from the manifest's folder."""
    if "\0" in given:
        raise InputError(f"{one_line(given)} is no path or URL")
    if not re.match(r"[^/]+:", given):
        return os.path.abspath(folder / os.path.expanduser(given))
    try:
        has_password = urlsplit(given).password
    except ValueError as error:
        raise InputError(f"its URL cannot be read: {error}") from error
    if has_password or mask(given) != given:
        raise InputError("its URL holds a credential; give workers a git credential helper instead")
    return given
