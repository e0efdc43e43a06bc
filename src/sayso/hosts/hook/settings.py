"""The hook's settings: the repository's as the base commit has them, and the person's."""

import os

from msgspec import structs

from sayso.config import Loaded, folder_reader, load_settings
from sayso.config.hook import HookSettings
from sayso.config.layers import REPOSITORY_FILES, Reader
from sayso.errors import GitError
from sayso.worktrees import git_dir


def hook_settings(folder: str, config: str | None = None) -> Loaded:
    """An agent must not be able to switch off its check by editing a file in the work tree."""
    own = load_settings(config=config)
    if config is not None or not _has_settings(folder):
        return own
    try:
        loaded = load_settings(_base_reader(folder))
    except GitError as error:
        return structs.replace(own, notes=(f"The repository's settings were not read: {error}",))
    theirs, shared = own.settings.hook, loaded.settings.hook
    hook = HookSettings(mode=theirs.mode or shared.mode, mute=(*shared.mute, *theirs.mute))
    return structs.replace(loaded, settings=structs.replace(loaded.settings, hook=hook))


def _has_settings(folder: str) -> bool:
    """Asking git takes as long as the whole check, so first look for a reason to ask."""
    own_git_dir = git_dir(folder)
    if own_git_dir is None:
        return False
    own_files = [name for name in REPOSITORY_FILES if name != "pyproject.toml"]
    if any(os.path.lexists(os.path.join(folder, name)) for name in own_files):
        return True
    if b"sayso" in (folder_reader(folder)("pyproject.toml") or b""):
        return True
    try:  # a file that was deleted is still in the index
        with open(os.path.join(own_git_dir, "index"), "rb") as file:
            index = file.read()
    except OSError:
        return False
    return any(name.encode() + b"\0" in index for name in own_files)


def _base_reader(folder: str) -> Reader:
    from sayso.change import Git, base_reader, choose_base

    git = Git.discover(folder)
    return base_reader(git, choose_base(git))
