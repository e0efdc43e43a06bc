"""`sayso action`: the GitHub Action's one step."""

import os

import click

from sayso.config.settings import MAX_ROUNDS


# GitHub hands over an input that was left out as empty text, which click takes for no value.
@click.command("action", hidden=True)
@click.option("--base", envvar="INPUT_BASE", default="", metavar="REF")
@click.option("--goal", envvar="INPUT_GOAL", default="")
@click.option("--rounds", envvar="INPUT_ROUNDS", type=click.IntRange(0, MAX_ROUNDS))
@click.option("--prove", envvar="INPUT_PROVE", type=bool, default=False)
def command(base: str, goal: str, rounds: int | None, prove: bool) -> int:
    """Verify a GitHub Actions job's change, and write annotations, a summary and SARIF."""
    from sayso.hosts.github import run_job
    from sayso.verify.model import Options

    options = Options(goal=goal, rounds=rounds, prove=prove, fix=False)
    return run_job(os.environ, base, options, click.echo)
