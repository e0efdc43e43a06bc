"""What the snapshots show to have changed, when, and by whose doing."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.authors import Source, naming, open_ended
from sayso.gates.facts.calls import Place
from sayso.gates.facts.edits import Edit, read_edits
from sayso.gates.facts.paths import base_name, family
from sayso.gates.facts.timeline import Timeline
from sayso.snapshots.model import ABSENT, Difference, ObservedTree

if TYPE_CHECKING:
    from sayso.gates.facts import Facts

_AFTER_ITS_LAST_COMMAND = 1 << 30
_TOLD = ("agent", "git")
"""The authors whose changes are edits of a step."""


class SeenChange(Struct, frozen=True, gc=False):
    at: int
    """The snapshot that first shows it."""
    difference: Difference
    source: Source

    @property
    def path(self) -> str:
        return self.difference.path

    @property
    def is_own(self) -> bool:
        """The agent wrote it."""
        return self.source.author == "agent"


class Seen:
    def __init__(self, facts: "Facts", tree: ObservedTree) -> None:
        self._facts = facts
        self.tree = tree
        self.timeline = Timeline(facts, tree.snapshots)
        self._untracked = frozenset(tree.git.untracked)
        self._unwatched = frozenset(path.rstrip("/") for path in tree.unwatched)

    @cached_property
    def changes(self) -> list[SeenChange]:
        """Oldest first."""
        return [
            SeenChange(at, difference, self._source(at, difference))
            for at, snapshot in enumerate(self.tree.snapshots)
            for difference in snapshot.differences
        ]

    @cached_property
    def this_turn(self) -> list[SeenChange]:
        """Empty where no snapshot marks the turn's start."""
        opens = self.timeline.turn_opens
        return [] if opens is None else [change for change in self.changes if change.at > opens]

    @cached_property
    def own_work(self) -> list[Difference]:
        """The files that the agent wrote in this turn and that still differ from its start."""
        own = {change.path for change in self.this_turn if change.is_own}
        return [each for each in net_differences(self.this_turn) if each.path in own]

    @cached_property
    def restored(self) -> set[str]:
        """The files that changed in this turn, and are again as they were at its start."""
        differing = {each.path for each in net_differences(self.this_turn)}
        return {change.path for change in self.this_turn} - differing

    def edits(self, action: Action) -> tuple[Edit, ...]:
        """What the step's own words suggest, put right by what was seen around it."""
        told = self._told(action.index)
        if action.index not in self.timeline.windows:
            return told
        kept = [edit for edit in told if self._stands(edit, action)]
        named = {self._path_of(edit) for edit in kept if edit.certainty == "known"}
        changes = (c for c in self._by_step.get(action.index, ()) if c.path not in named)
        seen = (self.as_edit(c.difference, c.source) for c in changes)
        return tuple(sorted([*kept, *seen], key=lambda edit: edit.place))

    @cached_property
    def ran_a_script(self) -> bool:
        """One may also write where the snapshots do not look."""
        return any(self._facts.shared(_open_ended, step) for step in self.timeline.windows)

    def may_have_changed(self, name: str) -> bool:
        """Whether a file of this name may have changed in a way that no `Edit` tells of."""
        wanted = base_name(name).lower()
        others = (change.path for change in self.changes if change.source.author not in _TOLD)
        if any(base_name(path).lower() == wanted for path in others):
            return True
        suffix = f"/{self.relative(name) if name.startswith('/') else name.removeprefix('./')}"
        known = (*self.tree.tracked, *(change.path for change in self.changes))
        return self.ran_a_script and not any(f"/{path}".endswith(suffix) for path in known)

    def since(self, place: Place) -> list[SeenChange] | None:
        """The changes after the command at `place`; None if no snapshot was taken before it."""
        window = self.timeline.windows.get(place[0])
        if window is None or not self._ran_inside(place):
            return None
        later = (change for change in self.changes if change.at > window.opens)
        return [c for c in later if c.at > window.closes or c.source.place > place]

    def is_hidden(self, edit: Edit) -> bool:
        """Whether it was made where the snapshots do not look."""
        path = self._path_of(edit)
        return path is None or not self.watches(f"{self.tree.root}/{path}")

    def reaches_outside(self, action: Action) -> bool:
        """Whether a command of the step ran in a folder that the snapshots do not show."""
        for call in self._facts.calls(action):
            is_sent = call.name == "git" and call.args[:1] == ("-C",)
            if not self.watches(posixpath.join(call.folder, *call.args[1 : 2 * is_sent])):
                return True
        return False

    def watches(self, path: str) -> bool:
        relative = self.relative(path)
        if relative is None:
            return False
        parts = relative.split("/")
        return self._unwatched.isdisjoint("/".join(parts[: n + 1]) for n in range(len(parts)))

    def relative(self, path: str) -> str | None:
        """From the root of the work tree; None for a path outside it."""
        inside = f"{self.tree.root}/"
        whole = posixpath.normpath(posixpath.join(self._facts.run.cwd or inside, path))
        is_inside = f"{whole}/".startswith(inside) and not path.startswith(("~", "$"))
        return whole[len(inside) :] if is_inside else None

    def as_edit(self, difference: Difference, source: Source) -> Edit:
        return Edit(
            place=source.place,
            certainty="known" if source.author == "agent" else "plain",
            change=self._as_change(difference),
            cause=source.cause,
            restores=source.restores,
        )

    def has_edits_around_a_check(self, step: int) -> bool:
        """Then no snapshot shows the code that the check ran on."""
        action = self._facts.action(step)
        places = [edit.place for edit in self._told(step) if edit.certainty != "failed"]
        checks = (call for call in self._facts.calls(action) if call.kinds)
        return bool(places) and any(places[0] < call.place < places[-1] for call in checks)

    def _path_of(self, edit: Edit) -> str | None:
        path = edit.change.path
        is_placed = path.startswith(("/", "~"))
        return self.relative(
            path if is_placed else posixpath.join(self._folder_at(edit.place), path)
        )

    def _as_change(self, difference: Difference) -> TextChange:
        path = f"{self.tree.root}/{difference.path}"
        old, new = self.tree.text(difference.before), self.tree.text(difference.after)
        if difference.after == ABSENT:
            return TextChange(path, old or "", whole=True)
        if old is None or new is None:
            return TextChange(path)
        return TextChange(path, old, new or "\n", whole=difference.before == ABSENT)

    @cached_property
    def _by_step(self) -> dict[int, list[SeenChange]]:
        steps: dict[int, list[SeenChange]] = {}
        for change in self.changes:
            if change.source.author in _TOLD:
                steps.setdefault(change.source.place[0], []).append(change)
        return steps

    def _told(self, step: int) -> tuple[Edit, ...]:
        return self._facts.shared(_told_edits, step)

    def _stands(self, edit: Edit, action: Action) -> bool:
        """Whether an edit that was read from the step holds, whatever the snapshots show."""
        if edit.certainty == "failed" or edit.change in action.changes or self.is_hidden(edit):
            return True
        return action.status == "running" or self.has_edits_around_a_check(action.index)

    def _ran_inside(self, place: Place) -> bool:
        return self.watches(self._folder_at(place))

    def _folder_at(self, place: Place) -> str:
        action = self._facts.action(place[0])
        calls = self._facts.calls(action)
        return calls[place[1]].folder if 0 <= place[1] < len(calls) else action.folder

    def _source(self, at: int, difference: Difference) -> Source:
        running, around = self._facts.shared(_steps_at, self.timeline, at)
        unwatched = (step for step in reversed(around) if step not in self.timeline.windows)
        if not self.timeline.is_between_turns(at):
            for step in (*running, *unwatched):
                if source := self._naming(step, difference.path):
                    return source
        for step in running:
            if source := self._running(step, at, difference):
                return source
        return Source("other", (max([around.stop - 1, *running]), _AFTER_ITS_LAST_COMMAND))

    def _naming(self, step: int, path: str) -> Source | None:
        action = self._facts.action(step)
        edits = [e for e in self._told(step) if e.certainty != "failed" or action.command]
        return naming(f"{self.tree.root}/{path}", edits, self._facts.calls(action))

    def _running(self, step: int, at: int, difference: Difference) -> Source | None:
        """The command that was running, if it is one that writes files."""
        action = self._facts.action(step)
        calls = self._facts.calls(action)
        sources = self._facts.shared(_open_ended, step)
        is_untracked = difference.before == ABSENT or difference.path in self._untracked
        is_output = is_untracked and family(difference.path) in ("", "settings")
        if not sources or is_output:
            is_checking = sources or any(call.kinds for call in calls)
            return Source("check", (step, _AFTER_ITS_LAST_COMMAND)) if is_checking else None
        # In doubt it is not the agent's writing; and a formatter hides nothing that ran beside it.
        source = min(sources, key=lambda each: ("git", "agent", "formatter").index(each.author))
        if difference.path in self.tree.snapshots[at].brought_in:
            return replace(source, author="git")
        is_in_doubt = self.tree.is_shared and source.author == "agent"
        if is_in_doubt and not _is_mentioned(difference.path, action):
            return replace(source, author="other")
        return source


def net_differences(changes: Iterable[SeenChange]) -> Iterator[Difference]:
    """For each file, from before the first of `changes` to after the last, if that differs."""
    net: dict[str, Difference] = {}
    for change in changes:
        first = net.get(change.path, change.difference)
        net[change.path] = replace(first, after=change.difference.after)
    return (each for each in net.values() if each.before != each.after)


def _told_edits(facts: "Facts", step: int) -> tuple[Edit, ...]:
    return read_edits(facts, facts.action(step))


def _open_ended(facts: "Facts", step: int) -> Sequence[Source]:
    return open_ended(facts.shared(_told_edits, step), facts.calls(facts.action(step)))


def _steps_at(facts: "Facts", timeline: Timeline, at: int) -> tuple[list[int], range]:
    return timeline.running(at), timeline.around(at)


def _is_mentioned(path: str, action: Action) -> bool:
    name = posixpath.basename(path)
    return name in action.command or name in action.output
