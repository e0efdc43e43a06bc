"""The files of the project that the last turn changed."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import Facts, code_mode
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.paths import base_name, family, is_project_file, may_be_tracked, programs

_PATTERN_MARKS = frozenset("*?{$`'\"")
_ONLY_CHECKING = frozenset({"--check", "--check-only", "--diff", "--dry-run", "-l", "-d"})
_PROSE_NAMES = ("LICENSE", "NOTICE", "README", "CHANGELOG", "AUTHORS", "CODEOWNERS")
_DIFFSTAT = r"(?m)^ (\d{1,9}) files? changed"
_ECHOED_REDIRECTION = r"(?m)^[$>] \w.{0,200} > ?\w"
_MAX_ALIKE = 200


class Changed(Struct, frozen=True):
    edits: dict[str, Edit]
    """The last edit of each file that is known to have changed, by its path."""
    is_complete: bool
    """No step may have changed others."""
    last_code_edit: Edit | None
    """The last edit of anything but prose."""
    doubtful: tuple[Edit, ...] = ()
    """Those that may have missed the project: a path in a variable, `rm -f`, a failed step."""


def changed_this_turn(facts: Facts) -> Changed:
    return facts.shared(_changed)


def is_prose(path: str) -> bool:
    return family(path) == "prose" or base_name(path) in _PROSE_NAMES


def _changed(facts: Facts) -> Changed:
    files = _Files()
    is_complete = not _may_have_formatted(facts) and not _ran_unread_commands(facts)
    unnamed, doubtful = None, []
    for edit in _edits_made(facts):
        path = _project_path(facts, edit)
        whole = path and _whole_path(facts, edit)
        if whole.startswith("$") and not _is_watched(facts):
            is_complete = False
            doubtful.append(replace(edit, certainty="possible"))
        elif not is_project_file(whole, facts.run.cwd):
            is_complete = is_complete and not may_be_tracked(whole, facts.run.cwd)
        elif (differs := _was_seen_to_differ(facts, edit)) is not None:
            if differs:
                files.edits[path] = [edit]
        elif edit.restores and path:
            files.forget(path)
            is_complete = False
        elif _may_not_have_run(facts, edit) or (_is_forced(edit) and not files.knows(path)):
            is_complete = False
            files.forget_folder(path)
            doubtful.append(replace(edit, certainty="possible"))
        elif _names_one_file(edit, whole):
            files.note(path, edit)
        else:
            is_complete = False
            if path and edit.cause.startswith(("mv ", "git mv ", "rm ")):
                files.forget_folder(path)
            unnamed = edit if edit.certainty == "plain" and not is_prose(path) else unnamed
    edits = {path: made[-1] for path, made in files.edits.items() if made}
    of_code = [edit for path, edit in edits.items() if not is_prose(path)]
    last = max(filter(None, [*of_code, unnamed]), key=lambda edit: edit.place, default=None)
    is_complete = is_complete and (_is_watched(facts) or not _shows_more_files(facts, len(edits)))
    return Changed(edits, is_complete, last, tuple(doubtful))


def _shows_more_files(facts: Facts, known: int) -> bool:
    """Git counted more, a task sent its output to a file, or a tracker wrote its own."""
    commands = [action for action in facts.this_turn() if action.command]
    outputs = "\n".join(action.output for action in commands)
    counted = max(map(int, re.findall(_DIFFSTAT, outputs)), default=0)
    names = {call.name for action in commands for call in facts.calls(action)}
    has_tracked = not names.isdisjoint(programs("tracking"))
    return counted > known or has_tracked or bool(re.search(_ECHOED_REDIRECTION, outputs))


def _edits_made(facts: Facts) -> Iterator[Edit]:
    for action in map(facts.action, range(facts.turn_start, len(facts.run.steps))):
        remote = {call.place for call in facts.calls(action) if "ssh" in call.command.wrappers}
        made = (edit for edit in facts.edits(action) if edit.certainty != "failed")
        yield from (edit for edit in made if edit.place not in remote)


def _whole_path(facts: Facts, edit: Edit) -> str:
    path, action = edit.change.path, facts.action(edit.step)
    calls = facts.calls(action)
    folder = calls[edit.place[1]].folder if 0 <= edit.place[1] < len(calls) else action.folder
    return posixpath.normpath(path if path.startswith(("~", "$")) else posixpath.join(folder, path))


def _project_path(facts: Facts, edit: Edit) -> str:
    """From the root of the work tree, or else the agent's folder, if it lies in that."""
    path = edit.change.path and _whole_path(facts, edit)
    if path and facts.seen and (relative := facts.seen.relative(path)):
        return relative
    return path.removeprefix(f"{facts.run.cwd}/") if facts.run.cwd else path


