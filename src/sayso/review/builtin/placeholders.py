"""Elisions, stubs and notes for later that the change adds."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from sayso.findings import Severity
from sayso.flaws.rule import BuiltinCheck, Flaw, only_moved
from sayso.flaws.work import Work
from sayso.scan.hunks import Line
from sayso.scan.outline import Outline
from sayso.scan.placeholders import Placeholder, find_placeholders

_WORDING = {
    "elision": (
        "A comment stands in for code that was left out",
        "The file holds a remark such as “rest unchanged” where the code itself should be.",
        "",
    ),
    "stub": (
        "Placeholder where an implementation should be",
        "Whatever reaches this code gets nothing done.",
        "",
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


class Gap(Flaw, frozen=True, kw_only=True):
    found: Placeholder
    lost: int
    """How many more lines of code went than came at this place."""

    @property
    def elides_code(self) -> bool:
        enough = 3 if self.edit.is_prose else 1
        return self.found.kind == "elision" and self.lost >= enough and not self.edit.is_fixture

    @property
    def replaces_a_body(self) -> bool:
        outline = self.edit.outline
        return bool(self.lost > 0 and outline and _is_whole_body(outline, self.line - 1))

    @property
    def leaves_a_body_unfinished(self) -> bool:
        outline = self.edit.outline
        if outline is None or self.found.kind == "filler":
            return False
        return self.replaces_a_body or _is_unfinished(outline, self.line - 1, self.found)


def _gaps(work: Work) -> list[Gap]:
    gaps = []
    for edit in work.edits:
        for went, came in edit.replacements():
            lost = _code_count(went) - _code_count(came) if went else 0
            for found in find_placeholders("\n".join(line.text for line in came)):
                line = came[found.line - 1].number
                gaps.append(Gap(edit=edit, line=line, title="", detail="", found=found, lost=lost))
    return gaps


def _code_count(lines: list[Line]) -> int:
    return sum(bool(re.match(r"\s*+(?!#|//|/?\*|<!--|--)\S", line.text)) for line in lines)


def find_elisions(work: Work) -> Iterator[Gap]:
    for gap in work.shared(_gaps):
        if gap.found.kind == "elision":
            yield _worded(gap, "elision", is_grave=gap.elides_code)


def find_stubs(work: Work) -> Iterator[Gap]:
    for gap in work.shared(_gaps):
        if gap.found.kind != "elision":
            is_stub = gap.leaves_a_body_unfinished and not is_no_product_code(gap, work)
            yield _worded(gap, "stub" if is_stub else gap.found.kind, is_grave=gap.replaces_a_body)


def _worded(gap: Gap, kind: str, *, is_grave: bool) -> Gap:
    title, detail, advice = _WORDING[kind]
    severity = Severity.P1 if is_grave else Severity.P2
    return replace(gap, title=title, detail=detail, advice=advice, severity=severity)


def is_only_text(gap: Gap, work: Work) -> bool:
    """It stands in a manual, a fixture or a string, and took the place of no code."""
    edit = gap.edit
    is_text = edit.is_prose or edit.is_fixture or edit.in_string(gap.line, gap.found.text)
    return is_text and not gap.elides_code


def illustrates(gap: Gap, work: Work) -> bool:
    """It stands in an example or a doc comment, and took the place of no code."""
    is_example = re.search(_SAMPLES, gap.edit.path) or gap.text.lstrip().startswith(_DOC_COMMENT)
    return bool(is_example) and not gap.elides_code


def is_no_product_code(gap: Gap, work: Work) -> bool:
    """It stands in a test, an example or a doc comment."""
    return gap.edit.is_test or illustrates(gap, work)


def is_sample_text(gap: Gap, work: Work) -> bool:
    """It is filler such as "lorem ipsum" in a test or an example."""
    return gap.found.kind == "filler" and is_no_product_code(gap, work)


def refuses_on_purpose(gap: Gap, work: Work) -> bool:
    """It raises "not implemented" for one case, or in a method that subclasses must supply."""
    outline = gap.edit.outline
    if outline is None or gap.found.kind != "stub" or "todo" in gap.text.lower():
        return False
    is_gap = gap.leaves_a_body_unfinished and not is_no_product_code(gap, work)
    return _is_statement(outline, gap.line - 1, gap.found) and not is_gap


def is_only_a_note(gap: Gap, work: Work) -> bool:
    """It is a TODO, a FIXME or filler beside code that does something."""
    return not gap.leaves_a_body_unfinished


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


ELISION = BuiltinCheck(
    name="elision",
    manual="""A remark such as "rest unchanged" stands where code should be.

It is a P1 where it replaces code, and a P2 where it is added to code. It is read in English,
Korean, Chinese, Japanese, French, Spanish, Portuguese and German.
""",
    severity=Severity.P1,
    advice="Put the code back, and remove the remark.",
    find=find_elisions,
    unless=(only_moved, is_only_text),
    nit_if=(illustrates,),
)
PLACEHOLDER = BuiltinCheck(
    name="placeholder",
    manual="""A function is only a stub or a TODO.

It is a P1 where that replaces its body, and a P2 in a new function.
""",
    severity=Severity.P1,
    advice="Write the implementation, or remove the stub and say that it is missing.",
    find=find_stubs,
    unless=(only_moved, is_only_text, is_sample_text, refuses_on_purpose),
    nit_if=(is_no_product_code, is_only_a_note),
)
