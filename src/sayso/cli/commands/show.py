"""`sayso show`: one record in full."""

import click

from sayso.cli.common import Common, common_options
from sayso.errors import PASSED, GitError, InputError


@click.command("show", short_help="Show one finding, or one firing of the hook, in full.")
@click.argument("name", metavar="ID")
@common_options("text", "json", "markdown")
def command(common: Common, name: str) -> int:
    """Show one finding, or one firing of the hook, in full.

    ID is a finding's key or short id, or a firing's id. Four characters of an id are enough.
    """
    from sayso.report.style import code_block

    record, text = _firing(name, common) or _finding(name.strip(), common)
    if common.format == "json":
        common.emit_json({"schema": 1, **record})
    else:
        common.emit(code_block(text, "text") if common.format == "markdown" else text)
    return PASSED


def _firing(name: str, common: Common) -> tuple[dict[str, object], str] | None:
    from sayso.report.records import firing_text
    from sayso.store.firings import firings_named

    found = firings_named(name)
    if not found:
        return None
    _require_one(name, [firing.id for firing in found])
    return {"firing": found[0]}, firing_text(found[0], color=_in_color(common))


def _finding(name: str, common: Common) -> tuple[dict[str, object], str]:
    from sayso.change import Git
    from sayso.report.records import finding_text
    from sayso.store.ledger import Ledger
    from sayso.verify.subjects import likeliest_meant
    from sayso.verify.waivers import waived_findings

    try:
        git = Git.discover()
    except GitError as error:
        raise InputError(f"no firing here has the id {name!r}, and {error}") from error
    with Ledger.open(git.common_dir, create=False) as ledger:
        found = ledger.findings_named(name) or waived_findings(git, name)
        _require_one(name, sorted({tracked.finding.key for tracked in found}))
        tracked = likeliest_meant(found, git)
        history = ledger.log(None, tracked.finding.key)
    record = {"finding": tracked.finding, "code": tracked.code, "entries": history}
    return record, finding_text(tracked, history, color=_in_color(common))


def _require_one(name: str, fitting: list[str]) -> None:
    if not fitting:
        raise InputError(
            f"nothing on record has the id {name!r}; `sayso status` lists the findings, and "
            "`sayso log` the firings"
        )
    if len(fitting) > 1:
        raise InputError(f"the id {name!r} fits several: {', '.join(fitting)}")


def _in_color(common: Common) -> bool:
    return common.color and common.format == "text"
