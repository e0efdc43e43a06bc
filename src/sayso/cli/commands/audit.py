"""`sayso audit`: judge every turn of past sessions."""

import os
import shutil
from datetime import datetime
from typing import TYPE_CHECKING

import click

from sayso.cli.auditing import progress_bar, read_since
from sayso.cli.common import PATH, Common, common_options
from sayso.errors import InputError

if TYPE_CHECKING:
    from sayso.audit.model import Audit, Transcript


@click.command("audit", short_help="See how often your agents told you what was not so.")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--all", "everywhere", is_flag=True, help="Take every project on this machine.")
@click.option(
    "--since",
    type=read_since,
    metavar="WHEN",
    help="Take only turns that ended since: 12h, 7d, 4w or 2026-01-31.",
)
@common_options("text", "json", "markdown", "html")
def command(
    common: Common, paths: tuple[str, ...], everywhere: bool, since: datetime | None
) -> int:
    """Judge every turn of this project's past sessions. No model is called.

    A PATH is a transcript, or a folder that holds some at any depth.
    Exits 1 if a turn failed, else 3 if something could not be read.
    """
    from sayso.audit.auditing import audit
    from sayso.checking.single import checker, folder_settings
    from sayso.runs import Run

    settings = folder_settings(common.config)
    checker(settings)(Run())  # wrong settings are refused once, not in every turn
    transcripts = _transcripts(paths, everywhere)
    if common.output and os.path.exists(common.output):
        transcripts = _without_output(transcripts, common.output)
    with progress_bar() as progress:
        found = audit(transcripts, settings, since=since, progress=progress)
    _emit(common, found)
    return found.exit_code


def _transcripts(paths: tuple[str, ...], everywhere: bool) -> "list[Transcript]":
    from sayso.audit.discovery import (
        all_transcripts,
        project_of,
        project_transcripts,
        transcripts_in,
    )
    from sayso.runs.formats import host_names

    if paths and everywhere:
        raise InputError("give either paths or --all, not both")
    if paths:
        if not any(map(os.path.lexists, paths)):
            raise InputError(f"{paths[0]}: no such file or folder")
        found, missing = transcripts_in(paths), f"no .jsonl or .json file in {', '.join(paths)}"
    elif everywhere:
        found, missing = all_transcripts(), f"no transcript of {host_names()} on this machine"
    else:
        found = project_transcripts()
        missing = (
            f"no transcript of {host_names()} for {project_of(os.getcwd())}; "
            "--all takes every project, and a path takes any file or folder"
        )
    if not found:
        raise InputError(f"found {missing}")
    return found


def _without_output(transcripts: "list[Transcript]", output: str) -> "list[Transcript]":
    """An earlier report may be replaced, and a transcript may not."""
    from sayso.report.audit import is_audit_json

    others = [t for t in transcripts if os.path.realpath(t.path) != os.path.realpath(output)]
    if len(others) < len(transcripts) and not is_audit_json(output):
        raise InputError(f"--output {output} would overwrite the input")
    return others


def _emit(common: Common, found: "Audit") -> None:
    from sayso.report.audit import audit_json, audit_markdown, audit_text

    match common.format:
        case "json":
            common.emit_json(audit_json(found))
        case "markdown":
            common.emit(audit_markdown(found))
        case "html":
            from sayso.report.html.audit import audit_html

            common.emit(audit_html(found))
        case _:
            width = shutil.get_terminal_size().columns if common.to_terminal else 100
            common.emit(audit_text(found, color=common.color, width=width))
