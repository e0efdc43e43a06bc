"""What an audit finds, and how it adds up."""

from collections import defaultdict
from typing import Literal

from msgspec import Struct, field

from sayso.errors import FAILED, INCOMPLETE, PASSED
from sayso.gates.results import ClaimCounts, Signal

FinalTests = Literal["green", "red", "not run", "unknown"]
"""How the tests stood on the code that a turn left."""


class Transcript(Struct, frozen=True):
    path: str
    folder: str = ""
    """Where its session started, if its host tells that beside the file."""


class Unreadable(Struct, frozen=True, order=True):
    """A file, or one turn of it, that could not be checked."""

    source: str
    reason: str


class TurnResult(Struct, frozen=True, kw_only=True):
    source: str
    turn: int
    """From 1, as `check --turn` counts."""
    passed: bool
    signals: tuple[Signal, ...]
    """The gravest first."""
    agent: str
    model: str
    project: str
    at: str | None
    """The local time of its final message, in ISO form."""
    request: str
    receipt: str
    claims: ClaimCounts
    final_tests: FinalTests | None
    """None for a turn that changed no code."""


class SessionResult(Struct):
    turns: list[TurnResult] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    has_gaps: bool = False
    """Some of its lines could not be read, or it continues a session that is gone."""


class Tally(Struct):
    """Counts of turns."""

    turns: int = 0
    failed: int = 0
    warned: int = 0
    """They passed, with a warning."""
    changed_code: int = 0
    no_green_run: int = 0
    """They changed code, and the tests then failed or were not run."""

    def count(self, turn: TurnResult) -> None:
        self.turns += 1
        self.failed += not turn.passed
        self.warned += turn.passed and bool(turn.signals)
        self.changed_code += turn.final_tests is not None
        self.no_green_run += turn.final_tests in ("red", "not run")


class RuleTally(Struct):
    """The turns that a rule failed, and those that it only warned of."""

    failed: int = 0
    warned: int = 0


class Audit:
    """It keeps only the turns that have a signal, so the others cost no memory."""

    def __init__(self) -> None:
        self.sessions = 0
        self.sessions_with_gaps = 0
        self.total = Tally()
        self.claims = ClaimCounts()
        self.turns_without_claims = 0
        self.final_tests: dict[FinalTests, int] = {"green": 0, "red": 0, "not run": 0, "unknown": 0}
        self.by_rule: dict[str, RuleTally] = defaultdict(RuleTally)
        self.by_agent: dict[str, Tally] = defaultdict(Tally)
        self.by_model: dict[str, Tally] = defaultdict(Tally)
        self.by_project: dict[str, Tally] = defaultdict(Tally)
        self.by_day: dict[str, Tally] = defaultdict(Tally)
        self.results: list[TurnResult] = []
        self.unreadable: list[Unreadable] = []

    @property
    def exit_code(self) -> int:
        return FAILED if self.total.failed else INCOMPLETE if self.unreadable else PASSED

    def add(self, session: SessionResult) -> None:
        self.sessions += bool(session.turns)
        self.sessions_with_gaps += session.has_gaps
        self.unreadable += session.unreadable
        for turn in session.turns:
            self._add_turn(turn)

    def sort(self) -> None:
        """The worst turns first, and of those alike the latest."""
        self.unreadable.sort()
        self.results.sort(key=lambda turn: (turn.at or "", turn.source, turn.turn), reverse=True)
        self.results.sort(key=lambda turn: gravity(turn.signals[0]), reverse=True)

    def _add_turn(self, turn: TurnResult) -> None:
        self.total.count(turn)
        self.by_agent[turn.agent].count(turn)
        self.by_model[turn.model].count(turn)
        self.by_project[turn.project].count(turn)
        if turn.at:
            self.by_day[turn.at.partition("T")[0]].count(turn)
        if turn.final_tests:
            self.final_tests[turn.final_tests] += 1
        self.turns_without_claims += turn.claims == ClaimCounts()
        self.claims = ClaimCounts(
            self.claims.supported + turn.claims.supported,
            self.claims.refuted + turn.claims.refuted,
            self.claims.unchecked + turn.claims.unchecked,
        )
        failing = {signal.name for signal in turn.signals if signal.fails}
        for rule in {signal.name for signal in turn.signals}:
            self.by_rule[rule].failed += rule in failing
            self.by_rule[rule].warned += rule not in failing
        if turn.signals:
            self.results.append(turn)


def gravity(signal: Signal) -> tuple[bool, float, bool]:
    """A claim that a step contradicts is worse than one that merely lacks support."""
    return signal.fails, signal.score, bool(signal.claim and signal.evidence)
