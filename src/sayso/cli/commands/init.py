"""`sayso init`: set up the agents on this machine, and audit their past sessions."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from sayso.cli.auditing import progress_bar
from sayso.cli.common import Common, common_options
from sayso.errors import INCOMPLETE, PASSED
from sayso.hosts.registry import HOSTS

if TYPE_CHECKING:
    from sayso.audit.model import Audit
    from sayso.config import Settings
    from sayso.hosts.install.discovery import Offer

_NOT_WRITTEN = "Nothing was written. `sayso init --yes` sets this up without asking."


@click.command("init", short_help="Set up the agents on this machine, and audit their past.")
@click.argument(
    "agents", nargs=-1, metavar="[AGENT]...", type=click.Choice(list(HOSTS), case_sensitive=False)
)
@click.option("-y", "--yes", is_flag=True, help="Set up without asking.")
@common_options("text", "json")
def command(common: Common, agents: tuple[str, ...], yes: bool) -> int:
    """Set up the hook, skills and MCP server in each agent on this machine, or in those named.

    It shows the files and asks first; without a terminal it writes nothing unless given --yes.
    They are your own settings, for all projects: `sayso install` writes a project's. It ends
    with an audit of past sessions. Exits 3 if an agent's settings cannot be edited.
    """
    from sayso.checking.single import folder_settings
    from sayso.hosts.install import discovery, welcome
    from sayso.report.audit import audit_json

    settings = folder_settings(common.config)  # wrong ones are refused before anything is written
    names = agents or discovery.agents_here()
    offers = discovery.offers(names, common.config)
    color, has_plans = common.color, any(offer.plan for offer in offers)
    asks = has_plans and not yes and sys.stdin.isatty() and sys.stderr.isatty()
    agreed = _ask(offers, color=color) if asks else yes
    if asks and agreed:  # a running agent may have saved its settings while the question stood
        offers = discovery.offers(names, common.config)
    advice = _install(offers) if agreed else [_NOT_WRITTEN] if has_plans else []
    found, everywhere = _audit_past_sessions(settings)

    if common.format == "json":
        described = [welcome.offer_json(offer, installed=agreed) for offer in offers]
        common.emit_json(
            {"schema": 1, "agents": described, "notes": advice, "audit": audit_json(found)}
        )
    else:
        unseen = [offer for offer in offers if offer.problem] if asks else offers
        blocks = (
            welcome.offers_text(unseen, installed=agreed, color=color) if names else welcome.NOBODY,
            welcome.past_sessions_text(found, everywhere=everywhere, color=color),
            welcome.next_steps_text(advice, everywhere=everywhere, color=color),
        )
        common.emit("\n\n".join(filter(None, blocks)))
    return INCOMPLETE if any(offer.problem for offer in offers) else PASSED


def _ask(offers: "Sequence[Offer]", *, color: bool) -> bool:
    from sayso.hosts.install.welcome import offers_text

    click.echo(offers_text(offers, color=color) + "\n", err=True)
    return click.confirm(f"Set up {_titles(offers)}?", default=True, err=True)


def _titles(offers: "Sequence[Offer]") -> str:
    return ", ".join(offer.host.title for offer in offers if offer.plan)


def _install(offers: "Sequence[Offer]") -> list[str]:
    """Gives what is left for the person to do."""
    from sayso.hosts.health import advice_after_install

    advice = []
    for offer in offers:
        if offer.plan:
            offer.plan.carry_out("`sayso init`")
            advice += advice_after_install(offer.host.name)
    if done := _titles(offers):
        click.echo(f"Done: {done}.\n", err=True)  # now, since the audit may take a while
    return advice


def _audit_past_sessions(settings: "Settings") -> "tuple[Audit, bool]":
    """This project's, or all if it has none; and whether they were all."""
    from sayso.audit.auditing import audit
    from sayso.audit.discovery import all_transcripts, project_transcripts

    own = project_transcripts()
    transcripts = own or all_transcripts()
    with progress_bar() as progress:
        return audit(transcripts, settings, progress=progress), bool(transcripts) and not own
