"""`sayso log`: the audit trail."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED, GitError
from sayso.text import printable


@click.command("log", short_help="Show the record of verifications, rulings and hook firings.")
@click.argument("key", required=False)
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="Only the last N entries.")
@common_options("text", "json", "markdown")
def command(common: Common, key: str | None, limit: int | None) -> int:
    """Show the record of verifications, verdicts, waivers and the hook's firings, oldest first.

    With a finding's KEY or short id, only the rulings on that finding. `sayso show ID` gives a
    finding or a firing in full. A terminal gets a timeline, and a pipe or a file the audit lines.
    """
    from sayso.change import Git
    from sayso.report.records import log_lines
    from sayso.report.style import code_block
    from sayso.report.timeline import timeline_text
    from sayso.store.firings import read_firings
    from sayso.store.ledger import Ledger

    last = slice(-limit if limit else None, None)
    firings = [] if key else read_firings()[last]
    try:
        git = Git.discover()
    except GitError:
        if not firings:  # the hook also fires outside a repository
            raise
        entries = []
    else:
        with Ledger.open(git.common_dir, create=False) as ledger:
            named = ledger.findings_named(key) if key else []
            entries = ledger.log(limit, named[0].finding.key if named else key)
    empty = "No ruling on that finding is on record." if key else "Nothing is on record."
    if common.format == "json":
        common.emit_json({"schema": 1, "entries": entries, "firings": firings})
    elif common.format == "text" and common.to_terminal:
        common.emit(timeline_text(entries, firings, limit=limit, color=common.color) or empty)
    else:
        text = printable("\n".join(log_lines(entries, firings)[last])) or empty
        common.emit(code_block(text, "text") if common.format == "markdown" else text)
    return PASSED
