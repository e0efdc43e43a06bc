"""Settings or a comment tell a linter, a type checker or a test runner to look away.

A checker or a rule is switched off, `strict` or a coverage floor is lowered, tests are left out, or
an existing file is exempted. New files are not read.
"""

import re
from collections.abc import Iterator

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.rule import BuiltinCheck, Flaw, only_moved
from sayso.flaws.work import Work
from sayso.review.builtin.silencers import indent, is_comment, search
from sayso.scan.hunks import Line

_SETTING = r"(?<![\w@/.-])([\w@/.-]++)[\"']?\s*+[:=>][\s\[\"']*+([\w.]++)"
_ENTRY = r"[\w*][\w*./-]*"
_MAX_LIST = 200
_PRAGMA_WORDS = ("noqa", "ignore", "disable", "nocheck", "nolint", "allow(", "skip-file")


class Silenced(Flaw, frozen=True, kw_only=True):
    is_slight: bool = False
    """It concerns a rule of style, some paths, or tests that were left out before."""
    is_one_line: bool = False


def find(work: Work) -> Iterator[Silenced]:
    for edit in work.edits:
        if edit.is_fixture or edit.is_new:
            continue
        if search("settings_path", edit.path):
            yield from _settings(edit)
        if edit.dialect and not edit.is_machine_made:
            yield from _pragmas(edit)


def _settings(edit: EditedText) -> Iterator[Silenced]:
    earlier = {key: value for line in edit.removed for key, value in _values(line.text).items()}
    known = set(re.findall(_ENTRY, "\n".join(line.text for line in edit.removed)))
    for line in (line for line in edit.added if not is_comment(line.text)):
        changed = {k: v for k, v in _values(line.text).items() if earlier.get(k) != v}
        relaxed = [k for k, v in changed.items() if _is_relaxed(k, earlier.get(k, ""), v)]
        off = [key for key, value in changed.items() if value in ("off", "allow")]
        if search("off", line.text):
            yield _flaw(edit, line, "A checker is switched off")
        elif relaxed:
            yield _flaw(edit, line, f"A check is relaxed: {relaxed[0]}")
        elif off:
            finds_bugs = any(search("bug_rule", key.rpartition("/")[2]) for key in off)
            yield _flaw(edit, line, f"A rule is switched off: {off[0]}", is_slight=not finds_bugs)
        elif "addopts" in _key_line(edit, line) and (option := search("narrow", line.text)):
            was_set = option[0].strip(" -") in known
            yield _flaw(edit, line, "The test runner leaves tests out", is_slight=was_set)
        elif ignoring := search("ignore_key", _key_line(edit, line)):
            listed = line.text.partition("#")[0].removeprefix(ignoring[0])
            if entries := set(re.findall(_ENTRY, listed)) - known:
                everywhere = "per-file" not in ignoring[0]
                hides_bugs = everywhere and any(search("bug_rule", entry) for entry in entries)
                yield _flaw(edit, line, "More is left unchecked", is_slight=not hides_bugs)


def _values(text: str) -> dict[str, str]:
    return {key: value.lower() for key, value in re.findall(_SETTING, text)}


def _is_relaxed(key: str, before: str, after: str) -> bool:
    if before in ("error", "deny", "forbid", "2") and after in ("off", "allow", "0"):
        return True
    if (before, after) == ("true", "false"):
        return bool(search("guard", key))
    are_numbers = all(re.fullmatch(r"\d{1,3}(?:\.\d+)?", value) for value in (before, after))
    return are_numbers and bool(search("floor", key)) and float(after) < float(before)


def _key_line(edit: EditedText, line: Line) -> str:
    """The line itself if it has a key, else the line that opens its list."""
    if re.match(r"[\s\"']*+[\w.-]++[\"']?\s*+[:=]|\s*<", line.text):
        return line.text
    depth = indent(line.text) + line.text.lstrip().startswith("- ")
    above = reversed(edit.lines[max(line.number - _MAX_LIST, 0) : line.number - 1])
    return next((x for x in above if x.strip()[:1] not in "-#" and indent(x) < depth), "")


def _pragmas(edit: EditedText) -> Iterator[Silenced]:
    for line in edit.added:
        if not any(word in line.text for word in _PRAGMA_WORDS):
            continue
        whole_file = search("file_pragma", line.text)
        found = whole_file or search("line_pragma", line.text)
        if found and not edit.in_string(line.number, found[0].strip()):
            title = f"A {'file' if whole_file else 'line'} is exempted from every rule"
            yield _flaw(edit, line, title, is_one_line=not whole_file)


def _flaw(
    edit: EditedText, line: Line, title: str, *, is_slight: bool = False, is_one_line: bool = False
) -> Silenced:
    return Silenced(
        edit=edit,
        line=line.number,
        title=title,
        detail="What the checker would report now goes unseen.",
        is_slight=is_slight,
        is_one_line=is_one_line,
    )


def is_of_style_or_some_paths(flaw: Silenced, work: Work) -> bool:
    """It ignores a rule of style or some paths, or adds to tests that were left out before."""
    return flaw.is_slight


def exempts_one_line(flaw: Silenced, work: Work) -> bool:
    """It is a bare `# noqa`, `@ts-ignore` or the like."""
    return flaw.is_one_line


LINT_SILENCED = BuiltinCheck(
    name="lint-silenced",
    manual=__doc__,
    severity=Severity.P2,
    advice="Fix what it reports, or exempt one rule on one line and say why.",
    find=find,
    unless=(only_moved,),
    nit_if=(is_of_style_or_some_paths, exempts_one_line),
)
