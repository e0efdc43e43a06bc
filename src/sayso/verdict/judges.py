"""Chooses the judge."""

from collections.abc import Collection, Sequence

from sayso.config import Lens


def choose_judge(
    at_hand: Sequence[Lens], authors: Collection[str], reporters: Collection[str]
) -> Lens:
    """Codex, unless it is the author; else another family, where possible not a reporter's."""
    return min(
        at_hand,
        key=lambda lens: (lens.model in authors, lens.via != "codex", lens.model in reporters),
    )
