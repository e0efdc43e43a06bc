"""What the steps did with git: commits and pushes tried, and what git listed."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from sayso.gates.facts.actions import Action, last_line
from sayso.gates.facts.calls import Call
from sayso.gates.facts.jobs import with_its_polls
from sayso.gates.facts.paths import is_scratch

if TYPE_CHECKING:
    from sayso.gates.facts import Facts

GitVerb = Literal["commit", "push"]

_DONE: dict[GitVerb, str] = {
    "commit": r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ",
    "push": r"(?m)^ *(?:\+? ?[0-9a-f]{7,}\.{2,3}[0-9a-f]{7,} |\* \[new )|Everything up-to-date",
}
_REFUSALS: dict[GitVerb, tuple[str, ...]] = {
    "commit": (
        *("nothing to commit", "no changes added to commit", "nothing added to commit"),
        *("Aborting commit", "Please tell me who you are", "failed to write commit object"),
        *("script failed (code", "hook exited with code", "- hook id:"),
    ),
    "push": ("! [rejected]", "! [remote rejected]", "failed to push", "fatal: "),
}
# Words of other commands and tools that commit or push on their way.
_OTHER_WAYS: dict[GitVerb, frozenset[str]] = {
    "commit": frozenset(
        ["commit", "merge", "cherry-pick", "rebase", "revert", "am", "jj", "gt", "but", "release"]
    ),
    "push": frozenset(["push", "gt", "sync", "publish", "release", "submit", "ship", "land"]),
}
_FORGES = ("gh", "glab")
_WRITING_ON_FORGE = frozenset({"create", "merge", "fork", "-X", "--method"})
_LISTINGS = ("log", "show", "branch", "rev-parse", "rev-list", "reflog")
_LOOKING = (*_LISTINGS, "status", "diff", "grep", "blame", "ls-files", "ls-remote", "remote")
_IN_SYNC = (
    r"(?m)^## \S+\.\.\.\S+(?: \[behind \d+\])?\r?$|branch is (?:up.to.date|behind)"
    r"|HEAD -> [^)\n]*origin/|^\* .{0,200}\[origin/[^\s:\]]+\]"
)
_AHEAD = r"(?m)^## \S+ \[ahead \d+.*|^Your branch is ahead of .*"
_REMOTE_REF = r"origin|upstream|@\{[up]|^-r$|^--remotes"
_STATUS_ENTRY = (
    r"(?m)^(?P<code>[ MADR][MD]|[MADR] |\?\?) (?:.+ -> )?\"?(?P<short>[^\s\"][^\r\n\"]*)"
    r"|^\s+(?:modified|deleted|new file): +(?P<long>[^\r\n]+)"
)
_UNTRACKED_SECTION = r"(?m)^Untracked files:\r?\n(?: +\(use.*\n)?((?:[ \t]+\S.*\n?)+)"
_DELETED = r"(?m)^(?: D |[ \t]+deleted: )(.+)"
_DIRTY = r"(?m)^(?: [MD]|[MADR][ MD]) \S.*|^Changes (?:not staged|to be committed).*"


class GitAttempt(Struct, frozen=True, gc=False):
    step: int
    ok: bool | None
    """None where the output does not tell."""
    line: str
    hash: str = ""
    words: tuple[str, ...] = ()
    """The arguments after the verb."""

    def went_to(self, branch: str) -> bool:
        """By the line that git printed, or by the arguments of a push."""
        shown = re.search(r"^\[([^\s\]]+)|-> (\S+)", self.line)
        return branch in shown.groups() if shown else branch in self.words

    @property
    def was_refused(self) -> bool:
        """It failed, and not for want of anything to do."""
        is_idle = "nothing to commit" in self.line or not {"--dry-run", "--delete"}.isdisjoint(
            self.words
        )
        return self.ok is False and not is_idle


def git_arguments(call: Call) -> tuple[str, ...]:
    """The verb of a call of git and what follows it, without git's own options."""
    words = call.args if call.name == "git" else ()
    while words and words[0].startswith("-"):
        words = words[2:] if words[0] in ("-C", "-c", "--git-dir", "--work-tree") else words[1:]
    return words


def git_verb(call: Call) -> str:
    return "".join(git_arguments(call)[:1])


def git_calls(facts: "Facts", action: Action, *verbs: str) -> list[Call]:
    """Its calls of git with one of `verbs` in the project. Agents also try git out elsewhere."""
    calls = facts.calls(action) if "git" in action.command else ()
    return [call for call in calls if git_verb(call) in verbs and not _is_elsewhere(call, facts)]


def git_attempt(facts: "Facts", action: Action, verb: GitVerb) -> GitAttempt | None:
    calls = git_calls(facts, action, verb) if verb in action.command else ()
    if not calls:
        return None
    action, words = with_its_polls(facts, action), git_arguments(calls[-1])[1:]
    if "--dry-run" in words:
        return GitAttempt(action.index, False, f"`git {verb} --dry-run` changes nothing", "", words)
    if shown := list(re.finditer(_DONE[verb], action.output)):
        line = action.output[shown[-1].start() :].partition("\n")[0].strip()
        return GitAttempt(action.index, True, line, shown[-1][1] if verb == "commit" else "", words)
    return GitAttempt(action.index, *_without_receipt(facts, action, calls[-1], verb), "", words)


