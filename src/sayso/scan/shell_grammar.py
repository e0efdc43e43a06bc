"""The parser for shell, loaded quickly enough for the hook."""

from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder

from tree_sitter import Language, Parser

_PACKAGE = "tree_sitter_bash"


def bash_parser() -> Parser:
    """A new one each time, since threads cannot share it."""
    return Parser(_language())


@cache
def _language() -> Language:
    """The package imports `importlib.resources` for queries that are not used here.

    That takes a sixth of the hook's time, so its compiled module is loaded alone where it can be.
    """
    package = PathFinder.find_spec(_PACKAGE)
    folders = package.submodule_search_locations if package else None
    spec = PathFinder.find_spec(f"{_PACKAGE}._binding", folders or [])
    binding = spec.loader.create_module(spec) if spec and spec.loader else None
    grammar = getattr(binding, "language", None) or import_module(_PACKAGE).language
    return Language(grammar())
