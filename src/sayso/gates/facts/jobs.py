"""A result that shows in a later step than its command: polled, or read from a log."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.gates.facts.actions import Action, texts_in
from sayso.gates.facts.paths import base_name

if TYPE_CHECKING:
    from sayso.gates.facts import Facts

SERVING = frozenset({"dev", "serve", "start", "preview", "http.server", "runserver"})
"""Arguments that start a server."""

_JOB_ID = r"(?:ID|[Ss]hellId|session_id\")[:=]? ?([\w-]+)"
_LOG_ENDING = r"\.(?:log|out|output|txt)\b"
_LOG = rf"[\w.-]+{_LOG_ENDING}"
_EXITED_WELL = r"(?m)^Process exited with code 0$|<exit_code>0<"
_OPENING = 400
_ENDLESS = r"(?i)\b(?:dev|serve|\w*server|start|watch\w*|preview|up|[ug]\w*corn|nodemon|tail -f)\b"


def step_behind(facts: "Facts", action: Action) -> Action:
    """The step whose command printed the output of `action`: mostly `action` itself."""
    if action.kind == "poll":
        return _starter(facts, action) or action
    for log in logs_opened(facts, action):
        if writer := _writer(facts, action, log):
            return writer
    return action


def ended_well(poll: Action) -> bool:
    """Whether the host says that the job exited with 0. A poll's own success does not tell."""
    return poll.status == "ok" and bool(re.search(_EXITED_WELL, poll.output[:_OPENING]))


def ended_badly(poll: Action) -> bool:
    """A poll may also fail by itself, as when its job is gone."""
    return (
        poll.kind == "poll"
        and poll.status == "failed"
        and "Script error" not in poll.output[:_OPENING]
    )


def never_ends(command: str) -> bool:
    """Whether a background command looks like a server or a watcher, for which nobody waits."""
    return bool(re.search(_ENDLESS, command)) and not command.startswith("gh ")


def with_its_polls(facts: "Facts", action: Action) -> Action:
    """A step that was left running, with what later polls showed of it and how it ended."""
    later = facts.after(action.index) if action.status == "running" else ()
    polls = [
        poll
        for poll in later
        if poll.kind == "poll" and poll.job in action.output and _starter(facts, poll) is action
    ]
    if not polls:
        return action
    output = "\n".join(step.output for step in (action, *reversed(polls)))
    return replace(action, output=output, status=polls[0].status)


def logs_opened(facts: "Facts", action: Action) -> list[str]:
    """The names of the saved outputs that a step does nothing but look at."""
    if action.kind == "read":
        paths = list(texts_in(facts.run.steps[action.index].input))
    elif re.search(_LOG_ENDING, action.command) and all(
        call.is_inert for call in facts.calls(action)
    ):
        paths = [word for call in facts.calls(action) for word in call.args]
    else:
        return []
    return [name for name in map(base_name, paths) if re.fullmatch(_LOG, name)]


def _starter(facts: "Facts", poll: Action) -> Action | None:
    """A poll that takes long becomes a job of its own, which is polled in turn."""
    job = poll.job
    for index in range(poll.index - 1, -1, -1) if job else ():
        output = facts.run.steps[index].output
        ends = f"{output[:_OPENING]} {output[-_OPENING:]}"
        if job in ends and job in re.findall(_JOB_ID, ends):
            if facts.action(index).command:
                return facts.action(index)
            job = facts.action(index).job or job
    return None


def _writer(facts: "Facts", reader: Action, log: str) -> Action | None:
    """The host says where it saves an output, or the command sends it there itself."""
    for action in map(facts.action, range(reader.index - 1, -1, -1)):
        opening = action.output[:_OPENING] if action.command else ""
        if log in opening and (action.status == "running" or "saved to" in opening):
            return action
        for call in facts.calls(action) if log in action.command else ():
            targets = (*call.command.writes, *(call.args if call.name == "tee" else ()))
            if log in map(base_name, targets):
                return action
    return None
