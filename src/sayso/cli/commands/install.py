"""`sayso install`: set sayso up in an agent, or in git."""

import click

from sayso.cli.common import Common, common_options
from sayso.cli.installing import carry_out_and_report, host_options


@click.command("install", short_help="Set up the hook, skills and MCP server in an agent.")
@click.option("--review", is_flag=True, help="Also ask for a review after big changes.")
@click.option("--strict", is_flag=True, help="For git: refuse a push that has not passed.")
@host_options
@common_options("text", "json")
def command(
    common: Common, host: str, user: bool, dry_run: bool, review: bool, strict: bool
) -> int:
    """Set up the stop hook, the skills and the MCP server in an agent, for this project.

    For git, set up a pre-push hook that warns of commits with no verification.
    Every other setting and comment stays, and it is safe to run again: that updates the
    entries, keeps options that you added, and sets --review to what you pass.
    """
    from sayso.hosts.health import advice_after_install
    from sayso.hosts.install import plan_install

    plan = plan_install(host, user=user, review=review, strict=strict, config=common.config)
    return carry_out_and_report(common, plan, lambda: advice_after_install(host), dry_run=dry_run)
