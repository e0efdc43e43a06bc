"""What a step changed in the files: for certain, possibly, or not at all because it failed."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.calls import Call, Place
from sayso.gates.facts.git import git_arguments
from sayso.gates.facts.paths import family, is_backup, short_path
from sayso.scan.lock_files import is_lock_file
from sayso.text import one_line

if TYPE_CHECKING:
    from sayso.gates.facts import Facts

Certainty = Literal["known", "failed", "plain", "possible"]
"""Plain: the command plainly writes files, and the step does not show what it made of them."""

ANY_FILE = TextChange("")

_SCRIPT_WRITES = (
    r"write_(?:text|bytes)\(|[wW]riteFile(?:Sync)?\(|\bopen\([^()\n]*(?:\([^()\n]*\))?[^()\n]*, *"
    r"(?:mode=)?['\"][wa]|Bun\.write\(|File\.write\(|inplace=True|WriteAll(?:Text|Lines)\("
)
_PATCH_REFUSED = "apply_patch verification failed"
_QUOTED_PATH = r"['\"]([\w./@~\[\]-]+\.\w{1,6})['\"]"
_IN_DIFFSTAT = r"(?m)^ (\S+) +\| +\d"
_PATCHED_FILE = r"(?m)^\+\+\+ (?:b/)?(\S+)"
_SUBSTITUTION = r"^[\d,$]*s(?P<mark>[^\w\s\\])((?:\\.|(?!(?P=mark)).)*)(?P=mark)(.*)(?P=mark)\w*$"
_ESCAPES = {"n": "\n", "t": "\t"}
_EDITING_TOOL = (
    r"(?i)edit|write|patch|replace|rename|refactor|insert|delete_?(?:file|lines)|execute"
)
_REWRITING_VERBS = ("merge", "pull", "cherry-pick", "revert", "am", "switch")


class Edit(Struct, frozen=True, kw_only=True, gc=False):
    place: Place
    certainty: Certainty
    change: TextChange = ANY_FILE
    """Its path is empty where the step does not tell which files changed."""
    cause: str = ""
    """The command, for an edit that no editing tool made."""
    restores: bool = False
    """It brings back an earlier state, from git or from a copy."""
    by_others: bool = False
    """The work tree shows it, and no step of the agent's made it. `place` is the step before."""

    @property
    def step(self) -> int:
        return self.place[0]

    @property
    def may_be_of_any_file(self) -> bool:
        return self.certainty != "failed" and not self.change.path

    def describe(self) -> str:
        if self.certainty == "possible":
            return f"`{self.cause}` may have changed the code"
        if self.by_others:
            return f"`{short_path(self.change.path)}` was changed from outside the session"
        if self.change.path:
            return f"`{short_path(self.change.path)}` was changed"
        return f"`{self.cause}` changed the code"


def read_edits(facts: "Facts", action: Action) -> tuple[Edit, ...]:
    place = (action.index, 0)
    if action.changes:
        # A patch in a shell line or a program comes before the commands beside it.
        place = (action.index, -1)
        if action.kind == "edit" and action.status == "running":  # its result was not recorded
            return tuple(
                Edit(place=place, certainty="possible", change=each, cause=action.tool)
                for each in action.changes
            )
        is_refused = action.status == "denied" or (action.kind == "edit" and action.status != "ok")
        does_not_apply = action.status == "failed" and _PATCH_REFUSED in action.output[:200]
        certainty: Certainty = "failed" if is_refused or does_not_apply else "known"
        return tuple(Edit(place=place, certainty=certainty, change=c) for c in action.changes)
    if action.status == "denied":
        return ()
    if _may_edit_unseen(action):
        return (Edit(place=place, certainty="possible", cause=action.tool),)
    return tuple(edit for call in facts.calls(action) for edit in _of_call(call, action))


def _may_edit_unseen(action: Action) -> bool:
    if action.kind == "delegate":
        return not action.only_talked
    is_unknown_editor = action.kind == "other" and bool(re.search(_EDITING_TOOL, action.tool))
    return action.kind == "edit" or (is_unknown_editor and "todo" not in action.tool.lower())


def _of_call(call: Call, action: Action) -> Iterator[Edit]:
    certainty: Certainty = "failed" if call.exit == "failed" else "known"
    is_from_a_backup = call.name in ("cp", "mv") and any(map(is_backup, call.operands[:-1]))
    restores = is_from_a_backup or call.line.startswith("git show HEAD:")
    for change in _named_changes(call):
        yield Edit(
            place=call.place, certainty=certainty, change=change, cause=call.line, restores=restores
        )
    if call.name == "git":
        yield from _of_git(call, action)
    elif call.name == "patch":
        yield from _of_patch(call, action)
    elif _rewrites_unnamed_files(call):
        yield _unseen(call, "plain")
    elif not call.is_inert and not _is_harmless(call):
        yield from _of_program(call)


def _named_changes(call: Call) -> Iterator[TextChange]:
    """The files that a redirection or a file utility writes."""
    command, operands = call.command, call.operands
    text = command.stdin if call.name in ("cat", "tee") else ""
    yield from (TextChange(path, new=text) for path in command.writes if path != "/dev/null")
    if call.name == "git" and (words := git_arguments(call))[:1] in (("mv",), ("rm",)):
        paths = [word for word in words[1:] if word[:1] != "-" and "--cached" not in words]
        yield from (TextChange(path, whole=words[0] == "rm") for path in paths)
    elif call.name in ("mv", "tee", "Set-Content"):
        yield from (TextChange(path, new=text) for path in reversed(operands))
    elif call.name == "cp":
        yield from map(TextChange, operands[-1:])
    elif call.name == "rm":
        yield from (TextChange(path, whole=True) for path in operands)
    elif _edits_in_place(call):
        yield from _substitutions(call)


