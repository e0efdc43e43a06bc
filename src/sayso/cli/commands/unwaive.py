"""`sayso unwaive`: take a waiver back."""

import getpass

import click
import msgspec

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED


@click.command("unwaive", short_help="Take a waiver back, so that its finding is open again.")
@click.argument("key")
@common_options("text", "json")
def command(common: Common, key: str) -> int:
    """Take back the waiver of the finding with this KEY or short id.

    It leaves the ledger, and sayso-waivers.toml if it was shared.
    """
    from sayso.change import Git
    from sayso.change.skipping import WAIVERS_FILE
    from sayso.store.ledger import Ledger
    from sayso.verify.waivers import unwaive

    git = Git.discover()
    with Ledger.open(git.common_dir) as ledger:
        done = unwaive(git, ledger, key, getpass.getuser(), common.config)
    if common.format == "json":
        common.emit_json({"schema": 1, **msgspec.structs.asdict(done)})
    else:
        advice = [f"Removed from {WAIVERS_FILE}; commit that."] if done.edited_file else []
        common.emit("\n".join([*done.audit, *advice]))
    return PASSED
