"""What the operators need to know of a language."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from tree_sitter import Node

MAX_DEPTH = 150
"""Of a syntax tree. Nothing deeper is looked into."""


class Replacement(Struct, frozen=True):
    """`text` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    text: str

    def applied_to(self, source: bytes) -> bytes:
        return source[: self.start] + self._data + source[self.end :]

    def changes(self, source: bytes) -> bool:
        return source[self.start : self.end] != self._data

    @property
    def _data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")


class Language(Struct, frozen=True, kw_only=True):
    suffixes: tuple[str, ...]
    runners: frozenset[str]
    """The test runners that run this language and no other, as their readers name them."""
    functions: frozenset[str]
    true: str = "true"
    false: str = "false"
    negated: str = "!({})"
    no_raise: str = ""
    """What stands in for a statement that raises an error."""
    condition: Callable[[Node], Node | None]
    """What this node branches on, unless it is a loop."""
    emptied: Callable[[Node], Replacement | None]
    """Makes this function do nothing."""
    other_results: Callable[[Node], Iterable[Replacement]]
    """Each makes this node return something else, if it returns anything."""
    is_exempt: Callable[[Node], bool]
    """Whether it is a type, an import, a test or the like, with all that it holds."""
    compiles: Callable[[bytes], bool] = lambda source: True
    """A stricter parser than the grammar, where one is at hand."""
    without_idle_imports: Callable[[bytes, bytes], bytes] = lambda source, mutated: mutated
    """Where an import that the mutant no longer uses would keep it from building."""


def applied(edits: Iterable[Replacement], source: bytes) -> bytes:
    """They must not overlap. Those at one place keep their order."""
    for edit in sorted(edits, key=lambda each: (each.start, each.end))[::-1]:
        source = edit.applied_to(source)
    return source


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


def field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def replacing(node: Node, text: str) -> Replacement:
    return Replacement(node.start_byte, node.end_byte, text)


def parts(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def descendants(node: Node | None) -> Iterator[Node]:
    """Itself too, and no comments."""
    pending = [node] if node else []
    while pending:
        yield (each := pending.pop())
        pending += parts(each)


def function_name(function: Node) -> str:
    """Its own, or that of the variable or property that holds it. A callback has none."""
    holders = [field(function.parent or function, role) for role in ("name", "key", "left")]
    return next(filter(None, [field(function, "name"), *holders]), "").rpartition(".")[2]


def other_literal(literal: str) -> str | None:
    """Another truth value or whole number, if `literal` is one."""
    opposites = {"true": "false", "false": "true", "True": "False", "False": "True"}
    is_number = literal.isascii() and literal.removeprefix("-").isdigit() and len(literal) < 19
    return str(int(not int(literal))) if is_number else opposites.get(literal)
