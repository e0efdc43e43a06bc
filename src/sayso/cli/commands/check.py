"""`sayso check`: hold what an agent said against what its tools showed."""

import gc
import os
import sys
from typing import TYPE_CHECKING, Literal

import click

from sayso.cli.ci_logs import without_commands
from sayso.cli.common import PATH, Common, common_options
from sayso.errors import InputError

if TYPE_CHECKING:
    from sayso.checking.single import Check, CheckedRun


@click.command("check", short_help="Hold what an agent said against what its tools showed.")
@click.argument("file", required=False, type=PATH)
@click.option(
    "--batch", type=PATH, metavar="FILE", help="Check a run a line, and print an answer a line."
)
@click.option(
    "--turn",
    type=click.IntRange(min=1),
    metavar="N",
    help="Check this turn, from 1, and not the last.",
)
@click.option("--explain", is_flag=True, help="Show how each sentence was read and judged.")
@click.option("--tenant", metavar="ID", help="Use this tenant's thresholds and signals.")
@click.option(
    "--preset",
    type=click.Choice(["strict"], case_sensitive=False),
    help="For answers that should hold nothing but what the tools returned.",
)
@common_options("text", "json", "markdown", "sarif", "html")
def command(
    common: Common,
    file: str | None,
    batch: str | None,
    turn: int | None,
    explain: bool,
    tenant: str | None,
    preset: Literal["strict"] | None,
) -> int:
    """Hold what an agent said against what its tools showed. No model is called.

    FILE is a Run, an agent's transcript, or OpenAI or Anthropic messages; - is standard input.
    Without FILE, the latest session of a coding agent in this folder is checked.
    Exits 1 if a gate failed, and 3 if there is no final message yet.
    """
    if batch is None:
        gc.disable()  # one run makes no garbage worth the search for it
    elif file is not None:
        raise InputError("give either FILE or --batch FILE, not both")
    elif turn is not None:
        raise InputError("--turn picks from one transcript, so it does not go with --batch")
    if explain and (batch is not None or common.format in ("sarif", "html")):
        raise InputError("--explain is for one run, as text, JSON or Markdown")
    from sayso.checking.single import check_file, checker, explained, folder_settings

    _keep_input(file or batch, common.output)
    check = checker(folder_settings(common.config), tenant, preset)
    if batch is not None:
        return _stream(common, batch, check)
    checked = check_file(file, check, turn)
    _emit(common, explained(checked, preset) if explain else checked)
    gc.freeze()  # nor is the search worth it on the way out
    return checked.exit_code


def _emit(common: Common, checked: "CheckedRun") -> None:
    from sayso.report.gates import check_json, check_markdown, check_text

    match common.format:
        case "json":
            common.emit_json(check_json(checked))
        case "markdown":
            common.emit(check_markdown(checked))
        case "sarif":
            from sayso.report.sarif import check_sarif

            common.emit_json(check_sarif(checked))
        case "html":
            from sayso.report.html import check_html

            common.emit(check_html(checked))
        case _:
            common.emit(check_text(checked, color=common.color))


def _stream(common: Common, batch: str, check: "Check") -> int:
    from sayso.checking.batch import BatchTotals, check_batch
    from sayso.report.gates_batch import answer_json, answer_text, tally_text

    render = {"json": answer_json, "text": answer_text}.get(common.format)
    if render is None:
        raise InputError("--batch prints a line for each run: use --format json or text")
    tally = BatchTotals()
    with (
        open(sys.stdin.fileno() if batch == "-" else batch, "rb") as stream,
        click.open_file(common.output or "-", "wb", lazy=True) as out,
    ):
        for answer in check_batch(stream, check):
            tally.count(answer)
            line = render(answer)
            if not common.output:
                line = without_commands(line.decode(), common.format).encode()
            out.write(line + b"\n")
            out.flush()
    if tally == BatchTotals():
        raise InputError(f"{batch} holds no runs")
    click.echo(tally_text(tally), err=True)
    return tally.exit_code


def _keep_input(given: str | None, output: str | None) -> None:
    if given and output and os.path.realpath(given) == os.path.realpath(output):
        raise InputError(f"--output {output} would overwrite the input")
