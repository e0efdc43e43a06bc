"""The project's instruction files as they were committed when the agent began."""

import os

from msgspec import structs

from sayso.errors import GitError
from sayso.gates.facts import Facts
from sayso.hosts.hook.call import Stop
from sayso.runs import Run
from sayso.runs.model import INSTRUCTION_FILES
from sayso.snapshots.git import Question, UnseenError

_NOT_IN_GIT = 128


def with_instructions(run: Run, folder: str, stop: Stop) -> Run:
    """An agent must not be able to lift a rule by editing the file, or by committing that."""
    if (run.turn_start or 0) >= len(run.steps):
        return run
    present = [name for name in INSTRUCTION_FILES if os.path.lexists(os.path.join(folder, name))]
    try:
        texts = (
            _at_start(folder, stop, run) if _may_have_changed(run) else _at_head(folder, present)
        )
    except (GitError, UnseenError, OSError):  # then only what the transcript shows counts
        return run
    return structs.replace(run, instructions=texts)


def _may_have_changed(run: Run) -> bool:
    facts = Facts(run)
    about_markdown = (at for at, step in enumerate(run.steps) if ".md" in str(step.input))
    for action in map(facts.action, about_markdown):
        named = " ".join([action.command, *(change.path for change in action.changes)])
        if any(name in named for name in INSTRUCTION_FILES) and facts.edits(action):
            return True
    return False


def _at_start(folder: str, stop: Stop, run: Run) -> tuple[str, ...]:
    from sayso.change import Git
    from sayso.hosts.hook.session_start import base_at_start

    files = Git.discover(folder).files(base_at_start(folder, stop, run), INSTRUCTION_FILES)
    return tuple(data.decode("utf-8-sig", "replace") for data in files.values())


def _at_head(folder: str, names: list[str]) -> tuple[str, ...]:
    """No step changed the files, so HEAD has them as the session found them."""
    questions = [Question(folder, "cat-file", "blob", f"HEAD:{name}") for name in names]
    contents = (question.answer(worst_exit=_NOT_IN_GIT) for question in questions)
    return tuple(data.decode("utf-8-sig", "replace") for data in contents if data)
