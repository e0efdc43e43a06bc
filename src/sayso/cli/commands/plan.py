"""`sayso plan`: what `verify` would do."""

from typing import Any

import click
from click.core import ParameterSource

from sayso.change import Scope
from sayso.cli import options
from sayso.cli.common import Common, common_options
from sayso.errors import PASSED


@click.command("plan", short_help="Print what verify would do, calling no model.")
@options.goal_option
@options.author_option
@options.rounds_option
@options.panel_option
@options.fix_option
@options.budget_option
@options.change_options
@common_options("json", "text")
def command(common: Common, scope: Scope, base_settings: bool, **flags: Any) -> int:
    """Print what `verify` would do with these options. No model is called.

    Without --format, a terminal gets text, and a pipe or a file gets JSON.
    """
    from sayso.report.plan import plan_text
    from sayso.verify.model import Options
    from sayso.verify.plan import plan
    from sayso.verify.project import open_project

    project = open_project(".", scope, config=common.config, base_settings=base_settings)
    planned = plan(project, Options(**flags))
    is_chosen = (
        click.get_current_context().get_parameter_source("format") != ParameterSource.DEFAULT
    )
    if common.format == "json" and (is_chosen or not common.to_terminal):
        common.emit_json(planned)
    else:
        common.emit(plan_text(planned, color=common.color))
    return PASSED