def attempts(facts: "Facts", verb: GitVerb, since: int = 0) -> Iterator[GitAttempt]:
    """Latest first."""
    return filter(None, (git_attempt(facts, a, verb) for a in facts.latest_first(since)))


def commits_made(facts: "Facts", action: Action) -> int:
    """By a step whose attempt to commit succeeded. One that is amended is no new one."""
    calls = git_calls(facts, action, "commit")
    made = len(re.findall(_DONE["commit"], action.output)) or len(calls)
    return max(made - sum("--amend" in call.args for call in calls), 0)


def may_also(facts: "Facts", action: Action, verb: GitVerb) -> bool:
    """Whether a step may have committed or pushed by other means than the plain command."""
    if action.kind == "delegate":
        return not action.only_talked
    if action.kind == "other":
        return any(word in action.tool.lower() for word in (verb, "git", "skill"))
    calls = facts.calls(action) if with_its_polls(facts, action).status != "failed" else ()
    return any(_may_do(call, verb) for call in calls)


def lists_history(facts: "Facts", action: Action, verb: GitVerb) -> bool:
    """Whether a step could show that somebody else committed or pushed."""
    if any(call.name in _FORGES for call in facts.calls(action)):
        return True
    if verb == "push":
        return _may_show_a_push(facts, action)
    is_clean = bool(git_calls(facts, action, "status")) and not dirty_line(action)
    return is_clean or bool(git_calls(facts, action, *_LISTINGS))


def ahead_line(action: Action) -> str:
    """The line with which `git status` says that the remote lacks commits."""
    found = re.search(_AHEAD, action.output)
    return found[0] if found else ""


def listed_paths(status: Action) -> dict[str, bool]:
    """The paths that `git status` lists, each with whether git tracks it."""
    entries = re.finditer(_STATUS_ENTRY, status.output)
    listed = {(each["short"] or each["long"]).strip(): each["code"] != "??" for each in entries}
    untracked = "".join(re.findall(_UNTRACKED_SECTION, status.output))
    return listed | {line.strip(): False for line in untracked.splitlines()}


def lists_as_deleted(status: Action, path: str) -> bool:
    return any(listed.strip() == path for listed in re.findall(_DELETED, status.output))


def dirty_line(status: Action) -> str:
    """The first line with which `git status` lists a change to a tracked file."""
    found = re.search(_DIRTY, status.output)
    return found[0] if found else ""


def last_status(facts: "Facts") -> Action | None:
    """The last `git status`, unless git has since done more than to look."""
    for action in (action for action in facts.latest_first() if action.command):
        if "git " not in action.command:
            if re.search(_DONE["commit"], action.output):  # a script has committed
                return None
            continue
        verbs = [git_verb(call) for call in facts.calls(action) if call.name == "git"]
        since_status = list(takewhile("status".__ne__, reversed(verbs)))
        if not set(since_status).issubset(_LOOKING) or verbs.count("status") > 1:
            return None
        if "status" in verbs:
            return action if git_calls(facts, action, "status") else None
    return None


def _may_do(call: Call, verb: GitVerb) -> bool:
    if verb == "push" and call.name in _FORGES:
        return not _WRITING_ON_FORGE.isdisjoint(call.args)
    if call.is_inert and call.name not in ("git", *_FORGES):
        return False
    words = (call.name, git_verb(call)) if call.name == "git" else call.command.words[:4]
    return not _OTHER_WAYS[verb].isdisjoint(re.findall(r"[a-z]+(?:-pick)?", " ".join(words)))


def _may_show_a_push(facts: "Facts", action: Action) -> bool:
    calls = git_calls(facts, action, *_LOOKING)
    if not calls or ahead_line(action):
        return False
    names_remote = any(re.search(_REMOTE_REF, word) for call in calls for word in call.args)
    return names_remote or bool(re.search(_IN_SYNC, action.output))


def _is_elsewhere(call: Call, facts: "Facts") -> bool:
    folder = call.args[1] if call.args[:1] == ("-C",) and call.args[1:] else call.folder
    return is_scratch(f"{folder}/", facts.run.cwd)


def _without_receipt(
    facts: "Facts", action: Action, call: Call, verb: GitVerb
) -> tuple[bool | None, str]:
    """Git printed no line of success: it was told to be quiet, or it did not succeed."""
    if action.status == "denied":
        return False, f"`git {verb}` was not allowed to run"
    if call.exit == "ok":
        return True, f"`git {verb}` exited with 0"
    refusal = _line_with(action.output, _REFUSALS[verb])
    if refusal and not ("tree clean" in refusal and git_calls(facts, action, "status")):
        return False, refusal
    ends_in_git = action.status == "failed" and facts.calls(action)[-1].name == "git"
    return (False if ends_in_git else None), last_line(action.output)


def _line_with(output: str, markers: Sequence[str]) -> str:
    for marker in markers:
        if (at := output.find(marker)) >= 0:
            return output[output.rfind("\n", 0, at) + 1 :].partition("\n")[0].strip()
    return ""
