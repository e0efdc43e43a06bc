"""Keeps the reports that sayso wrote into a checkout out of the next change.

Otherwise a report would make its own result stale, and show the next reviewer the last one's
findings.
"""

import contextlib
import hashlib
import os
from pathlib import Path

from sayso.worktrees import git_dir

_FOLDER = "sayso/outputs"


def note_output(file: str) -> None:
    """Record that sayso wrote what `file` holds now. Outside a checkout this does nothing."""
    path = Path(file).resolve()
    if path.is_file() and (folder := git_dir(str(path.parent))):
        with contextlib.suppress(OSError):  # the report itself is written, which is what counts
            record = _record(Path(folder), path)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_bytes(_digest(path))


def is_own_output(folder: Path, path: Path) -> bool:
    """Whether `path` is still as sayso wrote it; `folder` is the checkout's git dir."""
    try:
        return _record(folder, path).read_bytes() == _digest(path)
    except OSError:
        return False


def _record(folder: Path, path: Path) -> Path:
    return folder / _FOLDER / hashlib.sha256(os.fsencode(path)).hexdigest()


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
