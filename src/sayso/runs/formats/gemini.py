"""Gemini CLI's chats: a log of changes to a list of messages or, in old versions, the list."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from sayso.errors import InputError
from sayso.runs.conversation import FEEDBACK_OPENING, Call, Conversation
from sayso.runs.decoding import Json, decode_json, leading_number, string, table, tables, text_of
from sayso.runs.source import Source, files_in, helper_source, names_in
from sayso.text import MEBIBYTE, decode, read_bytes

NAME = "Gemini CLI"

_CONTEXT = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: ")
_UNFINISHED = ("scheduled", "validating", "executing", "awaiting_approval")
_DENIALS = ("denied by policy", "User denied", "cancelled by user", "Tool execution blocked")
_SHELL_TRAILERS = ("Exit Code:", "Signal:", "Background PIDs:", "Process Group PGID:", "Error: (no")


def recognises(record: Json) -> bool:
    return record.keys() >= {"sessionId", "projectHash"} or record.get("type") == "gemini"


def read(source: Source) -> Conversation:
    conversation = _read_one(source)
    if source.path and conversation.id and os.sep not in conversation.id.replace(".", os.sep):
        paths = files_in(os.path.join(os.path.dirname(source.path), conversation.id))
        conversation.adopt(map(_read_one, filter(None, map(helper_source, paths))))
    return conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[str]:
    import hashlib

    home = os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
    folders = {string(slug): folder for folder, slug in _projects(home).items()}
    folders[hashlib.sha256(os.fsencode(root)).hexdigest()] = root  # as old versions named it
    for slug in names_in(os.path.join(home, "tmp")):
        project = os.path.join(home, "tmp", slug)
        if wanted(folders.get(slug) or _small_file(os.path.join(project, ".project_root")).strip()):
            for name in names_in(os.path.join(project, "chats")):
                if name.startswith("session-") and name.endswith((".json", ".jsonl")):
                    yield os.path.join(project, "chats", name)


def _projects(home: str) -> Json:
    try:
        document = decode_json(_small_file(os.path.join(home, "projects.json")))
    except InputError:
        return {}
    return table(table(document).get("projects"))


def _small_file(path: str) -> str:
    return decode(read_bytes(path, limit=16 * MEBIBYTE)) if os.path.isfile(path) else ""


def _read_one(source: Source) -> Conversation:
    conversation = Conversation()
    messages: dict[str, Json] = {}
    for number, record in enumerate(source.records()):
        conversation.id = string(record.get("sessionId")) or conversation.id
        if "$rewindTo" in record:
            while messages and messages.popitem()[0] != record["$rewindTo"]:
                pass
        elif "type" in record:
            messages[string(record.get("id")) or f"#{number}"] = record
        else:
            # Compression rewrites history to save tokens. What was run is evidence still, so
            # `$patch` is not applied and `$set` only adds.
            for place, message in enumerate(
                tables(table(record.get("$set", record)).get("messages"))
            ):
                messages.setdefault(string(message.get("id")) or f"#{number}.{place}", message)
    for message in messages.values():
        _take(conversation, message)
    return conversation


def _take(conversation: Conversation, message: Json) -> None:
    conversation.now = string(message.get("timestamp")) or conversation.now
    text = _words(message.get("content"))
    if message.get("type") == "gemini":
        conversation.reply(text)
        for recorded in tables(message.get("toolCalls")):
            name, given = string(recorded.get("name")), recorded.get("args")
            _end(conversation.call(string(recorded.get("id")), name, given), recorded)
    elif message.get("type") == "user":
        if text.startswith(FEEDBACK_OPENING):
            conversation.send_back()
        elif text.startswith(_CONTEXT):
            conversation.context(text)
        else:
            conversation.request(text)


def _words(content: Any) -> str:
    parts = (string(part.get("text")) for part in tables(content) if not part.get("thought"))
    return (string(content) or "\n".join(filter(None, parts))).strip()


def _end(call: Call, recorded: Json) -> None:
    status = recorded.get("status")
    parts = tables(recorded.get("result"))
    responses = [table(table(part.get("functionResponse")).get("response")) for part in parts]
    texts = [text_of(response.get("output") or response.get("error")) for response in responses]
    text = "\n".join(filter(None, texts)) or string(recorded.get("resultDisplay"))
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if status == "cancelled" or (status == "error" and any(d in text[:400] for d in _DENIALS)):
        call.end(text, status="denied")
    elif status in _UNFINISHED or text.startswith("Command moved to background"):
        call.end(text, status="running")
    elif call.tool == "run_shell_command":
        _end_command(call, text, failed=status == "error")
    else:
        call.end(text, status="failed" if status == "error" else "ok")


def _end_command(call: Call, text: str, *, failed: bool) -> None:
    """The status is "success" whatever the command did: its exit code is in a trailing line."""
    failed = failed or text.startswith("Command was ")  # cancelled, or timed out
    code = None
    while (last := text[text.rfind("\n") + 1 :]).startswith(_SHELL_TRAILERS):
        if last.startswith("Exit Code:") and code is None:
            code = leading_number(last.removeprefix("Exit Code:"))
        failed = failed or (last.startswith("Signal:") and last[8:] not in ("(none)", "0"))
        text = text.removesuffix(last).removesuffix("\n")
    if text.startswith("Command: "):  # old versions repeat it
        text = text.partition("\nOutput: ")[2] or text.partition("\nStdout: ")[2]
    text = text.removeprefix("Output: ")
    output = "" if text == "(empty)" else text
    call.end(output, code if failed else code or 0, "failed" if failed else None)
