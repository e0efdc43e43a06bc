"""Gemini CLI's chats: a log of changes to a list of messages or, in old versions, the list."""

import os
from collections.abc import Callable, Iterator

from sayso.errors import InputError
from sayso.runs.conversation import FEEDBACK_OPENING, Conversation
from sayso.runs.decoding import Json, decode_json, string, table, tables
from sayso.runs.formats.gemini_parts import end_call, words_in
from sayso.runs.source import Source, files_in, helper_source, names_in, opening_records
from sayso.text import MEBIBYTE, read_bytes

NAME = "Gemini CLI"

_CONTEXT = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: ")


def recognises(record: Json) -> bool:
    return record.keys() >= {"sessionId", "projectHash"} or record.get("type") == "gemini"


def read(source: Source) -> Conversation:
    conversation = _read_one(source)
    if source.path and conversation.id and os.sep not in conversation.id.replace(".", os.sep):
        paths = files_in(os.path.join(os.path.dirname(source.path), conversation.id))
        conversation.adopt(map(_read_one, filter(None, map(helper_source, paths))))
    return conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    import hashlib

    home = os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
    folders = {string(slug): folder for folder, slug in _projects(home).items()}
    folders[hashlib.sha256(os.fsencode(root)).hexdigest()] = root  # as old versions named it
    for slug in names_in(os.path.join(home, "tmp")):
        project = os.path.join(home, "tmp", slug)
        cwd = folders.get(slug) or _small_file(os.path.join(project, ".project_root")).strip()
        if wanted(cwd):
            for name in names_in(os.path.join(project, "chats")):
                if name.startswith("session-") and name.endswith((".json", ".jsonl")):
                    yield os.path.join(project, "chats", name), cwd


def is_part_of_a_session(path: str) -> bool:
    header = next(opening_records(path), {})
    return recognises(header) and header.get("kind") == "subagent"


def _projects(home: str) -> Json:
    try:
        document = decode_json(_small_file(os.path.join(home, "projects.json")))
    except InputError:
        return {}
    return table(table(document).get("projects"))


def _small_file(path: str) -> str:
    data = read_bytes(path, limit=16 * MEBIBYTE) if os.path.isfile(path) else b""
    return data.decode("utf-8-sig", "replace")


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
    text = words_in(message.get("content"))
    if message.get("type") == "gemini":
        conversation.model = string(message.get("model"))
        conversation.reply(text)
        for recorded in tables(message.get("toolCalls")):
            name, given = string(recorded.get("name")), recorded.get("args")
            call = conversation.call(string(recorded.get("id")), name, given)
            end_call(call, recorded.get("result"), recorded)
    elif message.get("type") == "user":
        if text.startswith(FEEDBACK_OPENING):
            conversation.send_back()
        elif text.startswith(_CONTEXT):
            conversation.context(text)
        else:
            conversation.request(text)
