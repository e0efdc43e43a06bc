"""The format of `sayso-waivers.toml`. No I/O."""

import datetime
import re
import tomllib
from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sayso.change.skipping import WAIVERS_FILE
from sayso.config.conform import conform
from sayso.errors import InputError
from sayso.scan.secrets import mask

_HEADING = """\
# Findings that people have accepted: `sayso waive --share` adds one, `sayso unwaive` removes it.
# A waiver counts in every clone once it is in the base, and lapses when its code changes.
"""
# An entry begins with the comments right above it.
_ENTRY = r"(?im)^(?:[ \t]*#.*\n){0,50}[ \t]*\[\[[ \t]*waiver[ \t]*\]\]"


class Waiver(Struct, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    severity: Literal["P0", "P1", "P2", "Nit"]
    title: str
    reason: str
    by: str
    date: datetime.date
    path: str = ""
    rule: str = ""
    """The built-in check that raised it."""
    side: Literal["new", "old"] = "new"
    code: tuple[str, ...] = ()
    """The lines that it rests on, masked."""
    digest: str = ""
    """Without `code`, it rests on its whole file; without a file, on the whole change."""
    detail: str = ""
    other_titles: tuple[str, ...] = ()
    surroundings: tuple[str, ...] = ()
    secrets_digest: str = ""

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise ValueError("a waiver needs a reason")
        if not (self.digest or (self.path and "".join(self.code).strip())):
            raise ValueError("a waiver needs `path` and `code`, or `digest`")
        if any(around.count("\n") != 1 for around in self.surroundings):
            raise ValueError("`surroundings` is not as sayso wrote it")


class _File(Struct, frozen=True):
    waiver: tuple[Waiver, ...] = ()


def parse_waivers(text: str) -> tuple[Waiver, ...]:
    try:
        tables = tomllib.loads(_plain(text))
        return msgspec.convert(conform(tables, _File), _File).waiver
    except RecursionError as error:
        raise InputError(f"{WAIVERS_FILE}: nested too deeply") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{WAIVERS_FILE}: not valid TOML: {mask(str(error))}") from None
    except ValueError as error:
        cause = str(error).replace("`$.", "`").replace("unknown setting", "unknown key")
        raise InputError(f"{WAIVERS_FILE}: {mask(cause)}") from None


def edited(text: str, drop: Callable[[Waiver], bool], add: Waiver | None = None) -> str:
    """`text` with its comments and line ends kept.

    A new entry goes in by its key, so that two branches seldom add at the same place.
    """
    heading, entries = _entries(text)
    kept = [(waiver, entry) for waiver, entry in entries if not drop(waiver)]
    if add:
        place = next((i for i, (waiver, _) in enumerate(kept) if waiver.key > add.key), len(kept))
        kept.insert(place, (add, _entry(add)))
    blocks = [heading if text.strip() else _HEADING, *(entry for _, entry in kept)]
    joined = "\n\n".join(block.strip("\n") for block in blocks if block.strip()) + "\n"
    return joined.replace("\n", "\r\n") if "\r\n" in text else joined


def _plain(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def _entries(text: str) -> tuple[str, list[tuple[Waiver, str]]]:
    """What stands before the first entry, and each waiver with its own part of `text`."""
    waivers, plain = parse_waivers(text), _plain(text)
    starts = [found.start() for found in re.finditer(_ENTRY, plain)]
    if len(starts) != len(waivers):
        raise InputError(f"{WAIVERS_FILE}: sayso edits it only if each entry is a [[waiver]] table")
    ends = [*starts, len(plain)]
    parts = (plain[start:end] for start, end in zip(starts, ends[1:], strict=True))
    return plain[: ends[0]], list(zip(waivers, parts, strict=True))


def _entry(waiver: Waiver) -> str:
    fields = msgspec.to_builtins(waiver, builtin_types=[datetime.date])
    return "\n".join(["[[waiver]]", *(f"{name} = {_toml(v)}" for name, v in fields.items())])


def _toml(value: Any) -> str:
    """Code is a list of lines, so that neither git nor an editor can change a line break in it."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, str):
        # A string of JSON is one of TOML, but for DEL. The other escapes keep a review honest.
        quoted = msgspec.json.encode(value).decode()
        return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
    return "[\n" + "".join(f"  {_toml(each)},\n" for each in value) + "]"
