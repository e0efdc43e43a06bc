"""How the hook was called: its arguments, and the payload that the host sent."""

from collections.abc import Sequence

from msgspec import Struct

from sayso.errors import InputError
from sayso.runs.decoding import as_utf8, decode_json, string, text_of

_HOSTS = {
    **dict.fromkeys(("claude", "claude-code"), "claude"),
    "codex": "codex",
    **dict.fromkeys(("gemini", "gemini-cli"), "gemini"),
}
_VALUE_OPTIONS = {"--config": "config", "--tenant": "tenant", "-C": "folder"}
_USAGE = "sayso hook claude|codex|gemini [--review] [--tenant ID] [--config FILE] [-C DIR]"
_STOP_EVENTS = ("", "Stop", "SubagentStop", "AfterAgent")


class Options(Struct, frozen=True):
    host: str
    review: bool = False
    config: str | None = None
    tenant: str | None = None
    folder: str | None = None


class Stop(Struct, frozen=True):
    """An agent's attempt to finish."""

    session: str
    turn: str
    """The host's name for the turn, where it has one."""
    cwd: str
    transcript: str
    message: str | None
    """The final message; None if the host does not send it."""
    all_said: str
    """Gemini CLI sends, in its place, everything that was said in the turn."""


def parse_options(arguments: Sequence[str]) -> Options:
    """Without click, whose import would take longer than the check."""
    hosts, values, review = [], {}, False
    words = iter(arguments)
    for word in words:
        name, _, value = word.partition("=")
        if word == "--review":
            review = True
        elif name in _VALUE_OPTIONS and (value := value or next(words, "")):
            values[_VALUE_OPTIONS[name]] = value
        elif word.lower() in _HOSTS:
            hosts.append(_HOSTS[word.lower()])
        else:
            raise InputError(f"the hook's command has {word!r} in it. Usage: {_USAGE}")
    if len(hosts) != 1:
        raise InputError(f"the hook's command must name one host. Usage: {_USAGE}")
    return Options(hosts[0], review, **values)


def parse_stop(data: bytes) -> Stop:
    try:
        payload = decode_json(as_utf8(data))
    except InputError as error:
        raise InputError(f"the hook's payload is {error}") from error
    if not isinstance(payload, dict):
        raise InputError("the hook's payload is not a JSON object")
    if (event := string(payload.get("hook_event_name"))) not in _STOP_EVENTS:
        raise InputError(f"the hook belongs on Stop (AfterAgent in Gemini CLI), not on {event}")
    transcript = string(payload.get("agent_transcript_path") or payload.get("transcript_path"))
    has_message = "last_assistant_message" in payload
    return Stop(
        session=text_of(payload.get("agent_id") or payload.get("session_id")) or transcript,
        turn=string(payload.get("turn_id") or payload.get("prompt_id")),
        cwd=string(payload.get("cwd")),
        transcript=transcript,
        message=text_of(payload["last_assistant_message"]).strip() if has_message else None,
        all_said=string(payload.get("prompt_response")),
    )
