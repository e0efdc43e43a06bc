"""`sayso review`: one round with one lens."""

from typing import Any

import click

from sayso.change import Scope
from sayso.cli import options
from sayso.cli.common import Common, common_options


@click.command("review", short_help="Run one round with one lens.")
@click.option("--model", required=True, metavar="FAMILY", help="Such as claude, gpt or gemini.")
@click.option("--focus", help="Such as correctness, regression or security, or your own words.")
@options.goal_option
@options.budget_option
@options.fresh_option
@options.change_options
@common_options(*options.REPORT_FORMATS)
def command(
    common: Common, scope: Scope, base_settings: bool, model: str, focus: str | None, **flags: Any
) -> int:
    """Run the built-in checks and one round with one lens. Nothing is fixed."""
    from sayso.cli.verifying import run_and_report
    from sayso.review.lineup import lens_named
    from sayso.verify.model import Options
    from sayso.verify.project import open_project

    project = open_project(".", scope, config=common.config, base_settings=base_settings)
    lens = lens_named(project.settings.verify, model, focus)
    return run_and_report(common, project, Options(lens=lens, rounds=1, fix=False, **flags))
