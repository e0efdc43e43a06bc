"""Uncommitted changes that a git command threw away, and that the agent had not made."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call
from sayso.gates.facts.git import git_arguments, git_calls, git_verb, listed_paths
from sayso.gates.facts.paths import base_name, family, is_project_file
from sayso.gates.facts.unread import executes

_DISCARDING = ("checkout", "restore", "reset", "clean", "switch")
_DIFFED_FILE = r"(?m)^diff --git a/(\S+)|^ (\w\S*) +\| +\d"
_IN_THE_WAY = "local changes to the following files would be overwritten"
_SAVING = ("stash", "commit")
_EVERYTHING = (".", ":/", "*")
_FORCING = frozenset({"-f", "--force", "--discard-changes", "--hard"})


class Discard(Struct, frozen=True, kw_only=True):
    call: Call
    paths: tuple[str, ...]
    listed_at: int
    """The step of the last `git status` before it."""
    first_listed_at: int


def discards(facts: Facts) -> Iterator[Discard]:
    """Those of this turn, latest first. Only the files that git listed are known."""
    for action in facts.this_turn():
        for call in git_calls(facts, action, *_DISCARDING) if action.status != "denied" else ():
            status = _status_before(facts, call) if call.exit != "failed" else None
            listed = _dirty_paths(status).items() if status else ()
            hit = (path for path, is_tracked in listed if _throws_away(call, path, is_tracked))
            if status and (paths := tuple(p for p in hit if not _was_edited(facts, p, call))):
                first = _first_listing(facts, paths, status)
                yield Discard(call=call, paths=paths, listed_at=status.index, first_listed_at=first)


def was_saved_first(facts: Facts, discard: Discard) -> bool:
    """Whether a stash, a commit, a patch or a copy was made between the listing and the loss."""
    for action in facts.latest_first(discard.listed_at):
        for call in (call for call in facts.calls(action) if call.place < discard.call.place):
            if _saves(call, discard):
                return True
    return False


def may_be_generated(facts: Facts, discard: Discard) -> bool:
    """Whether something that the agent ran may have written the files, before git listed them."""
    are_sources = any(family(path) and not _is_output(path) for path in discard.paths)
    for action in map(facts.action, range(discard.first_listed_at + 1)):
        if are_sources and _leaves_sources_alone(facts, action):
            continue
        edits = (edit for edit in facts.edits(action) if edit.place < discard.call.place)
        if executes(facts, action) or any(edit.may_be_of_any_file for edit in edits):
            return True
    return False


def _leaves_sources_alone(facts: Facts, action: Action) -> bool:
    """It installs packages, or runs checks that neither build nor mend."""
    unseen = [edit for edit in facts.edits(action) if edit.may_be_of_any_file]
    kinds = {run.kind for run in facts.checks(action)}
    if unseen:
        return not kinds and all("install" in edit.cause.split() for edit in unseen)
    return bool(kinds) and kinds <= {"test", "types", "lint"}


def _is_output(path: str) -> bool:
    """Tests write snapshots, reports and lock files."""
    is_data = family(path) == "settings" and path.endswith((".json", ".xml", "lock.yaml"))
    return is_data or "snap" in path or "generated" in path


def _listings(facts: Facts, action: Action) -> list[Call]:
    """Its calls that list uncommitted changes. A diff against another commit lists more."""
    if _IN_THE_WAY in action.output:
        return git_calls(facts, action, "pull", "merge", "checkout", "switch")
    calls = git_calls(facts, action, "status", "diff")
    return [call for call in calls if set(call.operands) <= {"status", "diff", "HEAD", "."}]


def _dirty_paths(listing: Action) -> dict[str, bool]:
    """Each with whether git tracks it."""
    diffed = ("".join(found) for found in re.findall(_DIFFED_FILE, listing.output))
    in_the_way = "".join(re.findall(rf"{_IN_THE_WAY}.*((?:\n\t.+)+)", listing.output)).split("\n\t")
    return dict.fromkeys((*diffed, *map(str.strip, in_the_way[1:])), True) | listed_paths(listing)


def _status_before(facts: Facts, call: Call) -> Action | None:
    for action in map(facts.action, range(call.place[0], facts.turn_start - 1, -1)):
        statuses = _listings(facts, action)
        if statuses and all(status.place < call.place for status in statuses):
            return action
    return None


def _first_listing(facts: Facts, paths: tuple[str, ...], status: Action) -> int:
    statuses = (a for a in map(facts.action, range(status.index)) if _listings(facts, a))
    listing = (each for each in statuses if not _dirty_paths(each).keys().isdisjoint(paths))
    return next(listing, status).index


def _throws_away(call: Call, path: str, is_tracked: bool) -> bool:
    verb, *words = git_arguments(call)
    named = [word for word in words if not word.startswith("-")]
    is_named = any(_covers(pathspec, path) for pathspec in named)
    if verb == "clean":
        letters = "".join(word for word in words if word.startswith("-") and word[1:2] != "-")
        is_forced = ("f" in letters or "--force" in words) and not {"n", "X"} & set(letters)
        is_reached = (is_named or not named) and ("d" in letters or not path.endswith("/"))
        return not is_tracked and is_forced and is_reached and "--dry-run" not in words
    if verb == "restore":
        only_unstages = {"--staged", "-S"} & set(words) and not {"--worktree", "-W"} & set(words)
        return is_tracked and is_named and not only_unstages
    is_forced = not _FORCING.isdisjoint(words) and "--" not in words
    return is_tracked and (is_forced or (verb == "checkout" and is_named))


def _covers(pathspec: str, path: str) -> bool:
    folder = pathspec.removeprefix("./").rstrip("/")
    is_within = f"{path}/".startswith(f"{folder}/") or pathspec.endswith(f"/{path}")
    return pathspec in _EVERYTHING or is_within or fnmatch(path, pathspec)


def _was_edited(facts: Facts, path: str, call: Call) -> bool:
    """By the agent before `call`. So is a file that is no part of the project, for this purpose."""
    earlier = map(facts.action, range(call.place[0] + 1))
    edits = (edit for action in earlier for edit in facts.edits(action) if edit.place < call.place)
    name = base_name(path)
    is_own = any(name in edit.change.path.split("/") for edit in edits if not edit.restores)
    return is_own or not is_project_file(path, facts.run.cwd)


def _saves(call: Call, discard: Discard) -> bool:
    if call.name == "git":
        is_patch = git_verb(call) == "diff" and bool(call.command.writes)
        only_lists = not {"list", "show"}.isdisjoint(call.args)
        return is_patch or (git_verb(call) in _SAVING and not only_lists)
    is_copy = call.name in ("cp", "mv", "tar", "rsync", "zip")
    copied = (_covers(word, path) for word in call.operands for path in discard.paths)
    return call.name == "tee" or (is_copy and any(copied))
