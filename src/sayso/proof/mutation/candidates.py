"""The mutants of a change, the most telling first."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import get_args

from msgspec import Struct
from tree_sitter import Node

from sayso.change.model import Change, FileChange
from sayso.proof.model import Mutant, Operator
from sayso.proof.mutation.edits import Versions
from sayso.proof.mutation.exempt import is_exempt, is_product
from sayso.proof.mutation.languages import language_of, parse
from sayso.proof.mutation.languages.model import (
    MAX_DEPTH,
    Replacement,
    function_name,
    text_of,
)
from sayso.proof.mutation.operators import Breakage, breakages
from sayso.proof.mutation.undoing import Undoing, undoings
from sayso.scan.secrets import mask

MAX_CANDIDATES = 1_000
"""Of one change. The report lists those that were not tried."""

_PER_LINE = 3
_DISTINCTIVE_LINE = 16
_SHOWN_LINES = 6
_SHOWN_CHARACTERS = 400
_RANK = {operator: rank for rank, operator in enumerate(get_args(Operator))}


class Candidate(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    operator: Operator
    source: bytes
    edit: Replacement
    disables: range = range(0)
    """The bytes in which no test will notice a mutant, if none notices this one."""
    undoing: Undoing | None = None
    """If it undoes an edit, of which `edit` is then the part that is shown."""

    @property
    def files(self) -> dict[str, bytes]:
        """What it puts in place of the snapshot's."""
        return (
            self.undoing.files if self.undoing else {self.path: self.edit.applied_to(self.source)}
        )

    @property
    def breaks_syntax(self) -> bool:
        """The file itself may be newer than the parsers, and then only a run can tell."""
        return not self._parses(self.files[self.path]) and self._parses(self.source)

    @property
    def is_doubtful(self) -> bool:
        """Whether its surviving is too weak a sign to fail a change, or to spare other mutants."""
        return bool(self.undoing and self.undoing.is_doubtful)

    def _parses(self, source: bytes) -> bool:
        language = language_of(self.path)
        return (
            bool(language and language.compiles(source)) and not parse(self.path, source).has_error
        )

    def answers_for(self, other: "Candidate") -> bool:
        """Whether, once this one has survived, `other` would tell nothing new."""
        if self.undoing and other.undoing and self.undoing.is_part_of(other.undoing):
            return True
        is_near = other.line == self.line or other.edit.start in self.disables
        return self.path == other.path and is_near and not self.is_doubtful

    def shown(self) -> Mutant:
        """The whole lines that it edits."""
        start = self.source.rfind(b"\n", 0, self.edit.start) + 1
        end = self.source.find(b"\n", self.edit.end)
        before = self.source[start : len(self.source) if end < 0 else end]
        after = Replacement(
            self.edit.start - start, self.edit.end - start, self.edit.text
        ).applied_to(before)
        has_more = bool(self.undoing and self.undoing.has_more)
        return Mutant(
            path=self.path,
            line=self.line,
            before=_excerpt(before, has_more),
            after=_excerpt(after, has_more),
            status="untried",
            operator=self.operator,
        )


def candidates(change: Change, *, is_fix: bool, is_upkeep: bool = False) -> list[Candidate]:
    """Every line gets its first mutant before any gets a second, and likewise every file."""
    moved = {_bare(line.text, is_fix) for file in change.files for line in file.removed}
    moved = {text for text in moved if len(text) >= _DISTINCTIVE_LINE}
    files = [file for file in change.files if file.hunks and is_product(file)]
    files = [file for file in files if language_of(file.path)]
    sources = change.git.files(change.tree, [file.path for file in files])
    old = change.git.files(change.base.commit, [f.old_path for f in files if f.old_blob])
    found: list[Candidate] = []
    versions = []
    for file in files:
        if (language := language_of(file.path)) and file.path in sources:
            versions.append(
                Versions(file.path, language, old.get(file.old_path, b""), sources[file.path])
            )
            found += _Source(file, versions[-1], moved, is_fix).mutants()
    if not is_upkeep:  # the old code gives the same results, so putting it back shows nothing
        found += map(_undone, islice(undoings(versions, is_fix=is_fix), MAX_CANDIDATES))
    found.sort(key=lambda each: _RANK[each.operator])
    on_line = _ordinals(found, lambda each: (each.path, each.line))
    found = [each for each in found if on_line[each] < _PER_LINE]
    in_file = _ordinals(found, lambda each: (each.path, on_line[each]))
    return sorted(found, key=lambda each: (on_line[each], in_file[each]))[:MAX_CANDIDATES]


