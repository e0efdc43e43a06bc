"""Carries a fix from a copy into the user's files, without ever overwriting their own edit."""

from sayso.change.git import Git, path_name
from sayso.change.model import Scope
from sayso.change.snapshot import take_snapshot

_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "sayso"), ("EMAIL", "sayso@localhost"))
}


def differing_paths(git: Git, before: str, after: str) -> list[str]:
    names = git.run("diff-tree", "-r", "-z", "--name-only", before, after)
    return [path_name(name) for name in names.split(b"\0") if name]


def keep_fix(git: Git, before: str, after: str) -> str:
    """A ref to the fix as a commit, whose parent is the state before it."""
    commit = ("commit-tree", "--no-gpg-sign", "-m")
    parent = git.line(*commit, "Before the fix", before, env=_IDENTITY)
    fix = git.line(*commit, "Fix by sayso", "-p", parent, after, env=_IDENTITY)
    ref = f"refs/sayso/fixes/{fix[:8]}"
    git.run("update-ref", ref, fix, env=_IDENTITY)
    return ref


def edited_since(git: Git, tree: str, paths: list[str]) -> list[str]:
    """Those of `paths` whose working files are no longer as in `tree`."""
    now = take_snapshot(git, Scope())
    edited = {*differing_paths(git, tree, now.tree), *(file.path for file in now.left_out)}
    return [path for path in paths if path in edited]


def apply_fix(git: Git, before: str, after: str) -> None:
    """Change the working files, all or none; the index stays as it is."""
    patch = git.run("diff-tree", "-r", "-p", "--binary", before, after)
    git.run("apply", "--whitespace=nowarn", stdin=patch)
