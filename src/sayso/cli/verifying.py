"""Runs a verification for `verify` and `review`: progress to stderr, the report to stdout."""

import contextlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator

from sayso.cli.common import Common, say
from sayso.text import one_line
from sayso.verify.model import Options, Report
from sayso.verify.project import Project
from sayso.verify.verification import verify

_WIDEST = 110


def run_and_report(common: Common, project: Project, options: Options) -> int:
    with _progress() as progress:
        report = verify(project, options, progress=progress)
    _emit(common, report)
    return report.exit_code


def _emit(common: Common, report: Report) -> None:
    match common.format:
        case "json":
            common.emit_json(report)
        case "markdown":
            from sayso.report.markdown import report_markdown

            common.emit(report_markdown(report))
        case "sarif":
            from sayso.report.sarif import report_sarif

            common.emit_json(report_sarif(report))
        case "html":
            from sayso.report.html import report_html

            common.emit(report_html(report))
        case _:
            from sayso.report.terminal import report_text

            width = min(shutil.get_terminal_size((100, 24)).columns, _WIDEST)
            common.emit(report_text(report, color=common.color, width=max(width, 40)))


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """A line for each event; on a terminal, also a clock that shows that sayso is not stuck."""
    if not sys.stderr.isatty():
        yield say
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    console, spinner, started = Console(stderr=True), Spinner("dots"), time.monotonic()

    def clock() -> Spinner:
        spinner.update(text=f"{time.monotonic() - started:.0f} s")
        return spinner

    with Live(console=console, get_renderable=clock, transient=True):
        yield lambda message: console.out(one_line(message, 400), style="dim", highlight=False)
