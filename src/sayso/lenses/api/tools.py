"""The tools that a model gets. Each works inside the copy alone, and shows no secret.

A tool's docstring is its description to the model, and its fields are its arguments.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import re2
from msgspec import Struct

from sayso.errors import InputError
from sayso.lenses.model import Task
from sayso.scan.key_blocks import MASK_OPENING
from sayso.scan.secrets import mask
from sayso.text import MEBIBYTE, decode, encodable, marked_encoding, read_bytes, split_lines

MAX_FILE_BYTES = 8 * MEBIBYTE
MAX_OUTPUT = 40_000
_MAX_LINE = 2_000


class Tool(Struct, frozen=True):
    def run(self, copy: Path) -> str:
        raise NotImplementedError


class ReadFile(Tool, frozen=True):
    """Read a file of the repository, with line numbers, from start_line on."""

    path: str
    start_line: int = 1

    def run(self, copy: Path) -> str:
        lines = enumerate(split_lines(mask(_text(_inside(copy, self.path)))), 1)
        wanted = (f"{number}\t{line}" for number, line in lines if number >= self.start_line)
        return _bounded(wanted, "read on with start_line")


class Search(Tool, frozen=True):
    """Find the lines that match a regular expression (RE2), in a file or all below a folder."""

    pattern: str
    path: str = "."

    def run(self, copy: Path) -> str:
        return _bounded(self._hits(copy), "narrow the search")

    def _hits(self, copy: Path) -> Iterator[str]:
        options = re2.Options()
        options.log_errors = False
        try:
            expression = re2.compile(f"(?m){self.pattern}", options)
        except re2.error as error:
            raise InputError("the pattern is not a regular expression in RE2 syntax") from error
        for file in _files(_inside(copy, self.path)):
            try:
                text = _text(file).replace("\r\n", "\n")
            except InputError:
                continue
            # Masking is slow, but a hit must not tell what a secret holds.
            if expression.search(text):
                for number, line in enumerate(split_lines(mask(text)), 1):
                    if expression.search(line):
                        yield f"{file.relative_to(copy)}:{number}:{line}"


class ListFiles(Tool, frozen=True):
    """List the files below a folder of the repository."""

    path: str = "."

    def run(self, copy: Path) -> str:
        names = (str(file.relative_to(copy)) for file in _files(_inside(copy, self.path)))
        return _bounded(names, "list a folder further down")


class EditFile(Tool, frozen=True):
    """Replace the text `old`, which must occur exactly once in the file, with `new`."""

    path: str
    old: str
    new: str

    def run(self, copy: Path) -> str:
        file = _inside(copy, self.path)
        data = read_bytes(file, limit=MAX_FILE_BYTES)
        old, new = self.old.encode(), _unmasked(self.new).encode()
        if b"\r\n" in data:
            old, new = (text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for text in (old, new))
        if data.count(old) != 1:
            raise InputError(f"`old` occurs {data.count(old)} times, and must occur once")
        file.write_bytes(data.replace(old, new))
        return "Edited."


class WriteFile(Tool, frozen=True):
    """Create a file, or replace all of its text."""

    path: str
    text: str

    def run(self, copy: Path) -> str:
        file, data = _inside(copy, self.path), _unmasked(self.text).encode()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        return "Written."


_READING: dict[str, type[Tool]] = {"read_file": ReadFile, "search": Search, "list_files": ListFiles}
_EDITING: dict[str, type[Tool]] = {"edit_file": EditFile, "write_file": WriteFile}


def tools_for(task: Task) -> dict[str, type[Tool]]:
    return {**_READING, **_EDITING} if task == "fix" else _READING


def call(name: str, arguments: str, task: Task, copy: Path) -> str:
    """The output of a tool. A mistake is the model's to mend, so it is output too."""
    tools = tools_for(task)
    if name not in tools:
        return f"Error: the tools are {', '.join(tools)}"
    try:
        return msgspec.json.decode(arguments, type=tools[name], strict=False).run(copy.resolve())
    except (InputError, OSError, ValueError, RecursionError) as error:
        return f"Error: {error}"


def _inside(copy: Path, path: str) -> Path:
    resolved = Path(os.path.realpath(copy / path))
    if not resolved.is_relative_to(copy):
        raise InputError("that path is outside the repository")
    return resolved


def _files(top: Path) -> Iterator[Path]:
    if not top.exists():
        raise InputError("there is no such file or folder")
    if top.is_file():
        yield top
    for folder, below, names in os.walk(top):
        below.sort()
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if not file.is_symlink())


def _text(file: Path) -> str:
    data = read_bytes(file, limit=MAX_FILE_BYTES)
    if b"\0" in data and not marked_encoding(data):
        raise InputError("that is a binary file")
    return decode(data)


def _unmasked(text: str) -> str:
    if MASK_OPENING in text:
        raise InputError("that would write a mask over a secret; edit the lines around it")
    return text


def _bounded(lines: Iterable[str], advice: str) -> str:
    shown, size = [], 0
    for line in lines:
        shown.append(line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]} [line cut]")
        size += len(shown[-1]) + 1
        if size > MAX_OUTPUT:
            shown.append(f"[cut here: {advice}]")
            break
    # A file's name may be in any encoding.
    return encodable("\n".join(shown)) or "Nothing."
