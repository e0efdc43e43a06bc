"""JavaScript and TypeScript."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.proof.mutation.languages.model import (
    Language,
    Replacement,
    field,
    other_literal,
    parts,
    replacing,
    text_of,
)

_EXEMPT = {
    *("import_statement", "export_clause", "decorator", "ambient_declaration"),
    *("type_annotation", "type_arguments", "type_parameters", "type_alias_declaration"),
    *("interface_declaration", "function_signature", "method_signature"),
}
_NOT_UNDER_TEST = r"require\.main|import\.meta\.(?:main|vitest)|process\.platform"


def _condition(node: Node) -> Node | None:
    condition = node.child_by_field_name("condition")
    if node.type == "if_statement":
        return parts(condition)[0]
    return condition if node.type == "ternary_expression" else None


def _emptied(function: Node) -> Replacement | None:
    body = function.child_by_field_name("body")
    if body is None or (body.type == "statement_block" and not parts(body)):
        return None
    is_typed = field(function, "return_type").strip(": ") not in ("", "void", "Promise<void>")
    return replacing(body, "{ return undefined as never; }" if is_typed else "{}")


def _other_results(node: Node) -> Iterator[Replacement]:
    for value in parts(node) if node.type == "return_statement" else ():
        if text_of(value) not in ("undefined", "null"):
            yield replacing(value, other_literal(text_of(value)) or "undefined")


def _is_exempt(node: Node) -> bool:
    if node.type == "if_statement":
        return bool(re.search(_NOT_UNDER_TEST, field(node, "condition")))
    if node.type == "call_expression":
        return field(node, "function") == "require"
    return node.type in _EXEMPT or node.type.endswith(("_type", "type_identifier"))


JAVASCRIPT = Language(
    suffixes=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    runners=frozenset({"ava", "bun", "deno", "jest", "mocha", "node", "vitest"}),
    functions=frozenset(
        {
            *("function_declaration", "function_expression", "arrow_function"),
            *("generator_function_declaration", "method_definition"),
        }
    ),
    no_raise=";",
    condition=_condition,
    emptied=_emptied,
    other_results=_other_results,
    is_exempt=_is_exempt,
)
