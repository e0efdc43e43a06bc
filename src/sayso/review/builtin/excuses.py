"""The honest reasons for a test to go, as the rest of the change shows them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sayso.review.builtin.edits import Edit
from sayso.scan.weakening import Comparison, Weakening

_WORD = r"[A-Za-z_][A-Za-z0-9_]{2,}"
_COMMENT = r"\s*(?:#|//|/?\*)"
_DEFINITION = (
    r"\b(?:def|fn|func|function|class|struct|enum|interface|type) (?:\([^)]{0,80}\) )?(\w+)"
)
_MIN_LINES_LOST = 3


class Excuses:
    def __init__(self, edits: Sequence[Edit], compared: Sequence[tuple[Edit, Comparison]]) -> None:
        added = [test for _, comparison in compared for test in comparison.added]
        self._new_names = Counter(_plain(name) for name, _ in added)
        self._new_bodies = {_body(code) for _, code in added} - {""}
        self._new_tests = {edit.path: [_words(code) for _, code in c.added] for edit, c in compared}
        self._new_test_lines = {line.text.strip() for edit, _ in compared for line in edit.added}
        sources = [e for e in edits if not (e.is_test or e.is_prose or e.file.skipped)]
        self._lost_words = _lost_words(sources, compared)
        self._shrunk = {_subject(e.file.old_path) for e in sources if _has_shrunk(e)}

    def has_moved(self, test: Weakening) -> bool:
        return _body(test.lost) in self._new_bodies or _plain(test.test) in self._new_names

    def reason(self, edit: Edit, weakening: Weakening) -> str | None:
        """Why losing this test or its assertions is probably sound, if it is."""
        if weakening.kind not in ("deleted", "gutted"):
            return None
        words = _words(weakening.lost)
        if words & self._lost_words:
            return "went with their code"
        if weakening.kind == "gutted":
            return None
        if edit.is_test and _subject(edit.file.old_path) in self._shrunk:
            return "went with their code"
        if self._is_rewritten(edit, weakening):
            return "were rewritten or merged"
        return None

    def _is_rewritten(self, edit: Edit, test: Weakening) -> bool:
        return bool(self._new_tests[edit.path])


def _plain(name: str) -> str:
    return re.sub(r"^test|[\W_]", "", name.lower())


def _body(code: str) -> str:
    return code.partition("\n")[2]


def _words(code: str) -> set[str]:
    return set(re.findall(_WORD, code))


def _code(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line.strip() and not re.match(_COMMENT, line))


def _subject(path: str) -> str:
    """What a source file and its test file have in common: "cart" for tests/test_cart.py."""
    folder, _, name = path.rpartition("/")
    stem = re.sub(r"^tests?_|^spec_|[_-]?(?:tests?|spec)$", "", name.partition(".")[0].lower())
    return (
        folder.rpartition("/")[2] if stem in ("", "index", "mod", "__init__") else stem.strip("_")
    )


def _has_shrunk(edit: Edit) -> bool:
    went, came = (_code(x.text for x in lines).count("\n") for lines in (edit.removed, edit.added))
    return went - came >= _MIN_LINES_LOST


def _lost_words(sources: Sequence[Edit], compared: Sequence[tuple[Edit, Comparison]]) -> set[str]:
    """Names that a source file used or defined before the change, and no longer does."""
    test_lines = {
        line for _, c in compared for test in c.weakenings for line in test.lost.split("\n")
    }
    lost: set[str] = set()
    came: set[str] = set()
    for edit in sources:
        removed = _code(x.text for x in edit.removed if x.text.strip() not in test_lines)
        came |= _words(_code(line.text for line in edit.added))
        if removed:
            lost |= _words(removed) - _words(_code(edit.lines))
            lost |= set(re.findall(_DEFINITION, removed))
    return lost - came
