"""`sayso verdict`: have one finding judged."""

import click

from sayso.cli import options
from sayso.cli.common import PATH, Common, common_options


@click.command("verdict", short_help="Have a blind judge rule on one finding.")
@click.argument("key", required=False)
@click.option("--finding", "file", type=PATH, metavar="FILE", help="Judge another tool's finding.")
@options.author_option
@click.option("--thread", metavar="ID", help="The judge's thread; by default the recorded one.")
@click.option("--rebuttal", metavar="TEXT", help="Dispute the verdict, once, with evidence.")
@options.head_options
@common_options("text", "json", "markdown")
def command(
    common: Common,
    key: str | None,
    file: str | None,
    author: str | None,
    thread: str | None,
    rebuttal: str | None,
    head: str | None,
    pr: int | None,
) -> int:
    """Have a blind judge rule on the P2 finding with this KEY or short id.

    Exits 0 if the dismissal is verified, 1 if a fix is required, 3 if a person must decide.
    """
    from sayso.change import Git, Scope
    from sayso.report.rulings import verdict_for_a_person, verdict_json, verdict_text
    from sayso.report.style import code_block
    from sayso.store.ledger import Ledger
    from sayso.verify.disputes import seek_verdict
    from sayso.verify.subjects import recorded_subject, subject_in_file

    if key is None and file is None:
        raise click.UsageError("name a finding by its KEY or short id, or pass --finding FILE")
    git, scope = Git.discover(), Scope(head=head, pr=pr)
    with Ledger.open(git.common_dir) as ledger:
        if file is not None:
            subject = subject_in_file(git, file, key, common.config, scope)
        else:
            subject = recorded_subject(git, ledger, key or "", common.config, scope)
        verdict = seek_verdict(subject, ledger, author=author, thread=thread, rebuttal=rebuttal)
    if common.format == "json":
        common.emit_json(verdict_json(verdict))
    elif common.format == "markdown":
        common.emit(code_block(verdict_text(verdict), "text"))
    elif common.to_terminal:
        common.emit(verdict_for_a_person(verdict, color=common.color))
    else:
        common.emit(verdict_text(verdict))
    return verdict.exit_code
