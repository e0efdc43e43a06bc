"""The tree-sitter grammar of each language. None is loaded until a text is parsed."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

GRAMMARS = {
    **dict.fromkeys((".py", ".pyi"), ("python", "language")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    ".java": ("java", "language"),
    ".rb": ("ruby", "language"),
    ".rs": ("rust", "language"),
    ".cs": ("c_sharp", "language"),
}
"""By suffix, the package and its function."""


def parse(suffix: str, data: bytes) -> "Node":
    from tree_sitter import Parser

    return Parser(_language(*GRAMMARS[suffix])).parse(data).root_node


@cache
def _language(package: str, entry: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(import_module(f"tree_sitter_{package}"), entry)())
