"""The log that sayso's hook keeps of a conversation in Cursor, whose transcript has no results."""

import os
import re
from collections.abc import Callable, Iterator

from sayso.runs import event_log
from sayso.runs.calls import Call
from sayso.runs.conversation import FEEDBACK_OPENING, Conversation
from sayso.runs.decoding import Json, integer, string, table, text_of
from sayso.runs.source import Source, names_in, opening_records

NAME = "Cursor"

_STREAMS = ("output", "stdout", "stderr")
_EDITORS = ("Write", "StrReplace", "Edit")
_AS_OTHER_HOSTS_NAME_IT = {"Delete": "delete_file"}
_EXIT_CODE = r"Command (?:failed|exited) with (?:exit )?code (-?[0-9]{1,10})"
_CONTENT_LOGGED = ("Shell", "Delete", *_EDITORS)
"""Of other tools Cursor tells a hook less than it tells the model: a length, not the file."""


def recognises(record: Json) -> bool:
    return record.get("sayso_log") == "cursor"


def read(source: Source) -> Conversation:
    reader = _Reader()
    for record in source.records():
        reader.conversation.partial_history |= source.damaged_lines > 0
        reader.take(record)
    reader.conversation.partial_history |= source.damaged_lines > 0
    return reader.conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    folder = event_log.log_folder("cursor")
    for path in (os.path.join(folder, name) for name in names_in(folder)):
        if wanted(cwd := string(next(opening_records(path), {}).get("cwd"))):
            yield path, cwd


class _Reader:
    def __init__(self) -> None:
        self.conversation = Conversation()
        self._halves: dict[tuple[str, bool], Call] = {}
        """Cursor tells of a command or an edit twice: as a tool, and by an event of its own."""

    def take(self, record: Json) -> None:
        conversation, event = self.conversation, record.get("event")
        conversation.now = string(record.get("timestamp")) or conversation.now
        if recognises(record):
            conversation.id = string(record.get("session")) or None
            conversation.cwd = string(record.get("cwd")) or None
        elif event == event_log.GAP:
            conversation.partial_history = True
        elif event == "beforeSubmitPrompt":
            self._prompt(string(record.get("prompt")).strip())
        elif event == "afterAgentResponse":
            conversation.reply(string(record.get("text")))
        elif event == "afterShellExecution":
            self._command(record)
        elif event == "afterFileEdit":
            self._edit(record)
        elif event in ("postToolUse", "postToolUseFailure"):
            self._tool(record, failed=event == "postToolUseFailure")

    def _prompt(self, text: str) -> None:
        self._halves.clear()
        if text.startswith(FEEDBACK_OPENING):
            self.conversation.send_back()
        else:
            self.conversation.request(text)

    def _command(self, record: Json) -> None:
        """It has the whole output, and no exit code."""
        command, output = string(record.get("command")), text_of(record.get("output"))
        call, is_new = self._call("Shell", {"command": command}, command, as_tool=False)
        if is_new or output:
            call.end(output, call.exit_code, None if is_new else call.status)
            call.output_missing = (is_new and not output) or event_log.CUT in output

    def _edit(self, record: Json) -> None:
        """It has the lines that changed, where the tool's input may be the whole file."""
        path = string(record.get("file_path"))
        given = {"file_path": path, "edits": record.get("edits")}
        call, _ = self._call("Edit", given, path, as_tool=False)
        call.input = given
        call.end("", status="ok")

    def _tool(self, record: Json, *, failed: bool) -> None:
        tool, given = string(record.get("tool_name")), record.get("tool_input")
        subject = string(table(given).get("command" if tool == "Shell" else "file_path"))
        is_told_twice = tool == "Shell" or (tool in _EDITORS and not failed)
        name = _AS_OTHER_HOSTS_NAME_IT.get(tool, tool)
        call, _ = self._call(name, given, subject if is_told_twice else "", as_tool=True)
        if failed:
            _fail(call, record)
        else:
            _succeed(call, tool, record.get("tool_output"))
        # A subagent's calls come under a conversation of its own.
        self.conversation.partial_history |= tool == "Task"

    def _call(self, tool: str, given: object, subject: str, *, as_tool: bool) -> tuple[Call, bool]:
        """The call that the other event has told of, else a new one; and whether it is new."""
        if call := self._halves.pop((subject, not as_tool), None):
            return call, False
        call = self.conversation.call("", tool, given)
        if subject:
            self._halves[subject, as_tool] = call
        return call, True


def _fail(call: Call, record: Json) -> None:
    message = text_of(record.get("error_message"))
    code = re.match(_EXIT_CODE, message)
    denied = record.get("failure_type") == "permission_denied"
    call.end(
        call.output or message, int(code[1]) if code else None, "denied" if denied else "failed"
    )
    call.output_missing = event_log.CUT in call.output


def _succeed(call: Call, tool: str, result: object) -> None:
    fields = table(result)
    if tool == "Shell" and fields:
        streams = filter(None, (string(fields.get(name)) for name in _STREAMS))
        output, code = call.output or "\n".join(streams), integer(fields.get("exitCode"))
    else:
        output, code = call.output or text_of(result), None
    call.end(output, code, None if tool == "Shell" else "ok")
    is_silent_command = tool == "Shell" and code is None and not output
    call.output_missing = (
        tool not in _CONTENT_LOGGED or is_silent_command or event_log.CUT in output
    )
