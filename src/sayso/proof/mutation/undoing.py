"""The mutants that put edited code back as the base had it.

The base's tests pass on the base's code. So where an older test kills every other mutant just by
coming by, this one still shows whether any test is about the edit. For that it must work as the
base did: it takes a function's whole edit, with those that are coupled to it.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from sayso.proof.mutation.coupling import coupled
from sayso.proof.mutation.definitions import name_of
from sayso.proof.mutation.edits import Edit, Passage, Versions
from sayso.proof.mutation.languages.model import Replacement, applied
from sayso.proof.mutation.tidying import only_tidies
from sayso.proof.mutation.tokens import shape, texts


class Undoing(Struct, frozen=True, kw_only=True):
    file: Versions
    shown: Replacement
    """The lines of `file` that stand for it in a report."""
    replacements: tuple[tuple[Versions, Replacement], ...]
    has_more: bool = False
    """It undoes more than is shown."""
    is_doubtful: bool = False
    """The edit may be one that needs no test."""

    def is_part_of(self, other: "Undoing") -> bool:
        return set(self.replacements) < set(other.replacements)

    @property
    def files(self) -> dict[str, bytes]:
        files = {}
        for file in {file for file, _ in self.replacements}:
            undone = applied((each for owner, each in self.replacements if owner is file), file.new)
            files[file.path] = file.language.without_idle_imports(file.new, undone)
        return files


def undoings(files: list[Versions], *, is_fix: bool) -> Iterator[Undoing]:
    edits = [edit for file in files for edit in file.edits]
    added = {name_of(edit.new): edit for edit in edits if edit.new and not edit.old}
    groups = [
        group
        for group in coupled([edit for edit in edits if edit.undo])
        if _edited(group) and not only_tidies(group, added) and (is_fix or not _only_moves(group))
    ]
    # Outside a fix, many rewrites are refactorings. Undone only all at once, they cost one Nit.
    apart = [group for group in groups if is_fix or _swaps_values(group) or _only_adds(group)]
    for group in apart:
        only_adds_data = _only_adds(group) and not any(edit.is_function for edit in group)
        is_sure = _swaps_values(group) or (is_fix and not only_adds_data)
        yield _undoing(group, is_doubtful=not is_sure)
    for group in groups:
        yield from _single_lines(_edited(group))
    # Edits can also need each other in ways that no name shows.
    if len(groups) > 1 or groups != apart:
        yield _undoing([edit for group in groups for edit in group], is_doubtful=True)


def _undoing(group: list[Edit], *, is_doubtful: bool) -> Undoing:
    places = [(edit, passage) for edit in _edited(group) for passage in edit.passages]
    edit, longest = max(places, key=lambda p: (p[0].is_function, len(p[1].old) + len(p[1].new)))
    return Undoing(
        file=edit.file,
        shown=longest.undo(edit.file),
        replacements=tuple((each.file, each.undo) for each in group if each.undo),
        has_more=len(places) > 1,
        is_doubtful=is_doubtful,
    )


def _single_lines(edits: list[Edit]) -> Iterator[Undoing]:
    """A line of a function in which only values or operators change also works by itself."""
    if sum(len(passage.new) for edit in edits for passage in edit.passages) < 2:
        return
    for edit in (each for each in edits if each.is_function):
        for passage in (each for each in edit.passages if len(each.old) == len(each.new)):
            for old, new in zip(passage.old, passage.new, strict=True):
                if shape(old.tokens) == shape(new.tokens) and old.code != new.code:
                    undo = Passage([old], [new]).undo(edit.file)
                    yield Undoing(file=edit.file, shown=undo, replacements=((edit.file, undo),))


def _edited(group: list[Edit]) -> list[Edit]:
    return [edit for edit in group if edit.changes_code]


def _swaps_values(group: list[Edit]) -> bool:
    return all(shape(edit.before) == shape(edit.after) for edit in _edited(group))


def _only_adds(group: list[Edit]) -> bool:
    return all(Counter(texts(edit.before)) < Counter(texts(edit.after)) for edit in _edited(group))


def _only_moves(group: list[Edit]) -> bool:
    before = Counter(token.text for edit in group for token in edit.before if token.text)
    return before == Counter(token.text for edit in group for token in edit.after if token.text)
