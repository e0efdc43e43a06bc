"""Options that several commands share."""

import functools
from typing import Any

import click

from sayso.change import Scope
from sayso.cli.common import PATH, Command
from sayso.config.settings import MAX_ROUNDS

REPORT_FORMATS = ("text", "json", "markdown", "sarif", "html")

author_option = click.option(
    "--author", metavar="FAMILY", help="The model family that wrote the change, such as claude."
)
rounds_option = click.option(
    "--rounds",
    type=click.IntRange(0, MAX_ROUNDS),
    metavar="N",
    help="Rounds of review; 0 runs the built-in checks alone.",
)
panel_option = click.option("--panel", is_flag=True, help="Run all lenses at once.")
fix_option = click.option(
    "--fix/--no-fix", default=None, help="Have a fixer edit the files, and review the result."
)
budget_option = click.option(
    "--budget", type=click.IntRange(1), metavar="TOKENS", help="Stop as incomplete past this."
)
goal_option = click.option("--goal", default="", help="What the change is meant to do.")
fresh_option = click.option("--fresh", is_flag=True, help="Reuse no result from the ledger.")


def head_options(function: Command) -> Command:
    """Add `--head` and `--pr`. The command gets `head` and `pr`."""
    head = click.option(
        "--head", metavar="REF", help="Take this branch or commit, not the working files."
    )
    pr = click.option(
        "--pr", type=click.IntRange(1), metavar="N", help="Fetch and take this pull request."
    )
    return head(pr(function))


def change_options(function: Command) -> Command:
    """Add the options that choose a change. The command gets `scope` and `base_settings`."""

    @click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
    @click.option("--base", metavar="REF", help="Take all work since the fork from REF.")
    @click.option("--staged", is_flag=True, help="Take only what is staged.")
    @click.option("--uncommitted", is_flag=True, help="Take only what is not yet committed.")
    @head_options
    @click.option(
        "--accept-waivers", is_flag=True, help="Also count the waivers that the change itself adds."
    )
    @click.option(
        "--base-settings", is_flag=True, help="Read the repository's settings from the base commit."
    )
    @functools.wraps(function)
    def wrapper(
        *args: Any,
        paths: tuple[str, ...],
        base: str | None,
        staged: bool,
        uncommitted: bool,
        head: str | None,
        pr: int | None,
        accept_waivers: bool,
        **rest: Any,
    ) -> int:
        scope = Scope(
            base=base,
            staged=staged,
            uncommitted=uncommitted,
            head=head,
            pr=pr,
            paths=paths,
            accept_waivers=accept_waivers,
        )
        if "fix" in rest and (head is not None or pr is not None):
            if rest["fix"]:
                raise click.UsageError("--fix edits the working files; check the branch out first")
            rest["fix"] = False  # whatever `auto_fix` says
        return function(*args, scope=scope, **rest)

    return wrapper
