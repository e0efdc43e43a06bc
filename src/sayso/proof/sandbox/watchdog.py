"""Adds up a sandbox's memory and processes from outside, and ends it past a limit.

The kernel's limits are for one process, and only make a call fail. These are for all of them.

They are summed every 50 ms.
"""

import contextlib
import os
import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from sayso.config.proof import SandboxLimits
from sayso.text import MEBIBYTE

Breach = Literal["memory", "processes"]

_POLL_SECONDS = 0.05
# Fields of /proc/PID/stat, counted from the one after the program's name.
_PARENT, _THREADS, _RESIDENT_PAGES = 1, 17, 21


@contextlib.contextmanager
def watching(id_file: Path, limits: SandboxLimits) -> Iterator[list[Breach]]:
    """Watch the child whose id comes to stand in `id_file`. The list gets the limit it passed."""
    breaches: list[Breach] = []
    over = threading.Event()

    def watch() -> None:
        while not breaches and not over.wait(_POLL_SECONDS):
            with contextlib.suppress(OSError, ValueError):  # not started yet, or gone already
                root = int(id_file.read_text())
                if breach := _breach(root, limits):
                    breaches.append(breach)
                    os.kill(root, signal.SIGKILL)

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield breaches
    finally:
        over.set()
        thread.join()


def _breach(root: int, limits: SandboxLimits) -> Breach | None:
    children: dict[int, list[tuple[int, list[bytes]]]] = defaultdict(list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            fields = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()
            children[int(fields[_PARENT])].append((int(name), fields))
    started = (child for supervisor, _ in children[os.getpid()] for child in children[supervisor])
    family = [process for process in started if process[0] == root]
    for process_id, _ in family:
        family.extend(children.pop(process_id, ()))
    if sum(int(fields[_THREADS]) for _, fields in family) > limits.processes:
        return "processes"
    pages = sum(int(fields[_RESIDENT_PAGES]) for _, fields in family)
    return "memory" if pages * os.sysconf("SC_PAGE_SIZE") > limits.memory_mb * MEBIBYTE else None
