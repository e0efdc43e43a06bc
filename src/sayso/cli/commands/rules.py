"""`sayso rules`: the manual of the gates' rules and the built-in checks."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED


@click.command("rules", short_help="List the rules and built-in checks, or explain one.")
@click.argument("name", required=False)
@common_options("text", "json", "markdown")
def command(common: Common, name: str | None) -> int:
    """List every rule of the gates and every built-in check, or show NAME with its guards."""
    from sayso.report import rule_entries, rules

    entries = rule_entries.entries() if name is None else rule_entries.named(name)
    if common.format == "json":
        common.emit_json({"rules": entries})
    elif common.format == "markdown":
        common.emit(
            rules.rules_markdown(entries)
            if name is None
            else "\n\n".join(map(rules.entry_markdown, entries))
        )
    elif name is None:
        common.emit(rules.rules_text(entries, color=common.color))
    else:
        common.emit("\n\n".join(rules.entry_text(each, color=common.color) for each in entries))
    return PASSED
