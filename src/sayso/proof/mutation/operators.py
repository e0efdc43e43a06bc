"""The small edits that break one node of a syntax tree."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from tree_sitter import Node

from sayso.proof.model import Operator
from sayso.proof.mutation.languages.model import Language, Replacement, parts, replacing, text_of

_BINARY = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
_LOGICAL = ("and", "or", "&&", "||", "??")
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITES = {"==": "!=", "===": "!==", "is": "is not", "in": "not in"}
_OPPOSITES |= {negated: plain for plain, negated in _OPPOSITES.items()}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*"}
_TABLES = (
    *("dictionary", "list", "set", "tuple"),
    *("object", "array", "literal_value", "array_expression"),
)
_ARGUMENTS = ("keyword_argument", "pair", "argument_list", "arguments", "field_initializer")


class Breakage(Struct, frozen=True):
    operator: Operator
    edit: Replacement
    about: Node
    """The code that it puts to the test, which must be new."""
    disables: Node | None = None
    """If no test notices this edit, none will notice one in there."""


def breakages(node: Node, language: Language) -> Iterator[Breakage]:
    if node.type in language.functions and (edit := language.emptied(node)):
        yield Breakage("function emptied", edit, node, node)
    if condition := language.condition(node):
        never, always = (form.format(text_of(condition)) for form in language.forced)
        branch = node.child_by_field_name("consequence")
        if text_of(condition) not in (language.true, language.false):
            yield Breakage("condition never holds", replacing(condition, never), condition, branch)
            yield Breakage("condition always holds", replacing(condition, always), condition)
    for edit in language.other_results(node):
        value = node.descendant_for_byte_range(edit.start, edit.end) or node
        yield Breakage("result changed", edit, value)
    if language.has_effect(node):
        nothing = language.no_statement.format(text_of(node))
        yield Breakage("statement dropped", replacing(node, nothing), node, node)
    if node.type in _TABLES:
        yield from _of_table(node)
    if node.type in _BINARY and len(parts(node)) > 1:
        yield from _of_binary(node, language)
    if node.type in ("true", "false") and node.parent and node.parent.type in _ARGUMENTS:
        opposite = language.false if node.type == "true" else language.true
        yield Breakage("value changed", replacing(node, opposite), node.parent)


def _of_table(table: Node) -> Iterator[Breakage]:
    for entry, comma in pairwise(table.children):
        if entry.is_named and not entry.is_extra and comma.type == ",":
            yield Breakage(
                "entry dropped", Replacement(entry.start_byte, comma.end_byte, ""), entry, entry
            )


def _of_binary(node: Node, language: Language) -> Iterator[Breakage]:
    left, right, *chained = parts(node)
    sign = next(child for child in node.children if not child.is_named)
    if sign.type in _LOGICAL:
        for dropped, kept in ((right, left), (left, right)):
            if not _is_fallback(node, dropped == left, language):
                edit = replacing(node, text_of(kept))
                yield Breakage("operand dropped", edit, dropped, dropped)
    elif sign.type in _BOUNDARIES and not _is_clamp(node, left, right):
        yield Breakage("boundary moved", replacing(sign, _BOUNDARIES[sign.type]), node)
    elif sign.type in _OPPOSITES and not chained and not _decides(node, language):
        yield Breakage("comparison flipped", replacing(sign, _OPPOSITES[sign.type]), node)
    elif sign.type in _ARITHMETIC and not re.search(r"[\"'`]", text_of(node)):
        yield Breakage("arithmetic changed", replacing(sign, _ARITHMETIC[sign.type]), node)


def _decides(node: Node, language: Language) -> bool:
    """Whether it is a condition or an operand of one, for which there are finer mutants."""
    around = node.parent
    while around and around.type == "parenthesized_expression":
        node, around = around, around.parent
    if around is None:
        return False
    is_operand = around.type in _BINARY and any(c.type in _LOGICAL for c in around.children)
    return is_operand or language.condition(around) is not None


def _is_fallback(node: Node, is_left: bool, language: Language) -> bool:
    """In `given or 10`, only the default can go: a constant in its place shows nothing new."""
    has_default = parts(node)[1].named_child_count == 0 or "string" in parts(node)[1].type
    is_name = "identifier" in parts(node)[1].type
    return is_left and has_default and not is_name and not _decides(node, language)


def _is_clamp(comparison: Node, left: Node, right: Node) -> bool:
    """In `if n > most: n = most`, and in `a if a > b else b`, `>=` does the same as `>`."""
    choice = comparison.parent
    if choice and choice.type == "parenthesized_expression":
        choice = choice.parent
    if choice is None:
        return False
    one, other = text_of(left), text_of(right)
    outcomes = {text_of(part).strip("{}; \t\r\n") for part in parts(choice)}
    is_set = not outcomes.isdisjoint((f"{one} = {other}", f"{other} = {one}"))
    following = text_of(choice.next_named_sibling).strip("; ")
    returned = {text.removeprefix("return ") for text in (*outcomes, following)}
    return is_set or {one, other} <= returned
