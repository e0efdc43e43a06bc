"""Starts a lens's program."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from sayso import process
from sayso.lenses.model import LensError, Request, Usage
from sayso.text import MEBIBYTE, decode, split_lines

_Event = TypeVar("_Event")

_MAX_OUTPUT = 64 * MEBIBYTE
_LAST_LINES = 3
# Git, agents and editors set these for what they start. They lead back to the real repository.
_REPOSITORY_VARIABLES = frozenset(
    {
        *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"),
        *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
        *("GIT_NAMESPACE", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_IMPLICIT_WORK_TREE"),
        *("GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "OLDPWD"),
        *("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GEMINI_CLI_IDE_WORKSPACE_PATH"),
    }
)


def not_installed(program: str) -> str | None:
    return None if shutil.which(program) else f"{program} is not installed"


def run(
    argv: Sequence[str],
    request: Request,
    *,
    stdin: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> process.Finished:
    """Run `argv`, by default in the copy. Its exit code is the caller's to judge."""
    cwd = cwd or request.copy
    program = os.path.basename(argv[0])
    try:
        finished = process.run(
            argv,
            cwd=cwd,
            env={**_environment(request, cwd), **(env or {})},
            stdin=stdin.encode(errors="replace"),
            timeout=request.timeout,
            output_limit=_MAX_OUTPUT,
            cancel=request.cancel,
        )
    except OSError as error:
        raise LensError(f"cannot start {argv[0]}: {error.strerror}") from error
    if finished.stopped_by == "time":
        cause = f"{program} timed out after {request.timeout:g} s"
        raise LensError(cause, Usage.estimate(stdin, ""))
    if finished.stopped_by == "output":
        cause = f"{program} wrote more than {_MAX_OUTPUT // MEBIBYTE} MiB"
        raise LensError(cause, Usage.estimate(stdin, ""))
    return finished


def failure(program: str, finished: process.Finished) -> str:
    """How a program ended and its last words, for when it gave no better account."""
    code = finished.exit_code
    ending = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
    output = decode(finished.stderr.strip() or finished.stdout.strip())
    output = output.partition("\nUsage: ")[0]  # a refused flag is named before the help
    lines = [
        line for line in split_lines(output) if line.strip() and not line.startswith("    at ")
    ]
    said = " ".join(lines[-_LAST_LINES:])
    return f"{program} {ending}: {said}" if said else f"{program} {ending}"


def temporary_folder(request: Request) -> Path:
    """The caller removes the scratch folder, and with it any error report left here."""
    folder = request.scratch / "tmp"
    folder.mkdir(exist_ok=True)
    return folder


def events(stdout: bytes, kind: type[_Event]) -> Iterator[_Event]:
    """The lines of `stdout` that are JSON of this shape. Programs print others as well."""
    decoder = msgspec.json.Decoder(kind)
    for line in stdout.split(b"\n"):
        with contextlib.suppress(ValueError, RecursionError):
            yield decoder.decode(line)


def _environment(request: Request, cwd: Path) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES},
        "SAYSO_TASK": request.task,
        "PWD": str(cwd),
        "TMPDIR": str(temporary_folder(request)),
        "GIT_CEILING_DIRECTORIES": str(request.copy.parent),
        "NO_COLOR": "1",
    }
