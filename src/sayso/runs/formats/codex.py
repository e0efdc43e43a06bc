"""Codex's rollouts in all their generations, and the events of `codex exec --json`."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from sayso.runs.calls import Call
from sayso.runs.conversation import Conversation
from sayso.runs.decoding import Json, integer, json_or_text, string, table, tables, text_of
from sayso.runs.formats.codex_tools import (
    ToolResult,
    calls_in_script,
    command_text,
    patch_text,
    read_outcome,
)
from sayso.runs.source import Source, files_in, helper_source, names_in, opening_records

NAME = "Codex"
STEP_MARK = b'_call_output"'

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
# The same event, as the rollouts of different versions and the JSON stream name it.
_REQUESTS = ("UserMessage", "user_message")
_REPLIES = ("AgentMessage", "agent_message")
_COMMANDS = ("CommandExecution", "exec_command_end", "command_execution")
_PATCHES = ("FileChange", "patch_apply_end", "file_change")
_MCP_CALLS = ("McpToolCall", "mcp_tool_call_end", "mcp_tool_call")
_SEARCHES = ("WebSearch", "web_search_end", "web_search", "Extension")
_CONTEXT = ("<", "# AGENTS.md instructions")


def recognises(record: Json) -> bool:
    kind = record.get("type")
    oldest_header = kind is None and record.keys() >= {"id", "timestamp", "instructions"}
    return oldest_header or kind == "thread.started" or (kind in _ENVELOPES and "payload" in record)


def read(source: Source) -> Conversation:
    history, is_whole = _inherited(source)
    reader = _Reader(*history, source, partial_history=not is_whole)
    if source.path and reader.threads:
        reader.conversation.adopt(_subagents(source.path, reader.threads))
    return reader.conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    for path in files_in(os.path.join(home, "sessions")):
        header = _header(path)
        if not _is_subagents(header) and wanted(cwd := string(header.get("cwd"))):
            yield path, cwd


def is_part_of_a_session(path: str) -> bool:
    return _is_subagents(_header(path))


def _header(path: str) -> Json:
    return table(next(opening_records(path), {}).get("payload"))


def _is_subagents(header: Json) -> bool:
    return "subagent" in table(header.get("source"))


def _inherited(source: Source) -> tuple[list[Source], bool]:
    """What a fork has of its ancestors' rollouts, oldest first, and whether all were found."""
    history: list[Source] = []
    base = _history_base(source)
    rollouts = _other_rollouts(source.path) if base and source.path else {}
    while base:
        path = rollouts.pop(string(base.get("thread_id")), None)
        size = integer(base.get("end_byte_offset"))
        if not path or size is None or not (parent := helper_source(path)):
            return history, False
        history.insert(0, parent.head(size))
        base = _history_base(parent)
    return history, True


def _history_base(source: Source) -> Json:
    return table(table(next(source.opening(), {}).get("payload")).get("history_base"))


def _other_rollouts(path: str) -> dict[str, str]:
    """By thread. Each rollout is named for its thread, and lies in the folder of its day."""
    day = os.path.dirname(os.path.abspath(path))
    sessions = os.path.dirname(os.path.dirname(os.path.dirname(day)))
    beside = [os.path.join(day, name) for name in names_in(day)]
    paths = files_in(sessions) if os.path.basename(sessions) == "sessions" else beside
    return {other.removesuffix(".jsonl")[-36:]: other for other in paths if other != path}


def _subagents(path: str, threads: list[str]) -> Iterator[Conversation]:
    by_thread = _other_rollouts(path)
    while threads:
        other = by_thread.pop(threads.pop(), None)
        if other and (source := helper_source(other)):
            reader = _Reader(source)
            threads += reader.threads
            yield reader.conversation


