"""What `verify` would do, without calling a model."""

from typing import Any

from msgspec.structs import replace

from sayso import lenses
from sayso.change.agent_files import agent_files
from sayso.change.masked import MaskedChange
from sayso.config import Lens
from sayso.config.agent_files import AgentFiles
from sayso.config.pasted_keys import without_keys
from sayso.proof.planning import plan_checks
from sayso.review.lineup import choose_fixer, line_up
from sayso.review.parts import portion
from sayso.verify.authors import authors_of
from sayso.verify.model import Options
from sayso.verify.project import Project
from sayso.verify.reporting import skipped_files
from sayso.verify.tier import tier_of


def plan(project: Project, options: Options) -> dict[str, Any]:
    change = project.change
    settings = options.applied_to(project.settings.verify)
    lineup = line_up(settings, change, accepted=project.accepted)
    lineup = lineup.not_left_to(authors_of(change, options.author), settings.rounds)
    portions = portion(MaskedChange(change), settings.part_bytes)
    numbers = range(1, settings.rounds + 1) if lineup.lenses and portions.parts else range(0)
    if options.panel:
        rounds = [(number, lens) for number in numbers[:1] for lens in lineup.lenses]
    else:
        rounds = [(number, lineup.turn(number)[0]) for number in numbers]
    fixer = choose_fixer(settings) if settings.auto_fix else None
    files = agent_files(change)
    tier = tier_of(change.files, project.settings.tier3, options.stated_goal, options.run)
    return {
        "schema": 1,
        "diffPresent": bool(change.files),
        "diffBytes": portions.size,
        "base": change.base.commit,
        "base_label": change.base.label,
        "tree": change.tree,
        "files": [file.path for file in change.files],
        "tier": tier.tier,
        "tier_reasons": tier.reasons,
        "parts": len(portions.parts),
        "rounds": [
            {"round": n, "focus": lens.focus, **_described(lens, files)} for n, lens in rounds
        ],
        "excluded": lineup.excluded,
        "unreviewed": portions.unread,
        "skipped": skipped_files(change),
        "stop_when_clean": settings.stop_when_clean,
        "fail_on": settings.fail_on,
        "budget": settings.budget,
        "fixer": fixer and _described(fixer, files),
        "checks": [
            replace(check, cmd=tuple(map(without_keys, check.cmd)))
            for check in plan_checks(change, project.settings.proof)
        ],
        "notes": project.notes,
    }


def _described(lens: Lens, files: AgentFiles) -> dict[str, str | None]:
    payer = lenses.account(lens, files).payer
    return {"model": lens.model, "via": lens.via, "name": lens.name, "payer": payer}
