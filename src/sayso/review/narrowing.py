"""Shows less of the code around a hunk that a lens has already reviewed. No edited line goes."""

import hashlib
import re

import msgspec

from sayso.change.model import Hunk

_CONTEXT = 1
_HEADING = re.compile(r"[A-Za-z_$].{0,79}")
"""A line that git would name after `@@`."""


def hunk_digest(hunk: Hunk) -> str:
    """The same wherever in its file the hunk has moved."""
    lines = [line.sign + line.text for line in hunk.lines]
    return hashlib.sha256(msgspec.json.encode(lines)).hexdigest()[:16]


def narrowed(hunk: Hunk) -> Hunk:
    edited = [index for index, line in enumerate(hunk.lines) if line.sign != " "]
    start, end = max(edited[0] - _CONTEXT, 0), edited[-1] + _CONTEXT + 1
    headings = (_HEADING.match(line.text) for line in reversed(hunk.lines[:start]))
    heading = next((found[0] for found in headings if found), hunk.heading)
    return Hunk(hunk.old_start + start, hunk.new_start + start, heading, hunk.lines[start:end])
