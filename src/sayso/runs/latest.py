"""Finds the transcript of the latest agent session in a folder.

It looks in `CLAUDE_CONFIG_DIR`, `CODEX_HOME`, `GEMINI_CLI_HOME`, `COPILOT_HOME`, `QWEN_RUNTIME_DIR`
and `QWEN_HOME`, else in each host's folder in the home.
"""

import functools
import os

from sayso.errors import InputError
from sayso.runs import formats
from sayso.runs.source import helper_source
from sayso.worktrees import repository_root

_REVIEWER_FOLDER = "sayso-"


def latest_transcript(folder: str | os.PathLike[str] = ".") -> str:
    """Of the sessions started in `folder` or its work tree, the last in which an agent acted."""
    root = repository_root(os.fspath(folder)) or os.path.realpath(folder)
    wanted = functools.cache(functools.partial(_belongs_to, root))
    found = [(path, host) for host in formats.hosts() for path, _ in host.transcripts(root, wanted)]
    for path, host in sorted(found, key=lambda pair: _changed_at(pair[0]), reverse=True):
        source = helper_source(path)
        if source is None and _size(path):
            return path  # reading it will say what is wrong; an older one would mislead
        if source and not host.read(source).is_empty:
            return path
    raise InputError(
        f"found no transcript of {formats.host_names()} for {root}; "
        "name a file to check, or give - to read standard input"
    )


def _belongs_to(root: str, cwd: str) -> bool:
    if not os.path.isabs(cwd) or "\0" in cwd:
        return False
    cwd = os.path.realpath(cwd)
    if cwd == root:
        return True
    return cwd.startswith(root) and not is_reviewers(cwd) and repository_root(cwd) == root


def is_reviewers(cwd: str) -> bool:
    """Reviewers work in temporary copies, which lie in the work tree if TMPDIR does."""
    import tempfile

    below = os.path.relpath(cwd, os.path.realpath(tempfile.gettempdir()))
    return below.startswith(_REVIEWER_FOLDER)


def _changed_at(path: str) -> float:
    return os.path.getmtime(path) if os.path.exists(path) else 0


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0