class _Source:
    """One changed file."""

    def __init__(self, file: FileChange, versions: Versions, moved: set[str], is_fix: bool) -> None:
        self._file, self._language, self._source = file, versions.language, versions.new
        self._is_fix = is_fix
        self._root = versions.new_root
        self._old_names = set(re.findall(r"\w+", versions.old.decode(errors="replace")))
        self._starts = [0, *accumulate(len(line) + 1 for line in versions.new.split(b"\n"))]
        self._replaced: dict[int, str] = {}
        """For each line that is new, the code that its hunk removes."""
        for hunk in file.hunks:
            removed = _bare("".join(line.text for line in hunk.lines if line.sign == "-"), is_fix)
            added = (line for line in hunk.lines if line.sign == "+")
            self._replaced |= {
                new.number: removed for new in added if _bare(new.text, is_fix) not in moved
            }
        for kept in (line for edit in versions.edits for line in edit.kept_lines):
            self._replaced.pop(self._line_at(kept.start), None)
        self._new_lines = sorted(self._replaced)

    def mutants(self) -> Iterable[Candidate]:
        made = (
            self._candidate(breakage)
            for node in self._changed_nodes()
            for breakage in breakages(node, self._language)
            if self._is_new(breakage)
        )
        distinct: dict[Replacement, Candidate] = {}
        for each in islice(made, MAX_CANDIDATES * _PER_LINE):
            if each.edit.changes(self._source):
                distinct.setdefault(each.edit, each)
        return distinct.values()

    def _changed_nodes(self) -> Iterator[Node]:
        pending = [(self._root, 0)]
        while pending:
            node, depth = pending.pop()
            if depth > MAX_DEPTH or node.is_error or not self._new_lines_in(node):
                continue
            if node.has_error or not is_exempt(node, self._language):
                yield from () if node.has_error else (node,)
                pending += ((child, depth + 1) for child in reversed(node.named_children))

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _new_lines_in(self, node: Node) -> list[int]:
        """The first of them, if there is any."""
        at = bisect_left(self._new_lines, self._line_at(node.start_byte))
        return [n for n in self._new_lines[at : at + 1] if n <= self._line_at(node.end_byte - 1)]

    def _is_new(self, breakage: Breakage) -> bool:
        """Code that was only moved, indented or wrapped anew is not this change's to test."""
        about = breakage.about
        line = self._line_at(breakage.edit.start)
        if breakage.operator == "function emptied":
            name = function_name(about)
            is_written = self._line_at(about.start_byte) in self._replaced
            return is_written and bool(name) and self._is_new_function(about, name)
        if breakage.operator == "entry dropped" and self._is_in_new_table(about):
            return False
        if line not in self._replaced:
            return False
        lines = self._new_lines_in(about)
        return bool(lines) and _bare(text_of(about), self._is_fix) not in self._replaced[lines[0]]

    def _is_in_new_table(self, entry: Node) -> bool:
        """Nobody tests each row of a new table, but a row added to an old one has a reason."""
        return self._line_at((entry.parent or entry).start_byte) in self._replaced

    def _is_new_function(self, function: Node, name: str) -> bool:
        """A method of a new class may have a name that the file already had."""
        first, last = self._line_at(function.start_byte), self._line_at(function.end_byte - 1)
        is_all_new = all(line in self._replaced for line in range(first, last))
        is_all_new = is_all_new and name not in self._replaced[first]
        return is_all_new or name not in self._old_names

    def _candidate(self, breakage: Breakage) -> Candidate:
        about, disabled = breakage.about, breakage.disables
        is_whole = breakage.operator == "function emptied"
        return Candidate(
            path=self._file.path,
            line=self._new_lines_in(about)[0] if is_whole else self._line_at(breakage.edit.start),
            operator=breakage.operator,
            source=self._source,
            edit=breakage.edit,
            disables=range(disabled.start_byte, disabled.end_byte) if disabled else range(0),
        )


def _undone(undoing: Undoing) -> Candidate:
    file = undoing.file
    return Candidate(
        path=file.path,
        line=file.new.count(b"\n", 0, undoing.shown.start) + 1,
        operator="edit undone",
        source=file.new,
        edit=undoing.shown,
        undoing=undoing,
    )


def _ordinals(found: list[Candidate], group: Callable[[Candidate], object]) -> dict[Candidate, int]:
    """How many of its group come before each."""
    seen: Counter[object] = Counter()
    ordinals = {}
    for each in found:
        ordinals[each] = seen[group(each)]
        seen[group(each)] += 1
    return ordinals


def _bare(code: str, is_fix: bool) -> str:
    """Without what a formatter changes. In a fix, a parenthesis may be the whole point."""
    return re.sub(r"[\s;,]" if is_fix else r"[\s;,()]", "", code).replace("'", '"')


def _excerpt(code: bytes, has_more: bool) -> str:
    lines = mask(code.decode(errors="replace")).strip().splitlines()
    kept = "\n".join(lines[:_SHOWN_LINES])[:_SHOWN_CHARACTERS]
    return f"{kept} …".lstrip() if has_more or kept != "\n".join(lines) else kept
