"""Go. An unused variable or import does not compile, so a mutant keeps the code that it skips."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.proof.mutation.languages.model import (
    Language,
    Replacement,
    ancestors,
    applied,
    descendants,
    field,
    other_literal,
    parts,
    replacing,
    text_of,
)
from sayso.scan.grammars import parse

_FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal"})
_EXEMPT = {"import_declaration", "type_declaration", "parameter_list", "type_parameter_list"}
_ZEROS = {
    r"bool": "false",
    r"string": '""',
    r"u?int\d*|float\d+|byte|rune": "0",
    r"error|any|(?:\*|\[\]|map\[|func\b|chan\b|interface\b).*": "nil",
}


def _condition(node: Node) -> Node | None:
    return node.child_by_field_name("condition") if node.type == "if_statement" else None


def _zero(kind: str) -> str:
    known = (zero for pattern, zero in _ZEROS.items() if re.fullmatch(pattern, kind, re.DOTALL))
    return next(known, f"*new({kind})")


def _zeros(function: Node) -> list[str]:
    """The zero value of each of its results."""
    result = function.child_by_field_name("result")
    if result is None or result.type != "parameter_list":
        return [_zero(text_of(result))] if result else []
    return [
        _zero(field(declared, "type"))
        for declared in parts(result)
        for _ in range(len(declared.children_by_field_name("name")) or 1)
    ]


def _emptied(function: Node) -> Replacement | None:
    body = function.child_by_field_name("body")
    early = f"return {', '.join(_zeros(function))}".strip()
    if body is None or not parts(body) or text_of(parts(body)[0]).strip() == early:
        return None
    return Replacement(body.start_byte, body.start_byte + 1, f"{{ {early};")


def _other_results(node: Node) -> Iterator[Replacement]:
    if node.type != "return_statement" or not parts(node):
        return
    function = next((each for each in ancestors(node) if each.type in _FUNCTIONS), None)
    values, zeros = parts(parts(node)[0]), _zeros(function) if function else []
    if len(values) != len(zeros):  # one call gives them all
        return
    # Beside an error, the other results mean nothing.
    is_failure = zeros[-1] == "nil" and text_of(values[-1]) != "nil"
    for value, zero in list(zip(values, zeros, strict=True))[-1 if is_failure else 0 :]:
        yield replacing(value, other_literal(text_of(value)) or zero)


def _without_idle_imports(source: bytes, mutated: bytes) -> bytes:
    before, after = (list(descendants(parse(".go", each))) for each in (source, mutated))
    idle = _qualifiers(before) - _qualifiers(after)
    blanked = (
        replacing(node, f"_ {field(node, 'path')}")
        for node in after
        if node.type == "import_spec" and _package(node) in idle
    )
    return applied(blanked, mutated)


def _qualifiers(nodes: list[Node]) -> set[str]:
    roles = {"selector_expression": "operand", "qualified_type": "package"}
    return {field(node, roles[node.type]) for node in nodes if node.type in roles}


def _package(spec: Node) -> str:
    path = re.sub(r"[./]v\d+$", "", field(spec, "path").strip('"`'))
    return field(spec, "name") or re.split(r"[/-]", path)[-1]


GO = Language(
    suffixes=(".go",),
    runners=frozenset({"go", "gotestsum"}),
    functions=_FUNCTIONS,
    condition=_condition,
    emptied=_emptied,
    other_results=_other_results,
    without_idle_imports=_without_idle_imports,
    is_exempt=lambda node: node.type in _EXEMPT or node.type.endswith(("_type", "type_identifier")),
)
