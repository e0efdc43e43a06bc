"""The `sayso` group, and the one place that turns errors into messages and exit codes."""

import importlib
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

import click

from sayso.cli import commands
from sayso.cli.ci_logs import without_commands
from sayso.cli.jobs import JOBS
from sayso.errors import INCOMPLETE, INTERRUPTED, REFUSED, SaysoError
from sayso.text import printable


class _LazyGroup(click.Group):
    """Imports a command only when it is called, so that none pays for another's imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])
        return sorted(n[:-3].replace("_", "-") for n in files if n.endswith(".py") and n[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(len(name) for names in JOBS.values() for name in names)
        for job, names in JOBS.items():
            found = filter(None, (self.get_command(ctx, name) for name in names))
            rows = [(f"{each.name:<{width}}", each.get_short_help_str(80)) for each in found]
            with formatter.section(job):
                formatter.write_dl(rows)


@click.group("sayso", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sayso", message="sayso %(version)s")
def app() -> None:
    """An independent check of what a coding agent said and changed.

    \b
    New here? Run `sayso init`. `sayso COMMAND --help` explains a command.
    Exit codes: 0 passed, 1 failed, 2 bad or refused call, 3 incomplete.
    """


def run() -> NoReturn:
    """Run the command in `sys.argv`, and exit with the code that it returns."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    try:
        sys.exit(app.main(prog_name="sayso", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(REFUSED)
    except (click.Abort, KeyboardInterrupt):
        _stop("interrupted", INTERRUPTED)
    except SaysoError as error:
        _stop(str(error), error.exit_code)
    except OSError as error:
        _stop(f"{error.filename}: {error.strerror}" if error.filename else str(error), REFUSED)
    except Exception as error:
        if os.environ.get("SAYSO_DEBUG"):
            raise
        _stop(f"internal error: {error!r}. SAYSO_DEBUG=1 shows where.", INCOMPLETE)


def _interrupt(number: int, frame: FrameType | None) -> None:
    # As an exception, the signal passes through the code that ends children and removes copies.
    raise KeyboardInterrupt


def _stop(message: str, exit_code: int) -> NoReturn:
    click.echo(without_commands(f"sayso: {printable(message)}"), err=True)
    sys.exit(exit_code)
