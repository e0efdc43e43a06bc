"""The code that no test is expected to pin down: logging, messages, and what is not the product."""

import re

from tree_sitter import Node

from sayso.change.model import FileChange
from sayso.proof.edited_tests import is_test_side
from sayso.proof.mutation.languages.model import Language, field, parts, text_of

_BESIDE_THE_PRODUCT = (
    r"(?:^|/)(?:docs?|_?examples?|bench(?:es|marks?)?|fuzz|vendor|third_party|migrations|\.\w+)/"
    r"|^(?:dist|build)/"
    r"|(?:^|/)(?:setup\.py|noxfile\.py|build\.rs|\.[^/]+|[^/]+\.(?:config|d|stories)\.[cm]?[jt]sx?)$"
)
_CALLS = ("call", "call_expression", "new_expression", "macro_invocation")
_LOGGING = (
    r"(?i)(?:^|\.)_*(?:console|s?log|logg(?:er|ing)|\w+_log(?:ger)?|warnings|tracing)(?:\(\))?(?:\.|::)"
    r"|^(?:e?print(?:ln)?|debug|dbg|trace|info|warn|log|fmt\.Print\w*|process\.emitWarning)$"
)
_MAKES_AN_ERROR = r"(?:Error|Exception|Warning|Errorf|\berrors\.New|\.expect|^panic)$"
_RAISING = ("raise_statement", "throw_statement")
_STRINGS = ("string", "template_string", "interpreted_string_literal", "string_literal")
_PROSE = r"[^\W\d]{2}[,:.]? [^\W\d]+[,:.]? [^\W\d]"
_FOR_DEBUGGING = ("__repr__", "__rich_repr__", "GoString")
_BLOCKS = ("block", "statement_block", "statement_list", "expression_statement")


def is_product(file: FileChange) -> bool:
    is_plain_file = file.new_mode in ("100644", "100755")
    is_aside = is_test_side(file.path) or re.search(_BESIDE_THE_PRODUCT, file.path)
    return is_plain_file and not is_aside and not file.skipped and not file.unreadable


def is_exempt(node: Node, language: Language) -> bool:
    """Whether nothing in `node` is to be mutated."""
    if node.is_extra or language.is_exempt(node):
        return True
    if node.type in language.functions:
        return field(node, "name") in _FOR_DEBUGGING or _only_logs(node.child_by_field_name("body"))
    if node.type in ("if_statement", "if_expression") and not field(node, "alternative"):
        return _only_logs(node.child_by_field_name("consequence"))
    return _only_logs(node) or _is_message(node)


def _only_logs(node: Node | None) -> bool:
    pending = [node]
    while pending:
        part = pending.pop()
        if part and part.type in _BLOCKS and parts(part):
            pending += parts(part)
        elif not (part and part.type in _CALLS and re.search(_LOGGING, _callee(part))):
            return False
    return True


def _is_message(node: Node) -> bool:
    if node.type in _STRINGS:
        return bool(re.search(_PROSE, text_of(node)))
    if node.type not in ("arguments", "argument_list") or node.parent is None:
        return False
    call = node.parent
    is_raised = call.parent is not None and call.parent.type in _RAISING
    return is_raised or bool(re.search(_MAKES_AN_ERROR, _callee(call)))


def _callee(call: Node) -> str:
    return (field(call, "function") or field(call, "constructor") or field(call, "macro"))[-200:]
