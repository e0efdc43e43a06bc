"""Code as the tokens that say what it does, without its layout."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from sayso.proof.mutation.exempt import is_exempt
from sayso.proof.mutation.languages.model import MAX_DEPTH, Language, descendants, text_of

_LAYOUT = frozenset("(){},;:&?") | {
    "->",
    "pass",
    "const",
    "let",
    "var",
    "mut",
    "pub",
    "export",
    "as",
    "readonly",
}
_NESTING = r"(?!parenthesized|expression_st|empty).*_(?:statement|expression|operator)|call"
_IN_A_STRING = ("string", "interpolation", "template_substitution")
_BINDING_FIELDS = ("left", "name", "pattern", "parameter", "parameters")
_BINDERS = r"(?!binary|boolean|comparison|augmented|compound|keyword|scoped).*"


class Token(Struct, frozen=True, gc=False):
    text: str
    kind: Literal["name", "fixed", "end"]
    """A value, an operator and a keyword are fixed. An end stands for brackets and indentation."""
    start: int


def tokens(root: Node, language: Language) -> Iterator[Token]:
    """None for what is exempt, so an edit to types, logging or messages makes no difference."""
    pending: list[tuple[Node | Token, int]] = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, Token):
            yield node
        elif node.is_named and not node.has_error and is_exempt(node, language):
            continue
        elif _is_string(node) or depth > MAX_DEPTH:
            text = text_of(node).replace("'", '"').replace("\r", "")
            yield Token(text, "fixed", node.start_byte)
        elif node.child_count:
            if re.fullmatch(_NESTING, node.type):
                pending.append((Token("", "end", node.end_byte), depth))
            pending += ((child, depth + 1) for child in reversed(node.children))
        elif text_of(node) not in _LAYOUT:
            kind: Literal["name", "fixed"] = "name" if "identifier" in node.type else "fixed"
            yield Token(text_of(node), kind, node.start_byte)


def texts(found: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in found)


def shape(found: Iterable[Token]) -> list[str]:
    """What stays the same when only values and operators change."""
    return [token.text if token.kind == "name" else token.kind for token in found]


def names_in(root: Node | None) -> set[str]:
    """Those of types and imports too. Go imports a package by a string."""
    named = (n for n in descendants(root) if _is_name(n) or n.type == "import_spec")
    return {name for node in named for name in re.findall(r"\w+", text_of(node))}


def names_bound_in(root: Node | None) -> set[str]:
    """The variables, parameters and functions that it defines."""
    binders = (node for node in descendants(root) if re.fullmatch(_BINDERS, node.type))
    targets = (node.child_by_field_name(role) for node in binders for role in _BINDING_FIELDS)
    return {name for target in targets for name in names_in(target)}


def _is_name(node: Node) -> bool:
    return "identifier" in node.type and not node.child_count


def _is_string(node: Node) -> bool:
    """One that holds neither code nor other strings."""
    is_text = node.is_named and "string" in node.type
    return is_text and not any(part.type in _IN_A_STRING for part in node.children)
