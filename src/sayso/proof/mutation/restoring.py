"""The mutants that put a few edited lines back as the base had them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from msgspec import Struct

from sayso.change.model import FileChange, Line

_TOKEN = r"""(?:\b[rbf]{1,2})?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\w+|\S"""
_NAME = r"[^\W\d]\w*"
_ASSIGNMENT = rf"\s*(?:(?:const|let|var) )?(?P<name>{_NAME}) :?= (?P<value>.+)"
_VALUES = frozenset({"true", "false", "True", "False", "None", "null", "nil"})
_DECLARES = r"(?i)\s*(?:export |pub |async )*(?:def|class|func|function|fn|type|impl)\b|.*version"
_STYLE = frozenset("(){},;:&?") | {"const", "let", "var", "mut", "pub", "export", "as", "readonly"}
_LONGEST_LINE = 400
_LONGEST_PASSAGE = 12
_ALIKE = 0.6


class Rewrite(Struct, frozen=True):
    """Lines of code that the change replaces, and those that it puts in their place."""

    old: list[Line]
    new: list[Line]

    @property
    def likeness(self) -> float:
        return self._matcher.ratio()

    @property
    def difference(self) -> tuple[list[str], list[str]]:
        """The tokens that went, and those that came."""
        before, after = _tokens(self.old), _tokens(self.new)
        edits = [edit for edit in self._matcher.get_opcodes() if edit[0] != "equal"]
        return (
            [token for _, start, end, _, _ in edits for token in before[start:end]],
            [token for _, _, _, start, end in edits for token in after[start:end]],
        )

    @property
    def _matcher(self) -> SequenceMatcher[str]:
        return SequenceMatcher(None, _tokens(self.old), _tokens(self.new), autojunk=False)


def restorable(file: FileChange, new_text: str, *, is_fix: bool) -> Iterator[Rewrite]:
    """The rewrites that look like a change of behaviour, and that can be undone by themselves."""
    kept = set(re.findall(_NAME, new_text))
    removed = Counter(_tokens(filter(_is_code, file.removed)))
    variables = _variables(file.added)
    for rewrite in _rewrites(file):
        if _only_names_a_value(rewrite, variables):
            continue
        gone, come = rewrite.difference
        elsewhere = removed - Counter(_tokens(rewrite.old))
        needs_what_is_gone = any(name in elsewhere and name not in kept for name in _names(gone))
        declares = any(re.match(_DECLARES, line.text) for line in (*rewrite.old, *rewrite.new))
        if _STYLE.issuperset(gone + come) or needs_what_is_gone or declares:
            continue
        # Outside a fix, one name for another is mostly a refactoring, which no test can notice.
        swaps_values = len(gone) == len(come) and not _names(gone + come)
        is_one_line = len(rewrite.old) == len(rewrite.new) == 1
        if is_fix or (is_one_line and (swaps_values or not gone)):
            yield rewrite


def _variables(lines: Iterable[Line]) -> dict[str, set[str]]:
    """The expressions that these lines assign to each name."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for line in lines:
        if found := re.match(_ASSIGNMENT, line.text[:_LONGEST_LINE]):
            values[found["name"]].add(found["value"].rstrip("; \r"))
    return values


def _only_names_a_value(rewrite: Rewrite, variables: dict[str, set[str]]) -> bool:
    """Whether an expression has made way for a variable that holds nothing else."""
    old, new = (" ".join(line.text.strip() for line in side) for side in (rewrite.old, rewrite.new))
    held = {name: variables.get(name, set()) for name in re.findall(_NAME, new)}
    return any(
        len(each) == 1 and old.replace(min(each), name) == new for name, each in held.items()
    )


def _rewrites(file: FileChange) -> Iterator[Rewrite]:
    """Line by line where each was edited in place, and else a passage at a time."""
    for hunk in file.hunks:
        runs = [list(run) for _, run in groupby(hunk.lines, key=lambda line: line.sign)]
        for removed, added in pairwise(runs):
            old, new = (list(filter(_is_code, run)) for run in (removed, added))
            is_short = all(0 < len(side) <= _LONGEST_PASSAGE for side in (old, new))
            if (removed[0].sign, added[0].sign) != ("-", "+") or not is_short:
                continue
            if any(len(line.text) > _LONGEST_LINE for line in (*old, *new)):
                continue
            lines = [Rewrite([before], [after]) for before, after in zip(old, new, strict=False)]
            in_place = len(old) == len(new) and all(each.likeness >= _ALIKE for each in lines)
            yield from lines if in_place else [Rewrite(old, new)]


def _is_code(line: Line) -> bool:
    return bool(line.text.strip()) and not line.text.lstrip().startswith(("#", "//", "/*", "* "))


def _tokens(lines: Iterable[Line]) -> list[str]:
    code = (re.sub(r"\s(?:#|//) .*", "", line.text[:_LONGEST_LINE]) for line in lines)
    return [token.replace("'", '"') for text in code for token in re.findall(_TOKEN, text)]


def _names(tokens: list[str]) -> set[str]:
    return {token for token in tokens if re.fullmatch(_NAME, token)} - _VALUES
