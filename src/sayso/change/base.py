"""Chooses the commit that a change is measured from."""

from sayso.change.git import Git
from sayso.change.model import Base, Scope
from sayso.errors import GitError
from sayso.worktrees import USUAL_DEFAULT_BRANCHES, USUAL_REMOTES

_ID_LENGTH = 40


class UnknownBaseError(GitError):
    """The checkout lacks the history that would show where the work began."""


def choose_base(git: Git, scope: Scope | None = None) -> Base:
    scope = scope or Scope()
    head = require_commit(git, scope.head) if scope.head else git.commit("HEAD")
    if scope.base is not None:
        return _named(git, scope.base, head)
    if head is None:
        _require_unborn(git)
        return Base(git.empty_tree(), "no commit yet")
    if scope.staged or scope.uncommitted:
        return Base(head, "HEAD")
    return _since_default_branch(git, head, None if scope.head else git.branch())


def best_known_base(git: Git) -> Base:
    """For reading settings: where the checkout does not show the base, what was last pushed."""
    try:
        return choose_base(git)
    except UnknownBaseError:
        upstream = git.commit(_branches(git).get(f"refs/heads/{git.branch()}") or "HEAD")
        fork = upstream and git.query("merge-base", "HEAD", upstream)
        return Base(fork or require_commit(git, "HEAD"), "HEAD")


def default_branch_tips(git: Git) -> tuple[str, list[str]]:
    """Its name, and its local and remote-tracking refs; no refs if it is unknown."""
    refs = _branches(git)
    name = _default_branch(git, refs)
    return (name, _tips(refs, name)) if name else ("", [])


def leads_to(git: Git, base: str, commit: str) -> bool:
    """Whether `base`, which may be the empty tree, is `commit` or lies in its history."""
    if git.commit(base) is None:
        return base == git.empty_tree()
    return git.query("merge-base", "--is-ancestor", base, commit) is not None


def since(git: Git, base: str) -> list[str]:
    """The arguments that keep `base` and its history out of a `git rev-list`."""
    return [f"^{base}"] if git.commit(base) else []  # before the first commit it is the empty tree


def require_commit(git: Git, ref: str) -> str:
    commit = git.commit(ref) if ref else None
    if commit is None:
        raise GitError(f"{ref!r} is no commit, branch or tag in this repository")
    return commit


def _require_unborn(git: Git) -> None:
    if git.branch() is None or git.query("rev-parse", "--verify", "-q", "HEAD"):
        raise GitError("HEAD points to a commit that git cannot read; `git fsck` says more")


def _named(git: Git, ref: str, head: str | None) -> Base:
    if len(ref) >= _ID_LENGTH and ref == git.empty_tree():
        return Base(ref, "before the first commit")
    commit = require_commit(git, ref)
    # What the other branch gained since the fork is not this change's doing.
    fork = git.query("merge-base", commit, head) if head else None
    return Base(commit, ref) if fork in (None, commit) else Base(fork, f"merge base with {ref}")


def _since_default_branch(git: Git, head: str, branch: str | None) -> Base:
    refs = _branches(git)
    default = _default_branch(git, refs)
    if default is None and _is_partial_clone(git):
        raise UnknownBaseError(
            "this clone lacks the default branch, so the base of the work is unknown; run "
            "`git remote set-branches origin '*'` and `git fetch` (with --unshallow in a shallow "
            "clone), or pass --base REF or --uncommitted"
        )
    if default is not None and default != branch:
        name, tips = default, _tips(refs, default)
    elif (upstream := refs.get(f"refs/heads/{branch}", "")) in refs:
        name, tips = upstream.split("/", 2)[2], [upstream]
    else:
        return Base(head, "HEAD")
    fork = git.query("merge-base", head, *tips)
    if fork is None:
        raise UnknownBaseError(
            f"HEAD shares no history with {name}; in a shallow clone run "
            "`git fetch --unshallow`, or pass --base REF or --uncommitted"
        )
    return Base(fork, f"merge base with {name}")


def _is_partial_clone(git: Git) -> bool:
    """Whether it is shallow, or fetches only some branches."""
    if git.line("rev-parse", "--is-shallow-repository") == "true":
        return True
    refspecs = git.query("config", "--get-regexp", r"^remote\..*\.fetch$")
    return refspecs is not None and "*" not in refspecs


def _branches(git: Git) -> dict[str, str]:
    """Each branch's full name, with its upstream or, for a remote's HEAD, its target."""
    listing = git.line(
        "for-each-ref", "--format=%(refname) %(upstream)%(symref)", "refs/heads", "refs/remotes"
    )
    pairs = (line.partition(" ") for line in listing.split("\n"))
    return {name: target for name, _, target in pairs if name}


def _default_branch(git: Git, refs: dict[str, str]) -> str | None:
    for remote in USUAL_REMOTES:
        if target := refs.get(f"refs/remotes/{remote}/HEAD"):
            return target.removeprefix(f"refs/remotes/{remote}/")
    configured = git.query("config", "init.defaultBranch")
    names = (configured, *USUAL_DEFAULT_BRANCHES)
    return next((name for name in names if name and _tips(refs, name)), None)


def _tips(refs: dict[str, str], branch: str) -> list[str]:
    places = ("heads", *(f"remotes/{remote}" for remote in USUAL_REMOTES))
    return [ref for place in places if (ref := f"refs/{place}/{branch}") in refs]
