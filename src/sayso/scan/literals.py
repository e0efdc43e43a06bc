"""The strings and numbers in a piece of code, spelled alike in every language."""

import re
from collections.abc import Iterator

_STRING = (
    r'"""(?s:.{0,2000}?)"""|"(?:[^"\\\n]|\\.)*+"|`[^`]{0,2000}+`'
    r"|(?<![A-Za-z0-9_&<])[bru]?'(?:[^'\\\n]|\\.)*+'"
)
_NUMBER = (
    r"(?<![\w.])(?:(?<![)\]])-)?\d[\d_]*+(?:\.\d++)?(?:[eE]-?\d++)?(?=[a-zA-Z]?(?:\d\d?|size)?\b)"
)
_SYMBOL = r"(?<=[\s(\[,]):[a-z_]\w*+"
_LITERAL = f"(?P<string>{_STRING})|(?P<number>{_NUMBER})|(?P<symbol>{_SYMBOL})"
_FIELD_OPENER = r"(?:[\w)\]]\[|\.(?:get|fetch|dig)\()$"
_FILLED_IN = r"[$#]\{|(?<![\w\"'])(?:f|\$)[\"'][^\"']*\{|format!\(.*\{\w"
_NOT_A_VARIABLE = (
    r"\b[A-Z]\w*+(?:(?:\.|::)\w++)*+|\b[a-z]\w*+(?:\.(?=[A-Z])|::)|\[\d*\][\w.]+|map\[\w+\]"
    r"|(?:\.|\b)\w++[!?]?(?=\s*[(:={<]|\[\])|\.\w+|\bvec!"  # calls and the names of fields
    r"|\b(?:return|new|true|false|null|nil|undefined|as|const|\d\w*)\b"
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

Literal = str | float
"""Whole numbers are exact, as `int`."""


def literals_in(code: str) -> list[Literal]:
    return [literal for _, literal in _scan(code)]


def values_in(code: str) -> list[Literal]:
    """Its literals, less the names of fields: `"id"` in `row["id"]` and in `{"id": 7}`."""
    return [literal for found, literal in _scan(code) if not _names_a_field(code, found)]


def without_literals(code: str) -> str:
    return re.sub(_LITERAL, "0", code)


def is_constant(expression: str) -> bool:
    """Whether it reads no variable, as `[1, 2]`, `Level.HIGH` and `Ok("a".into())` do not."""
    if re.search(_FILLED_IN, expression):
        return False
    return not re.search(r"[a-z_]", re.sub(_NOT_A_VARIABLE, "", without_literals(expression)))


def _scan(code: str) -> Iterator[tuple[re.Match[str], Literal]]:
    for found in re.finditer(_LITERAL, code):
        if found["number"]:
            digits = found[0].replace("_", "")[:100]
            yield (
                found,
                int(digits) if digits.lstrip("-").isdigit() else float(digits.rstrip("eE-")),
            )
        elif found["symbol"]:
            yield found, found[0][1:]
        else:
            quoted = found[0].lstrip("bru")
            width = 3 if len(quoted) > 5 and quoted.startswith('"""') else 1
            yield found, re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescaped, quoted[width:-width])


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)


def _names_a_field(code: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    if code.startswith((":", " =>"), end):
        return not found["number"]
    is_alone = code.startswith(("]", ")"), end)
    return is_alone and bool(re.search(_FIELD_OPENER, code[max(start - 8, 0) : start]))
