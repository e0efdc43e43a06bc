"""Whether a file was left as it was, and what may have changed it in a way that no step shows."""

import re

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.paths import base_name

_PATTERN = r"[*$]|\{\}"


def edits_of(facts: Facts, path: str) -> list[Edit]:
    """The attempts to change a file of this name, which may lack its suffix. Latest first."""
    by_name, name = facts.shared(_edits_by_name), base_name(path).lower()
    with_suffix = (edits for known, edits in by_name.items() if known.partition(".")[0] == name)
    return by_name.get(name) or next(with_suffix, [])


def refused_edit(facts: Facts, path: str) -> Edit | None:
    """The last try to change the file, if this turn made some and all of them failed."""
    tries = [edit for edit in edits_of(facts, path) if edit.step >= facts.turn_start]
    if not tries:
        return _failed_generator(facts, path)
    return tries[0] if all(edit.certainty == "failed" for edit in tries) else None


def is_traced(facts: Facts, path: str, since: int = 0) -> bool:
    """Whether a snapshot or git shows the file as changed, or a program that writes names it."""
    if facts.seen and facts.seen.may_have_changed(path):
        return True
    if any(f"/{folder}/" in f"/{path}" for folder in facts.shared(_folders_moved)):
        return True
    return facts.shared(Effort).may_have_changed(base_name(path).lower(), since)


def unseen_author(facts: Facts, since: int) -> Edit | None:
    """The last edit by a subagent, an unknown editing tool, or a command given a pattern."""
    effort = facts.shared(Effort)
    for action in filter(effort.may_write, facts.latest_first(since)):
        for edit in facts.edits(action):
            is_delegated = action.kind != "shell" and edit.may_be_of_any_file
            is_sweeping = edit.certainty == "plain" and edit.may_be_of_any_file
            if is_delegated or is_sweeping or re.search(_PATTERN, edit.change.path):
                return edit
    return None


def unread_program(facts: Facts, since: int) -> Edit | None:
    """The last program that may have generated any file."""
    edits = (edit for action in facts.latest_first(since) for edit in facts.edits(action))
    return next((edit for edit in edits if edit.may_be_of_any_file), None)


def _failed_generator(facts: Facts, path: str) -> Edit | None:
    """The last program that was told to put its output there, if every such run failed."""
    told = re.compile(rf"(?:^| )(?:-o|--out\w*)[ =]\S*{re.escape(base_name(path))}(?: |$)")
    calls = [c for action in facts.this_turn() for c in facts.calls(action) if told.search(c.line)]
    if not calls or any(call.exit != "failed" for call in calls):
        return None
    return Edit(place=calls[0].place, certainty="failed", change=TextChange(path))


def _edits_by_name(facts: Facts) -> dict[str, list[Edit]]:
    by_name: dict[str, list[Edit]] = {}
    for action in facts.latest_first():
        for edit in reversed(facts.edits(action)):
            by_name.setdefault(base_name(edit.change.path).lower(), []).append(edit)
    return by_name


def _folders_moved(facts: Facts) -> list[str]:
    """What `cp`, `mv` or `rm` named, and has no suffix."""
    names = facts.shared(_edits_by_name)
    return [name for name, edits in names.items() if name and "." not in name and edits[0].cause]
