"""Claude Code's transcripts, from 1.0 on, and its `--output-format stream-json`."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from sayso.runs.conversation import Call, Conversation
from sayso.runs.decoding import Json, leading_number, string, table, tables, tagged, text_of
from sayso.runs.model import StepStatus
from sayso.runs.source import Source, files_in, helper_source, names_in, opening_records

NAME = "Claude Code"
STEP_MARK = b'"tool_result"'

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "api-request-route")
_DENIALS = (
    "The user doesn't want to",
    "[Request interrupted by user",
    "Claude requested permissions",
    "Permission to use ",
    "Permission for this ",
    "This command requires approval",
    "This Bash command contains multiple operations",
    "PreToolUse:",
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
)
_HOOK_FEEDBACK = ("Stop hook feedback:", "SubagentStop hook feedback:")
_NOBODYS_WORDS = ("[Request interrupted", "<local-command-", "Caveat: The messages below")
_CONTEXT = ("<system-reminder>", "<ide_", "<teammate-message", "This session is being continued")
_TASK_ENDS: dict[str, StepStatus] = {"completed": "ok", "failed": "failed", "killed": "failed"}
_LAUNCHES = ("Command running in background", "Command did not complete", "Command was manually")
_LONGEST_SLUG = 200


# Typed, the records cost nothing for what they repeat, which is most of a transcript.
class _Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: Any = None


class _Message(msgspec.Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: list[_Block] | str | None = None

    def blocks(self) -> list[_Block]:
        content = self.content or []
        return [_Block("text", content)] if isinstance(content, str) else content


class _Detail(msgspec.Struct, gc=False, rename="camel"):
    background_task_id: Any = None
    agent_id: Any = None
    is_async: Any = None
    interrupted: Any = None


class _Progress(msgspec.Struct, gc=False):
    message: Any = None


class _Record(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    timestamp: str | float | None = None
    session_id: str | None = None
    cwd: str | None = None
    message: _Message | str | None = None
    attachment: Any = None
    data: _Progress | str | None = None
    tool_use_result: _Detail | list[Any] | str | None = None
    tool_denial_kind: Any = None
    is_sidechain: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    parent_call: Any = msgspec.field(default=None, name="parent_tool_use_id")
    result_notes: Any = msgspec.field(default=None, name="tool_result_meta")


def recognises(record: Json) -> bool:
    kind = record.get("type")
    return kind in _BOOKKEEPING or (kind in ("user", "assistant") and "message" in record)


def read(source: Source) -> Conversation:
    main, inline = _Reader(), _Reader()
    for record in source.records_as(_Record):
        if record.type == "progress":
            if isinstance(record.data, _Progress) and isinstance(record.data.message, dict):
                inline.take_nested(record.data.message)
        elif record.is_sidechain or record.parent_call:
            inline.take(record)
        else:
            main.take(record)
    if main.conversation.is_empty and not inline.conversation.is_empty:
        return inline.conversation  # a subagent's own file
    files = _subagent_files(source.path, main.agent_ids) if source.path else []
    main.conversation.adopt([*map(_read_subagent, files), inline.conversation])
    return main.conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[str]:
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    projects = os.path.join(home, "projects")
    slug = re.sub("[^A-Za-z0-9]", "-", root)
    for project in names_in(projects):
        if not project.startswith(slug[:_LONGEST_SLUG]):
            continue
        for name in names_in(os.path.join(projects, project)):
            if name.endswith(".jsonl") and not name.startswith("agent-"):
                path = os.path.join(projects, project, name)
                # Slugs collide, so the records decide; unless the folder has since moved.
                cwd = next((string(r["cwd"]) for r in opening_records(path) if "cwd" in r), "")
                if wanted(cwd) if os.path.isdir(cwd) else project == slug:
                    yield path


def _subagent_files(path: str, agent_ids: list[str]) -> list[str]:
    # Before 2.1 they lay beside the transcript, among those of other sessions.
    beside = (os.path.join(os.path.dirname(path), f"agent-{name}.jsonl") for name in agent_ids)
    below = files_in(os.path.join(path.removesuffix(".jsonl"), "subagents"))
    return [*below, *filter(os.path.isfile, dict.fromkeys(beside))]


def _read_subagent(path: str) -> Conversation:
    reader = _Reader()
    if source := helper_source(path):
        for record in source.records_as(_Record):
            reader.take(record)
    return reader.conversation


class _Reader:
    def __init__(self) -> None:
        self.conversation = Conversation()
        self.agent_ids: list[str] = []
        self._background: dict[str, Call] = {}

    def take(self, record: _Record) -> None:
        if record.type not in ("user", "assistant", "attachment"):
            return
        conversation = self.conversation
        if isinstance(record.timestamp, str):
            conversation.now = record.timestamp
        conversation.id = record.session_id or conversation.id
        conversation.cwd = record.cwd or conversation.cwd
        if not isinstance(record.message, _Message):
            self._attachment(table(record.attachment))
        elif record.type == "user":
            self._user(record, record.message)
        elif not record.is_api_error_message and record.message.model != "<synthetic>":
            self._assistant(record.message)

    def take_nested(self, record: Json) -> None:
        try:
            self.take(msgspec.convert(record, _Record))
        except msgspec.ValidationError:
            return

    def _assistant(self, message: _Message) -> None:
        for block in message.blocks():
            if block.type == "tool_use":
                self.conversation.call(block.id, block.name, block.input)
            elif block.type == "text":
                self.conversation.reply(block.text, message.id or "")

    def _user(self, record: _Record, message: _Message) -> None:
        mid_turn = False
        for block in message.blocks():
            if block.type == "tool_result":
                mid_turn = True
                self._result(record, block)
            elif block.type == "text" and not self._host_event(text := block.text.strip()):
                self._words(record, text, mid_turn=mid_turn)

    def _words(self, record: _Record, text: str, *, mid_turn: bool) -> None:
        if record.is_meta or record.is_compact_summary or text.startswith(_CONTEXT):
            self.conversation.context(text)
        elif mid_turn:
            self.conversation.interject(text)
        elif text.startswith("<command-"):
            command = f"{tagged(text, 'command-name')} {tagged(text, 'command-args')}"
            self.conversation.request(command)
        else:
            self.conversation.request(text)

    def _host_event(self, text: str) -> bool:
        """Take in what the host writes in the user's name."""
        if text.startswith(_HOOK_FEEDBACK):
            self.conversation.send_back()
        elif text.startswith("<task-notification>"):
            self._notification(text)
        elif text.startswith("<bash-input>"):
            command = tagged(text, "bash-input").strip()
            self.conversation.call("", "Bash", {"command": command}, aside=True)
        elif text.startswith(("<bash-stdout>", "<bash-stderr>")):
            output = tagged(text, "bash-stdout") + "\n" + tagged(text, "bash-stderr")
            self.conversation.answered_call("", "Bash").end(output.strip())
        elif text.startswith("<local-command-stdout>"):  # such as /cost: the agent never saw it
            self.conversation.withdraw_command()
        else:
            return text.startswith(_NOBODYS_WORDS)
        return True

    def _attachment(self, attachment: Json) -> None:
        if attachment.get("type") == "queued_command":
            text = text_of(attachment.get("prompt")).strip()
            if not self._host_event(text):
                self.conversation.interject(text)
        elif attachment.get("type") == "file":  # the user named it with @
            given = {"file_path": attachment.get("filename")}
            content = table(table(attachment.get("content")).get("file")).get("content")
            self.conversation.call("@", "Read", given, aside=True).end(string(content))

    def _result(self, record: _Record, block: _Block) -> None:
        call = self.conversation.answered_call(block.tool_use_id)
        text = text_of(block.content)
        detail = record.tool_use_result if isinstance(record.tool_use_result, _Detail) else None
        if detail and detail.agent_id and string(detail.agent_id).isalnum():
            self.agent_ids.append(detail.agent_id)
        if block.is_error:
            not_run = any("non_execution_kind" in note for note in tables(record.result_notes))
            _end_in_error(call, text, denied=not_run or bool(record.tool_denial_kind))
        elif task := _background_task(call, text, detail):
            call.end(text, status="running")
            self._background[task] = call
        elif detail and detail.interrupted:
            call.end(text, status="failed")
        elif not (self._background and self._poll(call, text)):
            call.end(text, 0 if call.tool == "Bash" else None, "ok")

    def _poll(self, poll: Call, text: str) -> bool:
        """Give a background task the output that a later call fetched."""
        given = table(poll.input)
        if poll.tool == "Read":
            name = os.path.basename(string(given.get("file_path")))
            task = self._background.get(name.removesuffix(".output"))
            if not task or task.tool != "Bash":
                return False
            task.output = re.sub("(?m)^ {0,9}[0-9]{1,9}[\t→]", "", text)
        elif poll.tool in ("TaskOutput", "BashOutput"):
            task = self._background.get(string(given.get("task_id") or given.get("bash_id")))
            if not task:
                return False
            streams = (tagged(text, tag).strip() for tag in ("output", "stdout", "stderr"))
            earlier = task.output if poll.tool == "BashOutput" and not _is_launch(task) else ""
            status = _TASK_ENDS.get(tagged(text, "status"), "running")
            output = "\n".join(filter(None, (earlier, *streams)))
            task.end(output, leading_number(tagged(text, "exit_code")), status)
        else:
            return False
        self.conversation.drop(poll)
        return True

    def _notification(self, text: str) -> None:
        task = self._background.get(tagged(text, "task-id"))
        task = task or self.conversation.answered_call(tagged(text, "tool-use-id"), "Task")
        if status := _TASK_ENDS.get(tagged(text, "status")):
            summary = tagged(text, "summary")
            output = tagged(text, "result") or (summary if _is_launch(task) else task.output)
            task.end(output, leading_number(summary.rpartition("exit code")[2]), status)


def _end_in_error(call: Call, text: str, *, denied: bool) -> None:
    if text.startswith("Exit code "):
        call.end(text.partition("\n")[2], leading_number(text.removeprefix("Exit code")), "failed")
        return
    denied = denied or text.startswith(_DENIALS) or "was blocked. For security" in text[:400]
    call.end(text, status="denied" if denied else "failed")


def _background_task(call: Call, text: str, detail: _Detail | None) -> str:
    if detail and (detail.background_task_id or detail.is_async):
        return string(detail.background_task_id or detail.agent_id)
    if call.tool == "Bash" and text.startswith("Command running in background with ID: "):
        return text.partition("ID: ")[2].partition(".")[0].strip()
    return ""


def _is_launch(task: Call) -> bool:
    """Its output is still the host's word that it has started."""
    return not task.output or task.output.startswith(_LAUNCHES)
