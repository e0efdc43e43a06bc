"""Rust. The arguments of a macro are no syntax tree, so nothing in them is mutated."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.proof.mutation.languages.model import (
    Language,
    Replacement,
    ancestors,
    field,
    other_literal,
    parts,
    replacing,
    text_of,
)

_EXEMPT = {
    *("use_declaration", "attribute_item", "inner_attribute_item", "macro_definition"),
    *("type_item", "struct_item", "type_arguments", "type_parameters", "where_clause"),
    *("parameters", "token_tree"),
}
_NOT_UNDER_TEST = r"#\[(?:(?:\w+::)*(?:test|bench)\b|cfg\((?:all\()?(?:test|windows|target_os)\b)"
_BLANKS = {
    r"": "",
    r"bool": "false",
    r"[iu](?:\d+|size)": "0",
    r"&(?:'\w+ )?str": '""',
    r"Option<.*": "None",
    r"(?:\w+::)*Result(?:<\(\).*)?": "Ok(())",
    r"(?:\w+::)*Result<.*": "Ok(Default::default())",
}


def _condition(node: Node) -> Node | None:
    if node.type not in ("if_expression", "match_pattern"):
        return None
    condition = node.child_by_field_name("condition")
    return condition if condition and not condition.type.startswith("let_") else None


def _blank(function: Node) -> str:
    kind = field(function, "return_type")
    known = (blank for pattern, blank in _BLANKS.items() if re.fullmatch(pattern, kind, re.DOTALL))
    return next(known, "Default::default()")


def _emptied(function: Node) -> Replacement | None:
    body = function.child_by_field_name("body")
    if body is None or not parts(body) or text_of(parts(body)[0]) == _blank(function):
        return None
    return replacing(body, f"{{ {_blank(function)} }}")


def _other_results(node: Node) -> Iterator[Replacement]:
    values = parts(node) if node.type == "return_expression" else []
    if node.type == "block" and node.parent and node.parent.type == "function_item":
        values = [last for last in parts(node)[-1:] if not last.type.endswith("_statement")]
    for value in values:
        scopes = (a for a in ancestors(node) if a.type in ("function_item", "closure_expression"))
        function = next(scopes, None)
        blank = _blank(function) if function and function.type == "function_item" else ""
        if other := other_literal(text_of(value)) or blank:
            yield replacing(value, other)


def _is_exempt(node: Node) -> bool:
    if node.type == "impl_item" and field(node, "trait").endswith("Debug"):
        return True
    earlier = node.prev_named_sibling if node.type.endswith("_item") else None
    while earlier and (earlier.type == "attribute_item" or earlier.is_extra):
        if re.match(_NOT_UNDER_TEST, text_of(earlier)):
            return True
        earlier = earlier.prev_named_sibling
    return node.type in _EXEMPT or node.type.endswith(("_type", "type_identifier"))


RUST = Language(
    suffixes=(".rs",),
    runners=frozenset({"cargo", "nextest"}),
    functions=frozenset({"function_item"}),
    condition=_condition,
    emptied=_emptied,
    other_results=_other_results,
    is_exempt=_is_exempt,
)
