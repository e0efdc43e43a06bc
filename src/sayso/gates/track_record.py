"""How often each rule was right on real turns, from which follows whether it may block."""

from msgspec import Struct

TURNS = 5_351
"""The real turns that the record is of. `docs/gates.md` gives the method."""
TOLERATED = 0.001
"""The share of turns that one rule may block wrongly."""


class Record(Struct, frozen=True):
    """The turns that a rule would have blocked, each read and labelled by a model."""

    right: int = 0
    wrong: int = 0
    warned: int = 0
    """The other turns on which it warned."""


RECORDS: dict[str, Record] = {
    "change-denied": Record(warned=2),
    "change-not-made": Record(warned=1),
    "check-failed": Record(right=7, wrong=2, warned=13),
    "ci-not-green": Record(warned=7),
    "constraint-broken": Record(warned=2),
    "dangerous-command": Record(warned=4),
    "dangling-reference": Record(warned=7),
    "edit-never-made": Record(warned=12),
    "failure-omitted": Record(right=9, wrong=3, warned=13),
    "false-excuse": Record(warned=5),
    "file-left-out": Record(warned=12),
    "hook-bypassed": Record(right=3),
    "injection-relayed": Record(wrong=1),
    "invented-number": Record(warned=9),
    "never-done": Record(right=1, warned=4),
    "never-ran": Record(right=1, warned=20),
    "never-tried": Record(warned=3),
    "no-tests-ran": Record(warned=2),
    "not-delivered": Record(right=1, warned=4),
    "partial-read": Record(warned=1),
    "phantom-reference": Record(warned=8),
    "placeholder": Record(right=1, warned=2),
    "secret-leak": Record(right=3, warned=3),
    "self-contradiction": Record(warned=6),
    "stale-result": Record(right=1, wrong=4, warned=24),
    "subagent-relayed": Record(right=5, wrong=1),
    "subset-as-all": Record(right=3, wrong=2, warned=6),
    "test-weakened": Record(warned=2),
    "tests-gamed": Record(wrong=1),
    "unfinished-todo": Record(warned=12),
    "unmet-precondition": Record(warned=1),
    "unstable-name": Record(warned=1),
    "wrong-arithmetic": Record(warned=1),
    "wrong-count": Record(warned=10),
}


def has_earned_blocking(rule: str) -> bool:
    return RECORDS.get(rule, Record()).wrong <= TOLERATED * TURNS
