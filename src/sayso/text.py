"""Text from outside: decoding it as people save it, and showing it without its powers."""

import io
import os
import re
import time
from collections.abc import Sequence

from sayso.errors import InputError

MEBIBYTE = 1 << 20

_MARKED = ("utf-8-sig", "utf-16", "utf-32")
# The fewer the candidates, the less text it takes to tell them apart.
_ENCODINGS = ("utf-8", *_MARKED, "cp1252", "cp932", "gb18030", "cp949")
# The middle of a long run of ASCII, in steps that keep wider code units aligned.
_ASCII_STRETCH = rb"(?<=[\x01-\x7f]{4})(?:[\x01-\x7f]{4}(?=[\x01-\x7f]{4}))++"
# Control characters but tab and newline, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def encoding_of(data: bytes) -> str:
    """The codec for a file that a person saved. What a program wrote as UTF-8 needs no guess."""
    import chardet  # it takes longer to load than the hook takes to run

    sample = re.sub(_ASCII_STRETCH, b"", data)  # or code would drown out its few comments
    found = chardet.detect(
        sample,
        include_encodings=_ENCODINGS,
        max_bytes=len(sample) + 1,
        compat_names=False,
        prefer_superset=False,
    )
    return found["encoding"] or "utf-8"  # it names none for binary data


def decode(data: bytes) -> str:
    """The text of a file that a person saved. Never fails."""
    return data.decode(encoding_of(data), "replace")


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark at the start of `data` names."""
    encoding = encoding_of(data[:4])
    return encoding if encoding in _MARKED else None


def read_bytes(path: str | os.PathLike[str], *, limit: int) -> bytes:
    """A file that the user named, or an `InputError` that says why not."""
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if too_large or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MEBIBYTE} MiB")
    return data


def open_text(path: str | os.PathLike[str]) -> io.TextIOWrapper:
    """For reading a line at a time. The encoding is that of its first mebibyte."""
    with open(path, "rb") as raw:
        encoding = encoding_of(raw.read(MEBIBYTE))
    return open(path, encoding=encoding, errors="replace")


def encodable(text: str) -> str:
    """`text` without the half characters that an argument or a path in another encoding leaves."""
    return text.encode(errors="replace").decode()


def split_lines(text: str) -> list[str]:
    """Lines as git and editors number them; `str.splitlines` also splits at form feeds."""
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal spelled out."""
    if text.replace("\n", "").isprintable():  # spares the hook compiling the pattern
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    """`text` on one printable line of at most `limit` characters."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def utc_timestamp(seconds: float | None = None) -> str:
    """The time `seconds` after the epoch, or now, in ISO 8601."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """For example "1 file" and "2 files"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], limit: int = 10) -> str:
    """The first `limit` of `names`, and how many more there are."""
    more = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {more:,} more" if more > 0 else "")
