"""The languages that can be mutated."""

from posixpath import splitext

from tree_sitter import Node

from sayso.proof.mutation.languages.go import GO
from sayso.proof.mutation.languages.javascript import JAVASCRIPT
from sayso.proof.mutation.languages.model import Language
from sayso.proof.mutation.languages.python import PYTHON
from sayso.proof.mutation.languages.rust import RUST
from sayso.scan import grammars

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST)


def language_of(path: str) -> Language | None:
    return next((each for each in LANGUAGES if splitext(path)[1] in each.suffixes), None)


def parse(path: str, source: bytes) -> Node:
    return grammars.parse(splitext(path)[1], source)
