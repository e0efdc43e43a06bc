"""From a file of any known format to the Run that the gates judge."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from sayso.errors import IncompleteError, InputError
from sayso.runs import formats
from sayso.runs.conversation import Conversation
from sayso.runs.decoding import Json, decode_json
from sayso.runs.model import Run
from sayso.runs.source import Source
from sayso.text import counted

_KNOWN = (
    'a Run with "goal", "steps" and "output"; a transcript of Claude Code, Codex, Gemini CLI, '
    "Copilot CLI, Qwen Code, OpenCode or mini-swe-agent; or OpenAI or Anthropic messages"
)


class UnknownFormatError(InputError):
    """The input is neither a Run nor a transcript in one of the formats."""


class LoadedRun(Struct, frozen=True):
    run: Run
    format: str
    path: str | None = None
    notes: tuple[str, ...] = ()
    """What was not read or not judged, for the report."""
    at: str = ""
    """For a numbered turn: the ISO time of its final message, where the format tells."""
    model: str = ""
    is_inherited: bool = False
    """The turn stands in another file, from which this session was forked."""


def parse_run(data: bytes) -> Run:
    return read_run(data).run


def load_run(path: str | os.PathLike[str]) -> Run:
    return read_file(path).run


def read_file(path: str | os.PathLike[str], *, turn: int | None = None) -> LoadedRun:
    """As `read_run`, with what lies beside `path`: subagents' steps and saved outputs."""
    source = Source.open(path)
    with _naming(path):
        return _read(source, turn)


def read_run(data: bytes, *, turn: int | None = None) -> LoadedRun:
    """The last turn, or the one numbered `turn`, from 1.

    Raises `InputError` for what is no run, and `IncompleteError` if no turn has ended.
    """
    return _read(Source(data), turn)


def read_turns(path: str | os.PathLike[str]) -> Iterator[LoadedRun]:
    """Every turn that has a final message, from one pass over the file.

    Each is what `read_file` would have given just before the next request.
    """
    source = Source.open(path)
    with _naming(path):
        yield from _turns(source)


@contextlib.contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (InputError, IncompleteError) as error:
        raise type(error)(f"{path}: {error}") from error


def _read(source: Source, turn: int | None) -> LoadedRun:
    if turn is not None:
        return _numbered(_turns(source), turn)
    if (found := _format(source)) is None:
        return LoadedRun(_document(source), "Run", source.path)
    conversation = found.read(source)
    if source.half_written and not conversation.is_answered:
        raise IncompleteError("its last line is half written, and the turn has no final message")
    notes = _notes(source, conversation)
    if not conversation.is_answered:
        notes += ("The last turn has no final message, so this is the one before it.",)
    return LoadedRun(_last_turn(conversation), found.NAME, source.path, notes)


def _turns(source: Source) -> Iterator[LoadedRun]:
    if (found := _format(source)) is None:
        yield LoadedRun(_document(source), "Run", source.path)
        return
    conversation = found.read(source)
    notes = _notes(source, conversation)
    for turn in conversation.turns():
        at, model = turn.reply.at, turn.reply.model
        yield LoadedRun(turn.run, found.NAME, source.path, notes, at, model, turn.is_inherited)


def _numbered(turns: Iterable[LoadedRun], wanted: int) -> LoadedRun:
    count = 0
    for count, reading in enumerate(turns, 1):
        if count == wanted:
            return reading
    raise InputError(f"there is no turn {wanted}: it has {counted(count, 'finished turn')}")


def _format(source: Source) -> formats.Format | None:
    first = next(source.opening(), {})
    return None if "steps" in first or "goal" in first else formats.detect(source)


def _notes(source: Source, conversation: Conversation) -> tuple[str, ...]:
    notes = damage_notes(source)
    if source.half_written:
        notes += ("The last line of the transcript could not be read.",)
    if conversation.partial_history:
        notes += ("The session continues one whose steps are not in the transcript.",)
    return notes


def run_from_messages(messages: Iterable[Any] | Mapping[str, Any]) -> Run:
    """From OpenAI or Anthropic messages, as plain data or as their SDKs' objects."""
    from sayso.runs.formats.messages import read_messages, recognises

    is_list = isinstance(messages, Iterable) and not isinstance(messages, Mapping | str)
    records = _plain(list(messages) if is_list else [messages])
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not (recognises(record) or "type" in record):
            raise InputError(f'message {number} is no message: it has no "role"')
    return _last_turn(read_messages(records))


def damage_notes(source: Source) -> tuple[str, ...]:
    if not source.damaged_lines:
        return ()
    return (f"{counted(source.damaged_lines, 'line')} of the transcript could not be read.",)


def _document(source: Source) -> Run:
    from sayso.runs.document import is_run, run_from_document

    records: list[Json] = list(islice(source.records(), 2))
    if not records or not (is_run(records[0]) or records[0].keys() & {"goal", "steps"}):
        raise UnknownFormatError(f"this is not something that sayso can check. It reads {_KNOWN}")
    if len(records) > 1 or source.half_written or source.damaged_lines:
        raise InputError("it holds more than one run; check a run a line with --batch")
    return run_from_document(records[0])


def _last_turn(conversation: Conversation) -> Run:
    run = conversation.run()
    if run is None:
        raise IncompleteError("there is no final message to check: no turn has ended")
    return run


def _plain(messages: list[Any]) -> Any:
    import json

    def dump(value: Any) -> Any:
        if hasattr(value, "model_dump"):
            return value.model_dump(exclude_none=True)
        return dict(value) if isinstance(value, Mapping) else getattr(value, "__dict__", str(value))

    try:
        return decode_json(json.dumps(messages, default=dump))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"the messages are not plain data: {error}") from error
