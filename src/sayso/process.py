"""Runs another program so that it cannot hang sayso, flood it or outlive it."""

import contextlib
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayso.errors import CancelledError
from sayso.text import MEBIBYTE

Limit = Literal["time", "output"]

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2.0
_CHUNK = 1 << 16


class Finished(Struct, frozen=True):
    exit_code: int
    stdout: bytes
    stderr: bytes
    seconds: float
    stopped_by: Limit | None


def run(
    argv: Sequence[str],
    *,
    cwd: Path,
    timeout: float,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    merge_stderr: bool = False,
    output_limit: int = 64 * MEBIBYTE,
    cancel: threading.Event | None = None,
) -> Finished:
    """Run `argv` in a process group of its own, which is gone when this returns or raises.

    Raises `OSError` if the program cannot start, and `CancelledError` once `cancel` is set.
    """
    started = time.monotonic()
    with subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
        start_new_session=True,
    ) as child:
        try:
            with selectors.DefaultSelector() as selector:
                pipes = _Pipes(child, stdin, selector)
                stopped_by = _watch(child, pipes, started + timeout, output_limit, cancel)
        finally:
            _end_group(child)
    seconds = time.monotonic() - started
    return Finished(child.returncode, bytes(pipes.stdout), bytes(pipes.stderr), seconds, stopped_by)


class _Pipes:
    """Feeds a child's input and collects its output, without ever blocking on either."""

    def __init__(
        self, child: subprocess.Popen[bytes], stdin: bytes, selector: selectors.BaseSelector
    ) -> None:
        assert child.stdin
        self.stdout, self.stderr = bytearray(), bytearray()
        self._stdin, self._unsent, self._selector = child.stdin, memoryview(stdin), selector
        os.set_blocking(child.stdin.fileno(), False)
        selector.register(child.stdin, selectors.EVENT_WRITE)
        for pipe, collected in ((child.stdout, self.stdout), (child.stderr, self.stderr)):
            if pipe:
                selector.register(pipe, selectors.EVENT_READ, collected)

    @property
    def closed(self) -> bool:
        return not self._selector.get_map()

    def pump(self, wait: float) -> bool:
        """Move what can be moved; false if nothing could."""
        ready = self._selector.select(wait)
        for key, _ in ready:
            if key.fileobj is self._stdin:
                self._send()
            elif chunk := os.read(key.fd, _CHUNK):
                key.data.extend(chunk)
            else:
                self._selector.unregister(key.fileobj)
        return bool(ready)

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent[:_CHUNK]) :]
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        if not self._unsent:
            self._selector.unregister(self._stdin)
            self._stdin.close()


def _watch(
    child: subprocess.Popen[bytes],
    pipes: _Pipes,
    deadline: float,
    output_limit: int,
    cancel: threading.Event | None,
) -> Limit | None:
    while True:
        if cancel and cancel.is_set():
            raise CancelledError("cancelled")
        if len(pipes.stdout) + len(pipes.stderr) > output_limit:
            return "output"
        if child.poll() is not None:
            # A helper that it left behind may hold the pipes open, so do not wait for their end.
            _signal_group(child, signal.SIGKILL)
            if not pipes.pump(0):
                return None
        elif time.monotonic() > deadline:
            return "time"
        elif pipes.closed:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
        else:
            pipes.pump(_POLL_SECONDS)


def _end_group(child: subprocess.Popen[bytes]) -> None:
    # SIGTERM first: agent CLIs then end the children that they put in groups of their own.
    try:
        _signal_group(child, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        _signal_group(child, signal.SIGKILL)
        child.wait()


def _signal_group(child: subprocess.Popen[bytes], number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)
