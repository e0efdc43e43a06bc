"""A change: a base commit, a snapshot of the work, and the files that differ."""

from typing import Literal

from msgspec import Struct

from sayso.change.git import Git
from sayso.scan.hunks import Hunk as Hunk
from sayso.scan.hunks import Line as Line

FileStatus = Literal["added", "modified", "deleted", "renamed"]


class FileChange(Struct, frozen=True, kw_only=True):
    path: str
    old_path: str
    """The same as `path` unless the file was renamed."""
    status: FileStatus
    old_blob: str | None = None
    new_blob: str | None = None
    old_mode: str | None = None
    new_mode: str | None = None
    hunks: tuple[Hunk, ...] = ()
    skipped: str | None = None
    """Why no reviewer reads it: "binary", "lock file", "generated", "waivers" or "excluded".

    Lock and generated files still have their hunks.
    """
    unreadable: str | None = None
    """Why nobody can read it although somebody should."""
    excluded_by_change: bool = False
    """Only the change's own settings exclude it, so the built-in checks still read it."""

    @property
    def added(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk.lines if line.sign == "+"]

    @property
    def removed(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk.lines if line.sign == "-"]


class Scope(Struct, frozen=True, kw_only=True):
    """Which work to look at. By default, all of it since the default branch."""

    base: str | None = None
    staged: bool = False
    uncommitted: bool = False
    head: str | None = None
    """A commit to take as the snapshot, in place of the working tree."""
    pr: int | None = None
    """A pull request, which `pin_head` turns into `head`."""
    branch: str | None = None
    """What the work at `head` is called, which tells it from other work on the same base."""
    paths: tuple[str, ...] = ()
    """Git pathspecs, from the repository's root."""
    exclude: tuple[str, ...] = ()
    trusted_exclude: tuple[str, ...] | None = None
    """`exclude` as it was before the change edited it, if it did."""
    accept_waivers: bool = False
    """The waivers that the change itself adds count too."""

    @property
    def has_usual_base(self) -> bool:
        return self.base is None and not (self.staged or self.uncommitted)

    @property
    def is_all_work(self) -> bool:
        return self.has_usual_base and not (self.paths or self.head)

    @property
    def unchecked(self) -> tuple[str, ...]:
        """The patterns that take a file out of the built-in checks too."""
        return self.exclude if self.trusted_exclude is None else self.trusted_exclude


class Base(Struct, frozen=True):
    commit: str
    """The empty tree, in a repository with no commit."""
    label: str
    """How it was chosen, such as "merge base with main"."""


class Change(Struct, frozen=True, kw_only=True):
    git: Git
    scope: Scope
    base: Base
    tree: str
    files: tuple[FileChange, ...]
    old_texts: dict[str, str] = {}
    new_texts: dict[str, str] = {}
    """The changed text files by path, read in one go."""
    marked_generated: tuple[str, ...] = ()
    """Files that the change itself marks `linguist-generated`, which does not count."""

    def new_text(self, path: str) -> str | None:
        """Any file of the snapshot, changed or not; None if it is absent, binary or huge."""
        return self.new_texts[path] if path in self.new_texts else self.git.text(self.tree, path)

    def old_text(self, path: str) -> str | None:
        """Likewise, from the base."""
        if path in self.old_texts:
            return self.old_texts[path]
        return self.git.text(self.base.commit, path)
