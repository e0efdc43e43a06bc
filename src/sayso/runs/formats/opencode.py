"""What `opencode export` prints: one document, with the parts of each message."""

from collections.abc import Iterator

from sayso.runs.calls import Call
from sayso.runs.conversation import FEEDBACK_OPENING, Conversation
from sayso.runs.decoding import Json, integer, string, table, tables, text_of
from sayso.runs.source import Source
from sayso.text import utc_timestamp

NAME = "OpenCode"

_DENIALS = ("The user rejected permission", "The user has specified a rule")
_LAST_MILLISECOND = 2**47
"""In the year 6429. `gmtime` refuses times that are far later."""


def recognises(record: Json) -> bool:
    return "info" in record and "parts" in next(tables(record.get("messages")), {})


def read(source: Source) -> Conversation:
    export = next(filter(recognises, source.records()))
    session = table(export["info"])
    conversation = Conversation()
    conversation.id = string(session.get("id")) or None
    conversation.cwd = string(session.get("directory")) or None
    for info, part in _parts(export, undone=table(session.get("revert")).get("messageID")):
        if part.get("type") == "tool":
            state = table(part.get("state"))
            call_id, tool = string(part.get("callID")), string(part.get("tool"))
            _end(conversation.call(call_id, tool, state.get("input")), state)
        elif part.get("type") == "text" and not part.get("ignored"):
            _words(conversation, info, part)
    return conversation


def _parts(export: Json, undone: object) -> Iterator[tuple[Json, Json]]:
    """Messages that `/undo` took back stay in the session until the next prompt."""
    for message in tables(export["messages"]):
        info = table(message.get("info"))
        if undone and info.get("id") == undone:
            return
        yield from ((info, part) for part in tables(message.get("parts")))


def _words(conversation: Conversation, info: Json, part: Json) -> None:
    text = string(part.get("text"))
    if part.get("synthetic") or info.get("summary") is True:  # an attached file, or a compaction
        conversation.context(text)
    elif info.get("role") == "assistant":
        conversation.model, conversation.now = string(info.get("modelID")), _created(info)
        conversation.reply(text, string(info.get("id")))
    elif text.startswith(FEEDBACK_OPENING):
        conversation.send_back()
    else:
        conversation.request(text)


def _created(info: Json) -> str:
    milliseconds = integer(table(info.get("time")).get("created")) or 0
    if not 0 < milliseconds < _LAST_MILLISECOND:
        return ""
    return utc_timestamp(milliseconds // 1000)


def _end(call: Call, state: Json) -> None:
    status, output = state.get("status"), text_of(state.get("output"))
    metadata = table(state.get("metadata"))
    if status == "error":
        error = text_of(state.get("error"))
        call.end(error, status="denied" if any(d in error[:400] for d in _DENIALS) else "failed")
    elif status == "completed" and "exit" in metadata:
        code = integer(metadata["exit"])  # none if the command was killed
        call.end("" if output == "(no output)" else output, code, "ok" if code == 0 else "failed")
    elif status == "completed":
        call.end(output, status="ok")
