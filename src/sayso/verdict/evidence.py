"""Checks a judge's references, and notes the code that they point to."""

import re
from collections.abc import Iterable

from msgspec import Struct

from sayso.change.masked import MaskedChange
from sayso.change.sanitize_copy import INERT_SUFFIX
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Ground
from sayso.text import one_line
from sayso.verdict.grounds import ground_at

_MAX_REFERENCES = 20
_REFERENCE = r"[`'\"]?(?P<path>.{1,1000}?):L?(?P<line>\d{1,9})(?!\d)"


class CitedEvidence(Struct, frozen=True):
    references: tuple[str, ...]
    rejected: tuple[str, ...]
    grounds: tuple[Ground, ...]


def check_evidence(cited: Iterable[str], view: MaskedChange) -> CitedEvidence:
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
    return CitedEvidence(tuple(grounds), tuple(rejected), tuple(grounds.values()))


def _path_in_snapshot(cited: str) -> str:
    path = cited.partition("/copy/")[2] if cited.startswith("/") else cited
    return "/".join(part.removesuffix(INERT_SUFFIX) for part in path.split("/") if part != ".")
