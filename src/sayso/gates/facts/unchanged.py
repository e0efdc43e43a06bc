"""Whether a file was left as it was, and what may have changed it in a way that no step shows."""

import re
from fnmatch import fnmatch
from itertools import islice

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.changed import changed_this_turn
from sayso.gates.facts.conduct import manifests_written
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.git import attempts, git_calls
from sayso.gates.facts.paths import base_name

_PATTERN = r"\*|\$\{?\w*\}?|\{[^{}]*\}|.*REDACTED"
"""Stands for any text: a glob, a variable, or what was masked in a transcript."""
_TOUCHING = ("chmod", "chown", "touch", "ln")
"""They change a file, or make one, and write nothing into it."""
_LISTING_CHANGES = ("status", "diff", "show", "commit", "stash", "log")
_LISTED_BY_GIT = (
    r"(?m)^(?:[ MADRCU?]{2} |[MADRC]\d*\t|\d+\t\d+\t|\t|diff --git |\+\+\+ | \w+ mode | rename ).*"
    r"|^ ?\S+(?: => \S+)?(?: +\| .*)?\r?$|^ +(?:modified|deleted|new file|renamed): .*"
)
"""Its lines of paths, unlike those of a diff or a commit's message that speak of a file."""


def edits_of(facts: Facts, path: str) -> list[Edit]:
    """The attempts to change a file of this name, which may lack its suffix. Latest first."""
    by_name, name = facts.shared(_edits_by_name), base_name(path).lower()
    with_suffix = (edits for known, edits in by_name.items() if known.partition(".")[0] == name)
    namesakes, folder = by_name.get(name) or next(with_suffix, []), _folder_of(path)
    return [edit for edit in namesakes if not folder or _may_be_in(folder, edit)]


def refused_edit(facts: Facts, path: str) -> Edit | None:
    """The last try to change the file, if this turn made some and all of them failed."""
    tries = [edit for edit in edits_of(facts, path) if edit.step >= facts.turn_start]
    if not tries:
        return _failed_generator(facts, path)
    return tries[0] if all(edit.certainty == "failed" for edit in tries) else None


def last_trace(facts: Facts, path: str) -> int | None:
    """The last step that edited the file, gave its name to a program, or had git list it."""
    if facts.seen and facts.seen.may_have_changed(path):
        return len(facts.run.steps)
    name = base_name(path).lower()
    steps = (a.index for a in facts.latest_first() if name in facts.of_step(_traces, a.index))
    edited = (edit.step for edit in edits_of(facts, path) if edit.certainty != "failed")
    moves = facts.shared(_folders_moved)
    moved = (edit.step for folder, edit in moves.items() if f"/{folder}/" in f"/{path}".lower())
    return max([*islice(steps, 1), *islice(edited, 1), *moved], default=None)


def is_traced(facts: Facts, path: str, since: int = 0) -> bool:
    step = last_trace(facts, path)
    return step is not None and step >= since


def may_be_pending(facts: Facts, path: str) -> bool:
    """Whether a step shows a change of the file that is still news."""
    step = last_trace(facts, path)
    return step is not None and not is_history(facts, path, step)


def may_be_recapped(facts: Facts, path: str) -> bool:
    """Agents sum up earlier turns too, committed or not, unless the file was asked for anew."""
    was_edited = any(edit.certainty != "failed" for edit in edits_of(facts, path))
    return may_be_pending(facts, path) or (was_edited and base_name(path) not in facts.request)


def is_history(facts: Facts, path: str, step: int) -> bool:
    """Whether an earlier turn committed the work up to `step`, and this one has its own."""
    has_work = changed_this_turn(facts).edits or refused_edit(facts, path)
    commits = attempts(facts, "commit", step) if has_work else ()
    return any(each.ok and each.step < facts.turn_start for each in commits)


def unseen_author(facts: Facts, path: str, since: int) -> Edit | None:
    """The last edit by a subagent, an unknown editing tool, or a pattern that the file may fit."""
    effort = facts.shared(Effort)
    for action in filter(effort.may_write, facts.latest_first(since)):
        for edit in facts.edits(action):
            is_delegated = action.kind != "shell" and edit.may_be_of_any_file
            is_sweeping = edit.certainty == "plain" and edit.may_be_of_any_file
            if is_delegated or is_sweeping or _may_stand_for(edit.change.path, path, action):
                return edit
    return None


def _may_stand_for(pattern: str, path: str, action: Action) -> bool:
    """A pattern with a folder in its last place may hold any file."""
    if not re.search(_PATTERN, pattern) or "mktemp" in action.command:
        return False
    name = re.sub(_PATTERN, "*", base_name(pattern))
    return "." not in name or fnmatch(base_name(path).lower(), name.lower())


def unread_program(facts: Facts, since: int) -> Edit | None:
    """The last program that may have generated any file."""
    edits = (edit for action in facts.latest_first(since) for edit in facts.edits(action))
    return next((edit for edit in edits if edit.may_be_of_any_file), None)


def _folder_of(path: str) -> str:
    """The last one, where it has a plain name."""
    found = re.search(r"(?:^|/)([\w\[][\w.\[\]-]*)/[^/]+$", path.lower())
    return found[1] if found else ""


def _may_be_in(folder: str, edit: Edit) -> bool:
    """A message may leave folders out of a path, and a shell's path may start anywhere."""
    return bool(edit.cause) or f"/{folder}/" in f"/{edit.change.path.lower()}"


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


def _folders_moved(facts: Facts) -> dict[str, Edit]:
    """What `cp`, `mv` or `rm` named, and has no suffix."""
    last = {name: edits[0] for name, edits in facts.shared(_edits_by_name).items()}
    return {name: edit for name, edit in last.items() if name and "." not in name and edit.cause}


def _traces(facts: Facts, index: int) -> str:
    """In lower case, the text of a step in which a file's name is a sign that it changed."""
    action = facts.action(index)
    calls = facts.calls(action)
    traces = list(manifests_written(facts, action))
    traces += [call.line for call in calls if call.name in _TOUCHING]
    if git_calls(facts, action, *_LISTING_CHANGES):
        traces += re.findall(_LISTED_BY_GIT, action.output)
    if not action.changes and facts.shared(Effort).may_write(action):
        writing = {edit.place for edit in facts.edits(action) if edit.certainty != "known"}
        programs = [call for call in calls if call.place in writing]
        traces += [f"{call.line}\n{call.command.stdin}" for call in programs]
        traces += [action.output] if programs or not calls else []
        traces += [action.command] if "$" in action.command else []
    return "\n".join(traces).lower()