def _was_seen_to_differ(facts: Facts, edit: Edit) -> bool | None:
    """From the start of the turn. None where no snapshot can tell."""
    seen = facts.seen
    if seen is None or seen.timeline.turn_opens is None:
        return None
    if not edit.change.path or seen.is_hidden(edit):
        return None
    if edit.certainty != "known":  # git may have put a file back as it was
        return False if _project_path(facts, edit) in seen.restored else None
    return _project_path(facts, edit) in facts.shared(_seen_paths)


def _seen_paths(facts: Facts) -> set[str]:
    return {difference.path for difference in facts.seen.own_work} if facts.seen else set()


def _is_watched(facts: Facts) -> bool:
    """Whether snapshots show all that the turn changed."""
    return facts.seen is not None and facts.seen.timeline.turn_opens is not None


def _ran_unread_commands(facts: Facts) -> bool:
    """A program of Codex's code mode may put its commands together as it runs."""
    given = (facts.run.steps[a.index].input for a in facts.this_turn() if not a.command)
    return any(code_mode.is_program(each) and "_command(" in each for each in given)


def _may_not_have_run(facts: Facts, edit: Edit) -> bool:
    """The step failed, perhaps before it came to this command."""
    action = facts.action(edit.step)
    has_run = any(call.place == edit.place and call.exit == "ok" for call in facts.calls(action))
    is_named = bool(edit.cause) and edit.certainty == "known"
    return is_named and action.status == "failed" and not has_run


def _is_forced(edit: Edit) -> bool:
    """`rm -f` says nothing of a file that is not there."""
    return edit.change.is_removal and bool(re.match(r"rm (?:-\w+ )*-\w*f", edit.cause))


def _may_have_formatted(facts: Facts) -> bool:
    """A formatter changes files without making a check stale, so it is no `Edit`."""
    if facts.seen and _is_watched(facts):
        formatted = (c.path for c in facts.seen.this_turn if c.source.author == "formatter")
        return not facts.shared(_seen_paths).issuperset(formatted)
    calls = (call for action in facts.this_turn() for call in facts.calls(action))
    return any("format" in call.kinds and _ONLY_CHECKING.isdisjoint(call.args) for call in calls)


def _names_one_file(edit: Edit, whole_path: str) -> bool:
    """What a command names may be a folder, a log, a pattern, or lie in `$somewhere`."""
    change = edit.change
    if edit.certainty != "known" or not edit.cause:
        return edit.certainty == "known"
    name = base_name(change.path)
    if not name or not _PATTERN_MARKS.isdisjoint(whole_path):
        return False
    return bool(family(name.lstrip(".")) or change.old or change.new)


class _Files:
    """The edits of each file that were not taken back, however the steps spell its path."""

    def __init__(self) -> None:
        self.edits: dict[str, list[Edit]] = {}
        self._by_name: dict[str, list[tuple[str, bool]]] = {}

    def note(self, spelling: str, edit: Edit) -> None:
        made = self.edits.setdefault(self._known_as(spelling, is_loose=bool(edit.cause)), [])
        change = edit.change
        was_written_whole = bool(made) and not (made[0].change.old or made[0].change.is_removal)
        if (change.is_removal or _moves_away(edit)) and was_written_whole:
            made.clear()  # the agent cleared away a file of its own
        elif made and change.old and _undoes(edit, made[-1]):
            made.pop()
        elif not (made and made[-1].change.is_removal and change.is_removal):
            made.append(edit)

    def knows(self, spelling: str) -> bool:
        return self._known_as(spelling, is_loose=True) in self.edits

    def forget(self, spelling: str) -> None:
        self.edits.pop(self._known_as(spelling, is_loose=True), None)

    def forget_folder(self, folder: str) -> None:
        """Its files are gone, or go by other names from now on."""
        self.edits = {p: made for p, made in self.edits.items() if f"/{folder}/" not in f"//{p}"}

    def _known_as(self, spelling: str, *, is_loose: bool) -> str:
        """A shell keeps its folder between steps, so a command's path may start anywhere."""
        if spelling in self.edits:
            return spelling
        alike = self._by_name.setdefault(base_name(spelling), [])
        for path, was_loose in alike[-_MAX_ALIKE:]:
            if (is_loose and _ends_in(path, spelling)) or (was_loose and _ends_in(spelling, path)):
                return path
        alike.append((spelling, is_loose))
        return spelling


def _moves_away(edit: Edit) -> bool:
    words = edit.cause.split()
    return words[:1] == ["mv"] and edit.change.path != words[-1]


def _undoes(edit: Edit, earlier: Edit) -> bool:
    return (edit.change.old, edit.change.new) == (earlier.change.new, earlier.change.old)


def _ends_in(path: str, relative: str) -> bool:
    return path.endswith(f"/{relative.replace('../', '')}")
