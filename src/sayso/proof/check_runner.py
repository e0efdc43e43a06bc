"""Runs the user's own checks, unsandboxed, in a copy of any tree.

Results are stored by tree, command and installed packages. A check that builds, installs or
generates runs before the later ones on every tree.
"""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable
from pathlib import Path

from sayso.change.git import Git
from sayso.config.proof import ProofSettings
from sayso.proof.check_copy import CheckCopy, check_copy
from sayso.proof.dependencies import Dependencies, stamp
from sayso.proof.model import Cache, Execution, PlannedCheck
from sayso.proof.recording import Records
from sayso.runners import kinds_of

_PREPARING = frozenset({"build", "codegen", "compile", "generate", "install", "prepare", "setup"})
# One that is named by its whole path may lie outside the tree, and change while the tree does not.
_SCRIPT = r"/\S+\.(?:py|sh|[cm]?js)"


class CheckRunner(contextlib.AbstractContextManager["CheckRunner"]):
    """Holds one copy at a time, made when a result is first missing from the cache."""

    def __init__(
        self,
        git: Git,
        checks: list[PlannedCheck],
        settings: ProofSettings,
        dependencies: Dependencies,
        *,
        cache: Cache | None = None,
        cancel: threading.Event | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.settings, self.dependencies, self.cancel = settings, dependencies, cancel
        self.records = Records(cache, settings.reuse_hours)
        self.progress = progress or (lambda message: None)
        self._git, self._checks = git, checks
        linked = [stamp(dependencies.checkout / path) for path in settings.link]
        self._installed = (dependencies.fingerprint(), linked)
        self._stack = contextlib.ExitStack()
        self._held: tuple[str, int] | None = None
        self._copy: CheckCopy | None = None
        self._ran: set[str] = set()

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def run(self, check: PlannedCheck, tree: str, where: str, attempt: int = 0) -> Execution:
        """Each `attempt` is a result of its own. `where` names `tree` in the progress line."""
        inputs = self.inputs(check, attempt)
        return self.records.reuse(tree, inputs, lambda: self._run(check, tree, where, attempt))

    def inputs(self, check: PlannedCheck, attempt: int = 0) -> tuple[object, ...]:
        """All that sayso knows a result to depend on, besides the tree."""
        program = shutil.which(check.cmd[0], path=self.dependencies.search_path(check.cwd))
        beside = stamp(Path(program).parent) if program and os.path.isabs(program) else ""
        before = [(earlier.cmd, earlier.cwd) for earlier in self.preparing(check)]
        scripts = [stamp(Path(word)) for word in check.cmd if re.fullmatch(_SCRIPT, word)]
        return (check.cmd, check.cwd, attempt, before, beside, scripts, self._installed)

    def preparing(self, check: PlannedCheck) -> list[PlannedCheck]:
        """The earlier checks that may make what this one needs."""
        names = [other.name for other in self._checks]
        return [
            earlier
            for earlier in self._checks[: names.index(check.name)]
            if earlier.name.lower() in _PREPARING or kinds_of(earlier.command) >= {"build"}
        ]

    def _run(self, check: PlannedCheck, tree: str, where: str, attempt: int) -> Execution:
        self.progress(f"Running {check.name} {where}")
        if not self._copy or self._held != (tree, attempt) or check.name in self._ran:
            self._stack.close()
            made = check_copy(self._git, tree, self.dependencies, self.settings.link)
            self._copy = self._stack.enter_context(made)
            self._held, self._ran = (tree, attempt), set()
        for earlier in self.preparing(check):
            if earlier.name not in self._ran:
                self._execute(self._copy, earlier)
        return self._execute(self._copy, check)

    def _execute(self, copy: CheckCopy, check: PlannedCheck) -> Execution:
        self._ran.add(check.name)
        return copy.execute(check, self.settings.timeout, self.cancel)

    def release(self) -> None:
        """Give up the copy, and with it Cargo's build folder."""
        self._stack.close()
        self._copy = None
