"""`sayso log`: the audit trail."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED
from sayso.text import printable


@click.command("log", short_help="Show the record of verifications, verdicts and waivers.")
@click.argument("key", required=False)
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="Only the last N entries.")
@common_options("text", "json", "markdown")
def command(common: Common, key: str | None, limit: int | None) -> int:
    """Show the record of verifications, verdicts and waivers, oldest first.

    With a finding's KEY or short id, only the rulings on that finding.
    """
    from sayso.change import Git
    from sayso.report.style import code_block
    from sayso.store.ledger import Ledger

    with Ledger.open(Git.discover().common_dir, create=False) as ledger:
        named = ledger.findings_named(key) if key else []
        entries = ledger.log(limit, named[0].finding.key if named else key)
    if common.format == "json":
        common.emit_json({"schema": 1, "entries": entries})
    else:
        empty = "No ruling on that finding is on record." if key else "Nothing is on record."
        text = printable("\n".join(e.line for e in entries)) or empty
        common.emit(code_block(text, "text") if common.format == "markdown" else text)
    return PASSED
