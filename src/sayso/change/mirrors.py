"""Fetches commits by URL into a bare repository of this machine's own."""

import re
import threading

from filelock import FileLock

from sayso.change.caches import cache_folder
from sayso.change.git import Git
from sayso.errors import GitError

_EVERYTHING = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


def mirror(url: str, refs: tuple[str, ...], cancel: threading.Event) -> tuple[Git, list[str]]:
    """The mirror of `url`, and the commit that each of `refs` names there now."""
    folder = cache_folder("mirrors", url)
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        git = Git.create_bare(folder)
        return git, [_resolve(git, url, ref, cancel) for ref in refs]


def _resolve(git: Git, url: str, ref: str, cancel: threading.Event) -> str:
    # Each fetched commit gets a ref. That tells a finished fetch from one that was killed.
    if re.fullmatch("[0-9a-f]{40}", ref) and git.commit(f"refs/fetched/{ref}"):
        return ref
    if not re.fullmatch(r"\w[^\s:*]*", ref):
        raise GitError(f"{ref!r} is no commit, branch or tag")
    name, steps = re.split(r"(?=[~^]|\Z)", ref, maxsplit=1)  # as in `main~2`
    try:
        git.fetch(url, [name], cancel)
        name = "FETCH_HEAD"
    except GitError:
        if not re.fullmatch("[0-9a-f]{4,40}", name):
            raise
        git.fetch(url, _EVERYTHING, cancel)  # not every server gives out a commit by its id
    commit = git.commit(name + steps)
    if commit is None:
        raise GitError(f"{ref!r} is no commit in {url}")
    git.run("update-ref", f"refs/fetched/{commit}", commit)
    return commit
