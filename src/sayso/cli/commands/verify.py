"""`sayso verify`: have the change reviewed."""

from typing import Any

import click

from sayso.change import Scope
from sayso.cli import options
from sayso.cli.common import PATH, Common, common_options


@click.command("verify", short_help="Have the change checked and reviewed by independent models.")
@options.goal_option
@click.option(
    "--run", type=PATH, metavar="FILE", help="Also check this transcript's message and request."
)
@options.author_option
@options.rounds_option
@options.panel_option
@options.fix_option
@click.option(
    "--judge/--no-judge", default=None, help="Send each P2 of one model alone to the blind judge."
)
@click.option("--prove", is_flag=True, help="Also run the project's checks on the snapshot.")
@click.option(
    "--mutate",
    is_flag=True,
    help="Also break changed lines, to see if tests notice. Implies --prove.",
)
@options.budget_option
@options.fresh_option
@options.change_options
@common_options(*options.REPORT_FORMATS)
def command(
    common: Common, scope: Scope, base_settings: bool, run: str | None, **flags: Any
) -> int:
    """Have the change checked and reviewed by independent models.

    The change is all work since the default branch, uncommitted and untracked files included;
    PATH narrows it. Built-in checks run first, and need no model.
    """
    from sayso.cli.verifying import run_and_report
    from sayso.verify.model import Options
    from sayso.verify.project import open_project

    if run is not None:
        from sayso.runs import load_run

        flags.update(run=load_run(run), transcript=run)
    project = open_project(".", scope, config=common.config, base_settings=base_settings)
    return run_and_report(common, project, Options(**flags))
