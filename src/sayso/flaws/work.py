"""The edits under check, what they were for, and a way to look at the files around them."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from sayso.flaws.edits import EditedText
from sayso.flaws.patterns import search
from sayso.flaws.searching import Search

T = TypeVar("T")

_MAX_GOAL = 4_000
_PASTED_ASSERTION = r"(?m)^.*?(?:\bassert|\bexpect\().*$"


class Work:
    def __init__(
        self,
        edits: Sequence[EditedText],
        goal: str = "",
        search: Search = lambda words, among: {},
        *,
        sure_only: bool = False,
    ) -> None:
        """With `sure_only`, a check need not look for what could only be a Nit."""
        self.edits = edits
        self.goal = goal
        self.search = search
        self.sure_only = sure_only
        self._shared: dict[Callable[[Work], Any], Any] = {}

    def shared(self, read: "Callable[[Work], T]") -> T:
        """`read(self)`, worked out once for all the checks that ask."""
        if read not in self._shared:
            self._shared[read] = read(self)
        return cast(T, self._shared[read])

    @cached_property
    def sources(self) -> list[EditedText]:
        """The edits that add to the product's code."""
        return [edit for edit in self.edits if edit.is_source and edit.added]

    @cached_property
    def removed_lines(self) -> set[str]:
        """An added line that is among these has only moved."""
        return {line.text.strip() for edit in self.edits for line in edit.removed}

    @cached_property
    def request(self) -> str:
        """The goal without the assertions that were pasted into it."""
        return re.sub(_PASTED_ASSERTION, "", self.goal[:_MAX_GOAL])

    def asks(self, what: str) -> bool:
        """Whether the goal has the wording of the row `goal:WHAT` in `data/patterns.tsv`."""
        return bool(self.goal and search(f"goal:{what}", self.request))
