"""`sayso action`: the GitHub Action's one step."""

import os
import sys

import click

from sayso.config.settings import MAX_ROUNDS


# GitHub hands over an input that was left out as empty text, which click takes for no value.
@click.command("action", hidden=True)
@click.option("--base", envvar="INPUT_BASE", default="", metavar="REF")
@click.option("--goal", envvar="INPUT_GOAL", default="")
@click.option("--rounds", envvar="INPUT_ROUNDS", type=click.IntRange(0, MAX_ROUNDS))
@click.option("--prove", envvar="INPUT_PROVE", type=bool, default=False)
@click.option("--mutate", envvar="INPUT_MUTATE", type=bool, default=False)
@click.option("--accept-waivers", envvar="INPUT_ACCEPT_WAIVERS", type=bool, default=False)
@click.option("--token-on-stdin", is_flag=True, help="Comment on the pull request with it.")
def command(
    base: str,
    goal: str,
    rounds: int | None,
    prove: bool,
    mutate: bool,
    accept_waivers: bool,
    token_on_stdin: bool,
) -> int:
    """Verify a GitHub Actions job's change, and write annotations, a summary and SARIF."""
    from sayso.hosts.github.job import Inputs, run_job
    from sayso.verify.model import Options

    inputs = Inputs(
        options=Options(goal=goal, rounds=rounds, prove=prove, mutate=mutate, fix=False),
        base=base,
        accept_waivers=accept_waivers,
        comment_token=sys.stdin.read().strip() if token_on_stdin else "",
    )
    return run_job(os.environ, inputs, click.echo)
