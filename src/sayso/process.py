"""Runs another program so that it cannot hang sayso, flood it or outlive it."""

import contextlib
import marshal
import os
import selectors
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayso.errors import CancelledError
from sayso.text import MEBIBYTE

Limit = Literal["time", "output"]

_SUPERVISOR = os.path.join(os.path.dirname(__file__), "supervisor.py")
_POLL_SECONDS = 0.05
_CHUNK = 1 << 16


class Finished(Struct, frozen=True):
    exit_code: int
    stdout: bytes
    stderr: bytes
    seconds: float
    stopped_by: Limit | None


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
    """Run `argv`. It and all that it starts are gone when this returns, raises or is killed.

    Raises `OSError` if the program cannot start, and `CancelledError` once `cancel` is set.
    """
    started = time.monotonic()
    order = (list(map(os.fspath, argv)), dict(os.environ if env is None else env), float(timeout))
    line, far_end = socket.socketpair()
    with line:
        with far_end:
            supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, str(far_end.fileno())],
                cwd=cwd,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        with supervisor:
            try:
                line.sendall(marshal.dumps(order))
                with selectors.DefaultSelector() as selector:
                    pipes = _Pipes(supervisor, stdin, selector)
                    flooded = _floods(supervisor, pipes, output_limit, cancel)
            finally:
                answers = _dismiss(line)
    if "failed" in answers:
        raise OSError(answers["failed"], os.strerror(answers["failed"]), argv[0])
    return Finished(
        answers.get("exited", -signal.SIGKILL),
        bytes(pipes.stdout),
        bytes(pipes.stderr),
        time.monotonic() - started,
        "output" if flooded else "time" if "late" in answers else None,
    )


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


def _floods(
    supervisor: subprocess.Popen[bytes],
    pipes: _Pipes,
    output_limit: int,
    cancel: threading.Event | None,
) -> bool:
    """Serve the pipes until the program ends; true if its output passes the limit first."""
    while True:
        if cancel and cancel.is_set():
            raise CancelledError("cancelled")
        if len(pipes.stdout) + len(pipes.stderr) > output_limit:
            return True
        if supervisor.poll() is not None:
            # What it could not end may hold the pipes open, so do not wait for their end.
            if not pipes.pump(0):
                return False
        elif pipes.closed:
            with contextlib.suppress(subprocess.TimeoutExpired):
                supervisor.wait(_POLL_SECONDS)
        else:
            pipes.pump(_POLL_SECONDS)


def _dismiss(line: socket.socket) -> dict[str, int]:
    """Have the supervisor end what still runs, and return all that it said."""
    with contextlib.suppress(OSError):  # it has gone already
        line.shutdown(socket.SHUT_WR)
    with line.makefile() as said:
        answers = {word: int(number) for word, number in map(str.split, said)}
    if "started" in answers and "exited" not in answers:  # the supervisor itself was killed
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(answers["started"], signal.SIGKILL)
    return answers
