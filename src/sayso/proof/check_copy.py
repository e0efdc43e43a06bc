"""A copy of a tree in which the user's own checks can run.

It is a temporary git repository, with `CI=true` unless the user sets it. Cargo builds into
`~/.cache/sayso/cargo`.
"""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from sayso import process
from sayso.change.caches import cache_folder
from sayso.change.copies import working_copy
from sayso.change.git import Git
from sayso.proof.dependencies import Dependencies
from sayso.proof.model import Execution, PlannedCheck
from sayso.proof.recording import printed, record

# Inside a git hook these would point a test's git commands at the user's repository.
_GIT_LOCATION = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")


class CheckCopy(Struct, frozen=True):
    git: Git
    path: Path
    dependencies: Dependencies
    variables: dict[str, str]

    def execute(
        self,
        check: PlannedCheck,
        timeout: float,
        cancel: threading.Event | None,
        wrapper: Sequence[str] = (),
    ) -> Execution:
        inherited = {k: v for k, v in os.environ.items() if k not in _GIT_LOCATION}
        inherited |= {"PATH": self.dependencies.search_path(check.cwd), **self.variables}
        inherited.setdefault("CI", "true")  # no watch mode, and no snapshot written to pass
        try:
            done = process.run(
                [*wrapper, *map(self._in_copy, check.cmd)],
                cwd=self.path / check.cwd,
                env=self.dependencies.variables(self.path, check.cwd, inherited),
                timeout=timeout,
                merge_stderr=True,
                cancel=cancel,
            )
        except OSError as error:
            missing = check.cmd[0] if (self.path / check.cwd).is_dir() else check.cwd
            return Execution(exit_code=None, output=f"{missing}: {error.strerror}")
        return record(done, printed(done, self.path), check.command)

    def _in_copy(self, word: str) -> str:
        """A whole path into the checkout would run the checkout's code on every tree."""
        path = Path(os.path.normpath(word))
        if not path.is_relative_to(self.git.root):
            return word
        inside = path.relative_to(self.git.root)
        is_ignored = self.git.query("check-ignore", f"./{inside}") is not None
        return word if is_ignored else str(self.path / inside)


@contextlib.contextmanager
def check_copy(
    git: Git, tree: str, dependencies: Dependencies, linked: Iterable[str]
) -> Iterator[CheckCopy]:
    with working_copy(git, tree) as path:
        _make_repository(git, path, tree)
        with _cargo_target(git, path) as variables:
            dependencies.lend(path, linked)
            yield CheckCopy(git, path, dependencies, variables)


def _make_repository(git: Git, copy: Path, tree: str) -> None:
    """Linters read `.gitignore` only in a repository, and scripts ask git for the root."""
    folder = copy / ".git"
    own = Git(copy, folder, folder, folder / "index")
    algorithm = "sha256" if len(tree) == 64 else "sha1"
    own.run("init", "-q", "--template=", f"--object-format={algorithm}")
    (folder / "objects/info/alternates").write_bytes(os.fsencode(git.common_dir / "objects"))
    own.run("read-tree", tree)
    identity = ("-c", "user.name=sayso", "-c", "user.email=sayso@localhost")
    commit = own.line(*identity, "commit-tree", "--no-gpg-sign", "-m", "Copy", f"{tree}^{{tree}}")
    own.run("update-ref", "HEAD", commit)


@contextlib.contextmanager
def _cargo_target(git: Git, copy: Path) -> Iterator[dict[str, str]]:
    """A build folder that outlives the copy, so that Rust dependencies are compiled once.

    Cargo tells what is stale by time alone. So one tree uses the folder at a time, and its
    sources are made newer than whatever the last one built.
    """
    if not any(any(copy.glob(f"{depth}Cargo.toml")) for depth in ("", "*/", "*/*/")):
        yield {}
        return
    from filelock import FileLock

    target = cache_folder("cargo", str(git.common_dir))
    with contextlib.ExitStack() as stack:
        try:
            target.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(target / "sayso.lock", timeout=0))
        except OSError:  # busy or not writable
            target = copy / "target"
        for path in copy.rglob("*"):
            os.utime(path, follow_symlinks=False)
        yield {"CARGO_TARGET_DIR": str(target)}
