"""Finds a repository's folders without starting git, for the paths that must be quick."""

import os

USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")
USUAL_REMOTES = ("origin", "upstream")


def repository_root(folder: str) -> str | None:
    """The top of the work tree that holds `folder`."""
    folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def git_dir(folder: str) -> str | None:
    """In a linked worktree or a submodule, `.git` is a file that names it."""
    root = repository_root(folder)
    if root is None:
        return None
    named = _first_line(os.path.join(root, ".git")).removeprefix("gitdir: ")
    return os.path.realpath(os.path.join(root, named or ".git"))


def common_git_dir(folder: str) -> str | None:
    """The one that all worktrees of a repository share."""
    own = git_dir(folder)
    return own and os.path.realpath(os.path.join(own, _first_line(os.path.join(own, "commondir"))))


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(8192)).strip()
    except OSError:
        return ""
