"""Turns `--head` and `--pr` into a commit and its base, with no checkout.

A name that this clone knows is taken as it stands, and anything else is fetched. The base is the
merge base with the pull request's target or the default branch. For merged work it is where that
branched off, and for a commit on the default branch its parent.
"""

from msgspec.structs import replace

from sayso.change.base import UnknownBaseError, default_branch_tips, leads_to
from sayso.change.git import Git
from sayso.change.model import Base, Scope
from sayso.change.remotes import Fetched, fetch_named, fetch_pull_request
from sayso.errors import GitError

_DEEPEN = "in a shallow clone run `git fetch --unshallow`, or pass --base REF"


def pin_head(git: Git, scope: Scope) -> tuple[Scope, Base]:
    """`scope` with a commit's id as its head, which is fetched if this clone lacks it."""
    fetched = None
    if scope.pr is not None:
        fetched = fetch_pull_request(git, scope.pr)
    elif not (commit := _known(git, scope.head or "")):
        fetched = fetch_named(git, scope.head or "")
    if fetched:
        commit, name = fetched.commit, fetched.name
    else:
        name = _branch_name(git, scope.head or "") or commit[:12]
    if scope.base is None:
        base = _usual_base(git, commit, fetched)
    else:
        base = _named_base(git, commit, scope.base)
    return replace(scope, head=commit, branch=scope.branch or name), base


def _known(git: Git, ref: str) -> str:
    return (ref and git.commit(ref)) or ""


def _branch_name(git: Git, ref: str) -> str:
    """The same for a branch and its remote-tracking branch, since they are one piece of work."""
    full = git.line("rev-parse", "--verify", "-q", "--symbolic-full-name", "--end-of-options", ref)
    parts = 3 if full.startswith("refs/remotes/") else 2
    return full.split("/", parts)[-1] if full.startswith("refs/") else ""


def _named_base(git: Git, head: str, ref: str) -> Base:
    if ref == git.empty_tree():
        return Base(ref, "before the first commit")
    tip = _known(git, ref) or fetch_named(git, ref).commit
    fork = _fork(git, head, [tip], ref)
    return Base(fork, ref if fork == tip else f"merge base with {ref}")


def _usual_base(git: Git, head: str, fetched: Fetched | None) -> Base:
    if fetched and fetched.default_branch and fetched.default_tip:
        name, tips = fetched.default_branch, [fetched.default_tip]
    else:
        name, tips = default_branch_tips(git)
    if fetched and fetched.target_tip:
        fork = _fork(git, head, [fetched.target_tip], "its target")
        if not any(leads_to(git, fork, tip) for tip in tips):
            return Base(fork, "merge base with the pull request's target")
    if not tips:
        raise UnknownBaseError("this clone has no default branch to compare with; pass --base REF")
    # What only the local default branch holds has not landed, unless there is no other.
    published = [tip for tip in tips if not tip.startswith("refs/heads/")] or tips
    if landed := [tip for tip in published if leads_to(git, head, tip)]:
        return _before_it_landed(git, head, landed[0], name)
    ahead = [tip for tip in tips if not leads_to(git, head, tip)]
    return Base(_fork(git, head, ahead, name), f"merge base with {name}")


def _before_it_landed(git: Git, head: str, tip: str, name: str) -> Base:
    """The default branch holds `head`. Its merge base would leave nothing to verify."""
    descendants = set(git.line("rev-list", "--ancestry-path", f"{head}..{tip}", "--").split())
    mainline = git.line("rev-list", "--first-parent", "--reverse", f"{head}..{tip}", "--").split()
    merge = next((commit for commit in mainline if commit in descendants), None)
    before = merge and git.commit(f"{merge}^1")
    if before and before != head:
        return Base(_fork(git, head, [before], name), f"merge base with {name} before its merge")
    if parent := git.commit(f"{head}^"):
        return Base(parent, "its parent")
    if git.line("rev-parse", "--is-shallow-repository") == "true":
        raise UnknownBaseError(f"this clone lacks the parent of {head[:8]}; {_DEEPEN}")
    return Base(git.empty_tree(), "before the first commit")


def _fork(git: Git, head: str, tips: list[str], name: str) -> str:
    if fork := git.query("merge-base", head, *tips):
        return fork
    raise GitError(f"{head[:8]} shares no history with {name}; {_DEEPEN}")
