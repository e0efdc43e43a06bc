"""Pairs the functions and other definitions of a file with those that the base had."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator

from msgspec import Struct
from tree_sitter import Node

from sayso.proof.mutation.exempt import is_exempt
from sayso.proof.mutation.languages.model import (
    MAX_DEPTH,
    Language,
    Replacement,
    descendants,
    field,
    function_name,
    parts,
    replacing,
    text_of,
)

_NAMING_FIELDS = ("name", "left", "key", "source", "trait", "type")


class Definition(Struct, frozen=True):
    """A function, or a statement outside any, that the change adds, removes or edits."""

    old: Node | None
    new: Node | None
    undo: Replacement | None = None
    """None for one that is added. It can stay, as the base's code does not use it."""


def changed_definitions(
    old: Node, new: Node, language: Language, depth: int = 0
) -> Iterator[Definition]:
    """Of two versions of a file, or of something in it that holds functions."""
    partners = _partners(parts(old), parts(new), language)
    previous = None
    for before in parts(old):
        after = partners.get(before)
        if after is None:
            yield Definition(before, None, _put_back(before, previous, new))
            continue
        previous = after
        if before.text == after.text or before.has_error or after.has_error:
            continue
        if depth < MAX_DEPTH and _is_container(after, language):
            yield from changed_definitions(before, after, language, depth + 1)
        else:
            yield Definition(before, after, replacing(after, text_of(before)))
    paired = set(partners.values())
    yield from (Definition(None, after) for after in parts(new) if after not in paired)


def name_of(node: Node) -> str:
    """The first name that it defines."""
    while parts(node):
        if name := next(filter(None, (field(node, role) for role in _NAMING_FIELDS)), ""):
            return name
        node = node.child_by_field_name("definition") or parts(node)[0]
    return text_of(node)


def _partners(old: list[Node], new: list[Node], language: Language) -> dict[Node, Node]:
    """By their text; then by name; then, unless they hold functions, by their kind alone."""
    keys: tuple[Callable[[Node], Hashable], ...] = (
        lambda node: node.text,
        lambda node: (node.type, name_of(node), field(node, "receiver")),
        lambda node: node if _holds_function(node, language) else node.type,
    )
    partners: dict[Node, Node] = {}
    for key in keys:
        taken = set(partners.values())
        free: defaultdict[Hashable, deque[Node]] = defaultdict(deque)
        for node in (each for each in new if each not in taken):
            free[key(node)].append(node)
        for node in (each for each in old if each not in partners):
            if alike := free.get(key(node)):
                partners[node] = alike.popleft()
    return partners


def _put_back(removed: Node, previous: Node | None, parent: Node) -> Replacement:
    line_break = "\n" + " " * removed.start_point[1]
    if previous:
        return Replacement(previous.end_byte, previous.end_byte, line_break + text_of(removed))
    start = next(iter(parts(parent)), parent).start_byte
    return Replacement(start, start, text_of(removed) + line_break)


def _is_container(node: Node, language: Language) -> bool:
    is_whole = _is_function(node, language) or is_exempt(node, language)
    return not is_whole and _holds_function(node, language)


def _holds_function(node: Node, language: Language) -> bool:
    return any(_is_function(each, language) for each in descendants(node))


def _is_function(node: Node, language: Language) -> bool:
    return node.type in language.functions and bool(function_name(node))
