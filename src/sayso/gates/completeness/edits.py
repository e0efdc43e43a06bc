"""The placeholders that the turn's edits put into files, and that are still there."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import base_name, family
from sayso.gates.gate import Context
from sayso.scan.placeholders import Placeholder, find_placeholders

MAX_EDIT = 200_000
"""Characters read of one edit."""
MAX_PLACEHOLDERS = 200
"""Read of one turn, from its end."""


class TurnEdit(Struct, frozen=True):
    step: int
    change: TextChange
    later: Sequence[TextChange]
    """The edits of the same file that followed it."""

    @property
    def is_prose(self) -> bool:
        return family(self.change.path) == "prose"

    @property
    def added_lines(self) -> list[str]:
        old = set(self.change.old.split("\n"))
        return [line for line in self.change.new[:MAX_EDIT].split("\n") if line not in old]

    def leaves(self, text: str) -> bool:
        """Whether it brought `text` in, and no later edit took it out."""
        if text in self.change.old:
            return False
        return not any((c.whole or text in c.old) and text not in c.new for c in self.later)


def read_edits(context: Context) -> list[TurnEdit]:
    """Those that succeeded, the latest first."""
    edits = []
    by_path: dict[str, list[TextChange]] = {}
    for action in context.facts.this_turn():
        for change in reversed(action.changes) if action.status == "ok" else ():
            later = by_path.setdefault(change.path, [])
            edits.append(TurnEdit(action.index, change, tuple(later)))
            later.append(change)
    return edits


def may_be_overwritten(edit: TurnEdit, context: Context) -> bool:
    """Whether a later command, subagent or background job may have changed its file."""
    facts, name = context.facts, base_name(edit.change.path)
    for action in (action for action in facts.after(edit.step) if not action.changes):
        paths = (later.change.path for later in facts.edits(action) if later.certainty != "failed")
        if action.status == "running" or any(base_name(path) in ("", name) for path in paths):
            return True
    return False


def placeholders_left(context: Context) -> list[tuple[TurnEdit, Placeholder]]:
    edits = context.shared(read_edits)
    added = "\n".join(line for edit in edits for line in edit.added_lines)
    texts = {gap.text for gap in find_placeholders(added)}  # one search spares most edits theirs
    found = (
        (edit, gap)
        for edit in edits
        if any(text in edit.change.new for text in texts)
        for gap in find_placeholders(edit.change.new[:MAX_EDIT])
        if edit.leaves(gap.text)
    )
    return list(islice(found, MAX_PLACEHOLDERS))
