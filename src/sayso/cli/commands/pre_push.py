"""`sayso pre-push`: look up the commits of a push in the ledger."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED


@click.command("pre-push", short_help="Say whether a push was verified, as git's hook.")
@click.argument("remote", nargs=-1, expose_value=False)  # git passes its name and URL to the hook
@click.option("--strict", is_flag=True, help="Refuse the push unless all of it has passed.")
@common_options("text", "json")
def command(common: Common, strict: bool) -> int:
    """Look up the commits of a push in the ledger. No model is called.

    Git's pre-push hook calls this with the refs on standard input; `sayso install git` sets
    that up. Without --strict it only warns.
    """
    from sayso.change import Git
    from sayso.hosts import pushing

    refs = pushing.look_up(Git.discover(), pushing.read_updates())
    if common.format == "json":
        common.emit_json({"schema": 1, "refs": refs})
    elif warning := pushing.warning(refs, strict=strict):
        common.emit(warning)
    return pushing.exit_code(refs) if strict else PASSED
