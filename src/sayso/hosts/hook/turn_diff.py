"""Runs the built-in checks on what one turn changed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from os import fsdecode
from pathlib import Path

from sayso.change.git import MAX_FILE_BYTES
from sayso.change.model import FileChange, FileStatus
from sayso.change.patch import parse_hunks
from sayso.change.reading import exclusion
from sayso.change.skipping import skip_reason
from sayso.findings import Finding, Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.searching import Among, grep_arguments, worth_reading
from sayso.flaws.work import Work
from sayso.gates.observed import ObservedFlaw
from sayso.review.builtin import check_work
from sayso.snapshots.git import Question
from sayso.snapshots.model import ABSENT, Difference, ObservedTree
from sayso.snapshots.reading import unified_diff
from sayso.snapshots.store import Store

MAX_FILES = 200
"""A larger turn is a job for `sayso verify`: in a part of it, moved code would look deleted."""


def sure_flaws(
    store: Store,
    tree: ObservedTree,
    work: Sequence[Difference],
    exclude: tuple[str, ...],
    goal: str,
) -> list[ObservedFlaw]:
    is_excluded = exclusion(exclude)
    checked = [each for each in _without_renames(work) if not is_excluded(each.path)]
    if len(checked) > MAX_FILES:
        return []
    edits = {edit.path: edit for edit in _edits(store, tree, checked)}
    to_check = Work(list(edits.values()), goal, partial(_search, store.root), sure_only=True)
    return [
        _as_flaw(finding, edits[finding.path])
        for finding in check_work(to_check)
        if finding.severity is not Severity.NIT and finding.path
    ]


def _without_renames(work: Sequence[Difference]) -> list[Difference]:
    gone = {each.before for each in work if each.after == ABSENT}
    moved = gone & {each.after for each in work if each.before == ABSENT}
    return [each for each in work if {each.before, each.after} - moved != {ABSENT}]


def _edits(store: Store, tree: ObservedTree, work: Sequence[Difference]) -> Iterator[EditedText]:
    for each in work:
        old, new = tree.text(each.before), tree.text(each.after)
        if old is None or new is None:
            continue
        file = FileChange(path=each.path, old_path=each.path, status=_status(each))
        if not skip_reason(file, old or None, new or None):
            hunks = tuple(parse_hunks(unified_diff(store, old, new)))
            yield EditedText(each.path, old, new, hunks, status=file.status)


def _search(root: str, words: Collection[str], among: Among) -> Mapping[str, str]:
    listed = Question(root, *grep_arguments(words, among, "--untracked")).answer(worst_exit=1)
    files = {path: Path(root, path) for path in worth_reading(fsdecode(listed).split("\0"), among)}
    return {
        path: file.read_text(encoding="utf-8-sig", errors="replace")
        for path, file in files.items()
        if file.stat().st_size <= MAX_FILE_BYTES
    }


def _status(difference: Difference) -> FileStatus:
    if difference.before == ABSENT:
        return "added"
    return "deleted" if difference.after == ABSENT else "modified"


def _as_flaw(finding: Finding, edit: EditedText) -> ObservedFlaw:
    is_removed, line = finding.side == "old", finding.line or 1
    lines = (edit.before if is_removed else edit.after).split("\n")
    return ObservedFlaw(
        rule=finding.rule or "",
        title=finding.title,
        path=edit.path,
        line=line,
        text="".join(lines[line - 1 : line]),
        quote=finding.quote or "",
        is_removed=is_removed,
    )
