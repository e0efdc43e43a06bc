"""`sayso waive`: a person's decision to live with a finding."""

import getpass
import os
import sys

import click

from sayso.cli import options
from sayso.cli.common import Common, common_options, say
from sayso.errors import PASSED


@click.command("waive", short_help="Accept a finding, as a person, on the record.")
@click.argument("key")
@click.option("--reason", required=True, metavar="TEXT", help="Why it may stay.")
@click.option("--share", is_flag=True, help="Also write it to sayso-waivers.toml, to be committed.")
@options.head_options
@common_options("text", "json")
def command(
    common: Common, key: str, reason: str, share: bool, head: str | None, pr: int | None
) -> int:
    """Accept the finding with this KEY or short id. Only a person at a terminal can."""
    from sayso.change import Git, Scope
    from sayso.change.skipping import WAIVERS_FILE
    from sayso.report.rulings import verdict_json
    from sayso.store.ledger import Ledger
    from sayso.verdict.persons import require_person
    from sayso.verify.disputes import Verdict, waive
    from sayso.verify.subjects import recorded_subject

    require_person(os.environ, at_terminal=sys.stdin.isatty())
    git = Git.discover()
    with Ledger.open(git.common_dir) as ledger:
        subject = recorded_subject(git, ledger, key, common.config, Scope(head=head, pr=pr))
        ruling = waive(subject, ledger, reason, getpass.getuser(), share=share)
    if common.format == "json":
        common.emit_json(verdict_json(Verdict(ruling.finding, ruling)))
    else:
        common.emit(ruling.audit)
    if share:
        is_ignored = git.query("check-ignore", WAIVERS_FILE) is not None
        how = "git ignores it, so add it with `git add -f`" if is_ignored else "commit it"
        say(f"Written to {WAIVERS_FILE}; {how}. It counts in other clones once it is in the base.")
    return PASSED
