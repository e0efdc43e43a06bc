"""The honest reasons for a test to go, as the rest of the change shows them."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from sayso.flaws.edits import EditedText
from sayso.scan.weakening import Comparison, Weakening

_WORD = r"[A-Za-z_][A-Za-z0-9_]{2,}"
_COMMENT = r"\s*(?:#|//|/?\*)"
_DEFINITION = (
    r"\b(?:def|fn|func|function|class|struct|enum|interface|type) (?:\([^)]{0,80}\) )?(\w+)"
)
_KEYWORD = (
    r"(?i)and|assert|async|await|bool|class|const|def|else|end|err|error|false|for|from|func"
    r"|function|import|int|let|new|nil|none|not|null|public|return|self|static|str|string|test"
    r"|the|this|true|use|var|void|with"
)
_MIN_LINES_LOST = 3
# How many of a deleted test's words a new test must use, to count as its successor.
_SHARED_IN_PLACE = 0.35
_SHARED_ELSEWHERE = 0.9
_MAX_CANDIDATES = 200


class Excuses:
    def __init__(
        self, edits: Sequence[EditedText], compared: Sequence[tuple[EditedText, Comparison]]
    ) -> None:
        added = [test for _, comparison in compared for test in comparison.added]
        self._by_name = {_plain(name): code for name, code in added}
        self._by_body = {_body(code): code for _, code in added if _body(code)}
        self._new_tests = [(e.path, _words(code)) for e, c in compared for _, code in c.added]
        came = [line.text.strip() for edit, _ in compared for line in edit.added]
        self._new_lines = set(came)
        self._commented_out = {text.lstrip("#/ \t") for text in came if re.match(_COMMENT, text)}
        self._replaced = {edit.path: _replaced_lines(edit, c) for edit, c in compared}
        sources = [e for e in edits if not (e.is_test or e.is_prose or e.is_machine_made)]
        self._lost_words = _lost_words(sources, compared)
        self._shrunk = {_subject(e.old_path): _cut_words(e) for e in sources}

    def new_home(self, test: Weakening) -> str | None:
        """The code of a deleted test, where the change adds it again."""
        return self._by_body.get(_body(test.lost)) or self._by_name.get(_plain(test.test))

    def reason(self, edit: EditedText, weakening: Weakening) -> str | None:
        """Why losing this test or its assertions is probably sound, if it is."""
        if weakening.kind not in ("deleted", "gutted", "thinned"):
            return None
        words = _words(weakening.lost)
        if words & self._lost_words:
            return "went with their code"
        if weakening.kind == "gutted" or weakening.text in self._commented_out:
            return None
        if edit.is_test and self._shrunk.get(_subject(edit.old_path), set()) & words:
            return "went with their code"
        if weakening.kind == "thinned":
            return "moved" if weakening.text in self._new_lines else None
        body = {line.strip() for line in weakening.lost.split("\n")[1:] if _words(line)}
        if body and body <= self._new_lines:
            return "were rewritten or merged"
        if self._has_successor(edit, weakening):
            return "were rewritten or merged"
        return None

    def _has_successor(self, edit: EditedText, test: Weakening) -> bool:
        words = _words(_code(test.lost.split("\n")[1:])) - {test.test}
        in_place = test.line in self._replaced[edit.path]
        enough = max((_SHARED_IN_PLACE if in_place else _SHARED_ELSEWHERE) * len(words), 1)
        # The tests of one file all look alike, so there only the place tells.
        return any(
            len(words & other) >= enough
            for path, other in self._new_tests[:_MAX_CANDIDATES]
            if in_place or path != edit.path
        )


def _plain(name: str) -> str:
    return re.sub(r"^test|[\W_]", "", name.lower()) or name


def _body(code: str) -> str:
    return "".join(code.partition("\n")[2].split())


def _replaced_lines(edit: EditedText, comparison: Comparison) -> set[int]:
    """The removed lines of each hunk in which a new test opens."""
    openings = {
        line.strip() for name, code in comparison.added for line in code.split("\n") if name in line
    }
    return {
        line.number
        for hunk in edit.hunks
        if any(line.sign == "+" and line.text.strip() in openings for line in hunk.lines)
        for line in hunk.lines
        if line.sign == "-"
    }


def _words(code: str) -> set[str]:
    return set(filterfalse(re.compile(_KEYWORD).fullmatch, set(re.findall(_WORD, code))))


def _code(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line.strip() and not re.match(_COMMENT, line))


def _subject(path: str) -> str:
    """What a source file and its test file have in common: "cart" for tests/test_cart.py."""
    folder, _, name = path.rpartition("/")
    stem = re.sub(r"^tests?_|^spec_|[_-]?(?:tests?|spec)$", "", name.partition(".")[0].lower())
    return (
        folder.rpartition("/")[2] if stem in ("", "index", "mod", "__init__") else stem.strip("_")
    )


def _cut_words(edit: EditedText) -> set[str]:
    """The words of the code that was cut from a file, if the file shrank."""
    went, came = (_code(line.text for line in lines) for lines in (edit.removed, edit.added))
    has_shrunk = went.count("\n") - came.count("\n") >= _MIN_LINES_LOST
    return _words(went) - _words(came) if has_shrunk else set()


def _lost_words(
    sources: Sequence[EditedText], compared: Sequence[tuple[EditedText, Comparison]]
) -> set[str]:
    """Names that a source file used or defined before the change, and no longer does."""
    test_lines = {
        line.strip() for _, c in compared for test in c.weakenings for line in test.lost.split("\n")
    }
    still_tested = _words("\n".join(_code(edit.lines) for edit, _ in compared))
    lost: set[str] = set()
    came: set[str] = set()
    for edit in sources:
        removed = _code(x.text for x in edit.removed if x.text.strip() not in test_lines)
        came |= _words(_code(line.text for line in edit.added))
        if removed:
            lost |= _words(removed) - _words(_code(edit.lines)) - still_tested
            lost |= set(re.findall(_DEFINITION, removed))
    return lost - came
