"""Claude Code's transcripts, from 1.0 on, and its `--output-format stream-json`."""

import os
import re
from collections.abc import Callable, Iterator

import msgspec

from sayso.errors import InputError
from sayso.runs.branches import Branches
from sayso.runs.calls import Call
from sayso.runs.conversation import Conversation
from sayso.runs.decoding import (
    Json,
    integer,
    leading_number,
    string,
    table,
    tables,
    tagged,
    text_of,
)
from sayso.runs.formats.claude_files import SavedOutputs, subagent_files
from sayso.runs.formats.claude_records import Block, Detail, Message, Progress, Record
from sayso.runs.formats.claude_tasks import BackgroundTasks, launched_task
from sayso.runs.source import Source, helper_source, names_in, opening_records

NAME = "Claude Code"
STEP_MARK = b'"tool_result"'

_FOREIGN_CALL = r"(?i)(?:tool|function).?(?:call|use|invocation|request)"
"""Other hosts have borrowed the records, and would seem to have run nothing."""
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
_CONTEXT = ("<system-reminder>", "<ide_", "<teammate-message")
_SUMMARY = "This session is being continued"
_LONGEST_SLUG = 200


def recognises(record: Json) -> bool:
    kind = record.get("type")
    is_message = kind in ("user", "assistant") and "content" in table(record.get("message"))
    return is_message or kind in _BOOKKEEPING


def read(source: Source) -> Conversation:
    outputs = SavedOutputs(source.path)
    main = _Reader(Conversation(), outputs)
    inline = _Reader(Conversation(within=main.conversation), outputs)
    branches = Branches(main.conversation, is_tail=source.is_tail)
    for record in source.records_as(Record):
        if record.type == "progress":
            if isinstance(record.data, Progress) and isinstance(record.data.message, dict):
                inline.take_nested(record.data.message)
            branches.add(string(record.uuid), string(record.parent_uuid))
        elif record.is_sidechain or record.parent_call:
            inline.take(record)
        else:
            _take_on_its_branch(record, main, branches)
    if main.conversation.is_empty and not inline.conversation.is_empty:
        return inline.conversation  # a subagent's own file
    files = subagent_files(source.path, list(main.agents)) if source.path else []
    helpers = [_read_subagent(path, main.agents, outputs) for path in files]
    main.conversation.adopt([*helpers, inline.conversation])
    return main.conversation


def _take_on_its_branch(record: Record, reader: "_Reader", branches: Branches) -> None:
    """Only a prompt starts a branch: results and hooks' records may name an old parent too."""
    name, parent = string(record.uuid), string(record.parent_uuid)
    if name and record.is_prompt:
        reader.note_time(record)
        branches.go_on_from(parent)
    reader.take(record)
    branches.add(name, parent, may_branch=record.type == "attachment")


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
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
                if wanted(cwd) if os.path.isdir(cwd) or not root else project == slug:
                    yield path, cwd


def is_part_of_a_session(path: str) -> bool:
    *folders, name = path.split(os.sep)
    is_below_a_session = not {"subagents", "tool-results"}.isdisjoint(folders[-3:])
    return is_below_a_session or name.startswith("agent-") or name == "sessions-index.json"


def _read_subagent(path: str, agents: dict[str, Call], outputs: SavedOutputs) -> Conversation:
    reader = _Reader(Conversation(), outputs)
    if source := helper_source(path):
        for record in source.records_as(Record):
            reader.take(record)
    helper = reader.conversation
    report = agents.get(os.path.basename(path).removeprefix("agent-").removesuffix(".jsonl"))
    if report and report.subagent_calls == len(helper.calls) and helper.is_answered:
        report.subagent_steps_shown = True
    if report and report.subagent_calls is None and helper.is_answered:
        report.subagent_calls = len(helper.calls)
    return helper


class _Reader:
    def __init__(self, conversation: Conversation, outputs: SavedOutputs) -> None:
        self.conversation = conversation
        self.agents: dict[str, Call] = {}
        """The call that started each subagent."""
        self._outputs = outputs
        self._tasks = BackgroundTasks(conversation)

    def note_time(self, record: Record) -> None:
        if isinstance(record.timestamp, str):
            self.conversation.now = record.timestamp

    def take(self, record: Record) -> None:
        if record.type not in ("user", "assistant", "attachment"):
            return
        conversation = self.conversation
        self.note_time(record)
        conversation.id = record.session_id or conversation.id
        conversation.cwd = record.cwd or conversation.cwd
        if not isinstance(record.message, Message):
            self._attachment(table(record.attachment))
        elif record.type == "user":
            self._user(record, record.message)
        elif not record.is_api_error_message and record.message.model != "<synthetic>":
            self._assistant(record.message)

    def take_nested(self, record: Json) -> None:
        try:
            self.take(msgspec.convert(record, Record))
        except msgspec.ValidationError:
            return

    def _assistant(self, message: Message) -> None:
        self.conversation.model = message.model or ""
        for block in message.blocks():
            if block.type == "tool_use":
                self.conversation.call(block.id, block.name, block.input)
            elif block.type == "text":
                self.conversation.reply(block.text, message.id or "")
            elif block.type != "thinking" and re.match(_FOREIGN_CALL, block.type):
                raise InputError("a message holds a tool call in a form that sayso does not know")

    def _user(self, record: Record, message: Message) -> None:
        mid_turn = False
        for block in message.blocks():
            if block.type == "tool_result":
                mid_turn = True
                self._result(record, block)
            elif block.type == "text" and not self._host_event(text := block.text.strip()):
                self._words(record, text, mid_turn=mid_turn)

    def _words(self, record: Record, text: str, *, mid_turn: bool) -> None:
        is_summary = record.is_compact_summary or text.startswith(_SUMMARY)
        if is_summary and self.conversation.is_empty:  # a fork, which begins at the compaction
            self.conversation.partial_history = True
        if is_summary or record.is_meta or text.startswith(_CONTEXT):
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
            self._tasks.notify(text)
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

    def _result(self, record: Record, block: Block) -> None:
        call = self.conversation.answered_call(block.tool_use_id)
        detail = record.tool_use_result if isinstance(record.tool_use_result, Detail) else Detail()
        text = self._outputs.in_full(text_of(block.content), string(detail.persisted_output_path))
        if string(detail.agent_id).isalnum():
            self.agents[detail.agent_id] = call
        if block.is_error:
            not_run = any("non_execution_kind" in note for note in tables(record.result_notes))
            _end_in_error(call, text, denied=not_run or bool(record.tool_denial_kind))
        elif task := launched_task(call, text, detail):
            self._tasks.start(task, call, text)
        elif detail.interrupted:
            call.end(text, status="failed")
        elif not self._tasks.poll(call, text):
            call.end(text, 0 if call.tool == "Bash" else None, "ok")
            call.subagent_calls = integer(detail.total_tool_use_count)


def _end_in_error(call: Call, text: str, *, denied: bool) -> None:
    if text.startswith("Exit code "):
        call.end(text.partition("\n")[2], leading_number(text.removeprefix("Exit code")), "failed")
        return
    denied = denied or text.startswith(_DENIALS) or "was blocked. For security" in text[:400]
    call.end(text, status="denied" if denied else "failed")
