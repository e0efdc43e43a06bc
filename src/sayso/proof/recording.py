"""Turns a finished process into a record, and keeps records for reuse."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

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

T = TypeVar("T")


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
    """Results by tree id, for as long as the settings allow."""

    cache: Cache | None
    hours: float

    def reuse(self, tree: str, inputs: object, run: Callable[[], Execution]) -> Execution:
        """The stored result of the same `inputs` on `tree`, or else that of `run`."""
        if stored := self.load(tree, inputs, Execution):
            return replace(stored, reused=True)
        execution = run()
        # A missing program or a time-out says more about the machine than about the tree.
        if execution.exit_code not in (None, 126, 127) and not execution.stopped_by:
            self.store(tree, inputs, execution)
        return execution

    def load(self, tree: str, inputs: object, kind: type[T]) -> T | None:
        value = self.cache.get(_key(tree, inputs)) if self.cache is not None else None
        try:
            made, result = msgspec.json.decode(value or "", type=tuple[float, msgspec.Raw])
            is_fresh = time.time() - made < self.hours * 3600
            return msgspec.json.decode(result, type=kind) if is_fresh else None
        except msgspec.DecodeError:
            return None

    def store(self, tree: str, inputs: object, result: object) -> None:
        if self.cache is not None:
            self.cache.put(_key(tree, inputs), msgspec.json.encode((time.time(), result)).decode())


def _key(tree: str, inputs: object) -> str:
    digest = hashlib.sha256(repr((_FORMAT, inputs)).encode(errors="replace")).hexdigest()
    return f"proof/{tree}/{digest[:32]}"
