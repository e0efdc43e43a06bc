"""Linters, type checkers and test runners that their settings tell to look away."""

import re
from collections.abc import Iterator, Sequence

from sayso.change.model import Line
from sayso.findings import Finding, Severity
from sayso.review.builtin.edits import Edit, removed_lines
from sayso.review.builtin.silencers import indent, is_comment, search

_SETTING = r"(?<![\w@/.-])([\w@/.-]++)[\"']?\s*+[:=>][\s\[\"']*+([\w.]++)"
_ENTRY = r"[\w*][\w*./-]*"
_MAX_LIST = 200
_PRAGMA_WORDS = ("noqa", "ignore", "disable", "nocheck", "nolint", "allow(", "skip-file")


def check(edits: Sequence[Edit]) -> Iterator[Finding]:
    moved = removed_lines(edits)
    for edit in edits:
        if edit.is_fixture or edit.is_new:
            continue
        added = [line for line in edit.added if line.text.strip() not in moved]
        if search("settings_path", edit.path):
            yield from _settings(edit, [line for line in added if not is_comment(line.text)])
        if edit.dialect and not edit.file.skipped:
            yield from _pragmas(edit, added)


def _settings(edit: Edit, added: list[Line]) -> Iterator[Finding]:
    earlier = {key: value for line in edit.removed for key, value in _values(line.text).items()}
    known = set(re.findall(_ENTRY, "\n".join(line.text for line in edit.removed)))
    for line in added:
        changed = {k: v for k, v in _values(line.text).items() if earlier.get(k) != v}
        relaxed = [k for k, v in changed.items() if _is_relaxed(k, earlier.get(k, ""), v)]
        off = [key for key, value in changed.items() if value in ("off", "allow")]
        if search("off", line.text):
            yield _finding(edit, line, "A checker is switched off", blocks=True)
        elif relaxed:
            yield _finding(edit, line, f"A check is relaxed: {relaxed[0]}", blocks=True)
        elif off:
            blocks = any(search("bug_rule", key.rpartition("/")[2]) for key in off)
            yield _finding(edit, line, f"A rule is switched off: {off[0]}", blocks=blocks)
        elif "addopts" in _key_line(edit, line) and (option := search("narrow", line.text)):
            blocks = option[0].strip(" -") not in known
            yield _finding(edit, line, "The test runner leaves tests out", blocks=blocks)
        elif ignoring := search("ignore_key", _key_line(edit, line)):
            listed = line.text.partition("#")[0].removeprefix(ignoring[0])
            if entries := set(re.findall(_ENTRY, listed)) - known:
                everywhere = "per-file" not in ignoring[0]
                blocks = everywhere and any(search("bug_rule", entry) for entry in entries)
                yield _finding(edit, line, "More is left unchecked", blocks=blocks)


def _values(text: str) -> dict[str, str]:
    return {key: value.lower() for key, value in re.findall(_SETTING, text)}


def _is_relaxed(key: str, before: str, after: str) -> bool:
    if before in ("error", "deny", "forbid", "2") and after in ("off", "allow", "0"):
        return True
    if (before, after) == ("true", "false"):
        return bool(search("guard", key))
    are_numbers = all(re.fullmatch(r"\d{1,3}(?:\.\d+)?", value) for value in (before, after))
    return are_numbers and bool(search("floor", key)) and float(after) < float(before)


def _key_line(edit: Edit, line: Line) -> str:
    """The line itself if it has a key, else the line that opens its list."""
    if re.match(r"[\s\"']*+[\w.-]++[\"']?\s*+[:=]|\s*<", line.text):
        return line.text
    depth = indent(line.text) + line.text.lstrip().startswith("- ")
    above = reversed(edit.lines[max(line.number - _MAX_LIST, 0) : line.number - 1])
    return next((x for x in above if x.strip()[:1] not in "-#" and indent(x) < depth), "")


def _pragmas(edit: Edit, added: list[Line]) -> Iterator[Finding]:
    for line in added:
        if not any(word in line.text for word in _PRAGMA_WORDS):
            continue
        whole_file = search("file_pragma", line.text)
        found = whole_file or search("line_pragma", line.text)
        if found and not edit.in_string(line.number, found[0].strip()):
            title = f"A {'file' if whole_file else 'line'} is exempted from every rule"
            yield _finding(edit, line, title, blocks=bool(whole_file))


def _finding(edit: Edit, line: Line, title: str, *, blocks: bool) -> Finding:
    return edit.finding(
        "lint-silenced",
        Severity.P2 if blocks else Severity.NIT,
        title,
        line=line.number,
        quote=line.text,
        detail="What the checker would report now goes unseen.",
        suggestion="Fix what it reports, or exempt one rule on one line and say why.",
    )
