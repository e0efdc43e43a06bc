"""Gathers from the repository what reviewers are told of a change."""

from collections.abc import Sequence

from sayso.change.masked import MaskedChange
from sayso.review.commits import Commit, commits_of
from sayso.review.conventions import read_conventions
from sayso.review.prompt import Brief

MAX_GOAL_CHARACTERS = 8_000


def brief_on(view: MaskedChange, goal: str = "") -> Brief:
    messages = "" if goal.strip() else _messages(commits_of(view.change))
    return Brief(
        goal=goal,
        commit_messages=view.conceal(messages)[:MAX_GOAL_CHARACTERS],
        conventions=read_conventions(view.change),
    )


def _messages(commits: Sequence[Commit]) -> str:
    """Whole if they fit, else their subjects."""
    whole = "\n\n".join(dict.fromkeys(f"{c.subject}\n{c.body}".strip() for c in commits))
    if len(whole) <= MAX_GOAL_CHARACTERS or len(commits) == 1:
        return whole
    return "\n".join(dict.fromkeys(commit.subject for commit in commits))