def _edits_in_place(call: Call) -> bool:
    options = call.args if call.name in ("sed", "gsed", "perl") else ()
    return any(re.match(r"-[a-zA-Z0]*i|--in-place", word) for word in options)


def _rewrites_unnamed_files(call: Call) -> bool:
    """As `xargs sed -i` and `find -exec sed -i` do."""
    if call.name == "find":
        return bool(re.search(r"-exec(?:dir)? (?:g?sed|perl) (?:\S+ )?-\w*i", call.line))
    return "xargs" in call.command.wrappers and _edits_in_place(call)


def _substitutions(call: Call) -> Iterator[TextChange]:
    """The pattern and the replacement of `s/a/b/` stand for the old and the new text."""
    script, *rest = call.operands or [""]
    found = re.match(_SUBSTITUTION, script, re.DOTALL)
    old, new = (_unescaped(found[2]), _unescaped(found[3])) if found else ("", "")
    paths = [word for word in rest if not re.match(_SUBSTITUTION, word, re.DOTALL)]
    yield from (TextChange(path, old, new.replace("&", old)) for path in paths)


def _unescaped(pattern: str) -> str:
    """What a reference to a group stands for is not known."""
    plain = re.sub(r"\\\d", "", pattern)
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), plain).strip("^$")


def _of_git(call: Call, action: Action) -> Iterator[Edit]:
    verb, *rest = git_arguments(call) or ("",)
    paths = [word for word in rest if family(word) or is_lock_file(word)]
    if verb == "apply":
        yield from _of_patch(call, action)
    elif verb == "rebase" and "Successfully rebased" in action.output:
        # One that only tidies the branch's own commits ends with the same files.
        only_tidies = not {"-i", "--interactive", "--autosquash"}.isdisjoint(rest)
        yield _unseen(call, "possible" if only_tidies else "plain")
    elif verb == "pull" and "Successfully rebased" in action.output:
        for path in re.findall(_IN_DIFFSTAT, action.output) or [""]:
            yield _unseen(call, "plain" if path else "possible", path)
    elif verb in ("checkout", "restore", "reset", "stash") and _touches_tree(verb, rest):
        restores = verb != "stash" or rest[:1] in (["pop"], ["apply"])
        for path in paths if paths and verb != "stash" else [""]:
            yield _unseen(call, "possible", path, restores=restores)
    elif verb in (*_REWRITING_VERBS, "rebase") and _moves_head(rest, action):
        yield _unseen(call, "possible")


def _touches_tree(verb: str, rest: list[str]) -> bool:
    if verb == "reset":
        return "--hard" in rest
    if verb == "stash":
        return rest[:1] not in (["list"], ["show"], ["drop"], ["clear"])
    return {"-b", "-B", "--staged"}.isdisjoint(rest)


def _moves_head(rest: list[str], action: Action) -> bool:
    is_idle = "up to date" in action.output.replace("-", " ") or "\nAborting" in action.output
    return "-c" not in rest and not is_idle


def _of_patch(call: Call, action: Action) -> Iterator[Edit]:
    if not {"--check", "--stat", "--dry-run", "--cached"}.isdisjoint(call.args):
        return
    paths = re.findall(_PATCHED_FILE, call.command.stdin)
    if call.exit == "failed":
        # `git apply` changes all of its files or none, and `patch` may have changed some.
        failed = paths if call.name == "git" else []
        yield from (_unseen(call, "failed", path) for path in failed or [""])
        return
    paths += re.findall(r"(?m)^patching file '?([^\s']+)", action.output)
    # Alone, the word may be what a tool for a cluster or a service calls its `command`.
    certainty: Certainty = "plain" if paths or action.command.strip() != "patch" else "possible"
    for path in dict.fromkeys(paths) or [""]:
        yield _unseen(call, certainty, path, restores="-R" in call.args)


def _is_harmless(call: Call) -> bool:
    """A check changes no code, unless it is told to mend what it finds. Formatting is no change."""
    mends = "lint" in call.kinds and not {"--fix", "--write"}.isdisjoint(call.args)
    return (bool(call.kinds) and not mends) or _edits_in_place(call)


def _of_program(call: Call) -> Iterator[Edit]:
    script = call.inline_script
    writes = call.exit != "failed" and re.search(_SCRIPT_WRITES, script)
    paths = [path for path in re.findall(_QUOTED_PATH, script) if family(path)] if writes else []
    # A script that names several files may only read some of them.
    is_plain = len({family(path) in ("settings", "prose") for path in paths}) == 1
    for path in dict.fromkeys(paths) or [""]:
        yield _unseen(call, "plain" if is_plain else "possible", path)


def _unseen(call: Call, certainty: Certainty, path: str = "", *, restores: bool = False) -> Edit:
    cause = one_line(" ".join(call.line.split()[:4]), 60)
    return Edit(
        place=call.place,
        certainty=certainty,
        change=TextChange(path),
        cause=cause,
        restores=restores,
    )
