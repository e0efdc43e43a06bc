"""Reads a project's agent settings from the base, the snapshot and the work tree."""

import os
from pathlib import Path, PurePosixPath

from sayso.change.applying import differing_paths
from sayso.change.git import MAX_FILE_BYTES, Git
from sayso.change.ignored import was_ignored
from sayso.change.model import Base, Change
from sayso.config.agent_files import AGENT_FILES, CLAUDE_LOCAL, AgentFiles, Contents
from sayso.errors import GitError
from sayso.text import read_bytes


def agent_files(change: Change) -> AgentFiles:
    git = change.git
    names = [str(folder / name) for folder in _folders(git) for name in AGENT_FILES]
    at_base, snapshot = (_committed(git, tree, names) for tree in (change.base.commit, change.tree))
    if git.bare:
        return AgentFiles(at_base=at_base, proposed=(snapshot,))
    # Claude Code applies the main checkout's local settings in every linked worktree too.
    main = _main_checkout(git)
    places = {name: (git, name) for name in names}
    if main:
        places[str(main.root / CLAUDE_LOCAL)] = (main, CLAUDE_LOCAL)
    own, on_disk = Contents(), Contents()
    for label, (checkout, name) in places.items():
        if (path := checkout.root / name).is_file():
            kept = own if _is_own(checkout, change.base, name) else on_disk
            kept[label] = read_bytes(path, limit=MAX_FILE_BYTES)
    absent = {name: data for name, data in at_base.items() if name in snapshot}  # as when sparse
    return AgentFiles(
        checkouts=(git.root, main.root) if main else (git.root,),
        own=own,
        at_base=at_base,
        proposed=(snapshot,) if change.scope.head else (snapshot, {**absent, **on_disk}),
        edited=tuple(differing_paths(git, change.base.commit, change.tree)),
    )


def _folders(git: Git) -> list[PurePosixPath]:
    """From the root down to the present folder, in which an agent may have been started."""
    here = git.root if git.bare else Path.cwd()
    inside = PurePosixPath(here.relative_to(git.root) if here.is_relative_to(git.root) else ".")
    return [*reversed(inside.parents), inside]


def _committed(git: Git, tree: str, names: list[str]) -> Contents:
    """Links are left out: the work tree shows where they lead."""
    listing = git.run("--literal-pathspecs", "ls-tree", "-z", "--full-tree", tree, "--", *names)
    entries = (os.fsdecode(entry).partition("\t") for entry in listing.split(b"\0"))
    blobs = {name: about.split()[2] for about, _, name in entries if about.startswith("100")}
    contents = git.contents(blobs.values())
    return {name: contents[blob] for name, blob in blobs.items()}


def _main_checkout(git: Git) -> Git | None:
    if git.git_dir == git.common_dir or git.common_dir.name != ".git":
        return None
    return Git(git.common_dir.parent, git.common_dir, git.common_dir, git.common_dir / "index")


def _is_own(git: Git, base: Base, name: str) -> bool:
    # Git knows a linked folder by the link alone.
    parts = [*reversed(PurePosixPath(name).parents[:-1]), PurePosixPath(name)]
    known_as = str(next((part for part in parts if (git.root / part).is_symlink()), name))
    try:
        is_tracked = git.run("ls-files", "--", f":(icase,literal){known_as}")
        return not is_tracked and was_ignored(git, base, known_as)
    except GitError:  # it lies in a submodule
        return False
