"""The records in a file, whether it holds one JSON document or one a line."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice, takewhile
from typing import Any, BinaryIO, TypeVar

import msgspec

from sayso.errors import InputError
from sayso.runs.decoding import Json, as_utf8, decode_json, decode_written_json, tables
from sayso.text import MEBIBYTE, read_bytes

MAX_TRANSCRIPT_BYTES = 1024 * MEBIBYTE
_TELLING_RECORDS = 200
_BUFFER_BYTES = 64 * 1024

Record = TypeVar("Record")


class Source:
    def __init__(self, data: bytes | None, path: str | None = None) -> None:
        """Without `data`, `path` is a file of UTF-8 lines that is never held in memory whole."""
        self.path = path
        self.damaged_lines = 0
        self.half_written = False
        """The last line is not whole, as when the host is still writing it."""
        self._start = 0
        self._size: int | None = None
        self._data = data and _plain_lines(data)
        self._document: list[Any] | None = None
        if self._data is not None and not _has_a_record_a_line(self._lines()):
            document = decode_written_json(self._data)
            self._document = document if isinstance(document, list) else [document]

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Source":
        name = os.fspath(path)
        data = None if _can_stream(name) else read_bytes(name, limit=MAX_TRANSCRIPT_BYTES)
        try:
            return cls(data, name)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error

    def tail(self, mark: bytes, count: int) -> "Source | None":
        """The last lines, which hold `mark` about `count` times; None if that spares too little."""
        if self._data is not None or not self.path:
            return None
        with open(self.path, "rb") as file:
            start = _start_of_tail(file, mark, count)
        if not start:
            return None
        tail = Source(None, self.path)
        tail._start = start
        return tail

    @property
    def is_tail(self) -> bool:
        return self._start > 0

    def head(self, size: int) -> "Source":
        """The lines within the first `size` bytes."""
        import copy  # here, as the hook never needs it

        head = copy.copy(self)
        head._size = size
        return head

    def opening(self) -> Iterator[Json]:
        """The first records: enough to tell the format."""
        return islice(self.records(), _TELLING_RECORDS)

    def records(self) -> Iterator[Json]:
        return self.records_as(dict)

    def records_as(self, kind: type[Record]) -> Iterator[Record]:
        """As a struct, a record costs nothing for the fields that `kind` leaves out."""
        if self._document is not None:
            yield from (msgspec.convert(record, kind) for record in tables(self._document))
            return
        self.damaged_lines, self.half_written = 0, False
        decode = msgspec.json.Decoder(kind).decode
        for line in self._lines():
            self.damaged_lines += self.half_written
            try:
                record: Record | None = decode(line)
            except (ValueError, RecursionError):
                record = _second_try(line, kind)
            self.half_written = record is None
            if record is not None:
                yield record

    def _lines(self) -> Iterator[bytes]:
        if self._data is not None:
            yield from self._lines_in(io.BytesIO(self._data))
        elif self.path:
            with open(self.path, "rb", buffering=_BUFFER_BYTES) as file:
                file.seek(self._start)
                yield from self._lines_in(file)

    def _lines_in(self, file: BinaryIO) -> Iterator[bytes]:
        lines = filterfalse(bytes.isspace, file)
        size = self._size
        return lines if size is None else takewhile(lambda _: file.tell() <= size, lines)


def _start_of_tail(file: BinaryIO, mark: bytes, count: int) -> int:
    """0 unless it lies in the second half of the file."""
    size = file.seek(0, os.SEEK_END)
    for start in range(size - _BUFFER_BYTES, max(size // 2, MEBIBYTE), -_BUFFER_BYTES):
        file.seek(start)
        part = file.read(_BUFFER_BYTES)
        count -= part.count(mark)
        if count < 0:
            spare = part.split(mark, -count)[-1]
            return file.seek(start + len(part) - len(spare)) + len(file.readline())
    return 0


def _plain_lines(data: bytes) -> bytes:
    data = as_utf8(data)
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _can_stream(path: str) -> bool:
    try:
        if not _BUFFER_BYTES < os.path.getsize(path) <= MAX_TRANSCRIPT_BYTES:
            return False
        with open(path, "rb") as file:
            first = file.readline(_BUFFER_BYTES)
    except OSError:  # reading it whole will name the cause
        return False
    return first.startswith(b'{"') and _second_try(first, dict) is not None


def _has_a_record_a_line(content: Iterable[bytes]) -> bool:
    lines = list(islice(content, 3))
    if not lines:
        raise InputError("the file is empty")
    if lines[0].lstrip().startswith((b"[", b"{")):
        is_closed = lines[0].rstrip().endswith(b"}")
        return len(lines) > 1 and is_closed and _second_try(lines[0], dict) is not None
    # The first line is a comment, or was cut by `tail -c`.
    return len(lines) == 3 and all(_second_try(line, dict) for line in lines[1:])


def _second_try(line: bytes, kind: type[Record]) -> Record | None:
    try:
        return msgspec.convert(decode_json(as_utf8(line)), kind)
    except (InputError, msgspec.ValidationError):
        return None


def read_stream(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_TRANSCRIPT_BYTES + 1)
    if len(data) > MAX_TRANSCRIPT_BYTES:
        limit = MAX_TRANSCRIPT_BYTES // MEBIBYTE
        raise InputError(f"the input is larger than the limit of {limit} MiB")
    return data


def helper_source(path: str) -> Source | None:
    """A subagent's file; None if it is gone or has nothing in it yet."""
    try:
        return Source.open(path)
    except InputError:
        return None


def files_in(folder: str, suffixes: str | tuple[str, ...] = ".jsonl") -> list[str]:
    """At any depth."""
    return sorted(
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(suffixes)
    )


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def opening_records(path: str) -> Iterator[Json]:
    """The first records of a file, without reading the rest."""
    try:
        with open(path, "rb") as file:
            yield from filter(None, (_second_try(x, dict) for x in islice(file, _TELLING_RECORDS)))
    except OSError:
        return
