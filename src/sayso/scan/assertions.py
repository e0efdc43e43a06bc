"""Which of a test's assertions can still fail."""

import re

from msgspec import Struct

from sayso.scan.outline import Block, Outline

_NEVER = r"(?:if|while)[ (]+(?:[fF]alse|0)\b(?: *(?:&&|and\b)|[ ):{]*$)"
_RETURN = r"(?:if[ (]+[tT]rue[ ):{]+)?return(?: None| Ok\(\(\)\)| done\(\))?[; }]*$"
_SWALLOWS = (
    r"(?:except|\}? ?catch|rescue)"
    r"(?:[ (]+(?:(?:Base)?Exception|Assertion\w+|Throwable|Error|e|err|error|_)\b[\w ]*\)?)?"
    r"[ :{]*(?:pass|\})?$"
)
_SUPPRESSES = r"with (?:contextlib\.)?suppress\((?:AssertionError|(?:Base)?Exception)\)"
_DOES_NOTHING = r"pass$|\}|end$|print|console\.|return\b|continue\b"


class Assertions(Struct, frozen=True):
    """Line indexes."""

    live: tuple[int, ...]
    vacuous: tuple[int, ...]
    """Always true, never reached, or caught and ignored."""
    loose: tuple[int, ...]
    """Those of the live ones that nearly any result meets."""


def find_assertions(outline: Outline, test: Block) -> Assertions:
    assertion, vacuous, loose = map(outline.dialect.pattern, ("assertion", "vacuous", "loose"))
    lines = [index for index in range(test.start, test.end) if _asserts(outline, test, index)]
    unreached = _early_return(outline, test)
    muted = _muting_lines(outline, test)
    idle = {
        index
        for index in lines
        if index > unreached
        or vacuous.search(outline.source(index))
        or not muted.isdisjoint((index, *outline.enclosing(index, test.header)))
    }
    live = [index for index in lines if index not in idle]
    return Assertions(
        live=tuple(index for index in live for _ in assertion.finditer(outline.code[index])),
        vacuous=tuple(sorted(idle)),
        loose=tuple(index for index in live if loose.search(outline.code[index])),
    )


def _asserts(outline: Outline, test: Block, index: int) -> bool:
    code = outline.code[index]
    if index == test.header and test.end > index + 1:
        return False  # the name of a test may well hold "check" or "expect"
    return bool(outline.dialect.pattern("assertion").search(code))


def _early_return(outline: Outline, test: Block) -> int:
    for index in range(test.header + 1, test.end):
        if re.match(_RETURN, outline.code[index]):
            around = [outline.code[line] for line in outline.enclosing(index, test.header)]
            if all(re.match(r"if[ (]+[tT]rue[ ):{]*$", code) for code in around):
                return index
    return test.end


def _muting_lines(outline: Outline, test: Block) -> set[int]:
    """The lines that open a branch never taken, or a `try` whose failures are dropped."""
    muting = set()
    attempts = []
    for index in range(test.header + 1, test.end):
        code = outline.code[index]
        if re.match(_NEVER, code) or re.match(_SUPPRESSES, code):
            muting.add(index)
        elif re.match(r"(?:try|begin)[ :{]*$", code):
            attempts.append(index)
        elif attempts and re.match(r"(?:\} ?)?(?:except|catch|rescue|finally|ensure)\b", code):
            attempt = attempts.pop()
            if re.match(_SWALLOWS, code) and _handler_is_idle(outline, index):
                muting.add(attempt)
    return muting


def _handler_is_idle(outline: Outline, handler: int) -> bool:
    if outline.code[handler].endswith(("pass", "}")):
        return True
    body = [code for code in outline.code[handler + 1 : handler + 6] if code not in ("", "{")]
    rethrows = any(re.match(r"raise\b|throw\b", code) for code in body)
    return bool(body and re.match(_DOES_NOTHING, body[0])) and not rethrows
