"""Takes the last snapshot of a turn, and asks git what else a stop needs to know."""

import os
import re

from sayso.snapshots.differences import History, ask_in_batch
from sayso.snapshots.git import Question, UnseenError, filters_in
from sayso.snapshots.model import GitState, ObservedTree
from sayso.snapshots.store import Store, remove
from sayso.snapshots.taking import MAX_FILE_BYTES, GitStatus, is_plain_name, take

_MAX_NAMES = 100
_LONGEST_NAME = 256
_MAX_UNPUSHED = 1_000
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
_SUBMODULE = r"(?m)^\s*path\s*=\s*(.+?)\s*$"


def observe(store: Store) -> ObservedTree:
    """Raises `UnseenError`."""
    status = take(store, "stop")
    try:
        return _observed(store, status)
    except (OSError, EOFError, ValueError) as error:
        raise UnseenError(str(error)) from error


def tracked_files(root: str, text: str) -> tuple[str, ...]:
    """Those whose name stands in `text`."""
    words = (word.rstrip(".") for word in re.findall(r"[\w.-]+", text, re.ASCII))
    names = list(dict.fromkeys(word for word in words if "." in word.strip(".0123456789")))
    patterns = [f":(glob)**/{name}" for name in names[:_MAX_NAMES] if len(name) < _LONGEST_NAME]
    return tuple(Question(root, "ls-files", "-z", "--", *patterns).fields()) if patterns else ()


def unified_diff(store: Store, old: str, new: str) -> bytes:
    """By git, since `difflib` takes quadratic time."""
    files = [store.scratch("old", old.encode()), store.scratch("new", new.encode())]
    plain = ("--text", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=5")
    try:
        asked = Question(store.folder, "diff", "--no-index", *plain, *files, in_repository=False)
        return asked.answer(worst_exit=1)
    finally:
        for file in files:
            remove(file)


def _observed(store: Store, status: GitStatus) -> ObservedTree:
    ignored = Question(store.root, *_IGNORED)
    unpushed = _ask_for_unpushed(store.root, status)
    history = History(store)
    return ObservedTree(
        root=store.root,
        snapshots=tuple(history.snapshots()),
        texts=history.texts,
        git=GitState(
            modified=tuple(_surely_modified(store, status)),
            untracked=tuple(filter(is_plain_name, status.untracked)),
            committed=history.committed_paths,
            unpushed=int(unpushed.answer()) if unpushed else None,
        ),
        unwatched=(*sorted(history.unwatched), *ignored.fields(), *_submodules(store.root)),
        is_shared=store.has_company(),
    )


def _ask_for_unpushed(root: str, status: GitStatus) -> Question | None:
    """A clone of a single branch keeps no record of what was pushed to any other."""
    tracks_all = any(map(_fetches_by_wildcard, status.settings))
    if not status.head or not (tracks_all or status.has_upstream):
        return None
    counting = ("rev-list", "--count", f"--max-count={_MAX_UNPUSHED}")
    return Question(root, *counting, status.head, "--not", "--remotes", "--")


def _fetches_by_wildcard(setting: str) -> bool:
    key, _, value = setting.partition("\n")
    return key.startswith("remote.") and key.endswith(".fetch") and "*" in value


def _surely_modified(store: Store, status: GitStatus) -> list[str]:
    """With its filter switched off, git cannot tell whether a file is what was committed."""
    paths = list(filter(is_plain_name, status.modified))
    if not filters_in(status.settings):
        return paths
    fields = ask_in_batch(store, paths, "check-attr", "-z", "--stdin", "filter", end="\0").split(
        b"\0"
    )
    return [
        path for path, value in zip(paths, fields[2::3], strict=True) if value == b"unspecified"
    ]


def _submodules(root: str) -> list[str]:
    path = os.path.join(root, ".gitmodules")
    if not os.path.isfile(path):
        return []
    with open(path, encoding="utf-8", errors="replace") as file:
        return re.findall(_SUBMODULE, file.read(MAX_FILE_BYTES))
