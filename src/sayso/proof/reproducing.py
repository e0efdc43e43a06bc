"""Runs the reproducer that a reviewer attached to a finding, in the sandbox or not at all.

The sandbox's walls are tried before each one. A judge sees both runs, on the change and the base.
"""

import os
import shlex
import tempfile
import threading
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from sayso.change.copies import workspace
from sayso.change.model import Change
from sayso.config.proof import ProofSettings
from sayso.findings import Finding, Reproducer
from sayso.proof.attribution import obstacle
from sayso.proof.dependencies import SHIM, Dependencies
from sayso.proof.edited_tests import is_test_side
from sayso.proof.expectation import fails_as_expected
from sayso.proof.model import Cache, Execution, Reproduction
from sayso.proof.recording import Records, printed, record
from sayso.proof.sandbox import Jail, sandbox_status
from sayso.proof.sandbox.jail import SYSTEM_PATH
from sayso.proof.sandbox.toolchains import Toolchain, find_toolchains, own_python
from sayso.scan.secrets import mask
from sayso.text import MEBIBYTE, one_line

MAX_FILES = 50
MAX_BYTES = MEBIBYTE


class _UnfitError(Exception):
    """Why a reproducer cannot be run."""


def reproduce(
    change: Change,
    finding: Finding,
    settings: ProofSettings,
    *,
    cache: Cache | None = None,
    cancel: threading.Event | None = None,
) -> Reproduction:
    """Reproduced means: it fails as it said it would, and does not do so on the base."""
    runner = _Runner(change, finding, settings, cache, cancel)
    result = runner.on_snapshot()
    run = result.run
    if run is None or result.reason:
        return result
    if not run.as_expected:
        reason = "it fails, but not as expected" if run.exit_code else "it passes"
        return replace(result, status="not reproduced", reason=reason)
    base = runner.run(change.base.commit)
    result = replace(result, base=base)
    if base.as_expected:
        return replace(result, status="not reproduced", reason="it fails the same way on the base")
    if base.exit_code is None or base.stopped_by:
        return replace(result, reason=f"on the base, {obstacle(base)}")
    return replace(result, status="reproduced", reason="it fails as expected, and not on the base")


def rerun(
    change: Change,
    finding: Finding,
    settings: ProofSettings,
    *,
    cache: Cache | None = None,
    cancel: threading.Event | None = None,
) -> Reproduction:
    """After a fix. Only an exit code of 0 passes: failing in a new way is no fix."""
    result = _Runner(change, finding, settings, cache, cancel).on_snapshot()
    if result.run is None or result.reason:
        return result
    if result.run.exit_code:
        return replace(result, status="still fails", reason=f"exit code {result.run.exit_code}")
    return replace(result, status="passes", reason="it passes after the fix")


class _Runner:
    def __init__(
        self,
        change: Change,
        finding: Finding,
        settings: ProofSettings,
        cache: Cache | None,
        cancel: threading.Event | None,
    ) -> None:
        self._change, self._limits, self._cancel = change, settings.sandbox, cancel
        self._reproducer = finding.reproducer or Reproducer((), "")
        self._records = Records(cache, settings.reuse_hours)
        self._dependencies = Dependencies.find(change.git)
        self._folder = str(PurePosixPath(finding.path or "").parent)

    def on_snapshot(self) -> Reproduction:
        """As yet "not run", with a reason if the run can show nothing."""
        command = mask(shlex.join(self._reproducer.cmd))
        result = Reproduction(tree=self._change.tree, command=command, status="not run", reason="")
        if reason := _flaw(self._reproducer):
            return replace(result, reason=reason)
        if not (sandbox := sandbox_status()).works:
            return replace(result, reason=f"there is no sandbox: {sandbox.detail}")
        run = self.run(self._change.tree)
        if run.exit_code is None:
            return replace(result, reason=run.output)
        return replace(result, run=run, reason="" if run.as_expected else obstacle(run) or "")

    def run(self, tree: str) -> Execution:
        inputs = (self._reproducer, self._limits, self._folder, self._dependencies.fingerprint())
        return self._records.reuse(tree, inputs, lambda: self._run(tree))

    @cached_property
    def _toolchains(self) -> list[Toolchain]:
        search_path = self._dependencies.search_path(self._folder)
        return find_toolchains(self._dependencies.checkout, search_path)

    def _run(self, tree: str) -> Execution:
        # At a place of its own, so that a copy that such code has been in is never used again.
        with (
            tempfile.TemporaryDirectory(prefix="sayso-") as folder,
            workspace(self._change.git, tree, at=Path(folder, "work").resolve()) as space,
        ):
            try:
                self._dependencies.lend(space.copy)
                _write(self._reproducer.files, space.copy)
                done, breach = self._jail(space.copy).run(self._reproducer.cmd, self._cancel)
            except (_UnfitError, OSError) as error:
                return Execution(exit_code=None, output=mask(one_line(str(error))))
            text = printed(done, space.copy)
        stopped_by = breach or done.stopped_by
        matches = not stopped_by and fails_as_expected(self._reproducer, done.exit_code, text)
        return replace(record(done, text, ""), stopped_by=stopped_by, as_expected=matches)

    def _jail(self, copy: Path) -> Jail:
        programs = [str(toolchain.programs) for toolchain in self._toolchains]
        own = [path for path in programs if path not in SYSTEM_PATH.split(":")]
        spare = own_python()
        variables = {
            "PATH": os.pathsep.join([*own, SYSTEM_PATH, str(spare.programs)]),
            "CI": "true",
        }
        # With a script in a folder of its own, the project must still be there to import.
        variables["PYTHONPATH"] = str(copy)
        readable = [SHIM, *self._dependencies.folders]
        for toolchain in (*self._toolchains, spare):
            variables |= toolchain.variables
            readable += toolchain.readable
        return Jail(
            copy=copy,
            readable=tuple(path for path in readable if path.exists()),
            variables=self._dependencies.variables(copy, "", variables),
            limits=self._limits,
        )


def _flaw(reproducer: Reproducer) -> str | None:
    texts = [*reproducer.cmd, *reproducer.files, *reproducer.files.values()]
    if not reproducer.cmd or not reproducer.expect.strip():
        return "it lacks a command, or the text to expect"
    if len(reproducer.files) > MAX_FILES or sum(map(len, texts)) > MAX_BYTES:
        return f"it is larger than the limit of {MAX_FILES} files and {MAX_BYTES // MEBIBYTE} MiB"
    if not all(
        name.replace("\n", "").replace("\t", "").isprintable()
        for name in (*reproducer.cmd, *reproducer.files)
    ):
        return "its command or a file's name holds a control character"
    return None


def _write(files: dict[str, str], copy: Path) -> None:
    """This happens outside the sandbox, so no path may lead out of the copy, nor through a link."""
    for name, text in files.items():
        target, data = copy / name, text.encode(errors="replace")
        if not target.is_relative_to(copy) or Path(os.path.realpath(target)) != target:
            raise _UnfitError(f"its file {name} lies outside the copy or behind a link")
        if target.exists() and not is_test_side(name) and target.read_bytes() != data:
            raise _UnfitError(f"it would replace {name}, and then test its own code")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
        if text.startswith("#!"):
            target.chmod(0o755)
