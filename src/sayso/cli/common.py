"""The options that every command takes, and the way out for its result."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import click
import msgspec

from sayso.cli.ci_logs import without_commands
from sayso.errors import InputError
from sayso.text import one_line, printable
from sayso.writing.recovery import recover

Command = Callable[..., int]

PATH = click.Path(readable=False)
"""Has the shell complete a path. Whatever opens it names the cause if it cannot."""


class Common(msgspec.Struct, frozen=True):
    config: str | None
    format: str
    output: str | None

    @property
    def to_terminal(self) -> bool:
        return self.output is None and sys.stdout.isatty()

    @property
    def color(self) -> bool:
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return self.to_terminal and not plain

    def emit(self, text: str) -> None:
        """Write a command's result to `--output`, else to stdout."""
        if self.output is None:
            text = without_commands(text, self.format)
        data = (text if text.endswith("\n") else text + "\n").encode(errors="backslashreplace")
        if self.output is None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            from sayso.change.own_output import note_output
            from sayso.writing.saving import save

            save(self.output, data)
            note_output(self.output)

    def emit_json(self, value: object) -> None:
        self.emit(msgspec.json.format(msgspec.json.encode(value), indent=2).decode())


def say(message: str) -> None:
    """Tell the person how the work is going, apart from the result."""
    click.echo(without_commands(one_line(message, 400)), err=True)


def common_options(*formats: str) -> Callable[[Command], Command]:
    """Add the common options; the first of `formats` is the default.

    The command gets them as a `Common`, and runs in the folder that `-C` names. As in git,
    every relative path is then taken from there.
    """

    def decorate(function: Command) -> Command:
        @click.option(
            "--config", type=PATH, metavar="FILE", help="Read settings from this file alone."
        )
        @click.option(
            "-C", "folder", type=PATH, metavar="DIR", help="Run as if started in this folder."
        )
        @click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            default=formats[0],
            show_default=True,
            help="How to write the result.",
        )
        @click.option(
            "--output", type=PATH, metavar="FILE", help="Write the result here, not to stdout."
        )
        @functools.wraps(function)
        def wrapper(
            config: str | None, folder: str | None, format: str, output: str | None, **rest: Any
        ) -> int:
            if folder:
                os.chdir(folder)
            for account in recover("."):
                click.echo(f"sayso: {printable(account)}", err=True)
            if output == "-":
                output = None
            if output:
                _require_writable(output)
            return function(Common(config, format, output), **rest)

        return wrapper

    return decorate


def _require_writable(output: str) -> None:
    # Known before the work starts, a wrong path costs no review.
    if os.path.isdir(output):
        raise InputError(f"cannot write {output}: it is a folder")
    if not os.path.isdir(os.path.dirname(output) or "."):
        raise InputError(f"cannot write {output}: its folder does not exist")
