"""Finds the transcripts to audit: where the hosts keep them, or below given paths."""

import functools
import os
from collections.abc import Iterable, Iterator

from sayso.audit.model import Transcript
from sayso.runs import formats
from sayso.runs.latest import is_reviewers
from sayso.worktrees import common_git_dir, repository_root

_SUFFIXES = (".jsonl", ".json", ".ndjson")
_SKIPPED_FOLDERS = (".git", "node_modules")


def all_transcripts() -> list[Transcript]:
    """Those of every project on this machine."""
    return list(_in_hosts(""))


def project_transcripts(folder: str = ".") -> list[Transcript]:
    """Those of the sessions that started in the repository of `folder`, in any of its worktrees."""
    project = project_of(os.path.realpath(folder))
    anywhere = (each for each in _in_hosts("") if project_of(each.folder) == project)
    # Told the root, a host also finds the sessions that it has filed under that name alone.
    root = repository_root(folder) or project
    return list({each.path: each for each in (*anywhere, *_in_hosts(root))}.values())


def transcripts_in(paths: Iterable[str]) -> list[Transcript]:
    """Each file of `paths`, and the JSON files at any depth below each folder; none twice."""
    found: dict[str, Transcript] = {}
    for path in paths:
        for file in _files_below(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), Transcript(file))
    return list(found.values())


@functools.lru_cache(maxsize=4096)
def project_of(folder: str) -> str:
    """The main work tree of the repository that holds `folder`; outside of one, `folder`."""
    if not os.path.isabs(folder) or "\0" in folder:
        return folder
    parent, name = os.path.split(common_git_dir(folder) or "")
    return parent if name == ".git" else repository_root(folder) or os.path.realpath(folder)


def _in_hosts(root: str) -> Iterator[Transcript]:
    def is_wanted(folder: str) -> bool:
        if not os.path.isabs(folder) or "\0" in folder:
            return not root
        return not is_reviewers(folder) and (not root or project_of(folder) == project_of(root))

    for host in formats.hosts():
        for path, folder in host.transcripts(root, is_wanted):
            if os.path.isfile(path) and os.path.getsize(path):
                yield Transcript(path, folder)


def _files_below(folder: str) -> Iterator[str]:
    """A folder that cannot be listed is given as a file, so that reading it names the cause."""
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED_FOLDERS)
        for name in sorted(name for name in names if name.lower().endswith(_SUFFIXES)):
            path = os.path.join(parent, name)
            if _is_session(path):
                yield path
    yield from (error.filename for error in errors)


def _is_session(path: str) -> bool:
    if not os.path.isfile(path):
        return not os.path.exists(path)  # a broken link is listed, and a pipe is never opened
    return not formats.is_part_of_a_session(path)
