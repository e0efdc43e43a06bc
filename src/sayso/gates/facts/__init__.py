"""The steps of a run as typed facts, read from the end and only as far as a rule needs.

This package never reads the final message, and it alone reads a command line or sorts a path.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sayso.gates.facts.actions import Action, TextChange, read_action, texts_in
from sayso.gates.facts.calls import Call, read_calls
from sayso.gates.facts.checks import CheckRun, read_checks
from sayso.gates.facts.edits import Edit, read_edits
from sayso.gates.facts.jobs import step_behind
from sayso.gates.facts.memo import StepMemo
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.request import brings_news, is_summary, own_words
from sayso.runs.model import Run

if TYPE_CHECKING:
    from sayso.gates.facts.seen import Seen
    from sayso.snapshots.model import ObservedTree

T = TypeVar("T")


class Facts:
    def __init__(
        self, run: Run, tree: "ObservedTree | None" = None, memo: StepMemo | None = None
    ) -> None:
        """`memo` is that of the transcript's earlier turns, whose facts are then out of use.

        It does not go with `tree`, by which a later snapshot may change what a step has edited.
        """
        self.run = run
        self.tree = tree
        self.turn_start = max(run.turn_start or 0, 0)
        memo = memo if memo and tree is None else StepMemo()
        self.first_new_step = memo.move_to(run.steps)
        """The steps before it were those of an earlier turn's facts too."""
        self._tables, self._of_texts = memo.tables, memo.of_texts
        self._actions: dict[int, Action] = memo.tables[read_action]
        self._calls: dict[int, tuple[Call, ...]] = memo.tables[read_calls]
        self._checks: dict[int, tuple[CheckRun, ...]] = memo.tables[read_checks]
        self._edits: dict[int, tuple[Edit, ...]] = memo.tables[read_edits]
        self._shared: dict[tuple[Any, ...], Any] = {}

    def shared(self, read: Callable[..., T], *arguments: Any) -> T:
        """`read(self, *arguments)`, worked out once."""
        key = (read, *arguments)
        if key not in self._shared:
            self._shared[key] = read(self, *arguments)
        return cast(T, self._shared[key])

    def of_step(self, read: Callable[..., T], index: int, *arguments: Any) -> T:
        """`read(self, index, *arguments)`, kept for later turns. It may not look past its step."""
        table = self._tables[read, arguments]
        if index not in table:
            table[index] = read(self, index, *arguments)
        return cast(T, table[index])

    def of_text(self, read: Callable[..., T], text: str, *arguments: Any) -> T:
        """`read(text, *arguments)`, kept for later turns; but each of those has another goal."""
        kept = self._shared if text is self.run.goal else self._of_texts
        key = (read, text, *arguments)
        if key not in kept:
            kept[key] = read(text, *arguments)
        return cast(T, kept[key])

    def action(self, index: int) -> Action:
        if index not in self._actions:
            self._actions[index] = read_action(index, self.run.steps[index])
        return self._actions[index]

    def latest_first(self, since: int = 0) -> Iterator[Action]:
        """The actions from the last back to the one at `since`."""
        return map(self.action, range(len(self.run.steps) - 1, max(since, 0) - 1, -1))

    def latest_where(self, test: Callable[..., object], *arguments: Any) -> Iterator[int]:
        """The indexes for which `test(self, index, *arguments)` holds, latest first.

        It may look only at that step and earlier ones. Later turns then pass over the steps
        for which it does not hold at no cost.
        """
        nearest = self._tables[test, arguments]
        start = len(self.run.steps) - 1
        while start >= 0:
            index = start
            while index >= 0 and index not in nearest and not test(self, index, *arguments):
                index -= 1
            found = nearest[start] = nearest.get(index, index)
            if found >= 0:
                nearest[found] = found
                yield found
            start = found - 1

    def this_turn(self) -> Iterator[Action]:
        """The last turn's actions, latest first; all of them where the source marks no turns."""
        return self.latest_first(self.turn_start)

    def after(self, index: int) -> Iterator[Action]:
        return self.latest_first(index + 1)

    def calls(self, action: Action) -> tuple[Call, ...]:
        """The simple commands of its shell line, in order."""
        if action.index not in self._calls:
            self._calls[action.index] = read_calls(action)
        return self._calls[action.index]

    def checks(self, action: Action) -> tuple[CheckRun, ...]:
        """The checks that `action` ran or showed the result of, in order."""
        if action.index not in self._checks:
            self._checks[action.index] = read_checks(self, action, step_behind(self, action))
        return self._checks[action.index]

    def edits(self, action: Action) -> tuple[Edit, ...]:
        """What `action` changed, may have changed, or failed to change, in order."""
        if action.index not in self._edits:
            seen = self.seen
            self._edits[action.index] = seen.edits(action) if seen else read_edits(self, action)
        return self._edits[action.index]

    def changes(self, action: Action) -> tuple[TextChange, ...]:
        """The files that `action` is known to have changed, by an editing tool or the shell."""
        return tuple(edit.change for edit in self.edits(action) if edit.certainty == "known")

    def wrote(self, path: str) -> bool:
        """Whether any step put text into a file of this name."""
        changes = (change for action in self.latest_first() for change in self.changes(action))
        return any(not c.is_removal and base_name(c.path) == base_name(path) for c in changes)

    @cached_property
    def seen(self) -> "Seen | None":
        """What snapshots of the work tree show, where the hook took any."""
        if self.tree is None:
            return None
        from sayso.gates.facts.seen import Seen

        return Seen(self, self.tree)

    @property
    def prompt(self) -> str:
        """The latest user message, or all of them where the source does not tell them apart."""
        return self.run.goal if self.run.request is None else self.run.request

    @cached_property
    def request(self) -> str:
        """What the person asked in `prompt`."""
        return own_words(self.prompt)

    @property
    def is_one_turn(self) -> bool:
        """Whether `this_turn` holds nothing that an earlier request asked for."""
        return self.run.turn_start is not None or not re.search(r"\n\r?\n", self.run.goal.strip())

    @property
    def lacks_early_steps(self) -> bool:
        """Whether the run goes on from a fork or a summary of steps that it does not hold."""
        return self.run.partial_history or is_summary(self.run.goal)

    @cached_property
    def had_other_trouble(self) -> bool:
        """Whether a command or tool of this turn may have failed that is no check."""
        troubled = (action for action in self.this_turn() if action.may_have_failed)
        return any(a.kind in ("shell", "poll", "other") and not self.checks(a) for a in troubled)

    @property
    def has_background_news(self) -> bool:
        """Whether the host has told the agent how background work ended, outside the steps."""
        return brings_news(self.run.goal)

    def mentions(self, text: str) -> bool:
        """Whether `text` stands anywhere in what the user wrote or in a step's input or output."""
        if text in self.run.goal or any(text in step.output for step in reversed(self.run.steps)):
            return True
        return text in self._inputs

    def mentions_in_any_case(self, text: str) -> bool:
        return self.mentions(text) or text.lower() in self._everything

    @cached_property
    def _inputs(self) -> str:
        """With the files that were seen to change: a script need not name them."""
        changed = (change.path for change in self.seen.changes) if self.seen else ()
        given = (self.of_step(_input_texts, index) for index in range(len(self.run.steps)))
        return "\n".join(chain(*given, changed))

    @cached_property
    def _everything(self) -> str:
        outputs = (step.output for step in self.run.steps)
        return "\n".join([self.run.goal, self._inputs, *outputs]).lower()


def _input_texts(facts: Facts, index: int) -> tuple[str, ...]:
    return tuple(texts_in(facts.run.steps[index].input))
