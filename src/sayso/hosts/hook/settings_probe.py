"""Whether a repository has settings at all, asked of git while the transcript is being read.

Finding the base commit takes as long as the whole check, and most repositories have no settings.
"""

import os

from sayso.config.layers import REPOSITORY_FILES, folder_reader
from sayso.snapshots.git import Question, UnseenError
from sayso.store.hook_activity import read_session_base
from sayso.worktrees import USUAL_DEFAULT_BRANCHES, USUAL_REMOTES, repository_root

_SHARED_FILE = "pyproject.toml"
_MARK = "sayso"


class SettingsProbe:
    def __init__(self, folder: str, session: str) -> None:
        self.root = repository_root(folder)
        self.base = self.root and read_session_base(session, self.root)
        """What an earlier stop of the session found. Git is then asked nothing."""
        self._in_work_tree, self._asked = False, None
        if self.root and self.base is None:
            self._in_work_tree = _in_work_tree(self.root)
            self._asked = None if self._in_work_tree else _ask_git(self.root)

    def saw_settings(self) -> bool:
        """In the work tree, or on a branch that the work may have started from. Ask once."""
        if self._asked is None:
            return self._in_work_tree
        try:
            lines = self._asked.answer().lower().split(b"\n")
        except UnseenError:
            return False
        return any(_MARK.encode() in line and not line.endswith(b" missing") for line in lines)


def _in_work_tree(root: str) -> bool:
    own_files = (name for name in REPOSITORY_FILES if name != _SHARED_FILE)
    if any(os.path.lexists(os.path.join(root, name)) for name in own_files):
        return True
    return _MARK.encode() in (folder_reader(root)(_SHARED_FILE) or b"").lower()


def _ask_git(root: str) -> Question | None:
    """Git answers with each file that exists: `_MARK` if it is sayso's own, then its content."""
    names = "".join(
        f"{remote}{branch}:{file} {'' if file == _SHARED_FILE else _MARK}\n"
        for remote in ("", *(f"{name}/" for name in USUAL_REMOTES))
        for branch in ("HEAD", *USUAL_DEFAULT_BRANCHES)
        for file in REPOSITORY_FILES
    )
    reading, writing = os.pipe()
    os.write(writing, names.encode())
    os.close(writing)
    try:
        return Question(root, "cat-file", "--batch=%(rest)", stdin=reading)
    except OSError:
        return None
    finally:
        os.close(reading)
