"""Where the tools may work, and under which settings.

The server runs outside the agent's sandbox. So whatever can start a program is fixed when the
server starts, and nothing that the agent then writes, commits or passes can change it.
"""

import contextlib
import os
from pathlib import Path

from msgspec import Struct

from sayso.change import Base, Git, Scope, base_reader, choose_base, read_change
from sayso.config import Settings, folder_reader, load_settings
from sayso.config.layers import REPOSITORY_FILES, Reader
from sayso.errors import GitError, InputError
from sayso.verify.project import Project, reviews_alike, trusted_reader


class Workspace(Struct, frozen=True, kw_only=True):
    folder: Path
    git: Git | None
    files: dict[str, bytes | None]
    """The repository's settings files, as they were trusted at the start."""
    config: str | None
    author: str | None

    @classmethod
    def here(cls, *, config: str | None, author: str | None) -> "Workspace":
        git, files = None, {}
        with contextlib.suppress(GitError):  # the tools that need git say so when called
            git = Git.discover()
            read = _trusted(git, choose_base(git))
            files = {name: read(name) for name in REPOSITORY_FILES}
        return cls(folder=Path.cwd(), git=git, files=files, config=config, author=author)

    def settings(self) -> Settings:
        return load_settings(self.files.get, config=self.config).settings

    def worktree(self, folder: str | None) -> Git:
        """Only this repository's own: another's git settings could name a program."""
        if self.git is None:
            raise InputError(
                f"this server was started in {self.folder}, outside a git repository; "
                "run the `sayso` command in the repository instead"
            )
        if not folder:
            return self.git
        fields = os.fsdecode(self.git.run("worktree", "list", "--porcelain")).split("\n")
        roots = [Path(f.removeprefix("worktree ")) for f in fields if f.startswith("worktree ")]
        wanted = Git.discover(self.folder / folder)
        if wanted.common_dir != self.git.common_dir or wanted.root not in (self.git.root, *roots):
            raise InputError(f"{folder} is no worktree of the repository {self.git.root}")
        return wanted

    def project(self, folder: str | None, base: str | None) -> Project:
        git, settings = self.worktree(folder), self.settings()
        change = read_change(git, Scope(base=base or None, exclude=settings.verify.exclude))
        stale = not self.config and not reviews_alike(settings, folder_reader(git.root))
        note = (
            "The work tree's settings differ from those used: this server reads the repository's "
            "from the base commit at its start."
        )
        return Project(
            change=change,
            settings=settings,
            notes=(note,) if stale else (),
            base_settings=reviews_alike(settings, _trusted(git, change.base)),
        )


def _trusted(git: Git, base: Base) -> Reader:
    return trusted_reader(git, base, base_reader(git, base))
