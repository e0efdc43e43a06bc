"""Just enough of MCP over stdio to call a tool: the SDK takes seconds to import."""

import contextlib
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from sayso.store.memory.graph import GraphError
from sayso.text import MEBIBYTE, one_line

_PROTOCOL_VERSION = "2025-06-18"
_MAX_MESSAGE_BYTES = 512 * MEBIBYTE
_CHUNK = 1 << 16
_GRACE_SECONDS = 0.5


class ServerError(GraphError):
    """The server did not start, did not answer, or refused a call."""


class _Message(msgspec.Struct):
    id: int | str | None = None
    method: str | None = None
    result: msgspec.Raw = msgspec.Raw(b"null")
    error: dict[str, Any] | None = None


class _Content(msgspec.Struct):
    text: str = ""


class _ToolResult(msgspec.Struct, rename="camel"):
    content: tuple[_Content, ...] = ()
    is_error: bool = False


class Connection:
    """A running server. Calls go one at a time: of those that overlap, it keeps only one."""

    def __init__(
        self, argv: Sequence[str], *, env: Mapping[str, str], umask: int, patience: float
    ) -> None:
        try:
            self._child = subprocess.Popen(
                argv,
                env=env,
                umask=umask,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise ServerError(f"cannot start {argv[0]}: {error.strerror}") from error
        assert self._child.stdin
        assert self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout
        os.set_blocking(self._input.fileno(), False)
        self._patience = patience
        self._unsent, self._unread = bytearray(), bytearray()
        self._last_id = 0

    def greet(self) -> None:
        client = {"name": "sayso", "version": "1"}
        hello = {"protocolVersion": _PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client}
        self._request("initialize", hello)
        self._queue(method="notifications/initialized")

    def call(self, tool: str, **arguments: object) -> str:
        """The text of the tool's answer."""
        answer = self._request("tools/call", {"name": tool, "arguments": arguments})
        try:
            result = msgspec.json.decode(answer, type=_ToolResult)
        except ValueError as error:
            raise ServerError(f"{tool} gave no tool result: {error}") from error
        text = "".join(part.text for part in result.content)
        if result.is_error:
            raise ServerError(f"{tool} failed: {one_line(text)}")
        return text

    def close(self) -> None:
        self._input.close()
        self._output.close()
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(_GRACE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()

    def _queue(self, **message: object) -> None:
        self._unsent += msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n"

    def _request(self, method: str, params: object) -> msgspec.Raw:
        self._last_id += 1
        self._queue(id=self._last_id, method=method, params=params)
        deadline = time.monotonic() + self._patience
        while True:
            try:
                message = msgspec.json.decode(self._next_line(deadline), type=_Message)
            except (ValueError, RecursionError):
                continue  # a launcher's chatter
            if message.method == "ping":
                self._queue(id=message.id, result={})
            elif message.method is None and message.id == self._last_id:
                break
        # All calls share one allowance, so a slow server cannot add up to a long wait.
        self._patience = deadline - time.monotonic()
        if message.error:
            raise ServerError(f"{method} failed: {one_line(str(message.error.get('message')))}")
        return message.result

    def _next_line(self, deadline: float) -> bytearray:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if searched > _MAX_MESSAGE_BYTES:
                raise ServerError("its answer has no end")
            self._exchange(deadline)
        line = self._unread[:end]
        del self._unread[: end + 1]
        return line

    def _exchange(self, deadline: float) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            if self._unsent:
                selector.register(self._input, selectors.EVENT_WRITE)
            wait = deadline - time.monotonic()
            ready = [key.fileobj for key, _ in selector.select(wait)] if wait > 0 else []
        if not ready:
            raise ServerError("it did not answer in time")
        if self._input in ready:
            try:
                del self._unsent[: os.write(self._input.fileno(), self._unsent[:_CHUNK])]
            except BrokenPipeError as error:
                raise ServerError("it stopped before it answered") from error
        if self._output in ready:
            if not (chunk := os.read(self._output.fileno(), _CHUNK)):
                raise ServerError("it stopped before it answered")
            self._unread += chunk
