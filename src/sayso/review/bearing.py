"""Whether the edits since a finding was raised could have fixed it, and whether a fix is undone.

A reviewer's silence is weak evidence: models miss a bug that they saw a minute ago. So silence
closes a finding only after an edit that bears on it.

An edit bears on it if it is to the function around the quote (in a script or settings file, any
line), to an existing caller, to what the function uses at one remove at most, or to a file or name
that the finding mentions. Tests, documents and comments count only if the finding speaks of them.
"""

import re
from functools import cached_property

from sayso.change.masked import MaskedChange
from sayso.review.builtin.edits import is_prose
from sayso.review.definitions import Source, words
from sayso.review.edits_since import EditedFile, edits_since, line_marks
from sayso.scan.test_files import is_test_path
from sayso.store.ledger.records import FileFix, Tracked

# An edit that changes nothing in the product bears only on a finding that speaks of such things.
_ABOUT_TESTS = r"(?i)\b(?:un)?test|\bcoverage\b|\bspecs?\b"
_ABOUT_DOCS = r"(?i)\b(?:un|js)?doc(?:s|string|ument\w*)?\b|readme|changelog|\bcomment"
_ABOUT_THE_FILE = r"(?i)executable|permission|\bchmod|file ?(?:mode|name)|\brenam|misnamed"
_SPELT_LIKE_CODE = r"`[\w.-]+|\w+\(|\b(?:\w+_\w+|[a-z]+[A-Z]\w*|[A-Z]{3,})\b"

_MAX_FIXED_FILES = 50


class Bearing:
    """Answers for the snapshot of `view`, and reads each earlier tree once."""

    def __init__(self, view: MaskedChange) -> None:
        self._view = view
        self._edits: dict[str, list[EditedFile] | None] = {}

    def may_be_fixed(self, tracked: Tracked) -> bool:
        """Whether a review that no longer raises `tracked` can be believed."""
        if tracked.code_changed:
            return True
        edits = self._since(tracked.tree)
        if edits is None:  # git has pruned that tree, and only the fingerprint can tell
            return tracked.fingerprint != self._view.fingerprint
        return any(map(_Subject(tracked, self._view).is_touched_by, edits))

    def fix_of(self, tracked: Tracked) -> tuple[FileFix, ...]:
        """The edits to which `tracked` owes being fixed. If it was proven, any code may be it."""
        edits = self._since(tracked.tree) or []
        if tracked.is_proven:
            edits = [edit for edit in edits if edit.code_edits and not is_prose(edit.path)]
        elif tracked.code_changed:  # the return of its code tells
            edits = []
        else:
            edits = list(filter(_Subject(tracked, self._view).is_touched_by, edits))
        return tuple(edit.as_fix() for edit in edits[:_MAX_FIXED_FILES])

    def _since(self, tree: str) -> list[EditedFile] | None:
        if tree not in self._edits:
            self._edits[tree] = edits_since(tree, self._view.change)
        return self._edits[tree]


def is_undone(fix: FileFix, view: MaskedChange) -> bool:
    """What it removed from its file is back, and what it added is gone."""
    path = view.present_name(fix.path)
    marks = line_marks(Source(path, view.unmasked(path, "new") or ""))
    has_lines = bool(fix.removed or fix.added)
    return has_lines and marks.issuperset(fix.removed) and marks.isdisjoint(fix.added)


class _Subject:
    """The definition that a finding quotes from, and what the finding says."""

    def __init__(self, tracked: Tracked, view: MaskedChange) -> None:
        finding = tracked.finding
        self._path = finding.path or ""
        self._said = f"{finding.title}\n{finding.detail}\n{finding.suggestion}"
        self._source = Source(self._path, view.unmasked(self._path, finding.side) or "")
        self._span = self._source.definition(finding.line or 1)
        self._name = self._source.name(self._span.first)

    def is_touched_by(self, edit: EditedFile) -> bool:
        if edit.path == self._path:
            return self._is_touched_in_own_file(edit)
        if is_prose(edit.path):
            return edit.has_new_text and (self._names_file(edit.path) or self._speaks(_ABOUT_DOCS))
        if self._names_file(edit.path):
            return bool(edit.code_edits) or not edit.file.hunks
        if is_test_path(edit.path) and not is_test_path(self._path):
            return bool(edit.code_edits) and self._speaks(_ABOUT_TESTS)
        return self._is_linked_to(edit, edit.distinctive_names)

    def _is_touched_in_own_file(self, edit: EditedFile) -> bool:
        file = edit.file
        is_moved = file.old_mode != file.new_mode or file.status == "renamed"
        if is_moved and self._speaks(_ABOUT_THE_FILE):
            return True
        if edit.has_new_text and (is_prose(edit.path) or self._speaks(_ABOUT_DOCS)):
            return True
        if self._name is None:  # a script, or a file of settings, is one piece
            return bool(edit.code_edits)
        imports = set() if edit.has_moves else edit.imports  # those come along with moved code
        return self._name in edit.definitions or self._is_linked_to(edit, edit.names | imports)

    def _is_linked_to(self, edit: EditedFile, names: set[str]) -> bool:
        """The edit is to something that the subject uses, at one remove at most, or to a caller."""
        if self._needs & names or self._name in edit.used_before:
            return True
        return not self._needs.isdisjoint(edit.users)

    @cached_property
    def _needs(self) -> set[str]:
        mentioned = words(" ".join(re.findall(_SPELT_LIKE_CODE, self._said)))
        return (self._source.names_used(self._span) | mentioned) - {self._name}

    def _names_file(self, path: str) -> bool:
        code = "\n".join(self._source.code[self._span.first - 1 : self._span.last])
        name = re.escape(path.rpartition("/")[2])
        return re.search(rf"(?<![\w.-]){name}(?![\w-])", f"{self._said}\n{code}") is not None

    def _speaks(self, topic: str) -> bool:
        return re.search(topic, self._said) is not None
