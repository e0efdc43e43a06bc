"""`sayso sweep`: many changes and runs."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sayso.cli.common import Common, common_options, say

if TYPE_CHECKING:
    from sayso.fleet.summary import Summary

_LINES_WITHOUT_A_TERMINAL = 20


@click.command("sweep", short_help="Verify many changes and check many runs.")
@click.argument("manifest", type=click.Path(path_type=Path))
@click.option(
    "--results",
    type=click.Path(dir_okay=False, path_type=Path),
    help="One line an item; a second run resumes from it.  [default: beside the manifest]",
)
@click.option("--temporal", metavar="ADDRESS", help="Have the workers of this server do the work.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Items under way at once.  [default: 4, or 64 on Temporal]",
)
@common_options("text", "json", "markdown", "html")
def command(
    common: Common, manifest: Path, results: Path | None, temporal: str | None, jobs: int | None
) -> int:
    """Verify the changes and check the files of runs that MANIFEST lists, one JSON object a line.

    \b
    {"id": "pr-7", "repository": "URL or path", "base": "main", "head": "topic", "tenant": "acme"}
    {"id": "monday", "runs": "monday.jsonl"}

    Exits 1 if an item failed, else 3 if one is incomplete.
    """
    from sayso.fleet.operator import load_operator
    from sayso.fleet.starting import start_sweep
    from sayso.fleet.sweeping import run_until_interrupted

    operator = load_operator(common.config)
    with _progress_bar() as progress:
        summary = run_until_interrupted(
            start_sweep(
                manifest, results, operator, address=temporal, jobs=jobs, progress=progress, say=say
            )
        )
    _emit(common, summary)
    return summary.exit_code


def _emit(common: Common, summary: "Summary") -> None:
    from sayso.report.tables import tables_markdown, tables_text

    headline, tables = summary.headline(), summary.tables()
    match common.format:
        case "json":
            common.emit_json(summary)
        case "markdown":
            common.emit(tables_markdown(f"sayso sweep: {summary.outcome}", headline, tables))
        case "html":
            from sayso.report.html import tables_html

            common.emit(tables_html("sweep", summary.outcome, headline, tables))
        case _:
            common.emit(tables_text(summary.outcome, headline, tables, color=common.color))


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield _progress_line
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Sweeping", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_line(done: int, total: int) -> None:
    if done == total or done % max(total // _LINES_WITHOUT_A_TERMINAL, 1) == 0:
        say(f"{done:,} of {total:,} items")
