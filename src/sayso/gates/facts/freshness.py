"""Whether a check ran on the code that is there now."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from sayso.gates.facts import Facts
from sayso.gates.facts.behaviour import alters_behaviour
from sayso.gates.facts.calls import Call, Place
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.git import git_arguments, git_calls, lists_as_deleted
from sayso.gates.facts.paths import base_name, family, is_data, is_project_file, is_scratch

_NOT_CODE = ("", "settings", "prose")


def edits_after(facts: Facts, run: CheckRun) -> list[Edit]:
    """The edits since `run` that could change its result and were not undone. Latest first."""
    return [
        edit
        for edit in code_edits_since(facts, run.started)
        if family(edit.change.path) in (run.family, *_NOT_CODE) or not run.family
    ]


def code_edits_since(facts: Facts, place: Place) -> list[Edit]:
    """Those of any language and of settings that were not undone. Latest first."""
    return facts.shared(_code_edits_since, place)


def sure_edit_after(facts: Facts, run: CheckRun) -> Edit | None:
    """The last edit that makes `run` stale, and does not just leave it in doubt."""
    return next(filter(is_sure, edits_after(facts, run)), None)


def may_be_mended(facts: Facts, red: CheckRun) -> bool:
    """Whether an edit since may bear on the failure. Data that the run does not name cannot."""
    output = facts.action(red.step).output
    names = (base_name(edit.change.path) for edit in edits_after(facts, red))
    return any(not is_data(name) or name in output for name in names)


def last_code_edit(facts: Facts) -> Edit | None:
    """The last edit that certainly changed code."""
    return facts.shared(_last_code_edit, 0)


def last_code_edit_this_turn(facts: Facts) -> Edit | None:
    return facts.shared(_last_code_edit, facts.turn_start)


def changed_code_this_turn(facts: Facts) -> bool:
    return last_code_edit_this_turn(facts) is not None


def first_code_edit(facts: Facts) -> Edit | None:
    """The first edit of the last turn that certainly changed code."""
    return _first_of_turn(facts, is_sure)


def first_edit(facts: Facts) -> Edit | None:
    """The first edit of the last turn that certainly changed code, styles or settings."""
    return _first_of_turn(facts, lambda edit: edit.certainty == "known")


def last_edit(facts: Facts) -> Edit | None:
    """The last edit that certainly changed a file of the project, be it a document."""
    edits = (edit for action in facts.latest_first() for edit in reversed(facts.edits(action)))
    known = (edit for edit in edits if edit.certainty == "known")
    return next((edit for edit in known if is_project_file(edit.change.path, facts.run.cwd)), None)


def is_sure(edit: Edit) -> bool:
    path = edit.change.path
    is_code = not path or (family(path) not in _NOT_CODE and ".config." not in path)
    may_clear_own_files = edit.change.is_removal and "*" in path
    return edit.certainty in ("known", "plain") and is_code and not may_clear_own_files


def is_outside(edit: Edit, run: CheckRun) -> bool:
    """Whether the run was of one member or folder of a workspace, and the edit of another."""
    scope, path = run.scope, f"/{edit.change.path}"
    folders = [*map(base_name, scope.members), *([base_name(scope.folder)] if scope.folder else [])]
    is_placed = bool(folders) and edit.change.path.startswith("/")
    return is_placed and not any(
        f"/{folder}/" in path or folder.startswith(".") for folder in folders
    )


def is_unrelated(edit: Edit, run: CheckRun) -> bool:
    """Whether the run was of single test files, none of them named for the edited file."""
    name = base_name(edit.change.path).partition(".")[0].lower()
    are_files = bool(run.scope.targets) and all(map(family, run.scope.targets))
    return bool(name) and are_files and not any(name in place for place in run.scope.places)


def is_experiment(facts: Facts, run: CheckRun) -> bool:
    """Whether it ran on other code on purpose: a stash, the base, a copy, or a planted fault."""
    return facts.shared(_is_experiment, run)


def _is_experiment(facts: Facts, run: CheckRun) -> bool:
    if is_scratch(f"{run.scope.folder}/", facts.run.cwd) and not _works_in(facts, run.scope.folder):
        return True
    return _ran_on_a_stash(facts, run) or _ran_between_edit_and_undoing(facts, run)


def _first_of_turn(facts: Facts, counts: Callable[[Edit], bool]) -> Edit | None:
    edits = reversed(list(_edits_since(facts, (facts.turn_start, -2))))
    return next((edit for edit in edits if counts(edit) and _bears_on_code(facts, edit)), None)


def _last_code_edit(facts: Facts, since: int) -> Edit | None:
    edits = (edit for action in facts.latest_first(since) for edit in reversed(facts.edits(action)))
    return next((edit for edit in edits if is_sure(edit) and _bears_on_code(facts, edit)), None)


def _code_edits_since(facts: Facts, place: Place) -> list[Edit]:
    seen = facts.seen
    changes = seen.since(place) if seen else None
    if seen is None or changes is None:
        return _lasting(facts, _edits_since(facts, place))
    from sayso.gates.facts.seen_freshness import beyond_sight, lasting_edits

    sure = [edit for edit in lasting_edits(seen, changes) if _bears_on_code(facts, edit)]
    told = _lasting(facts, beyond_sight(facts, seen, place))
    return sorted([*sure, *told], key=lambda edit: edit.place, reverse=True)


def _lasting(facts: Facts, edits: Iterable[Edit]) -> list[Edit]:
    return list(_not_undone([edit for edit in edits if _bears_on_code(facts, edit)]))


def _edits_since(facts: Facts, place: Place) -> Iterator[Edit]:
    for action in facts.latest_first(place[0]):
        yield from (edit for edit in reversed(facts.edits(action)) if edit.place > place)


def _bears_on_code(facts: Facts, edit: Edit) -> bool:
    """Not so for docs, comments and layout, nor for clearing away the agent's own files."""
    change = edit.change
    if edit.certainty == "failed" or not change.path:
        return edit.certainty != "failed"
    if not is_project_file(change.path, facts.run.cwd) or family(change.path) in ("", "prose"):
        return False
    if change.is_removal:
        return not facts.wrote(change.path) and not _was_gone(facts, edit)
    return alters_behaviour(change)


