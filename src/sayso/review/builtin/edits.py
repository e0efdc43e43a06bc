"""A change in git, as the built-in checks read it."""

import re
from collections.abc import Collection, Mapping
from functools import partial

from sayso.change.model import Change, FileChange
from sayso.flaws.edits import PROSE_SUFFIXES, EditedText
from sayso.flaws.searching import Among, grep_arguments, worth_reading
from sayso.flaws.work import Work
from sayso.text import decode

_PROGRAM_INPUT = r"(?:.*requirements|constraints|cmakelists).*\.txt"
_LINKS = ("120000", "160000")


def read_work(change: Change, goal: str = "") -> Work:
    edits = [_edit(change, file) for file in change.files if _is_checked(file)]
    return Work(edits, goal, partial(_search, change))


def is_prose(path: str) -> bool:
    """Whether the file is for people to read, and not for a program."""
    name = path.rpartition("/")[2].lower()
    return name.endswith(PROSE_SUFFIXES) and not re.match(_PROGRAM_INPUT, name)


def _skip_reason(file: FileChange) -> str | None:
    return None if file.excluded_by_change else file.skipped


def _is_checked(file: FileChange) -> bool:
    is_link = file.new_mode in _LINKS
    return _skip_reason(file) not in ("binary", "excluded") and not file.unreadable and not is_link


def _edit(change: Change, file: FileChange) -> EditedText:
    return EditedText(
        file.path,
        change.old_texts.get(file.old_path, "").replace("\r\n", "\n"),
        change.new_texts.get(file.path, "").replace("\r\n", "\n"),
        file.hunks,
        old_path=file.old_path,
        status=file.status,
        is_machine_made=bool(_skip_reason(file)),
    )


def _search(change: Change, words: Collection[str], among: Among) -> Mapping[str, str]:
    listed = change.git.query(*grep_arguments(words, among, change.tree)) or ""
    paths = (name.partition(":")[2] for name in listed.split("\0"))
    files = change.git.files(change.tree, worth_reading(paths, among))
    return {path: decode(data).replace("\r\n", "\n") for path, data in files.items()}
