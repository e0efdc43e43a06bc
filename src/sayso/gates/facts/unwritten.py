"""Whether a name or a piece of code ever got into a file."""

import re

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import texts_in
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.git import git_calls
from sayso.gates.facts.paths import family, looks_like_file


def failed_edits(facts: Facts) -> dict[Edit, str]:
    """This turn's calls of an editing tool that failed, each with the lines that were to change."""
    failed = (action for action in facts.this_turn() if action.status == "failed")
    edits = (e for action in failed for e in facts.edits(action) if e.certainty == "failed")
    sides = {edit: (edit.change.old.split("\n"), edit.change.new.split("\n")) for edit in edits}
    return {edit: "\n".join(set(old) ^ set(new)) for edit, (old, new) in sides.items()}


def was_ever_written(facts: Facts, name: str) -> bool:
    """Whether a step that may write was given the name or printed it, or git showed it as new."""
    return any(name.lower() in facts.of_step(_written, a.index) for a in facts.latest_first())


def was_read_in_code(facts: Facts, name: str) -> bool:
    showing = (action for action in facts.latest_first() if name in action.output)
    given = (text for action in showing for text in texts_in(facts.run.steps[action.index].input))
    paths = (word for text in given for word in text.split() if looks_like_file(word))
    return any(family(path) not in ("prose", "settings") for path in paths)


def _written(facts: Facts, index: int) -> str:
    action = facts.action(index)
    if action.kind == "other" or facts.shared(Effort).may_write(action):
        return "\n".join([*texts_in(facts.run.steps[index].input), action.output]).lower()
    is_of_git = bool(git_calls(facts, action, "diff", "show"))
    return "\n".join(re.findall(r"(?m)^\+.*", action.output)).lower() if is_of_git else ""
