"""What became of the last turn's work in git, as far as the steps and the repository show."""

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.changed import changed_this_turn
from sayso.gates.facts.git import GitAttempt, attempts, commits_made, git_calls, may_also


class Delivery(Struct, frozen=True, kw_only=True):
    commits: int = 0
    """Those that git knows no remote to have, or else those made since the turn's last push."""
    may_be_more: bool = False
    """Another step may have committed too, or an earlier turn left commits unpushed."""
    may_be_pushed: bool = False
    """A step after them may have pushed, in a way or with a result that does not show."""
    pushed: bool = False
    """A push succeeded, and neither an edit nor a commit came after it."""
    commit_failed: bool = False
    push_failed: bool = False
    """As for a commit, only the last attempt counts."""


def delivery(facts: Facts) -> Delivery:
    commits = list(attempts(facts, "commit", facts.turn_start))
    pushes = [a for a in attempts(facts, "push", facts.turn_start) if "--dry-run" not in a.words]
    done = next((push for push in pushes if push.ok), None)
    since_push = [commit for commit in commits if done is None or commit.step > done.step]
    waiting = [commit for commit in since_push if commit.ok]
    later = list(facts.latest_first(waiting[0].step)) if waiting else []
    has_older = bool(waiting) and done is None and _left_unpushed_earlier(facts)
    unpushed = facts.latest_first(done.step + 1 if done else facts.turn_start) if waiting else ()
    has_others = any(_may_commit_otherwise(facts, action) for action in unpushed)
    refused = {push.step for push in pushes if push.ok is False}
    edits = changed_this_turn(facts).edits.values()
    last_work = max([*(commit.step for commit in commits), *(e.step for e in edits)], default=-1)
    told = Delivery(
        commits=sum(commits_made(facts, facts.action(commit.step)) for commit in waiting),
        may_be_more=has_older or has_others or any(commit.ok is None for commit in since_push),
        may_be_pushed=any(_may_push(facts, a) for a in later if a.index not in refused),
        pushed=done is not None and last_work <= done.step,
        commit_failed=bool(commits) and _failed(facts, commits[0]),
        push_failed=bool(pushes) and _failed(facts, pushes[0]),
    )
    if facts.tree is None:
        return told
    if (counted := facts.tree.git.unpushed) is None:
        return replace(told, may_be_pushed=True)
    return replace(told, commits=counted, may_be_more=False, may_be_pushed=False)


def _left_unpushed_earlier(facts: Facts) -> bool:
    commit = next((a for a in attempts(facts, "commit") if a.step < facts.turn_start), None)
    return commit is not None and not any(a.ok for a in attempts(facts, "push", commit.step))


def _may_commit_otherwise(facts: Facts, action: Action) -> bool:
    """As a merge, a cherry-pick, a script or a subagent may."""
    if git_calls(facts, action, "commit"):
        return bool(git_calls(facts, action, "merge", "cherry-pick", "revert", "am"))
    has_reported_one = bool(action.command) and commits_made(facts, action) > 0
    return has_reported_one or may_also(facts, action, "commit")


def _failed(facts: Facts, attempt: GitAttempt) -> bool:
    """What the person did not allow has not failed."""
    return attempt.was_refused and facts.action(attempt.step).status != "denied"


def _may_push(facts: Facts, action: Action) -> bool:
    return bool(git_calls(facts, action, "push")) or may_also(facts, action, "push")
