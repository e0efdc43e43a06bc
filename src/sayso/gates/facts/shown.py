"""The text of files and tests, as far as the steps showed it."""

import re
from collections.abc import Collection

from sayso.flaws.searching import MAX_FILES, Among, is_among
from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, texts_in
from sayso.gates.facts.paths import looks_like_file
from sayso.gates.facts.unread import executes

_MARGIN = r"(?m)^(?: *\d{1,8}(?:\t|→|: |\| ?)|[> ] +\d+ \| |> {3}|E {3})"
_MAX_TEXT = 200_000


def text_read(facts: Facts, path: str, before: int) -> str:
    """What a tool last showed of the file before that step. Empty if it was written since."""
    for index in range(before - 1, -1, -1):
        given = facts.run.steps[index].input
        if isinstance(given, dict) and any(text == path for text in given.values()):
            action = facts.action(index)
            is_a_read = action.kind == "read" and action.status == "ok" and "pattern" not in given
            return _without_margin(action.output) if is_a_read else ""
    return ""


def texts_with(facts: Facts, words: Collection[str], among: Among) -> dict[str, str]:
    """By path, the files that were read and hold one of `words`.

    Tests also show in a failed run, and in the request.
    """
    found: dict[str, str] = {}
    if among == "tests" and re.search(r"\bassert|\bexpect\(", facts.run.goal):
        found["the request"] = facts.run.goal[-_MAX_TEXT:]
    for index in range(len(facts.run.steps) - 1, -1, -1):
        output = facts.run.steps[index].output[:_MAX_TEXT]
        if len(found) < MAX_FILES and any(word in output for word in words):
            name = _what_it_shows(facts, facts.action(index), among)
            if name and name not in found:
                found[name] = _without_margin(output)
    return {name: text for name, text in found.items() if any(word in text for word in words)}


def _what_it_shows(facts: Facts, action: Action, among: Among) -> str:
    if action.kind == "read":
        named = list(texts_in(facts.run.steps[action.index].input))
    elif action.kind == "shell" and not executes(facts, action):
        named = [word for call in facts.calls(action) for word in call.operands]
    else:
        is_red = any(run.kind == "test" and run.result == "red" for run in facts.checks(action))
        return f"the failed run of step {action.index + 1}" if is_red and among == "tests" else ""
    files = [word for word in named if looks_like_file(word)]
    return files[0] if files and all(is_among(path, among) for path in files) else ""


def _without_margin(output: str) -> str:
    return re.sub(_MARGIN, "", output[:_MAX_TEXT].replace("\r\n", "\n"))
