"""What the assertions of a test are about: the calls whose results they look at."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.flaws.patterns import search
from sayso.scan.outline import Block, Outline

_CALL = r"(?<!\w)((?:[A-Za-z_@]\w*+(?:\(\))?(?:\.|::)){0,6}[A-Za-z_]\w*+[?!]?)(?:<\w*>)?\("
_BARE_CALL = r"(?<![\w.:])((?:@?[A-Za-z]\w*+\.)+[a-z_]\w*+[?!]?)(?![(.])"
_METHOD_OF_A_LITERAL = r"(?<=[{,] )\w++\([\w, ]*+\) \{"
_ASSIGNED = r"\b(\w++)(?:, *\w+)?(?:: [^=]{1,40}+)? *:?= *(?:await )?(?![=>])([^;]*)"


class Subject(Struct, frozen=True):
    call: str
    """As it is written, with its receiver: `cart.total`."""
    line: int

    @property
    def name(self) -> str:
        return re.split(r"\.|::", self.call)[-1]

    @property
    def receiver(self) -> str:
        return self.call.removesuffix(self.name).rstrip(".:").removesuffix(".Object")


def subjects_of(outline: Outline, test: Block) -> list[Subject]:
    """The outermost calls in its assertions, and those whose results its assertions name."""
    results: dict[str, Subject] = {}
    found = []
    for index in range(test.header, test.end):
        code = outline.code[index]
        if index == test.header:
            code = re.split(r"\{|=>|:$", code, maxsplit=1)[-1] if test.end == index + 1 else ""
        calls = [Subject(call, index + 1) for call in _outermost_calls(code, outline.dialect.name)]
        assigned = re.search(_ASSIGNED, code)
        if _asserts(outline, index, code):
            found += calls or [results[w] for w in re.findall(r"\w+", code) if w in results]
        elif assigned and calls:
            results[assigned[1]] = calls[0]
    return found


def calls_in(outline: Outline, test: Block) -> set[str]:
    """All that it calls, other than to assert and to mock."""
    code = re.sub(_METHOD_OF_A_LITERAL, "", "\n".join(outline.code[test.header + 1 : test.end]))
    return {
        call
        for call in re.findall(rf"(?<![\w.]){_CALL}", code)
        if not search("tests-own-call", call)
    }


def _asserts(outline: Outline, index: int, code: str) -> bool:
    assertion = outline.dialect.pattern("assertion")
    if outline.dialect.name == "go" and code.startswith("if "):
        return bool(assertion.search("".join(outline.code[index + 1 : index + 2])))
    return bool(assertion.search(code)) and not search("tests-own-line", code)


def _outermost_calls(code: str, language: str) -> Iterator[str]:
    end = 0
    for found in re.finditer(f"{_CALL}|{_BARE_CALL}" if language == "ruby" else _CALL, code):
        call = found[0].partition("<")[0].removesuffix("(")
        is_chained = code[: found.start()].endswith(".")
        if found.start() >= end and not is_chained and not search("tests-own-call", call):
            end = _closing(code, found.end()) if found[0].endswith("(") else found.end()
            yield call


def _closing(code: str, start: int) -> int:
    depth = 1
    for index in range(start, len(code)):
        depth += (code[index] == "(") - (code[index] == ")")
        if not depth:
            return index
    return len(code)
