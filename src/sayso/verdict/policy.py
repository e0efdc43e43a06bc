"""What a judge's answer amounts to. Dismissing takes more than upholding does."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from sayso.store.ledger.records import Result
from sayso.text import counted

Said = Literal["ACTIONABLE", "NON_ACTIONABLE", "UNCERTAIN"]

PATTERN_STREAK = 3
"""So many dismissals in a row are a pattern."""
UPHOLD_CONFIDENCE = 0.70


class Bar(Struct, frozen=True):
    confidence: float
    references: int

    def __str__(self) -> str:
        return f"confidence {self.confidence:.2f} and {counted(self.references, 'reference')}"


USUAL_BAR = Bar(0.80, 2)
RAISED_BAR = Bar(0.85, 3)


class Decision(Struct, frozen=True):
    result: Result
    why: str
    warning: bool = False


def decide(said: Said, confidence: float, references: int, streak: int) -> Decision:
    """`references` counts the evidence that exists; `streak` the dismissals before this one."""
    if said == "ACTIONABLE":
        if confidence >= UPHOLD_CONFIDENCE:
            return Decision(Result.FIX_REQUIRED, "the judge upholds the finding")
        why = f"the judge leans to the finding, with less than confidence {UPHOLD_CONFIDENCE:.2f}"
        return Decision(Result.NEED_HUMAN, why)
    if said == "UNCERTAIN":
        return Decision(Result.NEED_HUMAN, "the judge is uncertain")
    bar = RAISED_BAR if streak >= PATTERN_STREAK else USUAL_BAR
    if confidence >= bar.confidence and references >= bar.references:
        why = "the judge finds nothing to fix"
        return Decision(Result.DISMISS_VERIFIED, why, warning=streak + 1 >= PATTERN_STREAK)
    after = f"after {streak} in a row, " if bar is RAISED_BAR else ""
    why = f"{after}a dismissal needs {bar}; the judge gave {Bar(confidence, references)}"
    return Decision(Result.NEED_HUMAN, why)


def streak_of(results: Iterable[tuple[Result, bool]]) -> int:
    """The dismissals in a row, from each ruling's result and whether its finding came from a file.

    A ruling on a file's finding ends only the part of the streak that came from files, or an
    author could reset it with a made-up finding about a real bug.
    """
    own = from_files = 0
    for result, external in results:
        if result is Result.DISMISS_VERIFIED:
            own, from_files = own + (not external), from_files + external
        elif result is not Result.NEED_HUMAN:
            own, from_files = own if external else 0, 0
    return own + from_files
