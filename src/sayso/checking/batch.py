"""Checks a stream of runs, one a line: in order, on all cores, in flat memory."""

import codecs
import functools
import select
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from io import BufferedReader

from msgspec import Struct, structs

from sayso.checking.pool import process_pool
from sayso.checking.single import Check
from sayso.errors import FAILED, INCOMPLETE, PASSED, REFUSED, InputError, SaysoError
from sayso.gates.results import CheckResult
from sayso.process import cores
from sayso.runs import Run
from sayso.runs.batches import require_batch, run_on_line
from sayso.runs.decoding import decode_json, opens_as_json
from sayso.runs.document import run_id
from sayso.text import MEBIBYTE, marked_encoding

MAX_LINE_BYTES = 256 * MEBIBYTE
_BLOCK_BYTES = 256 * 1024


class BadLine(Struct, frozen=True, kw_only=True):
    """A line that could not be checked, which is never a pass."""

    id: str | None
    passed: bool = False
    line: int
    error: str
    exit_code: int


Answer = CheckResult | BadLine
_Chunk = tuple[int, bytes | None]
"""The number of its first line, and whole lines; or None for one line that is too long."""


class BatchTotals(Struct):
    passed: int = 0
    failed: int = 0
    refused: int = 0
    incomplete: int = 0

    def count(self, answer: Answer) -> None:
        if isinstance(answer, BadLine):
            self.refused += answer.exit_code == REFUSED
            self.incomplete += answer.exit_code != REFUSED
        else:
            self.passed += answer.passed
            self.failed += not answer.passed

    @property
    def exit_code(self) -> int:
        if self.refused:
            return REFUSED
        return FAILED if self.failed else INCOMPLETE if self.incomplete else PASSED


def check_batch(stream: BufferedReader, check: Check) -> Iterator[Answer]:
    """An answer for each line that is not blank. `check` must be picklable."""
    check(Run())  # wrong settings are refused once, not on every line
    work = functools.partial(_check_chunk, check)
    chunks = _chunks(_utf8_blocks(stream))
    # A small batch is done before a pool would have started.
    is_opening = True
    for chunk in chunks:
        if is_opening and (lines := chunk[1]) and lines.strip():
            require_batch(lines)
            is_opening = False
        yield from work(chunk)
        if _has_input(stream) and stream.peek(1):
            break
    else:
        return
    workers = cores()
    pending: deque[Future[list[Answer]]] = deque()
    with process_pool(workers) as pool:
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            # A writer may wait for its answers before it sends more.
            while pending and (len(pending) > 4 * workers or not _has_input(stream)):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _check_chunk(check: Check, chunk: _Chunk) -> list[Answer]:
    first, data = chunk
    if data is None:
        limit = MAX_LINE_BYTES // MEBIBYTE
        return [_bad(b"", first, InputError(f"the line is longer than the limit of {limit} MiB"))]
    lines = enumerate(data.split(b"\n"), first)
    return [_check_line(check, line, number) for number, line in lines if line.strip()]


def _check_line(check: Check, line: bytes, number: int) -> Answer:
    try:
        result = check(run_on_line(line))
    except Exception as error:  # one run must not cost the rest their answers
        return _bad(line, number, error)
    return result if result.id is not None else structs.replace(result, id=f"line {number}")


def _bad(line: bytes, number: int, error: Exception) -> BadLine:
    try:
        name = run_id(decode_json(line))
    except InputError:
        name = None
    if isinstance(error, SaysoError):
        return BadLine(id=name, line=number, error=str(error), exit_code=error.exit_code)
    return BadLine(id=name, line=number, error=f"internal error: {error!r}", exit_code=INCOMPLETE)


def _utf8_blocks(stream: BufferedReader) -> Iterator[bytes]:
    opening = stream.peek(4)
    encoding = None if opens_as_json(opening) else marked_encoding(opening)
    blocks = iter(lambda: stream.read1(_BLOCK_BYTES), b"")
    return map(str.encode, codecs.iterdecode(blocks, encoding, "replace")) if encoding else blocks


def _chunks(blocks: Iterator[bytes]) -> Iterator[_Chunk]:
    number, partial, too_long = 1, bytearray(), False
    for block in blocks:
        if too_long and b"\n" in block:
            yield number, None
            number, block, too_long = number + 1, block.partition(b"\n")[2], False
        if too_long:
            continue
        lines, newline, rest = block.rpartition(b"\n")
        if newline:
            yield number, bytes(partial + lines)
            number += lines.count(b"\n") + 1
            partial.clear()
        partial += rest
        if too_long := len(partial) > MAX_LINE_BYTES:
            partial.clear()
    if partial or too_long:
        yield number, None if too_long else bytes(partial)


def _has_input(stream: BufferedReader) -> bool:
    return bool(select.select([stream], [], [], 0)[0])
