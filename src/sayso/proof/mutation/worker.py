"""A copy of the snapshot in which one mutant after another is tried."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sayso import process
from sayso.change.model import Change
from sayso.proof import attribution
from sayso.proof.check_copy import CheckCopy, check_copy
from sayso.proof.check_runner import CheckRunner
from sayso.proof.model import Execution, PlannedCheck
from sayso.proof.sandbox.jail import bubblewrap

# What these hold is either lent, or made again when its source changes.
_CACHES = {".git", "__pycache__", ".pytest_cache", "node_modules", "target"}


class BuildError(Exception):
    """A check that prepares for the tests fails with the mutant."""


class Worker:
    """For one thread at a time. The copy is kept while tests leave it as it was."""

    def __init__(self, runner: CheckRunner, change: Change, cancel: threading.Event) -> None:
        self._runner, self._change, self._cancel = runner, change, cancel
        self._stack = contextlib.ExitStack()
        self._copy: CheckCopy | None = None
        self._written_at = 0.0

    def close(self) -> None:
        self._stack.close()
        self._copy = None

    def run(
        self, check: PlannedCheck, files: dict[str, bytes], seconds: float, *, guarded: bool
    ) -> Execution:
        """Run `check` with `files` in place of the snapshot's. If `guarded`, under `_guard`."""
        runner = self._runner
        copy = self._copy = self._copy or self._stack.enter_context(
            check_copy(
                self._change.git, self._change.tree, runner.dependencies, runner.settings.link
            )
        )
        checkouts = {self._change.git.root, runner.dependencies.checkout}
        wrapper = _guard(checkouts, copy.path) if guarded else []
        originals = {path: (copy.path / path).read_bytes() for path in files}
        self._write(copy, files)
        state = set(_state(copy.path))
        try:
            for earlier in runner.preparing(check):
                built = copy.execute(earlier, runner.settings.timeout, self._cancel, wrapper)
                if files and not attribution.passed(built):
                    raise BuildError
            return copy.execute(check, seconds, self._cancel, wrapper)
        finally:
            if set(_state(copy.path)) == state:
                self._write(copy, originals)
            else:
                self.close()

    def _write(self, copy: CheckCopy, files: dict[str, bytes]) -> None:
        """Python trusts its bytecode while the source has the same size and the same second."""
        self._written_at = max(time.time(), self._written_at) + 1 if files else self._written_at
        for path, content in files.items():
            (copy.path / path).write_bytes(content)
            os.utime(copy.path / path, (self._written_at, self._written_at))


@cache
def can_guard() -> bool:
    if not bubblewrap():
        return False
    with contextlib.suppress(OSError):
        return process.run([*_guard(set(), None), "true"], cwd=Path("/"), timeout=20).exit_code == 0
    return False


def _guard(checkouts: set[Path], copy: Path | None) -> list[str]:
    """Makes the user's checkouts read-only: links lead there, and nobody has read a mutant."""
    mounts = [word for each in checkouts for word in ("--ro-bind", *[str(each.resolve())] * 2)]
    mounts += ["--bind", str(copy), str(copy)] if copy else []
    return [bubblewrap() or "bwrap", "--dev-bind", "/", "/", *mounts, "--"]


def _state(copy: Path) -> Iterator[tuple[str, int, int]]:
    for folder, folders, names in os.walk(copy):
        folders[:] = [name for name in folders if name not in _CACHES]
        yield folder, 0, 0
        for name in names:
            with contextlib.suppress(OSError):
                status = os.lstat(f"{folder}/{name}")
                yield f"{folder}/{name}", status.st_size, status.st_mtime_ns
