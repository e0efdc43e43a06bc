"""The small edits that break one node of a syntax tree.

None merely skips a guard, an operand or an assignment: real code has so many that are redundant
that such a mutant often gives the same results, and then no test could kill it.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from msgspec import Struct
from tree_sitter import Node

from sayso.proof.model import Operator
from sayso.proof.mutation.languages.model import (
    Language,
    Replacement,
    ancestors,
    parts,
    replacing,
    text_of,
)

_BINARY = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITES = {"==": "!=", "===": "!==", "is": "is not", "in": "not in"}
_OPPOSITES |= {negated: plain for plain, negated in _OPPOSITES.items()}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*"}
_RAISES = ("raise_statement", "throw_statement")
_LOOPS = ("for_statement", "for_clause", "while_statement", "do_statement", "while_expression")
_LENGTH = r"len\(.*\)|.*\.(?:length|size|len\(\))"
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
        flipped = replacing(condition, language.negated.format(text_of(condition)))
        branch = node.child_by_field_name("consequence")
        yield Breakage("condition flipped", flipped, condition, branch)
    for edit in language.other_results(node):
        value = node.descendant_for_byte_range(edit.start, edit.end) or node
        yield Breakage("result changed", edit, value)
    if node.type in _RAISES:
        yield Breakage("statement dropped", replacing(node, language.no_raise), node, node)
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
    if sign.type in _BOUNDARIES and _is_threshold(node, left, right):
        yield Breakage("boundary moved", replacing(sign, _BOUNDARIES[sign.type]), node)
    elif sign.type in _OPPOSITES and not chained and not _decides(node, language):
        yield Breakage("comparison flipped", replacing(sign, _OPPOSITES[sign.type]), node)
    elif sign.type in _ARITHMETIC and not re.search(r"[\"'`]", text_of(node)):
        yield Breakage("arithmetic changed", replacing(sign, _ARITHMETIC[sign.type]), node)


def _decides(node: Node, language: Language) -> bool:
    """Whether it is a whole condition, which is flipped as such."""
    around = islice(ancestors(node), 2)  # JavaScript has parentheses in between
    return any(language.condition(each) == node for each in around if not each.has_error)


def _is_threshold(comparison: Node, left: Node, right: Node) -> bool:
    """Whether the case where both sides are equal is likely to have a result of its own."""
    is_about_emptiness = text_of(right) == "0" and re.fullmatch(_LENGTH, text_of(left))
    return not (
        is_about_emptiness or _ends_a_loop(comparison) or _is_clamp(comparison, left, right)
    )


def _ends_a_loop(comparison: Node) -> bool:
    """One more turn mostly either crashes or does nothing."""
    wrappers = (*_BINARY, "parenthesized_expression")
    holder = next((each for each in ancestors(comparison) if each.type not in wrappers), None)
    return holder is not None and holder.type in _LOOPS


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
