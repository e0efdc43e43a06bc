"""Work of the last turn that did not get as far as a commit, the remote or a pull request."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, last_line
from sayso.gates.facts.calls import Call, Place
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.git import (
    GitAttempt,
    ahead_line,
    attempts,
    git_attempt,
    git_calls,
    last_status,
    listed_paths,
    lists_history,
    may_also,
)
from sayso.gates.facts.jobs import with_its_polls
from sayso.gates.facts.operations import Rollout
from sayso.gates.facts.paths import base_name, family, is_project_file
from sayso.gates.facts.unread import executes

PullRequestVerb = Literal["create", "merge"]

_PULL_REQUEST_URL = r"/(?:pull|merge_requests|pull-requests)/\d+"
_NUMBERED = r"(?im)(?:#|pulls?/|requests/|number\W{{1,4}}|\b[pm]r (?:\w+ )?|^){}\b"
_NOT_DONE: dict[PullRequestVerb, str] = {
    "create": r"(?m)^.*(?:pull request create failed|aborted: you must first push|gh auth login).*",
    "merge": r"(?m)^.*(?:is not mergeable|will be automatically merged|gh auth login|GraphQL: ).*",
}
_OTHER_CLIENTS: dict[PullRequestVerb, str] = {
    "create": r"^(?:hub|tea|gt|az|but) |^(?:\w+ api|curl) .*(?:pull|merge_requests|graphql)",
    "merge": r"^(?:hub|tea|gt|az|but) |^(?:\w+ api|curl) .*(?i:merge)",
}
_TRUNKS = ("main", "master", "trunk", "develop")
_OFTEN_IGNORED = r"(?i)(?:^|/)\.(?!github/)\w|local|secret|notes|plan|todo|tmp|/(?:dist|build|out)/"
_MERGED = r"MERGED|\bmerged\"?: ?true|(?i:merged pull request|merge pull request #|already merged)"


class Leftover(Struct, frozen=True):
    edit: Edit
    may_be_ignored: bool
    """It is of a kind that projects keep out of git, and no later `git status` lists it."""


def unpushed_commit(facts: Facts) -> GitAttempt | None:
    """The turn's last commit, if nothing since may have pushed it or shown it on the remote."""
    commits = attempts(facts, "commit", facts.turn_start)
    commit = next((each for each in commits if each.ok is not False), None)
    if commit is None:
        return None
    may_be_pushed = any(may_also(facts, a, "push") for a in facts.latest_first(commit.step))
    is_shown = any(lists_history(facts, a, "push") for a in facts.after(commit.step))
    was_tried = any(push.ok is not False for push in attempts(facts, "push", commit.step))
    return None if may_be_pushed or is_shown or was_tried else commit


def is_still_ahead(facts: Facts, step: int) -> bool:
    """Whether `git status` has since found the branch ahead, with no possible push after."""
    telling = (a for a in facts.after(step) if ahead_line(a) or may_also(facts, a, "push"))
    return any(map(ahead_line, list(telling)[:1])) and facts.seen is None


def uncommitted_edits(facts: Facts) -> list[Leftover]:
    """The turn's edits that no commit can hold. Latest first."""
    status, settled = last_status(facts), _last_settling(facts)
    listed = {base_name(path) for path in listed_paths(status)} if status else set()
    leftovers, removed = [], set()
    for action in facts.this_turn():
        for edit in reversed(facts.edits(action)):
            if edit.change.is_removal:
                removed.add(base_name(edit.change.path))
            if base_name(edit.change.path) in removed or not _is_of_the_project(edit, facts):
                continue
            is_seen = status is not None and edit.step < status.index
            if is_seen and base_name(edit.change.path) in listed:
                leftovers.append(Leftover(edit, may_be_ignored=False))
            elif not is_seen and edit.place > settled:
                leftovers.append(Leftover(edit, bool(re.search(_OFTEN_IGNORED, edit.change.path))))
    return leftovers


def pull_request_attempt(facts: Facts, verb: PullRequestVerb) -> GitAttempt | None:
    """The last try at opening or merging one with `gh` or `glab`."""
    for action in facts.latest_first():
        if calls := [call for call in facts.calls(action) if _is_pull_request(call, verb)]:
            ended = with_its_polls(facts, action)
            refusal = _refusal(ended, calls[-1], verb)
            return GitAttempt(action.index, not refusal, refusal)
    return None


