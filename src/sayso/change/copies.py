"""Disposable folders that hold a tree, for reviewers, fixers and checks to work in.

Writing and deleting 20,000 files takes seconds, so copies of a large tree wait in the user's
cache between uses and are brought back to the tree by git. A rename claims one, atomically.
"""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sayso.change.caches import cache_folder
from sayso.change.git import Git

KEEP_FROM_FILES = 2_000
_KEEP_SECONDS = 7 * 24 * 3600
_IN_USE, _IDLE = "sayso-", "idle-"

# Files go in and out byte for byte, and no filter named by `.gitattributes` runs.
_RAW_ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding\n"


class TreeCopy(Struct, frozen=True):
    """A copy of a tree, a scratch folder beside it, and a private index that tracks the copy."""

    source: Git
    home: Path

    @property
    def copy(self) -> Path:
        return self.home / "copy"

    @property
    def scratch(self) -> Path:
        return self.home / "scratch"

    def capture(self) -> str:
        """The tree that the copy holds now, without new files that the user's git ignores."""
        own = self.source.query("config", "--path", "core.excludesFile")
        files = [
            *([self.source.root / own] if own else []),
            self.source.common_dir / "info/exclude",
        ]
        rules = b"\n".join(file.read_bytes() for file in files if file.is_file())
        (self.home / "git/info/exclude").write_bytes(rules)
        self._git("add", "--all")
        return self._git("write-tree").decode().strip()

    def fill(self, tree: str) -> None:
        """Make the copy hold `tree` and nothing else."""
        reused = self.copy.exists()
        if not reused:
            self._create(sha256=len(tree) == 64)
        self._git("read-tree", "--reset", "-u", tree)
        if reused:
            _remove(self.copy / ".git")
            self._git("clean", "-ffdxq")
        _remove(self.scratch)
        self.scratch.mkdir()

    def _create(self, *, sha256: bool) -> None:
        private = self.home / "git"
        for folder in (self.copy, private / "refs", private / "info"):
            folder.mkdir(parents=True)
        (private / "HEAD").write_text("ref: refs/heads/copy\n")
        (private / "info/attributes").write_text(_RAW_ATTRIBUTES)
        if sha256:
            config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
            (private / "config").write_text(config)

    def _git(self, *args: str) -> bytes:
        private = self.home / "git"
        env = {
            "GIT_OBJECT_DIRECTORY": str(self.source.common_dir / "objects"),
            "GIT_COMMON_DIR": str(private),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        return Git(self.copy, private, private, private / "index").run(*args, env=env)


@contextlib.contextmanager
def working_copy(git: Git, tree: str) -> Iterator[Path]:
    """A temporary folder that holds `tree`."""
    with workspace(git, tree) as space:
        yield space.copy


@contextlib.contextmanager
def workspace(git: Git, tree: str, *, at: Path | None = None) -> Iterator[TreeCopy]:
    """A workspace for `tree`; `at` puts it where an earlier one was, to continue a thread."""
    pool = None if at else _pool(git, tree)
    if at:
        if at.name.startswith(_IN_USE):  # a killed call leaves its folder behind
            _remove(at)
        at.mkdir(mode=0o700, parents=True)
    home = at or Path(tempfile.mkdtemp(prefix=_IN_USE, dir=pool)).resolve()
    try:
        if pool:
            _claim(pool, home)
        space = TreeCopy(git, home)
        space.fill(tree)
        yield space
        if pool:
            _remove(space.scratch)
            home.rename(pool / home.name.replace(_IN_USE, _IDLE))
    finally:
        _remove(home)


def _pool(git: Git, tree: str) -> Path | None:
    """Where this repository's copies wait, if it is large enough for that to pay."""
    pool = cache_folder("copies", str(git.common_dir))
    if not any(pool.glob(f"{_IDLE}*")):
        if git.run("ls-tree", "-r", "-z", "--name-only", tree).count(b"\0") < KEEP_FROM_FILES:
            return None
        _remove_stale(pool.parent)
    try:
        pool.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return pool if os.access(pool, os.W_OK) else None


def _claim(pool: Path, home: Path) -> None:
    for idle in pool.glob(f"{_IDLE}*"):
        with contextlib.suppress(FileNotFoundError):  # another process was quicker
            idle.rename(home)
            return


def _remove_stale(cache: Path) -> None:
    for copy in cache.glob("*/*"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - copy.stat().st_mtime > _KEEP_SECONDS:
                _remove(copy)


def _remove(path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink()
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():  # a program left folders without write permission
        for folder, names, _ in os.walk(path):
            for inner in (Path(folder, name) for name in names):
                if not inner.is_symlink():
                    with contextlib.suppress(OSError):
                        inner.chmod(0o700)
        shutil.rmtree(path, ignore_errors=True)
