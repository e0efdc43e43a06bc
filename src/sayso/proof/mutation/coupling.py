"""Which edits only work together, so that to undo one alone would crash and show nothing."""

from collections import defaultdict

from sayso.proof.mutation.edits import Edit
from sayso.proof.mutation.languages.model import function_name
from sayso.proof.mutation.tokens import names_in

_SIGNATURE = ("parameters", "result", "return_type")
_DISTINCTIVE_TOKENS = 5


def coupled(edits: list[Edit]) -> list[list[Edit]]:
    """They share a name that comes or goes, a function with a new signature, or a moved line."""
    ties = _ties(edits)
    sharing: defaultdict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        for tie in ties[edit]:
            sharing[tie].append(edit)
    first_of: dict[Edit, Edit] = {}
    groups: defaultdict[Edit, list[Edit]] = defaultdict(list)
    for edit in edits:
        pending = [edit]
        while pending:
            if (each := pending.pop()) not in first_of:
                first_of[each] = edit
                pending += (other for tie in ties[each] for other in sharing.pop(tie, ()))
        groups[first_of[edit]].append(edit)
    return list(groups.values())


def _ties(edits: list[Edit]) -> dict[Edit, set[object]]:
    reshaped = {e: function_name(e.new) for e in edits if e.new and e.differs_in(*_SIGNATURE)}
    removed, added = (
        {edit: _own_lines(edit, is_new) for edit in edits} for is_new in (False, True)
    )
    moved = set().union(*removed.values()) & set().union(*added.values())
    called = set(reshaped.values())

    def of(edit: Edit) -> set[object]:
        old, new = names_in(edit.old), names_in(edit.new)
        lost, gained = (names & edit.file.unshared_names for names in (old, new))
        if not (edit.before or edit.after or lost):  # an import or a type that only grows can stay
            return set()
        functions = called & {*old, *new, reshaped.get(edit)}
        return {*lost, *gained, *functions, *(moved & (removed[edit] | added[edit]))}

    return {edit: of(edit) for edit in edits}


def _own_lines(edit: Edit, is_new: bool) -> set[tuple[str, ...]]:
    """Those that it has on this side only."""
    old = {line.code for passage in edit.passages for line in passage.old}
    new = {line.code for passage in edit.passages for line in passage.new}
    return {
        code for code in (new - old if is_new else old - new) if len(code) >= _DISTINCTIVE_TOKENS
    }
