"""`sayso worker`: do a sweep's work for a Temporal server."""

import click

from sayso.cli.common import Common, common_options, say
from sayso.errors import PASSED


@click.command("worker", short_help="Do the work of sweeps for a Temporal server.")
@click.option(
    "--temporal",
    metavar="ADDRESS",
    default="localhost:7233",
    envvar="TEMPORAL_ADDRESS",
    show_default=True,
    help="The server's host and port.",
)
@click.option("--model", "models", metavar="FAMILY", multiple=True, help="Serve only these lenses.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 10_000),
    metavar="N",
    default=2,
    show_default=True,
    help="Rounds under way at once, for each family.",
)
@common_options("text")
def command(common: Common, temporal: str, models: tuple[str, ...], jobs: int) -> int:
    """Do the work of `sayso sweep --temporal` until stopped. Give it the sweep's settings."""
    from sayso.fleet.operator import load_operator
    from sayso.fleet.starting import start_worker
    from sayso.fleet.sweeping import run_until_interrupted

    run_until_interrupted(start_worker(temporal, load_operator(common.config), models, jobs, say))
    return PASSED
