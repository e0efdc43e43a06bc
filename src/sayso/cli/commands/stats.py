"""`sayso stats`: what each lens has been worth."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED


@click.command("stats", short_help="Show what each lens found, and at what cost.")
@common_options("text", "json", "markdown")
def command(common: Common) -> int:
    """Show, for each lens, how many findings were agreed, fixed and dismissed, and the cost."""
    from sayso.change import Git
    from sayso.report.status import stats_rows
    from sayso.report.style import markdown_table, text_table
    from sayso.store.ledger import Ledger

    with Ledger.open(Git.discover().common_dir, create=False) as ledger:
        stats = ledger.stats()
    if common.format == "json":
        common.emit_json({"schema": 1, "lenses": stats})
    elif not stats:
        common.emit("No lens has been used in this repository.")
    elif common.format == "markdown":
        common.emit(markdown_table(stats_rows(stats)))
    else:
        common.emit("\n".join(text_table(stats_rows(stats), color=common.color)))
    return PASSED
