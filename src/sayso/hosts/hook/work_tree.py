"""What the hook sees for itself when an agent tries to finish."""

import _thread
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.snapshots.git import UnseenError
from sayso.snapshots.store import Store
from sayso.store.hook_activity import first_to_claim

if TYPE_CHECKING:
    from sayso.gates.observed import ObservedFlaw
    from sayso.runs import Run
    from sayso.snapshots.model import ObservedTree


class WorkTree:
    """Git is asked at once, and works while the gates are being imported.

    Nothing is seen where the session took no snapshot, as with only the stop hook set up.
    """

    def __init__(self, root: str, conversation: str) -> None:
        self.root = root
        self.notes: list[str] = []
        self._store = Store(root, conversation)
        self._tree: ObservedTree | None = None
        self._looking = _thread.allocate_lock()  # `threading` takes a millisecond to import
        if self._store.exists:
            self._start_looking()

    def tree(self, run: "Run") -> "ObservedTree | None":
        with self._looking:
            if self._tree is None:
                return None
        root = _as_spelled_in(run.cwd or self.root, self.root)
        return replace(self._tree, root=root, tracked=self._tracked(run.output))

    def flaws(
        self, run: "Run", tree: "ObservedTree | None", exclude: tuple[str, ...]
    ) -> "Sequence[ObservedFlaw]":
        """What the built-in checks are sure of, in the files that the agent wrote in this turn."""
        from sayso.gates.facts import Facts

        facts = Facts(run, tree)
        seen = facts.seen if tree and tree.texts else None
        if seen is None or not seen.own_work:
            return ()
        from sayso.hosts.hook.turn_diff import sure_flaws

        try:
            return sure_flaws(self._store, seen.tree, seen.own_work, exclude, facts.request)
        except (UnseenError, OSError) as error:
            self._tell_once(f"The built-in checks did not run on this turn's diff: {error}.")
            return ()

    def _tracked(self, message: str) -> tuple[str, ...]:
        from sayso.snapshots.reading import tracked_files

        try:
            return tracked_files(self.root, message)
        except (UnseenError, OSError):  # then no file counts as known to be unchanged
            return ()

    def _start_looking(self) -> None:
        from sayso.snapshots.reading import observe

        def look() -> None:
            try:
                self._tree = observe(self._store)
            except Exception as error:  # whatever went wrong, the transcript can still be checked
                self._tell_once(f"Only the transcript is checked, not the work tree: {error}.")
            finally:
                self._looking.release()

        self._looking.acquire()
        _thread.start_new_thread(look, ())

    def _tell_once(self, note: str) -> None:
        if first_to_claim(f"{self._store.folder} {note}", str(os.getpid())):
            self.notes.append(note)


def _as_spelled_in(cwd: str, root: str) -> str:
    """The agent's folder, and so each path in its steps, may lead through a link."""
    while os.path.realpath(cwd) != root and cwd != os.path.dirname(cwd):
        cwd = os.path.dirname(cwd)
    return cwd if os.path.realpath(cwd) == root else root
