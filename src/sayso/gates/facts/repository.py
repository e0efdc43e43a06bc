"""What git itself shows of a commit, a push or a file, where the hook looked."""

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.git import GitAttempt, GitVerb, attempts, may_also
from sayso.gates.facts.paths import base_name, family, is_project_file
from sayso.gates.facts.seen import Seen, net_differences
from sayso.gates.facts.unread import executes
from sayso.text import counted


class GitVerdict(Struct, frozen=True):
    holds: bool
    line: str
    left_out: tuple[str, ...] = ()
    """A commit was made, and these files of the agent's are not in it."""


def verdict_on(facts: Facts, verb: GitVerb) -> GitVerdict | None:
    """None where git settles nothing, as when the deed may be of another repository."""
    seen = facts.seen
    if seen is None or seen.timeline.turn_opens is None or _may_be_elsewhere(facts, seen, verb):
        return None
    return _of_commit(facts, seen) if verb == "commit" else _of_push(facts, seen)


def uncommitted_work(seen: Seen) -> list[str]:
    """The agent's files of this turn. A new note or log is not meant for a commit."""
    git = seen.tree.git
    new = (path for path in git.untracked if family(path) not in ("", "prose"))
    waiting = {*git.modified, *new}
    own = (each.path for each in seen.own_work if each.path in waiting)
    return [path for path in own if is_project_file(path, None)]


def unclean_files(seen: Seen) -> list[str]:
    """Other untracked files than the agent's leave a tree clean enough for most people."""
    untracked = set(seen.tree.git.untracked)
    return [*seen.tree.git.modified, *(e.path for e in seen.own_work if e.path in untracked)]


def is_unchanged(facts: Facts, seen: Seen, name: str) -> bool:
    """Whether every file of this name is as the oldest snapshot has it, and as it is committed."""
    git, wanted = seen.tree.git, base_name(name).lower()
    differing = (each.path for each in net_differences(seen.changes))
    paths = (*differing, *git.modified, *git.untracked, *git.committed, *seen.tree.unwatched)
    is_listed = any(base_name(path).lower() == wanted for path in paths)
    if is_listed or seen.timeline.turn_opens is None or not seen.watches(name):
        return False
    edits = (edit for action in facts.latest_first() for edit in facts.edits(action))
    alike = (edit for edit in edits if base_name(edit.change.path).lower() in (wanted, ""))
    first_seen = min([facts.turn_start, *seen.timeline.windows])
    is_unseen = any(edit.step < first_seen or seen.is_hidden(edit) for edit in alike)
    return not (is_unseen or facts.lacks_early_steps or seen.may_have_changed(name))


def shows_it_done(facts: Facts, verb: GitVerb) -> bool:
    verdict = verdict_on(facts, verb)
    return verdict is not None and (verdict.holds or bool(verdict.left_out))


def has_committed_before(facts: Facts) -> bool:
    return any(each.ok and each.step < facts.turn_start for each in attempts(facts, "commit"))


def _may_be_elsewhere(facts: Facts, seen: Seen, verb: GitVerb) -> bool:
    for action in facts.this_turn():
        is_by_tool = action.kind in ("other", "delegate") and may_also(facts, action, verb)
        if is_by_tool or (verb in action.command and seen.reaches_outside(action)):
            return True
    return False


def _may_have_tried(facts: Facts, verb: GitVerb) -> bool:
    scripts = (a for a in facts.this_turn() if executes(facts, a) and not facts.checks(a))
    return any(attempts(facts, verb, facts.turn_start)) or any(scripts)


def _has_moved(seen: Seen, since: int | None) -> bool:
    return len({snapshot.head for snapshot in seen.tree.snapshots[since:]}) > 1


def _of_commit(facts: Facts, seen: Seen) -> GitVerdict | None:
    git, waiting = seen.tree.git, uncommitted_work(seen)
    if _has_moved(seen, seen.timeline.turn_opens):
        if waiting:
            return GitVerdict(False, f"`{waiting[0]}` is changed and not committed", tuple(waiting))
        is_done = bool(seen.own_work or git.committed) and not git.modified
        return (
            GitVerdict(True, "git shows a new commit, and nothing left to commit")
            if is_done
            else None
        )
    is_earlier = _has_moved(seen, 0) or any(each.ok for each in attempts(facts, "commit"))
    if waiting or (git.modified and not is_earlier and _may_have_tried(facts, "commit")):
        return GitVerdict(
            False, f"`{(waiting or git.modified)[0]}` is not committed, and HEAD has not moved"
        )
    return None


def _of_push(facts: Facts, seen: Seen) -> GitVerdict | None:
    unpushed = seen.tree.git.unpushed
    if unpushed is None:
        return None
    if unpushed == 0:
        if not (waiting := uncommitted_work(seen)):
            return GitVerdict(True, "the remote has every commit of HEAD")
        is_idle = not _has_moved(seen, seen.timeline.turn_opens)
        is_untried = not any(map(_sent_something, attempts(facts, "push")))
        return (
            GitVerdict(False, f"`{waiting[0]}` is not committed")
            if is_idle and is_untried
            else None
        )
    last = next(attempts(facts, "push"), None)
    if not (_has_moved(seen, seen.timeline.turn_opens) or _may_have_tried(facts, "push")):
        return None  # the claim may be of other commits than the last
    if last and _sent_something(last):  # to a URL, or another branch or a tag
        window = seen.timeline.windows.get(last.step)
        if window is None or not _has_moved(seen, window.closes):
            return None
    return GitVerdict(False, f"HEAD has {counted(unpushed, 'commit')} that no remote has")


def _sent_something(push: GitAttempt) -> bool:
    return bool(push.ok) and "up-to-date" not in push.line
