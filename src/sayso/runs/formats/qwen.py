"""Qwen Code's chats: records like Claude Code's, around messages like Gemini's."""

import os
from collections.abc import Callable, Iterator

from sayso.runs.branches import Branches
from sayso.runs.calls import Call
from sayso.runs.conversation import FEEDBACK_OPENING, Conversation
from sayso.runs.decoding import Json, integer, leading_number, string, table, tables, tagged
from sayso.runs.formats.gemini_parts import end_call, words_in
from sayso.runs.source import Source, names_in, opening_records

NAME = "Qwen Code"


def recognises(record: Json) -> bool:
    return "uuid" in record and "parts" in table(record.get("message"))


def read(source: Source) -> Conversation:
    conversation = Conversation()
    branches = Branches(conversation)
    shells: dict[str, Call] = {}
    for record in source.records():
        conversation.id = string(record.get("sessionId")) or conversation.id
        conversation.cwd = string(record.get("cwd")) or conversation.cwd
        conversation.now = string(record.get("timestamp")) or conversation.now
        kind, parts = record.get("type"), table(record.get("message")).get("parts")
        if record.get("subtype") == "rewind":
            branches.go_on_from(string(record.get("parentUuid")))
        elif kind == "user":
            _user(conversation, words_in(parts), record.get("subtype"), shells)
        elif kind == "assistant":
            conversation.model = string(record.get("model"))
            conversation.reply(words_in(parts))
            for call in filter(None, (table(part.get("functionCall")) for part in tables(parts))):
                conversation.call(
                    string(call.get("id")), string(call.get("name")), call.get("args")
                )
        elif kind == "tool_result":
            for part in tables(parts):
                _result(conversation, part, table(record.get("toolCallResult")), shells)
        branches.add(string(record.get("uuid")), string(record.get("parentUuid")))
    return conversation


def transcripts(root: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    home = os.environ.get("QWEN_RUNTIME_DIR") or os.environ.get("QWEN_HOME") or "~/.qwen"
    projects = os.path.join(os.path.expanduser(home), "projects")
    for chats in (os.path.join(projects, slug, "chats") for slug in names_in(projects)):
        for path in (os.path.join(chats, n) for n in names_in(chats) if n.endswith(".jsonl")):
            if wanted(cwd := string(next(opening_records(path), {}).get("cwd"))):
                yield path, cwd


def _user(conversation: Conversation, text: str, subtype: object, shells: dict[str, Call]) -> None:
    if subtype == "notification":
        if shell := shells.get(tagged(text, "task-id")):
            status = tagged(text, "status")
            code = leading_number(tagged(text, "exit-code"))
            shell.end(tagged(text, "summary"), code, "ok" if status == "completed" else "failed")
    elif text.startswith(FEEDBACK_OPENING):
        conversation.send_back()
    elif subtype == "mid_turn_user_message":
        conversation.interject(text)
    else:
        conversation.request(text)


def _result(conversation: Conversation, part: Json, account: Json, shells: dict[str, Call]) -> None:
    if not (response := table(part.get("functionResponse"))):
        return
    call = conversation.answered_call(string(response.get("id")), string(response.get("name")))
    end_call(call, [part], account)
    summary = table(table(account.get("resultDisplay")).get("executionSummary"))
    call.subagent_calls = integer(summary.get("totalToolCalls"))
    if call.status == "running":
        shells[call.output.partition("\nid: ")[2].partition("\n")[0]] = call
