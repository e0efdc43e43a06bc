"""Turns a finished process into a record, and keeps records for reuse."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from sayso.process import Finished
from sayso.proof.model import Cache, Execution
from sayso.runners import Reading, read_output
from sayso.runners.lines import plain
from sayso.scan.secrets import mask

KEPT_CHARACTERS = 6_000
# Masked before the cut, so that the cut cannot part a secret from what marks it as one.
_MASKED_CHARACTERS = 8 * KEPT_CHARACTERS
_FORMAT = 3


def printed(done: Finished, copy: Path) -> str:
    """The output as plain text, with paths that are the same in every copy."""
    text = plain(done.stdout.decode(errors="replace"))
    return text.replace(f"file://{copy}/", "").replace(f"{copy}/", "").replace(str(copy), ".")


def record(done: Finished, text: str, command: str) -> Execution:
    tail = mask(text[-_MASKED_CHARACTERS:])
    return Execution(
        exit_code=done.exit_code,
        output=tail if len(tail) <= KEPT_CHARACTERS else "…" + tail[-KEPT_CHARACTERS:],
        readings=tuple(map(_masked, read_output(text, command))),
        seconds=round(done.seconds, 3),
        stopped_by=done.stopped_by,
    )


def _masked(reading: Reading) -> Reading:
    failures = mask("\n".join(reading.failures)).split("\n") if reading.failures else ()
    return replace(reading, summary=mask(reading.summary), failures=tuple(failures))


class Records(msgspec.Struct, frozen=True):
    """Executions by tree id, for as long as the settings allow."""

    cache: Cache | None
    hours: float

    def reuse(self, tree: str, inputs: object, run: Callable[[], Execution]) -> Execution:
        """The stored result of the same `inputs` on `tree`, or else that of `run`."""
        if self.cache is None:
            return run()
        digest = hashlib.sha256(repr((_FORMAT, inputs)).encode(errors="replace")).hexdigest()
        key = f"proof/{tree}/{digest[:32]}"
        if stored := self._load(self.cache.get(key)):
            return replace(stored, reused=True)
        execution = run()
        # A missing program or a time-out says more about the machine than about the tree.
        if execution.exit_code not in (None, 126, 127) and not execution.stopped_by:
            self.cache.put(key, msgspec.json.encode((time.time(), execution)).decode())
        return execution

    def _load(self, value: str | None) -> Execution | None:
        try:
            made, execution = msgspec.json.decode(value or "", type=tuple[float, Execution])
        except msgspec.DecodeError:
            return None
        return execution if time.time() - made < self.hours * 3600 else None
