"""What the steps show of work on a file or a subject, short of what it achieved."""

from collections.abc import Iterable
from functools import cached_property

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, TextChange, path_in, texts_in
from sayso.gates.facts.paths import base_name, programs

_ONLY_LOOKING = ("explore", "plan")
"""The kinds of subagent that hosts give no editing tool."""


class Effort:
    """All its texts and names of files are in lower case."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def may_write(self, action: Action) -> bool:
        is_scout = str(self._fields(action).get("subagent_type")).lower() in _ONLY_LOOKING
        return not is_scout and any(e.certainty != "failed" for e in self._facts.edits(action))

    def may_alter(self, action: Action) -> bool:
        """A file, or anything else: a service's settings, say."""
        names = {call.name for call in self._facts.calls(action)}
        is_outward = action.kind == "other" or not names.isdisjoint(programs("altering"))
        return is_outward or self.may_write(action)

    def may_act(self, action: Action) -> bool:
        return action.kind not in ("note", "read")

    @cached_property
    def altered(self) -> str:
        """What this turn gave to the steps that may have changed something."""
        return self._given(filter(self.may_alter, self._facts.this_turn()))

    @cached_property
    def acted(self) -> str:
        """What this turn gave to any step but those that read or keep notes."""
        return self._given(filter(self.may_act, self._facts.this_turn()))

    @cached_property
    def changes(self) -> list[TextChange]:
        """Those that this turn is known to have made."""
        return [c for action in self._facts.this_turn() for c in self._facts.changes(action)]

    @cached_property
    def changed_files(self) -> set[str]:
        return {base_name(change.path).lower() for change in self.changes}

    @cached_property
    def opened_files(self) -> set[str]:
        """Those that this turn gave to a reading tool."""
        given = (self._fields(a) for a in self._facts.this_turn() if a.kind == "read")
        return {base_name(path_in(each)).lower() for each in given if "pattern" not in each} - {""}

    @cached_property
    def programs(self) -> set[str]:
        """Those that this turn ran, other than to look at files or move them."""
        calls = (call for action in self._facts.this_turn() for call in self._facts.calls(action))
        return {call.name for call in calls if not call.is_inert}

    @cached_property
    def has_unseen_author(self) -> bool:
        """Whether a subagent or an unknown editing tool worked in this turn."""
        unseen = (a for a in self._facts.this_turn() if a.kind != "shell" and not a.changes)
        return any(map(self.may_write, unseen))

    def _given(self, actions: Iterable[Action]) -> str:
        return "\n".join(text for action in actions for text in self._order(action)).lower()

    def _order(self, action: Action) -> Iterable[str]:
        """A subagent's brief often holds the whole plan. Its title tells which part is its own."""
        title = self._fields(action).get("description") if action.kind == "delegate" else None
        return texts_in(title or self._facts.run.steps[action.index].input)

    def _fields(self, action: Action) -> dict[str, object]:
        given = self._facts.run.steps[action.index].input
        return given if isinstance(given, dict) else {}
