"""Asks Codex which hooks it would run: its trust rests on a hash that only it can work out."""

import contextlib
import os
import signal
import subprocess
import threading
from pathlib import Path

import msgspec
from msgspec import Struct

from sayso.errors import IncompleteError

_SECONDS = 30
_SERVER = ("codex", "app-server", "-c", "features.plugins=false", "-c", "features.apps=false")
_QUESTION = 2


class Hook(Struct, frozen=True, rename="camel"):
    source_path: str
    trust_status: str
    enabled: bool = True
    command: str | None = None


class HookList(Struct, frozen=True):
    hooks: tuple[Hook, ...] = ()
    warnings: tuple[str, ...] = ()


class _Result(Struct, frozen=True):
    data: tuple[HookList, ...] = ()


class _Reply(Struct, frozen=True):
    id: int | str | None = None
    result: _Result = _Result()


def list_hooks(project: Path) -> HookList:
    """Calls no model. Not through `process.run`: the server ends as soon as its input does."""
    client = {"clientInfo": {"name": "sayso", "version": "1"}}
    messages = (
        {"id": 1, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": _QUESTION, "method": "hooks/list", "params": {"cwds": [str(project)]}},
    )
    with subprocess.Popen(
        _SERVER,
        cwd=project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as server:
        assert server.stdin
        assert server.stdout
        timer = threading.Timer(_SECONDS, _end, [server.pid])
        timer.start()
        try:
            os.write(server.stdin.fileno(), msgspec.json.Encoder().encode_lines(messages))
            reply = next(filter(None, map(_answer, server.stdout)), None)
        finally:
            timer.cancel()
            _end(server.pid)
    if reply is None or not reply.result.data:
        raise IncompleteError("`codex app-server` did not list its hooks; enter /hooks in Codex")
    return reply.result.data[0]


def _answer(line: bytes) -> _Reply | None:
    with contextlib.suppress(ValueError):
        if (reply := msgspec.json.decode(line, type=_Reply)).id == _QUESTION:
            return reply
    return None


def _end(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
