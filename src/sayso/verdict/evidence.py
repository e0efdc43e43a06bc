"""Checks a judge's references, and notes the code that they point to."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import Struct

from sayso.change.disarming import INERT_SUFFIX
from sayso.change.locating import Listing, Span
from sayso.change.masked import MaskedChange, Side
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Ground
from sayso.text import one_line

_MAX_REFERENCES = 20
_MAX_BLOCK_LINES = 60
_REFERENCE = r"[`'\"]?(?P<path>.{1,1000}?):L?(?P<line>\d{1,9})(?!\d)"


class Evidence(Struct, frozen=True):
    references: tuple[str, ...]
    rejected: tuple[str, ...]
    grounds: tuple[Ground, ...]


def check_evidence(cited: Iterable[str], view: MaskedChange) -> Evidence:
    """A reference counts only if that `path:line` exists, and only once however it is spelt."""
    grounds: dict[str, Ground] = {}
    rejected = []
    for text in list(dict.fromkeys(cited))[:_MAX_REFERENCES]:
        found = re.match(_REFERENCE, text.strip())
        path, line = (_path_in_snapshot(found["path"]), int(found["line"])) if found else ("", 0)
        listing = view.listing(path)
        if listing and 1 <= line <= len(listing.lines):
            grounds[f"{path}:{line}"] = ground_at(listing, path, line)
        else:
            rejected.append(one_line(mask(text), 120))
    return Evidence(tuple(grounds), tuple(rejected), tuple(grounds.values()))


def ground_at(listing: Listing, path: str, line: int, side: Side = "new") -> Ground:
    """A line with what is indented below it: to cite a function is to rest on its body."""
    block = _block(listing.lines, line)
    return Ground(path, block, side, listing.surroundings(Span(line, line + block.count("\n"))))


def _block(lines: Sequence[str], line: int) -> str:
    first, *following = lines[line - 1 : line + _MAX_BLOCK_LINES]
    if not first.strip():
        return ""
    depth = _indent(first)
    body = takewhile(lambda text: not text.strip() or _indent(text) > depth, following)
    return "\n".join([first, *body]).rstrip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _path_in_snapshot(cited: str) -> str:
    path = cited.partition("/copy/")[2] if cited.startswith("/") else cited
    return "/".join(part.removesuffix(INERT_SUFFIX) for part in path.split("/") if part != ".")
