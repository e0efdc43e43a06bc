"""Fetches a branch, a commit or a pull request, and leaves the user's own refs as they are."""

import hashlib
import re

from msgspec import Struct

from sayso.change.base import require_commit
from sayso.change.git import Git
from sayso.errors import GitError
from sayso.worktrees import USUAL_DEFAULT_BRANCHES, USUAL_REMOTES

FETCHED = "refs/sayso/fetched"
"""Below this, one ref keeps each thing that was fetched."""

_PULL_REQUESTS = ("refs/pull", "refs/merge-requests")  # GitHub and Gitea; GitLab
_COMMIT_ID = r"[0-9a-f]{40}|[0-9a-f]{64}"
_PLAIN_NAME = r"\w[^\s:*?\[\\~^]*"


class Fetched(Struct, frozen=True):
    commit: str
    name: str
    default_branch: str | None
    """The remote's own, which may be far ahead of what this clone has seen of it."""
    default_tip: str | None
    target_tip: str | None = None
    """Of the branch that a pull request is to be merged into, if the remote tells."""


def fetch_named(git: Git, name: str) -> Fetched:
    """`name` is a branch, a tag or a whole commit id, with or without `REMOTE/` before it."""
    unknown = f"{name!r} is no commit, branch or tag in this repository"
    remotes = _remotes(git)
    named = next((remote for remote in remotes if name.startswith(f"{remote}/")), None)
    name = name.removeprefix(f"{named}/") if named else name
    if not remotes or not re.fullmatch(_PLAIN_NAME, name):
        raise GitError(unknown)
    places = (f"refs/heads/{name}", f"refs/tags/{name}", name)
    asked = [named] if named else _usual(remotes)
    for remote in (_Remote(git, each, places) for each in asked):
        ref = name if re.fullmatch(_COMMIT_ID, name) else remote.first_of(*places)
        if ref:
            return remote.fetch(ref, name)
    raise GitError(f"{unknown}, nor in {' or '.join(asked)}")


def fetch_pull_request(git: Git, number: int) -> Fetched:
    # A fork's pull requests are in the repository that it was forked from.
    asked = _usual(_remotes(git))[::-1][:1]
    if not asked:
        raise GitError("--pr needs a remote named origin or upstream, or a single remote")
    heads = [f"{space}/{number}/head" for space in _PULL_REQUESTS]
    remote = _Remote(git, asked[0], tuple(f"{space}/{number}/*" for space in _PULL_REQUESTS))
    if not (ref := remote.first_of(*heads)):
        raise GitError(
            f"{remote.name} has no pull request {number} (no {' or '.join(heads)}); "
            "name its branch with --head"
        )
    return remote.fetch(ref, f"pull/{number}", remote.first_of(ref.removesuffix("head") + "merge"))


class _Remote:
    """What a remote says of its default branch, and of the refs that match `patterns`."""

    def __init__(self, git: Git, name: str, patterns: tuple[str, ...]) -> None:
        self._git, self.name = git, name
        usual = [f"refs/heads/{branch}" for branch in USUAL_DEFAULT_BRANCHES]
        listing = git.ask_remote("ls-remote", "--symref", "--", name, "HEAD", *usual, *patterns)
        self._refs = {line.partition("\t")[2] for line in listing.splitlines()}
        declared = re.findall(r"(?m)^ref: (\S+)\tHEAD$", listing) if "HEAD" in self._refs else []
        self._default = next(iter(declared), None) or self.first_of(*usual)

    def first_of(self, *refs: str) -> str | None:
        return next((ref for ref in refs if ref in self._refs), None)

    def fetch(self, ref: str, name: str, trial_merge: str | None = None) -> Fetched:
        git, default = self._git, self._default
        wanted = filter(None, (ref, default, trial_merge))
        kept = {each: self._kept_as(each) for each in wanted}
        # Without these, git would also move the remote-tracking branches and FETCH_HEAD.
        aside = ("--refmap=", "--no-write-fetch-head", "--no-prune", "--no-recurse-submodules")
        git.fetch(self.name, [f"+{theirs}:{ours}" for theirs, ours in kept.items()], options=aside)
        commit = require_commit(git, kept[ref])
        # After a push that conflicts, the trial merge is still that of the commit before.
        merge = kept[trial_merge] if trial_merge else None
        is_current = merge and git.commit(f"{merge}^2") == commit
        return Fetched(
            commit=commit,
            name=name,
            default_branch=default and default.removeprefix("refs/heads/"),
            default_tip=default and git.commit(kept[default]),
            target_tip=git.commit(f"{merge}^1") if is_current else None,
        )

    def _kept_as(self, ref: str) -> str:
        """Under their own names, a branch `a/b` would clash with an `a` that is long gone."""
        return f"{FETCHED}/{hashlib.sha256(f'{self.name} {ref}'.encode()).hexdigest()[:16]}"


def _remotes(git: Git) -> list[str]:
    return git.line("remote").split()


def _usual(remotes: list[str]) -> list[str]:
    return remotes if len(remotes) == 1 else [name for name in USUAL_REMOTES if name in remotes]