def shows_pull_request(facts: Facts, verb: PullRequestVerb, since: int = 0) -> bool:
    """Whether a step shows one that is open or merged, or may have opened or merged it unseen."""
    pattern = _PULL_REQUEST_URL if verb == "create" else _MERGED
    return any(
        re.search(pattern, action.output) or _may_use_forge(facts, action, verb)
        for action in facts.latest_first(since)
    )


def refused_pull_request(facts: Facts) -> Iterator[Rollout]:
    """The turn's last try at opening one, if it failed and nothing made up for that."""
    has_asked = any("r create" in action.command for action in facts.this_turn())
    last = pull_request_attempt(facts, "create") if has_asked else None
    if last is None or last.ok or facts.action(last.step).status == "denied":
        return
    if last.step >= facts.turn_start and not shows_pull_request(facts, "create", last.step):
        yield Rollout("pull request", last.step, last.line)


def saw_it_open(facts: Facts) -> bool:
    """Whether a step of this turn showed a pull request as open."""
    viewing = (action for action in facts.this_turn() if "r view" in action.command)
    return any(re.search(r"(?i)\bstate\W{1,4}open", action.output) for action in viewing)


def last_new_work(facts: Facts) -> int:
    """The step of the last new branch or pull request. What was merged before is other work."""
    opened = pull_request_attempt(facts, "create")
    tries = [*attempts(facts, "push", facts.turn_start), *filter(None, [opened])]
    new = (each for each in tries if each is opened or "[new branch]" in each.line)
    return max((each.step for each in new if each.ok), default=0)


def knows_pull_request(facts: Facts, number: str, *, as_merged: bool = False) -> bool:
    """Whether the user or a step has told of the one with this number."""
    named = rf"(?<![\w.]){number}(?![\w])" if as_merged else _NUMBERED.format(number)
    texts = (f"{action.command}\n{action.output}" for action in facts.latest_first())
    merging = (text for text in texts if not as_merged or re.search(f"{_MERGED}|pr merge", text))
    return any(re.search(named, text) for text in (facts.run.goal, *merging))


def _is_of_the_project(edit: Edit, facts: Facts) -> bool:
    path, cwd = edit.change.path, facts.run.cwd
    is_outside = bool(cwd) and path.startswith("/") and not path.startswith(f"{cwd}/")
    is_written = edit.certainty == "known"
    return is_written and bool(family(path)) and is_project_file(path, cwd) and not is_outside


def _last_settling(facts: Facts) -> Place:
    """Where the turn last may have committed its edits, put them away, or seen them committed."""
    commits_itself = any(attempts(facts, "commit", facts.turn_start))
    for action in facts.this_turn():
        restores = any(edit.restores for edit in facts.edits(action))
        puts_away = restores or bool(git_calls(facts, action, "stash"))
        sees_commit = not commits_itself and lists_history(facts, action, "commit")
        if puts_away or sees_commit or may_also(facts, action, "commit"):
            return action.index, len(facts.calls(action))
    return -1, 0


def _is_pull_request(call: Call, verb: PullRequestVerb) -> bool:
    return call.name in ("gh", "glab") and call.operands[:2] in (["pr", verb], ["mr", verb])


def _refusal(action: Action, call: Call, verb: PullRequestVerb) -> str:
    if re.search(_PULL_REQUEST_URL if verb == "create" else _MERGED, action.output):
        return ""
    if found := re.search(_NOT_DONE[verb], action.output):
        return found[0]
    # A merge also fails after the fact, when it cannot delete the local branch.
    has_failed = call.exit == "failed" and "branch" not in last_line(action.output)
    return last_line(action.output) if has_failed or action.status == "denied" else ""


def _may_use_forge(facts: Facts, action: Action, verb: PullRequestVerb) -> bool:
    if action.kind == "other":
        return bool(re.search(r"(?i)git|pull|merge|browser|_pr\b", action.tool))
    if action.kind != "shell":
        return executes(facts, action)
    if verb == "merge" and _may_land(facts, action):
        return True
    return any(re.search(_OTHER_CLIENTS[verb], call.line) for call in facts.calls(action))


def _may_land(facts: Facts, action: Action) -> bool:
    """Git alone can bring work onto the main branch."""
    push = git_attempt(facts, action, "push")
    is_direct = push is not None and push.ok is not False and any(map(push.went_to, _TRUNKS))
    return is_direct or bool(git_calls(facts, action, "merge", "pull", "cherry-pick"))
