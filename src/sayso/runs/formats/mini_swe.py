"""mini-swe-agent's trajectories, where a message is prose around one shell command."""

from sayso.runs.calls import Call
from sayso.runs.conversation import Conversation
from sayso.runs.decoding import (
    Json,
    json_or_text,
    leading_number,
    string,
    table,
    tables,
    tagged,
    text_of,
)
from sayso.runs.source import Source

NAME = "mini-swe-agent"

_FENCES = ("```bash\n", "```mswea_bash_command\n")
_SUBMIT = ("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")


def recognises(record: Json) -> bool:
    return string(record.get("trajectory_format")).startswith("mini-swe-agent")


def read(source: Source) -> Conversation:
    trajectory = next(source.records())
    conversation = Conversation()
    conversation.id = string(trajectory.get("instance_id")) or None
    settings = table(table(table(trajectory.get("info")).get("config")).get("model"))
    conversation.model = string(settings.get("model_name"))
    waiting: list[Call] = []
    for message in tables(trajectory.get("messages")):
        role, text = message.get("role"), text_of(message.get("content"))
        if role == "assistant":
            prose, commands = _split(text, message)
            conversation.reply(prose.strip().removeprefix("THOUGHT:"))
            if any(word in command for command in commands for word in _SUBMIT):
                break
            waiting = [conversation.call("", "bash", {"command": each}) for each in commands]
        elif waiting:
            _end(waiting.pop(0), text)
        elif role == "user" and conversation.is_empty:
            conversation.request(tagged(text, "pr_description") or text)
    return conversation


def _split(text: str, message: Json) -> tuple[str, list[str]]:
    for fence in _FENCES:
        prose, found, rest = text.partition(fence)
        if found:
            return prose, [rest.rpartition("```")[0].strip()]
    functions = (table(call.get("function")) for call in tables(message.get("tool_calls")))
    arguments = (table(json_or_text(function.get("arguments"))) for function in functions)
    return text, [string(given.get("command")) for given in arguments]


def _end(call: Call, text: str) -> None:
    code = leading_number(tagged(text, "returncode"))
    parts = (tagged(text, tag).strip("\n") for tag in ("output", "output_head", "output_tail"))
    if code is None:  # it timed out, or was not run
        call.end(text, status="failed")
    else:
        call.end("\n".join(filter(None, parts)), code)
