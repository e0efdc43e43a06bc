"""A shell line as simple commands: where each ran, and what the exit code says of it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts.actions import Action
from sayso.gates.facts.paths import programs
from sayso.runners import Kind, kinds_of_words
from sayso.scan.shell import Command, commands

Place = tuple[int, int]
"""A step, and a position among the commands of its line. Places compare by time."""
Exit = Literal["ok", "failed", "unknown"]

_MOVING = ("cd", "pushd", "Set-Location")
_ASKING = frozenset({"--version", "--help", "--collect-only"})
_MAX_FOLDER = 1_000
_MAX_CHAIN = 50
_HERE_STRING = r"@'\r?\n"
_PIPE_STATUS = r"\$\{?(?i:pipestatus)\[\d\]\}?"


class Call(Struct, frozen=True, gc=False):
    place: Place
    command: Command
    folder: str
    """Where it ran, as far as this step tells."""
    exit: Exit = "unknown"

    @property
    def name(self) -> str:
        return self.command.name

    @property
    def args(self) -> tuple[str, ...]:
        return self.command.args

    @property
    def operands(self) -> list[str]:
        return [word for word in self.args if word and not word.startswith("-")]

    @property
    def line(self) -> str:
        return " ".join(self.command.words)

    @property
    def kinds(self) -> frozenset[Kind]:
        """The kinds of check that it names."""
        if self.name in programs("inert"):
            return frozenset()
        return kinds_of_words((self.command.path, *self.args))

    @property
    def is_inert(self) -> bool:
        """Whether it runs none of the project's code: it looks, moves files or asks a service."""
        is_condition = self.command.path == "test"
        return not self.name or self.name in programs("inert") or is_condition or self._only_asks

    @property
    def inline_script(self) -> str:
        """The program that it hands to an interpreter, as `python -c` does."""
        if self.name.rstrip("0123456789.") not in programs("interpreters"):
            return ""
        given = (text for option, text in pairwise(self.args) if re.fullmatch(r"-\w*[ce]", option))
        return next(given, self.command.stdin)

    @property
    def _only_asks(self) -> bool:
        return not _ASKING.isdisjoint(self.args)


def read_calls(action: Action) -> tuple[Call, ...]:
    if not action.command:
        return ()
    line = [_unproxied(command) for command in commands(_without_here_strings(action.command))]
    calls, folder = [], action.folder
    for position, (command, exit_) in enumerate(zip(line, _exits(action, line), strict=True)):
        calls.append(Call((action.index, position), command, folder, exit_))
        if command.name in _MOVING and command.args:
            folder = posixpath.normpath(posixpath.join(folder, command.args[-1]))[-_MAX_FOLDER:]
    return tuple(calls)


def quoted_call(line: str, kind: str) -> Call | None:
    """The command of a quoted line that names a check of this kind, or else its last."""
    calls = read_calls(Action(-1, "", "shell", "ok", "", line))
    return next((call for call in calls if kind in call.kinds), calls[-1] if calls else None)


def chained_after(call: Call, calls: Sequence[Call]) -> Iterator[Call]:
    """The calls that run only if `call` succeeds, as the tests do in `lint && test`."""
    following = calls[call.place[1] + 1 : call.place[1] + _MAX_CHAIN]
    later = [other for other in following if other.command.follows != "$("]
    is_chained = bool(later) and later[0].command.follows == "&&"
    return takewhile(lambda other: is_chained and other.command.follows in ("&&", "|"), later)


def _without_here_strings(line: str) -> str:
    """PowerShell's may hold any quotation marks, which would derail the grammar of bash."""
    opened, *rest = re.split(_HERE_STRING, line) if "\n'@" in line else [line]
    return "''".join([opened, *(part.partition("\n'@")[2] for part in rest)])


def _unproxied(command: Command) -> Command:
    """rtk runs a command and shortens its output."""
    is_wrapped = command.args[:1] in (("proxy",), ("test",), ("err",))
    words = command.args[1:] if is_wrapped else command.args
    if command.name != "rtk" or not words:
        return command
    return replace(command, name=words[0], path=words[0], args=words[1:])


def _exits(action: Action, line: Sequence[Command]) -> list[Exit]:
    exits: list[Exit] = ["unknown"] * len(line)
    own = [at for at, command in enumerate(line) if command.follows != "$("]
    deciding = list(_deciding(line, own))
    if action.status == "ok" and action.has_exit_code:
        for at in deciding:
            exits[at] = "ok"
    suspects = [at for at in deciding if line[at].name not in programs("infallible")]
    if action.status == "failed" and action.has_exit_code and len(suspects) == 1:
        exits[suspects[0]] = "failed"
    for before, at in pairwise(own):
        if line[at].name == "echo" and (told := _echoed(line[at], line[before], action.output)):
            exits[before] = told
    return exits


def _deciding(line: Sequence[Command], own: Sequence[int]) -> Iterator[int]:
    """The commands whose failure would be the exit code of the whole line."""
    following, has_pipe = None, False
    for at in reversed(own):
        if following not in (None, "&&", "|"):
            return
        has_pipe = has_pipe or following == "|"
        # The grammar takes `a && b 2>&1 | c` for `(a && b) | c`, and so hides the status of `a`.
        if following != "|" and (has_pipe or not line[at].status_hidden):
            yield at
        following = line[at].follows


def _echoed(echo: Command, before: Command, output: str) -> Exit | None:
    """What `check && echo OK` or `check; echo "exit $?"` shows of the check."""
    text = " ".join(echo.args)
    opening, mark, _ = re.sub(_PIPE_STATUS, "$?", text).partition("$?")
    if mark and opening.strip() and "$" not in opening:
        codes = re.findall(rf"(?m)^{re.escape(opening)}(\d+)", output)
        return None if len(codes) != 1 else "ok" if codes[0] == "0" else "failed"
    is_conditional = echo.follows == "&&" and before.follows != "||"
    return "ok" if is_conditional and text and f"\n{text}\n" in f"\n{output}\n" else None