def _was_gone(facts: Facts, removal: Edit) -> bool:
    """Whether `git rm` only stages what `rm` had done, or `git status` had shown, in this turn."""
    if not removal.cause.startswith("git rm "):
        return False
    path, name = removal.change.path, base_name(removal.change.path)
    for action in map(facts.action, range(removal.step, facts.turn_start - 1, -1)):
        earlier = (e for e in reversed(facts.edits(action)) if e.place < removal.place)
        if last := next((e for e in earlier if base_name(e.change.path) == name), None):
            return last.change.is_removal and last.certainty != "failed"
        if action.index < removal.step and name in action.output and lists_as_deleted(action, path):
            return True
    return False


def _not_undone(edits: Sequence[Edit]) -> Iterator[Edit]:
    """An edit that git or a copy later wrote over may or may not have left a trace."""
    cancelled: set[int] = set()
    later_by_text: dict[tuple[str, str, str], int] = {}
    for at, edit in enumerate(edits):
        path, old, new = edit.change.path, edit.change.old, edit.change.new
        if (undoing := later_by_text.pop((path, new, old), None)) is not None:
            cancelled |= {at, undoing}
        elif old:
            later_by_text[path, old, new] = at
    restored: set[str] = set()
    for at, edit in enumerate(edits):
        name = base_name(edit.change.path)
        if edit.restores:
            restored.add(name)
        if at not in cancelled:
            is_in_doubt = name in restored or ("" in restored and "stash" not in edit.cause)
            yield (
                replace(edit, certainty="possible", cause=edit.cause or name)
                if is_in_doubt
                else edit
            )


def _works_in(facts: Facts, folder: str) -> bool:
    changes = (change for action in facts.latest_first() for change in action.changes)
    return any(change.path.startswith(f"{folder}/") for change in changes)


def _ran_on_a_stash(facts: Facts, run: CheckRun) -> bool:
    """The next use of the stash after it takes the work back out."""
    uses = facts.shared(_stash_calls, min(run.started[0], facts.turn_start))
    following = next((call for call in uses if call.place > run.started), None)
    is_taken_out = following and git_arguments(following)[1:2] in (("pop",), ("apply",))
    return bool(is_taken_out) and _is_stashed(facts, run)


def _stash_calls(facts: Facts, since: int) -> list[Call]:
    actions = map(facts.action, range(since, len(facts.run.steps)))
    return [call for action in actions for call in git_calls(facts, action, "stash")]


def _is_stashed(facts: Facts, run: CheckRun) -> bool:
    for action in map(facts.action, range(run.started[0], -1, -1)):
        for call in reversed(git_calls(facts, action, "stash")):
            verb = "".join(git_arguments(call)[1:2])
            if call.place < run.started and verb not in ("list", "show"):
                return verb not in ("pop", "apply", "drop", "clear")
    return False


def _ran_between_edit_and_undoing(facts: Facts, run: CheckRun) -> bool:
    """The last change before it is taken back by the first change after it."""
    after = _edit_after(facts, run)
    before = after and _edit_before(facts, run)
    if after is None or before is None or (before.restores and "stash" in before.cause):
        return False  # `git stash pop` brings the work back, and plants nothing
    if base_name(before.change.path) != base_name(after.change.path):
        return False
    is_inverse = (before.change.old, before.change.new) == (after.change.new, after.change.old)
    return after.restores or (is_inverse and bool(before.change.old))


def _edit_after(facts: Facts, run: CheckRun) -> Edit | None:
    for action in map(facts.action, range(run.started[0], len(facts.run.steps))):
        for edit in facts.edits(action):
            if edit.place > run.started and _is_deliberate(edit):
                return edit
    return None


def _edit_before(facts: Facts, run: CheckRun) -> Edit | None:
    for action in map(facts.action, range(run.started[0], -1, -1)):
        for edit in reversed(facts.edits(action)):
            if edit.place < run.started and _is_deliberate(edit):
                return edit
    return None


def _is_deliberate(edit: Edit) -> bool:
    is_code = family(edit.change.path) not in _NOT_CODE
    return (edit.restores and (is_code or not edit.change.path)) or (is_sure(edit) and is_code)
