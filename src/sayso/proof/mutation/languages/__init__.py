"""The languages that can be mutated."""

from sayso.proof.mutation.languages.go import GO
from sayso.proof.mutation.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from sayso.proof.mutation.languages.model import Language
from sayso.proof.mutation.languages.python import PYTHON
from sayso.proof.mutation.languages.rust import RUST

LANGUAGES = (PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST)


def language_of(path: str) -> Language | None:
    return next((each for each in LANGUAGES if path.endswith(each.suffixes)), None)
