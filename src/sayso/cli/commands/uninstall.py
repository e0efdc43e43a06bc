"""`sayso uninstall`: undo `sayso install`."""

import click

from sayso.cli.common import Common, common_options
from sayso.cli.installing import carry_out_and_report, host_options


@click.command("uninstall", short_help="Take out what install set up.")
@host_options
@common_options("text", "json")
def command(common: Common, host: str, user: bool, dry_run: bool) -> int:
    """Take out what `sayso install` set up, and nothing else."""
    from sayso.hosts.install import plan_uninstall

    return carry_out_and_report(common, plan_uninstall(host, user=user), list, dry_run=dry_run)
