"""GitHub Copilot CLI's `events.jsonl`, and VS Code's transcripts in the same form."""

import os
import re
from collections.abc import Callable, Iterator

from sayso.runs.calls import Call
from sayso.runs.conversation import FEEDBACK_OPENING, Conversation
from sayso.runs.decoding import Json, integer, string, table, text_of
from sayso.runs.source import Source, names_in, opening_records

NAME = "Copilot CLI"

_ENDED = r"<(?:shellId: \S+ completed|exited) with exit code (-?[0-9]{1,10})>"
_RUNNING = r"<command (?:with|started in).{0,40}?(?:shellId|id): (\w+)(?! stopped)\b"
_NAMING_THE_MODEL = {"session.start": "selectedModel", "assistant.message": "model"}


def recognises(record: Json) -> bool:
    return record.get("type") in ("session.start", "user.message") and "data" in record


def read(source: Source) -> Conversation:
    conversation = Conversation()
    shells: dict[str, Call] = {}
    feedback = FEEDBACK_OPENING
    for record in source.records():
        kind, data = string(record.get("type")), table(record.get("data"))
        by_subagent = bool(data.get("parentToolCallId"))
        call_id = string(data.get("toolCallId"))
        conversation.now = string(record.get("timestamp")) or conversation.now
        if kind in _NAMING_THE_MODEL and not by_subagent:
            conversation.model = string(data.get(_NAMING_THE_MODEL[kind])) or conversation.model
        if kind == "session.start":
            conversation.id = string(data.get("sessionId")) or None
            conversation.cwd = string(table(data.get("context")).get("cwd")) or None
        elif kind == "hook.end" and data.get("hookType") == "agentStop":
            feedback = string(table(data.get("output")).get("reason")).strip() or FEEDBACK_OPENING
        elif kind == "user.message":
            _user_message(conversation, text_of(data.get("content")).strip(), feedback)
        elif kind == "assistant.message" and not by_subagent and not data.get("toolRequests"):
            conversation.reply(text_of(data.get("content")))
        elif kind == "tool.execution_start":
            name = string(data.get("toolName"))
            conversation.call(call_id, name, data.get("arguments"), aside=by_subagent)
        elif kind == "tool.execution_complete":
            _end(conversation, conversation.answered_call(call_id), data, shells)
        elif kind == "system.notification":
            notice = table(data.get("kind"))
            if shell := shells.get(string(notice.get("shellId"))):
                shell.end(shell.output, integer(notice.get("exitCode")))
    return conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    sessions = os.path.join(home, "session-state")
    for path in (os.path.join(sessions, name, "events.jsonl") for name in names_in(sessions)):
        start = table(next(opening_records(path), {}).get("data"))
        if wanted(cwd := string(table(start.get("context")).get("cwd"))):
            yield path, cwd


def _user_message(conversation: Conversation, text: str, feedback: str) -> None:
    """What a stop hook has just answered is stored as if the user had typed it."""
    if text == feedback or text.startswith(FEEDBACK_OPENING):
        conversation.send_back()
    else:
        conversation.request(text)


def _end(conversation: Conversation, call: Call, data: Json, shells: dict[str, Call]) -> None:
    if not data.get("success"):
        error = table(data.get("error"))
        denied = error.get("code") in ("denied", "rejected")
        call.end(text_of(error.get("message")), status="denied" if denied else "failed")
        return
    if call.tool == "task_complete":  # autopilot's final message, which the output only repeats
        conversation.drop(call)
        conversation.reply(text_of(table(call.input).get("summary")))
        return
    if "content" not in table(data.get("result")):  # VS Code logs only that the tool came back
        call.end("", status="ok")
        call.output_missing = True
        return
    text = text_of(data["result"]["content"])
    if call.tool == "read_bash" and (shell := shells.get(string(table(call.input).get("shellId")))):
        conversation.drop(call)
        call, text = shell, f"{shell.output}\n{text}".lstrip("\n")
    output, _, last = text.rpartition("\n")
    if ended := re.fullmatch(_ENDED, last):
        call.end(output, int(ended[1]))
    elif running := re.match(_RUNNING, last):
        call.end(output, status="running")
        shells[running[1]] = call
    else:
        call.end(text, status="ok")
