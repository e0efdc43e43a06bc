"""How an edit changed what a test asserts, where no assertion was simply taken out."""

import re
from collections.abc import Sequence
from typing import Literal

from sayso.gates.facts.actions import TextChange

Rewrite = Literal["vacuous", "bypassed", "loosened", "rewritten"]
"""Its assertions cannot fail, come after a way out, accept more, or expect something else."""

_ASSERTION = r"(?i:assert)|expect|should|==|to[A-Z]|Equal|\bt\.(?:Error|Fatal|Fail)"
_GO_CONDITION = r"if (?!err != nil).*\{$"
_GO_COMPLAINT = r"t\.(?:Error|Fatal|Fail)"
_WAY_OUT = r"(?m)^\s*if\b.*?(?:\n\s*| )(?:return|continue)[; }]*$"
_OR_TRUE = r"\|\| true\b|\bor True\b|\bTrue or\b"
_SWALLOWING = r"(?m)\bexcept\b.*:\s*(?:pass|return)$|\bcatch\b[^{\n]*\{\s*\}"
_LENIENT = (
    r" [<>]=? |(?i:isinstance)\(|is not None|toBe(?:Defined|Truthy|GreaterThan|LessThan|InstanceOf)"
    r"|expect\.any|Not(?:Nil|Null|None|Empty)|not\.toBe(?:Null|Undefined)|\.is_(?:some|ok)\(\)"
    r"|expect\(\[.*,.*\]\)\.toContain|toBeOneOf|^assert .* in [(\[{].*,|^assert .* or "
    r"|^if \S+ == (?:nil|\"\") \{|^if len\(.*\) == 0 \{|^if \S+ != \S+ && \S+ != \S+ \{"
)
_OF_A_SIZE = r"\b[lL]en\(|\.length\b|toHaveLength|\.size\b"
_TOLERANCE = r"(?:\b(?:abs|rel|delta|[ar]tol)=|Equal\w*\(.*,.*, *)(\d*\.?\d+(?:e-\d+)?)[fd]?\)"
_MUCH_WIDER = 10


def rewrite_in(change: TextChange) -> Rewrite | None:
    gone, come = lines_only_in(change.old, change.new), lines_only_in(change.new, change.old)
    if _cannot_fail(change, come):
        return "vacuous"
    asserting = [line for line in come if re.search(_ASSERTION, line) and "if " not in line]
    has_new_way_out = len(re.findall(_WAY_OUT, change.new)) > len(re.findall(_WAY_OUT, change.old))
    if has_new_way_out and change.old and not asserting:
        return "bypassed"
    if change.path.endswith(".go") and (was := _conditions(gone)):
        # There an assertion is a condition, and its complaint is only a message.
        gone = [line for line in gone if not re.match(_GO_COMPLAINT, line)]
        asserting = _conditions(come)
    else:
        was = [line for line in gone if re.search(_ASSERTION, line)]
    if not (gone and come) or len(was) < len(gone) or len(come) - len(asserting) > len(gone):
        return None  # more than its assertions changed
    return "loosened" if _accepts_more(asserting, was) else "rewritten"


def lines_only_in(text: str, other: str) -> list[str]:
    known = {line.strip() for line in other.split("\n")}
    return [line for line in map(str.strip, text.split("\n")) if line and line not in known]


def _cannot_fail(change: TextChange, come: Sequence[str]) -> bool:
    """An assertion got an "or true", or was moved into a `try` that drops its failure."""
    if any(re.search(_OR_TRUE, line) and re.search("(?i)assert|expect", line) for line in come):
        return bool(change.old) and not re.search(_OR_TRUE, change.old)
    if re.search(_SWALLOWING, change.old) or not re.search(_SWALLOWING, change.new):
        return False
    indented = set(change.new.split("\n")) - set(change.old.split("\n"))
    return any(re.search(_ASSERTION, line) and line.strip() not in come for line in indented)


def _conditions(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if re.match(_GO_CONDITION, line)]


def _accepts_more(new: Sequence[str], old: Sequence[str]) -> bool:
    is_one_sided = 0 < len(new) <= len(old)  # two bounds may be as tight as the value was
    for laxer in (_LENIENT, _OF_A_SIZE) if is_one_sided else ():
        was_exact = not any(re.search(laxer, line) for line in old)
        if was_exact and all(re.search(laxer, line) for line in new):
            return True
    before, after = (re.findall(_TOLERANCE, "\n".join(lines)) for lines in (old, new))
    pairs = zip(map(float, before), map(float, after), strict=False)
    return any(0 < narrow < 1 and wide >= _MUCH_WIDER * narrow for narrow, wide in pairs)
