"""The functions, branches, tables and handlers of a file, in terms that all its languages share.

A fragment, or a file with errors, gives what its grammar can make out.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.scan.grammars import GRAMMARS, parse
from sayso.scan.rows import read_rows

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_BYTES = 512 * 1024
"""A larger file gives nothing."""

_MAX_DEPTH = 200
_MAX_ROW_BYTES = 4_000
_MAX_CELLS = 8
_STORES = r"(?:\b(?:put|set|insert|[aA]dd|entry|of|[rR]eplace(?:All)?|g?sub|NewReplacer))$"
_NO_EFFECT = r"break;?|pass|;|[rbu]?(?:\"\"\"|''')(?s:.*)"


class Function(Struct, frozen=True, kw_only=True):
    name: str
    owner: str
    """The first line of the class that it is in, if any."""
    line: int
    last_line: int
    header: str
    """All before its body, with its decorators."""
    parameters: str
    statements: tuple[str, ...]
    """Those of its body, without comments and docstrings."""
    is_nested: bool

    @property
    def body(self) -> str:
        return "\n".join(self.statements)

    @property
    def takes_input(self) -> bool:
        return bool(re.search(r"\w", re.sub(r"\b(?:self|cls|mut)\b", "", self.parameters)))

    @property
    def lines(self) -> range:
        return range(self.line, self.last_line + 1)


class Branch(Struct, frozen=True, kw_only=True):
    """An `if`, a `case` or the first half of a `?:`."""

    line: int
    last_line: int
    condition: str
    outer_conditions: tuple[str, ...]
    statements: tuple[str, ...]
    scope: range
    """The lines of the function that it is in, or its own."""


class Row(Struct, frozen=True, kw_only=True):
    """An entry of a map, a tuple in a list of them, or a call such as `put(key, value)`."""

    line: int
    key: str
    value: str
    table: range
    """The lines of all its rows."""


class Handler(Struct, frozen=True, kw_only=True):
    """An `except`, a `catch` or a `rescue`."""

    line: int
    header: str
    statements: tuple[str, ...]
    has_comment: bool
    guarded: range
    """The lines whose errors it gets."""


class SyntaxTree:
    """Lines count from 1. Each method gives what touches one of `lines`, or all by default."""

    def __init__(self, suffix: str, text: str) -> None:
        self._data = data = f"{text}\n".encode(errors="replace")
        is_readable = suffix in GRAMMARS and len(data) <= MAX_BYTES
        self._root = parse(suffix, data) if is_readable else None
        self._starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]

    def functions(self, lines: Collection[int] | None = None) -> Iterator[Function]:
        for node, around in self._nodes(lines, "function"):
            name = node.child_by_field_name("name") or node.child_by_field_name("operator")
            if name is None and _plays(around[-1], "binding"):
                name = around[-1].named_children[0]
            body = node.child_by_field_name("body")
            if name is None or body is None:
                continue
            owner = next((each for each in reversed(around) if _plays(each, "class")), None)
            parameters = node.child_by_field_name("parameters")
            yield Function(
                name=self._text(name).rpartition(".")[2].strip("\"'"),
                owner=self._text(owner)[:200].partition("\n")[0],
                line=self._line(name),
                last_line=self._last_line(node),
                header=self._between(_first_decorator(node, around[-1]), body.start_byte),
                parameters=self._text(parameters or node.child_by_field_name("parameter")),
                statements=self._statements([body]),
                is_nested=any(_plays(each, "function") for each in around),
            )

    def branches(self, lines: Collection[int] | None = None) -> Iterator[Branch]:
        for node, around in self._nodes(lines, "if", "case"):
            condition, results = _halves(node)
            if not condition or not results:
                continue
            outer = (_halves(each) for each in around if _plays(each, "if", "case"))
            yield Branch(
                line=self._line(condition[0]),
                last_line=self._last_line(results[-1]),
                condition=" ".join(map(self._text, condition)),
                outer_conditions=tuple(
                    " ".join(map(self._text, asked))
                    for asked, then in outer
                    if then and then[0].start_byte <= node.start_byte < then[-1].end_byte
                ),
                statements=self._statements(results),
                scope=self._span(next((n for n in around[::-1] if _plays(n, "function")), node)),
            )

    def rows(self, lines: Collection[int] | None = None) -> Iterator[Row]:
        for node, around in self._nodes(lines, "row", "arguments"):
            if node.end_byte - node.start_byte > _MAX_ROW_BYTES:
                continue
            cells, table = _parts(node), _table_of(node, around)
            if table is None:
                continue
            span = self._span(table)
            for *keys, value in self._entries(node, cells):
                key = " ".join(map(self._text, keys))
                yield Row(line=self._line(keys[0]), key=key, value=self._text(value), table=span)

    def handlers(self, lines: Collection[int] | None = None) -> Iterator[Handler]:
        for node, around in self._nodes(lines, "handler"):
            body = next((each for each in node.named_children if _plays(each, "block")), None)
            inside = (*node.named_children, *(body.named_children if body else ()))
            yield Handler(
                line=self._line(node),
                header=self._between(node.start_byte, body.start_byte if body else node.end_byte),
                statements=self._statements([body] if body else []),
                has_comment=any(_plays(each, "comment") for each in inside),
                guarded=range(self._line(around[-1]), self._line(node) + 1),
            )

    def _nodes(
        self, lines: Collection[int] | None, *parts: str
    ) -> Iterator[tuple["Node", tuple["Node", ...]]]:
        """In order, each with the nodes around it, outermost first."""
        wanted, types = sorted(lines or ()), _types(*parts)
        waiting: list[tuple[Node, tuple[Node, ...]]] = [(self._root, ())] if self._root else []
        while waiting:
            node, around = waiting.pop()
            if lines is not None and not self._touches(node, wanted):
                continue
            if node.type in types and around:
                yield node, around
            if len(around) < _MAX_DEPTH:
                inner = (*around, node)
                waiting += [(n, inner) for n in reversed(node.named_children) if n.child_count]

    def _touches(self, node: "Node", lines: list[int]) -> bool:
        index = bisect_left(lines, self._line(node))
        return index < len(lines) and lines[index] <= self._last_line(node)

    def _entries(self, node: "Node", cells: list["Node"]) -> list[list["Node"]]:
        if _plays(node, "arguments"):
            callee = self._between(max(node.start_byte - 20, 0), node.start_byte)
            starts = range(0, len(cells) - 1, 2) if re.search(_STORES, callee) else ()
            return [cells[start : start + 2] for start in starts]
        if "assignment" in node.type:
            return [cells] if len(cells) == 2 and self._text(cells[0]).endswith("]") else []
        return [cells] if 2 <= len(cells) <= _MAX_CELLS else []

    def _statements(self, nodes: list["Node"]) -> tuple[str, ...]:
        texts = map(self._text, _flattened(nodes))
        return tuple(text for text in texts if not re.fullmatch(_NO_EFFECT, text))

    def _text(self, node: "Node | None") -> str:
        return self._between(node.start_byte, node.end_byte) if node else ""

    def _between(self, start: int, end: int) -> str:
        return self._data[start:end].decode(errors="replace").strip()

    def _line(self, node: "Node") -> int:
        return bisect_right(self._starts, node.start_byte)

    def _span(self, node: "Node") -> range:
        return range(self._line(node), self._last_line(node) + 1)

    def _last_line(self, node: "Node") -> int:
        return bisect_right(self._starts, max(node.end_byte - 1, node.start_byte))


@cache
def _types(*parts: str) -> frozenset[str]:
    return frozenset(
        t for part, types in read_rows("nodes") if part in parts for t in types.split()
    )


def _plays(node: "Node", *parts: str) -> bool:
    return node.type in _types(*parts)


def _parts(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if not _plays(child, "comment")]


def _flattened(nodes: list["Node"]) -> Iterator["Node"]:
    waiting = nodes[::-1]
    while waiting:
        node = waiting.pop()
        if _plays(node, "block"):
            waiting += reversed(_parts(node))
        else:
            yield node


def _halves(branch: "Node") -> tuple[list["Node"], list["Node"]]:
    """Its condition, and what it does if that holds."""
    parts = _parts(branch)
    if _plays(branch, "case"):
        labels = [
            part for part in parts[1:] if re.search("pattern|label|^if_cl|^when_cl", part.type)
        ]
        return parts[: len(labels) + 1], parts[len(labels) + 1 :]
    condition = branch.child_by_field_name("condition")
    if condition is None:  # Python's `a if b else c`
        return parts[1:2], parts[:1]
    result = branch.child_by_field_name("consequence") or branch.child_by_field_name("body")
    return [condition], [result] if result else []


def _table_of(row: "Node", around: tuple["Node", ...]) -> "Node | None":
    """None for a list or a tuple that stands alone."""
    if row.type in ("pair", "keyed_element"):
        return around[-1]
    if _plays(row, "arguments") or "assignment" in row.type:
        holders = (each for each in reversed(around) if _plays(each, "block", "row"))
        return next(holders, around[0])
    outer = next(each for each in reversed(around) if each.type != "literal_element")
    return outer if _plays(outer, "table") else None


def _first_decorator(function: "Node", parent: "Node") -> int:
    """Where the function starts, with all that decorates it."""
    if parent.type in ("decorated_definition", "export_statement") or _plays(parent, "binding"):
        return parent.start_byte
    first = function
    for sibling in islice(_earlier_siblings(function), 20):
        if sibling.type not in ("attribute_item", "decorator"):
            break
        first = sibling
    return first.start_byte


def _earlier_siblings(node: "Node") -> Iterator["Node"]:
    sibling = node.prev_named_sibling
    while sibling:
        yield sibling
        sibling = sibling.prev_named_sibling
