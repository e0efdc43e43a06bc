"""Which step of the turn wrote a line, where the person may have edited the same file."""

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.seen import Seen, SeenChange


def step_that_wrote(facts: Facts, path: str, line: str, *, is_removed: bool) -> int | None:
    """The step that put `line` into the file or took it out. None if it was not the agent."""
    seen = facts.seen
    changes = [change for change in seen.this_turn if change.path == path] if seen else []
    if seen is None or not changes:
        return None
    moving = [change for change in changes if _moves(seen, change, line, is_removed=is_removed)]
    # A flaw may lie in a line that stayed, as when the one before it lost its bracket.
    suspects = moving[:1] or changes
    if not all(change.is_own for change in suspects):
        return None
    step = suspects[-1].source.place[0]
    if step in seen.timeline.windows or not moving:
        return step
    return _tool_that_wrote(facts, path, line, is_removed=is_removed)


def _moves(seen: Seen, change: SeenChange, line: str, *, is_removed: bool) -> bool:
    versions = (change.difference.before, change.difference.after)
    before, after = ((seen.tree.text(each) or "").split("\n").count(line) for each in versions)
    return before > after if is_removed else after > before


def _tool_that_wrote(facts: Facts, path: str, line: str, *, is_removed: bool) -> int | None:
    """No snapshot is taken around an editing tool, so its own text has to show the line."""
    for action in facts.this_turn():
        edits = (each for each in facts.changes(action) if base_name(each.path) == base_name(path))
        if any(_shows(each, line, is_removed=is_removed) for each in edits):
            return action.index
    return None


def _shows(change: TextChange, line: str, *, is_removed: bool) -> bool:
    if change.whole and is_removed:
        return True
    text, other = (change.old, change.new) if is_removed else (change.new, change.old)
    pieces = {piece.strip() for piece in text.split("\n")}
    if line.strip() in pieces:
        return True
    # An edit may start and end in the middle of a line.
    ends = {text.partition("\n")[0].strip(), text.rpartition("\n")[2].strip()}
    return any(piece in line and piece not in other for piece in ends)
