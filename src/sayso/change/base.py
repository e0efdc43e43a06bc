"""Chooses the commit that a change is measured from."""

from sayso.change.git import Git
from sayso.change.model import Base, Scope
from sayso.config.layers import REPOSITORY_FILES, Reader
from sayso.errors import GitError
from sayso.worktrees import USUAL_DEFAULT_BRANCHES, USUAL_REMOTES

_ID_LENGTH = 40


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


def base_reader(git: Git, base: Base) -> Reader:
    """Reads the settings files as they stood at `base`, for `load_settings`."""
    return git.files(base.commit, REPOSITORY_FILES).get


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
    if default is not None and default != branch:
        name, tips = default, _tips(refs, default)
    elif (upstream := refs.get(f"refs/heads/{branch}", "")) in refs:
        name, tips = upstream.split("/", 2)[2], [upstream]
    else:
        return Base(head, "HEAD")
    fork = git.query("merge-base", head, *tips)
    if fork is None:
        raise GitError(
            f"HEAD shares no history with {name}; in a shallow clone run "
            "`git fetch --unshallow`, or pass --base REF or --uncommitted"
        )
    return Base(fork, f"merge base with {name}")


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
