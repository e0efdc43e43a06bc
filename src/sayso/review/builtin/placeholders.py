"""Elisions, stubs and notes for later that the change adds."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from sayso.change.model import Line
from sayso.findings import Finding, Severity
from sayso.review.builtin.edits import Edit, removed_lines
from sayso.scan.outline import Outline
from sayso.scan.placeholders import Placeholder, find_placeholders

_WORDING = {
    "elision": (
        "A comment stands in for code that was left out",
        "The file holds a remark such as “rest unchanged” where the code itself should be.",
        "Put the code back, and remove the remark.",
    ),
    "stub": (
        "Placeholder where an implementation should be",
        "Whatever reaches this code gets nothing done.",
        "Write the implementation, or remove the stub and say that it is missing.",
    ),
    "todo": ("Note of unfinished work added", "", "Do it now, or say that it is left."),
    "filler": ("Filler text added", "", "Write the real text."),
}
_SAMPLES = r"(?i)(?:^|/)_?(?:examples?|samples?|docs?|docs_src|templates?|exercises?|scaffolds?)/"
_DOC_COMMENT = ("///", "//!", "* ", ">>>", "//\t", "#   ")
_BRANCH = r"(?:\} ?)?(?:if|elif|elsif|else|unless|case|when|switch|match|default|except|catch)\b"
_FUNCTION = r"\b(?:def|fn|func|function|fun)\b|\)[^()]{0,80}\{$|=> \{$|^(?:public|private) .*\)$"
_NO_WORK = (
    r"(?:pass|\.\.\.|raise NotImplemented.*|(?:return ?)?(?:None|null|nil|undefined|[tT]rue"
    r"|[fF]alse|0|\[\]|\{\}|\" *\"|' *'|Ok\(\(\)\)|, )*);?"
)
_NEARBY = 12


def check(edits: Sequence[Edit]) -> Iterator[Finding]:
    moved = removed_lines(edits)
    for edit in edits:
        for went, came in edit.replacements():
            lost = _code_count(went) - _code_count(came) if went else 0
            for found in find_placeholders("\n".join(line.text for line in came)):
                line = came[found.line - 1]
                if line.text.strip() in moved:
                    continue
                if judged := _judge(edit, found, line, lost, replaces=bool(went)):
                    kind, severity = judged
                    title, detail, suggestion = _WORDING[kind]
                    yield edit.finding(
                        "elision" if kind == "elision" else "placeholder",
                        severity,
                        title,
                        line=line.number,
                        quote=line.text,
                        detail=detail,
                        suggestion=suggestion,
                    )


def _code_count(lines: list[Line]) -> int:
    return sum(bool(re.match(r"\s*+(?!#|//|/?\*|<!--|--)\S", line.text)) for line in lines)


def _judge(
    edit: Edit, found: Placeholder, line: Line, lost: int, *, replaces: bool
) -> tuple[str, Severity] | None:
    """`lost` is how many more lines of code went than came at this place."""
    if found.kind == "elision" and lost >= (3 if edit.is_prose else 1) and not edit.is_fixture:
        return "elision", Severity.P1
    if edit.is_prose or edit.is_fixture or edit.in_string(line.number, found.text):
        return None
    illustrates = re.search(_SAMPLES, edit.path) or line.text.lstrip().startswith(_DOC_COMMENT)
    if found.kind == "elision":
        return "elision", Severity.NIT if illustrates else Severity.P2
    if found.kind == "filler":
        return None if edit.is_test or illustrates else ("filler", Severity.NIT)
    if edit.outline and not illustrates and not edit.is_test:
        index = line.number - 1
        if _is_whole_body(edit.outline, index) and (replaces and lost > 0):
            return "stub", Severity.P1
        if _is_unfinished(edit.outline, index, found):
            return "stub", Severity.P2
    if found.kind == "stub" and edit.outline:
        refuses = _is_statement(edit.outline, line.number - 1, found)
        if refuses and "todo" not in line.text.lower():
            return None
    return found.kind, Severity.NIT


def _is_unfinished(outline: Outline, index: int, found: Placeholder) -> bool:
    if found.kind == "todo" or not _is_statement(outline, index, found):
        return _is_whole_body(outline, index)
    around = [outline.code[line] for line in outline.enclosing(index)]
    if re.search(r"(?i)\btodo\b|implement me", outline.lines[index]):
        return True
    if any(re.match(_BRANCH, code) for code in around[:1]) or not _is_whole_body(outline, index):
        return False  # refusing one case is a decision, not a gap
    # Raising is how Python and Ruby declare a method that subclasses must supply.
    in_class = any(code.startswith(("class ", "module ")) for code in around)
    return not (in_class and outline.dialect.name in ("python", "ruby"))


def _is_statement(outline: Outline, index: int, found: Placeholder) -> bool:
    return found.text[:4] in outline.code[index]


def _is_whole_body(outline: Outline, index: int) -> bool:
    """Whether the function around line `index` does nothing but what that line says."""
    nearby = range(index - 1, max(index - 4 * _NEARBY, -1), -1)
    above = (outline.code[i] for i in nearby if outline.code[i].strip("\"'{"))
    opener = next((code for code in above if not re.fullmatch(_NO_WORK, code)), "")
    if re.match(_BRANCH, opener) or not re.search(_FUNCTION + r"|^\).*:$", opener):
        return False
    own = outline.code[index]
    if own:
        return bool(re.match(r"raise|throw|panic|todo!|unimpl|fatal|TODO|return.*rror", own)) or (
            bool(re.fullmatch(_NO_WORK, own))
        )
    below = islice(filter(None, outline.code[index + 1 : index + _NEARBY]), 1)
    return all(re.fullmatch(_NO_WORK + r"|\}\W*|end", code) for code in below)
