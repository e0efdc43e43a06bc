"""Checks a finding's quote against the code, and moves the finding to where the quote is."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.change.locating import Span, squeeze
from sayso.change.masked import MaskedChange, Side
from sayso.findings import Finding, Status
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Tracked
from sayso.text import one_line, split_lines

_SIDES: tuple[Side, ...] = ("new", "old")
_TEXT_FIELDS = ("title", "detail", "quote", "suggestion")
_DISTINCTIVE = 12
"""A shorter quote is believed only in the file that the finding names."""
_MAX_QUOTE_CHARACTERS = 8_000
_MAX_CODE_LINES = 40


def anchor(finding: Finding, view: MaskedChange) -> Tracked:
    readings = list(_readings(finding.quote[:_MAX_QUOTE_CHARACTERS]))
    named = _resolve(finding.path or "", view)
    texts = {name: view.conceal(getattr(finding, name), named) for name in _TEXT_FIELDS}
    shown = replace(finding, **texts | {"quote": texts["quote"][:_MAX_QUOTE_CHARACTERS]})
    for path in _places(named, readings, view):
        for side in _SIDES:
            if span := _find(readings, view, path, side, finding.line if path == named else None):
                keeps_line = path == named and finding.line and not span.distance(finding.line)
                line = finding.line if keeps_line else span.first
                return pin(replace(shown, path=path, line=line, side=side), view, span)
    claimed = one_line(mask(named)) or None
    return Tracked(finding=replace(shown, path=claimed, status=Status.UNANCHORED))


def pin(finding: Finding, view: MaskedChange, span: Span | None = None) -> Tracked:
    """`finding`, whose place is known to be right, with the code that stands there."""
    path, line = finding.path or "", finding.line
    listing = view.listing(path, finding.side) if line else None
    if not listing or not line or line > len(listing.lines):
        return Tracked(finding=finding, in_diff=True, in_changed_file=True)
    span = span or Span(line, line)
    span = Span(span.first, min(span.last, span.first + _MAX_CODE_LINES - 1))
    return Tracked(
        finding=finding,
        code=listing.code(span),
        surroundings=listing.surroundings(span),
        in_diff=bool(view.touching(path, finding.side, [span])),
        in_changed_file=path in view.files,
    )


def _readings(quote: str) -> Iterator[list[str]]:
    """What the quote may mean: as it is, then without what models put around code."""
    bare = re.sub(r"\A```[\w+-]*\n|\n?```\Z", "", quote).strip("`")
    lines = split_lines(bare)
    unnumbered = [re.sub(r"^\s*\d+\s*[:|→\t]", "", line) for line in lines]
    added = [line.removeprefix("+") for line in lines if not line.startswith(("-", "@@"))]
    removed = [line.removeprefix("-") for line in lines if not line.startswith(("+", "@@"))]
    for text in dict.fromkeys([quote, *map("\n".join, (lines, unnumbered, added, removed))]):
        if any(map(str.isalnum, text)):
            yield [text]
            pieces = [piece for piece in re.split(r"\.\.\.|…", text) if piece.strip()]
            if pieces != [text] and len(squeeze(pieces[0])) >= _DISTINCTIVE // 2:
                yield pieces


def _resolve(claimed: str, view: MaskedChange) -> str:
    """The file that `claimed` means: it may be absolute, cut short, or have the diff's prefix."""
    if claimed in view.files:
        return claimed
    path = re.sub(r":\d+(?:[-:]\d+)?\Z", "", claimed.replace("\\", "/")).removeprefix("./")
    if path.startswith("/"):
        path = path.partition("/copy/")[2] or path
    if path in view.files or view.listing(path):
        return path
    alike = [
        file.path
        for file in view.change.files
        if f"/{path}".endswith((f"/{file.path}", f"/{file.old_path}"))
        or file.path.endswith(f"/{path}")
    ]
    return max(alike, key=len, default=path)


def _places(named: str, readings: list[list[str]], view: MaskedChange) -> Iterator[str]:
    if not readings:
        return
    yield named
    if len(squeeze("".join(readings[0]))) >= _DISTINCTIVE:
        yield from (path for path in view.files if path != named)
        yield from _files_holding(max(split_lines(readings[-1][0]), key=len).strip(), view)


def _files_holding(line: str, view: MaskedChange) -> list[str]:
    if not line or "\0" in line:
        return []
    tree = view.change.tree
    found = view.change.git.query("grep", "-I", "-l", "-z", "-F", "-e", line[:200], tree) or ""
    return [name[len(tree) + 1 :] for name in found.split("\0")[:5] if name]


def _find(
    readings: list[list[str]], view: MaskedChange, path: str, side: Side, line: int | None
) -> Span | None:
    # As the prompt showed the file, then as the reviewer could read it in the copy.
    for listing in filter(None, (view.listing(path, side), view.exposed(path, side))):
        for pieces in readings:
            if spans := listing.find(*pieces):
                return view.likeliest(path, side, spans, line)
    return None