class _Reader:
    """Most things are recorded twice: as the model's item, and as an event with more detail."""

    def __init__(self, *sources: Source, partial_history: bool = False) -> None:
        self.conversation = Conversation()
        self.conversation.partial_history = partial_history
        self.threads: list[str] = []
        self._processes: dict[str, Call] = {}
        self._ended: set[str] = set()
        """Calls that an event has ended: it holds more than the model was shown."""
        self._in_script: list[Call] = []
        self._last_request = ""
        for source in sources:
            self.conversation.id = None  # a fork has its own
            for record in source.records():
                self._take(record)
            if source is not sources[-1]:
                self.conversation.note_fork()

    def _take(self, record: Json) -> None:
        conversation, kind = self.conversation, record.get("type")
        conversation.now = string(record.get("timestamp")) or conversation.now
        payload = table(record.get("payload", record))
        if kind in ("session_meta", "turn_context"):
            conversation.id = conversation.id or string(payload.get("id")) or None
            conversation.cwd = string(payload.get("cwd")) or conversation.cwd
            conversation.model = string(payload.get("model")) or conversation.model
        elif kind in ("event_msg", "item.completed"):
            if payload.get("type") != "item_started":
                self._event(table(payload.get("item", payload)))
        else:
            self._model_item(payload)

    def _model_item(self, item: Json) -> None:
        kind, call_id = item.get("type"), string(item.get("call_id"))
        if kind == "message" and item.get("role") == "user":
            for part in tables(item.get("content")):
                self._user_part(string(part.get("text")).strip())
        elif kind == "message" and item.get("role") == "assistant":
            self._reply(item)
        elif kind == "agent_message":  # a subagent's report
            report = self.conversation.call("", "wait_agent", None, aside=True)
            report.end("\n".join(string(part.get("text")) for part in tables(item.get("content"))))
        elif kind in _CALLS:
            given = json_or_text(item.get("arguments") or item.get("input") or item.get("action"))
            name = string(item.get("name")) or "shell"
            is_script = name == "exec" and isinstance(given, str)
            self.conversation.call(call_id, name, {"code": given} if is_script else given)
            self._in_script, self._last_request = [], ""
        elif kind in _OUTPUTS and call_id not in self._ended:
            self._output(self.conversation.answered_call(call_id), read_outcome(item.get("output")))

    def _user_part(self, text: str) -> None:
        if text.startswith("<hook_prompt"):
            self.conversation.send_back()
        elif text.startswith(_CONTEXT):
            self.conversation.context(text)
        else:
            self._request(text)

    def _request(self, text: str) -> None:
        if text.strip() != self._last_request:
            self.conversation.request(text)
        self._last_request = text.strip()

    def _reply(self, item: Json) -> None:
        self._last_request = ""
        if item.get("phase") != "commentary":
            self.conversation.reply(_words(item))

    def _event(self, event: Json) -> None:
        kind = event.get("type")
        if kind in _REQUESTS:
            self._request(_words(event))
        elif kind in _REPLIES:
            self._reply(event)
        elif kind == "HookPrompt":
            self.conversation.send_back()
        elif kind in _COMMANDS:
            self._command(event)
        elif kind in _PATCHES:
            call = self._call_of(event, "apply_patch", patch_text(event.get("changes")))
            failed = event.get("success") is False or event.get("status") == "failed"
            self._end(
                call, event, string(event.get("stdout")) + string(event.get("stderr")), failed
            )
        elif kind in _MCP_CALLS:
            self._mcp_call(event)
        elif kind in _SEARCHES:
            call = self._call_of(event, "web_search", {"query": event.get("query")})
            call.end(text_of(event.get("results")))
        elif thread := string(event.get("agent_thread_id") or event.get("new_thread_id")):
            self.threads.append(thread)
        elif isinstance(threads := event.get("receiver_thread_ids"), list):
            self.threads += map(string, threads)

    def _command(self, event: Json) -> None:
        given = {"cmd": command_text(event.get("command"))}
        if cwd := string(event.get("cwd")):
            given["workdir"] = cwd.removeprefix("file://")
        call = self._processes.get(str(event.get("process_id")))
        if call is None or call.id in self._ended:
            call = self._call_of(event, "exec_command", given)
        code = integer(event.get("exit_code"))
        streams = string(event.get("stdout")) + string(event.get("stderr"))
        output = string(event.get("aggregated_output")) or streams
        if code == -1 and event.get("status") != "declined" and event.get("process_id"):
            call.end(output, status="running")  # it was cut off when the turn ended
        elif output or event.get("status") == "declined" or "aggregated_output" in event:
            self._end(call, event, output or call.output, bool(code), code)

    def _mcp_call(self, event: Json) -> None:
        named = table(event.get("invocation", event))
        name = f"mcp__{named.get('server')}__{named.get('tool')}"
        result = table(event.get("result"))
        answer = table(result.get("Ok", result))
        error = result.get("Err") or event.get("error")
        failed = bool(error or answer.get("isError")) or event.get("status") == "failed"
        call = self._call_of(event, name, named.get("arguments"))
        self._end(call, event, text_of(error or answer.get("content")), failed)

    def _call_of(self, event: Json, tool: str, given: Any) -> Call:
        call_id = string(event.get("call_id") or event.get("id"))
        call = self.conversation.calls.get(call_id) if call_id else None
        # The JSON stream numbers its items anew in each turn.
        if call is None or call_id in self._ended:
            call = self.conversation.call(call_id, tool, given, aside=True)
            self._in_script.append(call)
        return call

    def _end(
        self, call: Call, event: Json, output: str, failed: bool, code: int | None = None
    ) -> None:
        if event.get("status") == "declined":
            call.end(output, status="denied")
        else:
            call.end(output, code, "failed" if failed else "ok")
        self._ended.add(call.id)

    def _output(self, call: Call, outcome: ToolResult) -> None:
        given = table(call.input)
        if call.tool == "exec" and "code" in given:
            call = self._unwrap_script(call, given["code"], outcome) or call
            given = table(call.input)
        if not call.tool:
            return
        if call.tool == "write_stdin" and (
            task := self._processes.get(str(given.get("session_id")))
        ):
            self.conversation.drop(call)
            if task.id not in self._ended:
                task.end(task.output + outcome.output, outcome.exit_code, outcome.status)
            return
        call.end(outcome.output, outcome.exit_code, outcome.status)
        if outcome.process:
            self._processes[outcome.process] = call

    def _unwrap_script(self, script: Call, code: str, outcome: ToolResult) -> Call | None:
        """Put a script's own tool calls in its place. Gives the one that `outcome` is of."""
        told = self._in_script
        if told:
            self.conversation.drop(script)
            if not outcome.process or outcome.process in self._processes:
                return None
        commands = [table(call.input).get("cmd") for call in told]
        last = None
        for tool, given in calls_in_script(code):
            if not told or (tool == "exec_command" and given["cmd"] not in commands):
                self.conversation.drop(script)
                last = self.conversation.call(f"{script.id}:{tool}", tool, given)
                last.end("")
        return last


def _words(item: Json) -> str:
    return text_of(item.get("message") or item.get("text") or item.get("content"))
