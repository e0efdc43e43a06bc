"""Takes one snapshot: one `git status`, and a copy of each uncommitted file that is new to it."""

import os
import stat
import time

from sayso.snapshots.git import Question, UnseenError, filters_in
from sayso.snapshots.store import MAX_BYTES, Files, Store, signature
from sayso.worktrees import git_dir
from sayso.xdg import state_home

MAX_FILES = 2_000
"""That differ from `HEAD`. More are mostly a folder that should be ignored."""
MAX_FILE_BYTES = 1 << 20
UNWATCHED = "?"
"""The version of a larger file, of a submodule and of another repository."""

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    "--ignore-submodules=dirty",  # to look inside one would run its filters
)
# How many fields come before the path, by the kind of record.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
_SHA256_LENGTH = 64


class GitStatus:
    """What git said when a snapshot was taken."""

    def __init__(self, settings: list[str], records: list[str], own_folder: str) -> None:
        self.settings = settings
        self.head = ""
        self.has_upstream = False
        self.modified: list[str] = []
        self.untracked: list[str] = []
        for record in records:
            if record.startswith("# branch.oid "):
                self.head = record.rpartition(" ")[2].removeprefix("(initial)")
            elif record.startswith("# branch.ab "):
                self.has_upstream = True
            elif count := _FIELDS_BEFORE_PATH.get(record[:1]):
                path = record.split(" ", count)[-1]
                if not path.startswith(own_folder):
                    (self.untracked if record[0] == "?" else self.modified).append(path)


def take(store: Store, moment: str, command: int = 0) -> GitStatus:
    """Raises `UnseenError`, and so do all later calls until a turn starts."""
    if not store.exists:
        store.create()
    if moment == "turn":
        store.try_again()
    elif reason := store.reason_for_giving_up:
        raise UnseenError(reason)
    try:
        taken_at = time.time_ns()
        status = _status(store)
        store.add((moment, command, status.head, _files(store, status)), taken_at)
        if moment == "turn":
            store.drop_unused_copies()
    except (UnseenError, OSError, EOFError, ValueError) as error:
        store.give_up(str(error))
        raise UnseenError(str(error)) from error
    return status


def is_plain_name(path: str) -> bool:
    """Others cannot be asked of git line by line, or shown to anybody."""
    return path.isprintable()


def _status(store: Store) -> GitStatus:
    asked = Question(store.root, "config", "--list", "-z")
    index = os.path.join(git_dir(store.root) or "", "index")
    is_worth_a_copy = os.path.exists(index) and os.path.getsize(index) <= MAX_BYTES
    copy = store.index_copy(index) if is_worth_a_copy else ""
    settings = asked.fields()
    records = Question(store.root, *_STATUS, index=copy, filters=filters_in(settings)).fields()
    if copy and not os.path.exists(copy):  # a hook beside this one replaced it, and git saw none
        records = Question(store.root, *_STATUS, filters=filters_in(settings)).fields()
    own_folder = os.path.relpath(os.path.realpath(state_home()), store.root)
    return GitStatus(settings, records, f"{own_folder}/")


def _files(store: Store, status: GitStatus) -> Files:
    paths = [path for path in (*status.modified, *status.untracked) if is_plain_name(path)]
    if len(paths) > MAX_FILES:
        raise UnseenError(f"more than {MAX_FILES:,} files are neither committed nor ignored")
    known = next((files for *_, files in store.records(last=1)), {})
    algorithm = "sha256" if len(status.head) == _SHA256_LENGTH else "sha1"
    return {path: _file(store, path, known, algorithm) for path in paths}


def _file(store: Store, path: str, known: Files, algorithm: str) -> tuple[str, str]:
    on_disk = os.path.join(store.root, path)
    try:
        status = os.lstat(on_disk)
        told = signature(status)
        if path in known and known[path][0] == told:
            return known[path]
        content = _content(on_disk, status)
    except (FileNotFoundError, NotADirectoryError):
        return "", ""
    except PermissionError:
        return "", UNWATCHED
    if content is None:
        return told, UNWATCHED
    import hashlib  # only once a file has changed

    version = hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()
    if b"\0" not in content:
        store.keep(version, content)
    return told, version


def _content(path: str, status: os.stat_result) -> bytes | None:
    """A link is not followed: like git, this takes the name of its target."""
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(path))
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
        return None
    with open(path, "rb") as file:
        return file.read(MAX_FILE_BYTES)
