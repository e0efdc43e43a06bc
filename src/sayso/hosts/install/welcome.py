"""What `sayso init` tells the person."""

from collections.abc import Iterator, Sequence
from typing import Any

from sayso.audit.model import Audit
from sayso.hosts.install.discovery import Offer
from sayso.hosts.install.files import FileEdit
from sayso.hosts.install.summary import summary_json
from sayso.hosts.registry import HOSTS
from sayso.report.audit import summary_text, turn_lines
from sayso.report.audit_wording import home_relative
from sayso.report.style import paint
from sayso.text import printable

NOBODY = f"Found no agent on this machine. `sayso init AGENT` takes one of {', '.join(HOSTS)}."

_PURPOSE = (
    "The hook sends an agent back when it finishes on a false claim, and gives you a receipt\n"
    "after each change. It calls no model. It holds in all your projects, and adds no file to any."
)


def offers_text(offers: Sequence[Offer], *, installed: bool = False, color: bool = False) -> str:
    blocks = ["\n".join(_offer_lines(offer, installed, color)) for offer in offers]
    return "\n\n".join([*blocks, _PURPOSE] if any(offer.plan for offer in offers) else blocks)


def offer_json(offer: Offer, *, installed: bool) -> dict[str, Any]:
    planned = "installed" if installed else "offered"
    return {
        "host": offer.host.name,
        "state": planned if offer.plan else "present" if offer.hook_file else "failed",
        "files": summary_json(offer.plan, (), dry_run=not installed)["files"] if offer.plan else [],
        "problem": offer.problem,
    }


def past_sessions_text(audit: Audit, *, everywhere: bool, color: bool = False) -> str:
    """The audit's summary, and its worst failure."""
    if not audit.total.turns and not audit.unreadable:
        return "Found no finished turn of a past session to audit."
    title = f"Past sessions {'on this machine' if everywhere else 'in this project'}"
    lines = [paint(title, "bold", color), summary_text(audit, color=color)]
    if audit.total.failed:
        lines += ["", *turn_lines(audit.results[0], color=color)]
    return "\n".join(lines)


def next_steps_text(advice: Sequence[str], *, everywhere: bool, color: bool = False) -> str:
    audit_command = "sayso audit --all" if everywhere else "sayso audit"
    commands = {
        audit_command: "the worst turns of past sessions, each with its evidence",
        "sayso verify": "have other models review your present change",
        "sayso doctor": "see that each hook will fire; `sayso uninstall AGENT --user` undoes it",
    }
    width = max(map(len, commands))
    listed = [f"{paint(name.ljust(width), 'cyan', color)}  {use}" for name, use in commands.items()]
    steps = (f"  {step}" for step in (*map(printable, advice), *listed))
    return "\n".join([paint("Next", "bold", color), *steps])


def _offer_lines(offer: Offer, installed: bool, color: bool) -> Iterator[str]:
    title = paint(offer.host.title, "bold", color)
    if offer.plan:
        yield f"{title}: {'set up' if installed else 'would be set up'} in"
        edits = [s for s in offer.plan.steps if isinstance(s, FileEdit) and s.action != "keep"]
        files = {printable(home_relative(str(edit.part.path))): edit.part.what for edit in edits}
        width = max(map(len, files), default=0)
        yield from (f"  {file:<{width}}  {paint(use, 'dim', color)}" for file, use in files.items())
    elif offer.hook_file:
        yield f"{title}: already set up in {printable(home_relative(str(offer.hook_file)))}"
    else:
        yield f"{title}: {paint('left out', 'yellow', color)}: {printable(offer.problem or '')}"
