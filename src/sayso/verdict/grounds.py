"""The code that a ruling rests on, and whether it still stands."""

from collections.abc import Sequence
from itertools import takewhile

from sayso.change.locating import Listing, Span
from sayso.change.masked import MaskedChange, Side
from sayso.scan.dialects import dialect_of
from sayso.store.ledger.records import Ground

_MAX_BLOCK_LINES = 60


def ground_at(listing: Listing, path: str, line: int, side: Side = "new") -> Ground:
    """A line with what is indented below it: to cite a function is to rest on its body."""
    block = _block(listing.lines, line)
    around = listing.surroundings(Span(line, line + block.count("\n")))
    return Ground(path, block, side, around, is_block=True)


def stands(ground: Ground, view: MaskedChange) -> bool:
    if not ground.code.strip():
        return True
    path = view.present_name(ground.path)
    listing = view.listing(path, ground.side)
    span = view.locate(path, ground.side, ground.code, surroundings=ground.surroundings)
    if not listing or not span or (ground.is_block and _has_grown(listing, span)):
        return False
    return ground.secrets_digest in ("", view.secrets_digest(path, ground.side, span))


def stands_but_for_comments(ground: Ground, view: MaskedChange) -> bool:
    listing = view.listing(view.present_name(ground.path), ground.side)
    dialect = dialect_of(ground.path)
    if not listing or not dialect or ground.secrets_digest:
        return False
    bare = Listing(dialect.blank_comments("\n".join(listing.lines)).split("\n"))
    spans = bare.find(dialect.blank_comments(ground.code), whole_lines=True)
    return any(not (ground.is_block and _has_grown(bare, span)) for span in spans)


def _has_grown(listing: Listing, span: Span) -> bool:
    return span.first + _block(listing.lines, span.first).count("\n") > span.last


def _block(lines: Sequence[str], line: int) -> str:
    first, *following = lines[line - 1 : line + _MAX_BLOCK_LINES]
    if not first.strip():
        return ""
    depth = _indent(first)
    body = takewhile(lambda text: not text.strip() or _indent(text) > depth, following)
    return "\n".join([first, *body]).rstrip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
