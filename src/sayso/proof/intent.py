"""What the goal and the commit messages say that a change is for."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from sayso.change.model import Change

_MAX_TEXT = 20_000
_MAX_COMMITS = 200


def commit_subjects(change: Change) -> str:
    head = change.git.commit(change.scope.head or "HEAD")
    if head is None or head == change.base.commit:
        return ""
    since = [f"^{change.base.commit}"] if change.git.commit(change.base.commit) else []
    options = ("--no-merges", "--no-show-signature", f"-{_MAX_COMMITS}", "--format=%s")
    return change.git.line("log", *options, head, *since, "--")


def says_fix(text: str, *, source_changed: bool) -> bool:
    lines = _pattern("no_fix").sub("", text[-_MAX_TEXT:]).split("\n")
    return any(
        _pattern("fix").search(line)
        and (source_changed or not _pattern("about_tests").search(line))
        for line in lines
    )


def says_refactoring(text: str) -> bool:
    """Whether each line says so: one commit that tidies does not speak for the others."""
    lines = [line for line in text[-_MAX_TEXT:].split("\n") if line.strip()]
    is_said = bool(lines) and all(map(_pattern("refactoring").search, lines))
    return is_said and not says_fix(text, source_changed=True)


def mentions_upkeep(text: str) -> bool:
    return bool(_pattern("upkeep").search(text[-_MAX_TEXT:]))


def says_upkeep(text: str) -> bool:
    """Whether each line is about a refactoring, a speed-up or the like."""
    lines = [line for line in text[-_MAX_TEXT:].split("\n") if line.strip()]
    return bool(lines) and all(says_refactoring(line) or mentions_upkeep(line) for line in lines)


def asks_for_passing_tests(goal: str) -> bool:
    goal = goal[-_MAX_TEXT:]
    return bool(_pattern("make_tests_pass").search(goal)) and not _pattern("update_tests").search(
        goal
    )


@cache
def _pattern(name: str) -> re.Pattern[str]:
    table = tomllib.loads(files("sayso.proof").joinpath("data/intents.toml").read_text("utf-8"))
    return re.compile("|".join(table[name]), re.IGNORECASE)
