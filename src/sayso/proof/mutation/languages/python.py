"""Python."""

import ast
import re
import warnings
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
    *("type", "type_alias_statement", "decorator", "assert_statement"),
    *("import_statement", "import_from_statement", "future_import_statement"),
}
_NOT_UNDER_TEST = r"TYPE_CHECKING|__name__ *==|sys\.version_info|sys\.platform|os\.name\b"
_DECLARATION = r"__\w+__ *\+?=|\w+ *(?:: *(?:\w+\.)?TypeAlias\b|= *(?:\w+\.)?TypeVar\()"
_STUB = r"pass|\.\.\.|return(?: None)?|raise NotImplementedError\b.*"


def _condition(node: Node) -> Node | None:
    if node.type in ("if_statement", "elif_clause"):
        return node.child_by_field_name("condition")
    if node.type == "conditional_expression":
        return parts(node)[1]
    return parts(node)[0] if node.type == "if_clause" else None


def _emptied(function: Node) -> Replacement | None:
    body = [each for each in parts(function.child_by_field_name("body")) if not _is_text(each)]
    if not body or re.fullmatch(_STUB, text_of(body[0]), re.DOTALL):
        return None
    return Replacement(body[0].start_byte, body[-1].end_byte, "return None")


def _other_results(node: Node) -> Iterator[Replacement]:
    for value in parts(node) if node.type == "return_statement" else ():
        if text_of(value) not in ("None", "NotImplemented"):
            yield replacing(value, other_literal(text_of(value)) or "None")


def _is_text(statement: Node) -> bool:
    return statement.type == "expression_statement" and parts(statement)[0].type == "string"


def _is_exempt(node: Node) -> bool:
    if node.type == "if_statement":
        return bool(re.search(_NOT_UNDER_TEST, field(node, "condition")))
    if node.type == "expression_statement":
        return _is_text(node) or bool(re.match(_DECLARATION, text_of(node)))
    return node.type in _EXEMPT


def _compiles(source: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


PYTHON = Language(
    suffixes=(".py",),
    runners=frozenset({"pytest", "unittest"}),
    functions=frozenset({"function_definition"}),
    true="True",
    false="False",
    negated="not ({})",
    no_raise="pass",
    condition=_condition,
    emptied=_emptied,
    other_results=_other_results,
    is_exempt=_is_exempt,
    compiles=_compiles,
)
