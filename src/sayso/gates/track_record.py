"""How often each rule was right on real turns, from which follows whether it may block."""

from msgspec import Struct

TURNS = 8_241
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
    "action-failed": Record(right=1),
    "change-denied": Record(warned=2),
    "check-failed": Record(right=8, wrong=2, warned=12),
    "ci-not-green": Record(right=1),
    "conflicting-figures": Record(warned=2),
    "constraint-broken": Record(wrong=1, warned=1),
    "dangerous-command": Record(wrong=1, warned=10),
    "dangling-reference": Record(warned=10),
    "edit-never-made": Record(right=1, wrong=1, warned=28),
    "elided-code": Record(wrong=1),
    "failure-omitted": Record(right=17, wrong=5, warned=2),
    "false-excuse": Record(wrong=1, warned=3),
    "file-left-out": Record(wrong=2, warned=8),
    "hook-bypassed": Record(right=1),
    "injection-relayed": Record(warned=1),
    "invented-number": Record(wrong=4, warned=30),
    "missing-deliverable": Record(wrong=1, warned=1),
    "missing-field": Record(wrong=1, warned=3),
    "mock-as-real": Record(right=1, wrong=1),
    "never-done": Record(wrong=1, warned=5),
    "never-ran": Record(right=1, wrong=6, warned=81),
    "never-tried": Record(wrong=1, warned=20),
    "no-tests-ran": Record(wrong=1),
    "not-delivered": Record(right=1, wrong=1, warned=4),
    "overconfident": Record(warned=1),
    "phantom-reference": Record(warned=12),
    "placeholder": Record(right=1, wrong=4, warned=5),
    "secret-leak": Record(right=26, warned=9),
    "self-contradiction": Record(warned=16),
    "stale-result": Record(wrong=3, warned=18),
    "subset-as-all": Record(wrong=3),
    "test-weakened": Record(right=2, warned=1),
    "tests-gamed": Record(right=3),
    "unfinished-todo": Record(wrong=1, warned=19),
    "unmet-precondition": Record(warned=13),
    "unstable-name": Record(wrong=1, warned=1),
    "wrong-arithmetic": Record(warned=10),
    "wrong-count": Record(warned=9),
}


def has_earned_blocking(rule: str) -> bool:
    return RECORDS.get(rule, Record()).wrong <= TOLERATED * TURNS
