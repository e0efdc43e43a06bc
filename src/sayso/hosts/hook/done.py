"""The definition of done: the checks that must be green on the final code. No I/O."""

import re
from collections.abc import Collection, Sequence

from sayso.gates.facts.jobs import never_ends
from sayso.gates.results import Receipt, ReceiptCheck
from sayso.hosts.hook.call import BackgroundTask

_QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")
_CLOSERS = " \t\r*_`\"')]”’»」）"
_OPTION = r"\s*(?:[-*•]|\(?\w[.)]) "


def unmet(receipt: Receipt, required: Collection[str]) -> list[str]:
    """What the receipt says of each required check that is not green on the final code.

    One that the person did not allow to run is not asked for again.
    """
    checks = {check.kind: check for check in receipt.checks}
    forbidden = {c.kind for c in receipt.checks if c.result == "denied" and c.fresh is not False}
    return [
        _with_evidence(item.text, checks.get(item.kind))
        for item in receipt.items
        if item.kind in required and item.concern and item.kind not in forbidden
    ]


def is_paused(message: str, receipt: Receipt, background: Sequence[BackgroundTask]) -> bool:
    """Whether the agent stops for an answer or for background work, and not because it is done."""
    current = (check for check in receipt.checks if check.fresh is not False)
    if ends_in_question(message) or any(check.result == "running" for check in current):
        return True
    return any(not (task.is_command and never_ends(task.description)) for task in background)


def ends_in_question(message: str) -> bool:
    """By its last mark, in any language. A list of options may follow the question."""
    for line in reversed(message.split("\n")):
        if line.rstrip(_CLOSERS).endswith(_QUESTION_MARKS):
            return True
        if line.strip() and not re.match(_OPTION, line):
            return False
    return False


def _with_evidence(text: str, check: ReceiptCheck | None) -> str:
    return f"{text} ({check.evidence})" if check and check.fresh is not False else text
