"""Finds the agents on this machine, and what `sayso init` would set up in each."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from sayso.errors import InputError
from sayso.hosts.health import is_set_up
from sayso.hosts.install import AGENTS, Plan, own_folder, plan_install, project_folder
from sayso.hosts.registry import Host


class Offer(Struct, frozen=True):
    """One agent. It has a plan, or a hook already, or a problem."""

    host: Host
    plan: Plan | None = None
    hook_file: Path | None = None
    problem: str | None = None


def agents_here() -> list[str]:
    """An agent that lives in an editor is not on PATH, and is known by its folder."""
    return [name for name in AGENTS if shutil.which(name) or os.path.isdir(own_folder(name))]


def offers(names: Iterable[str], config: str | None = None) -> list[Offer]:
    """Each plan is for the person's own settings, so that no project gains a file to review."""
    return [_offer(name, config) for name in dict.fromkeys(names)]


def _offer(name: str, config: str | None) -> Offer:
    agent = AGENTS[name]
    # A second hook would check each turn twice, and a new install would drop `--review`.
    for file in (agent.hook_file(None), agent.hook_file(project_folder())):
        if is_set_up(file, name):
            return Offer(agent.HOST, hook_file=file)
    try:
        plan = plan_install(name, user=True, review=False, strict=False, config=config)
    except InputError as error:
        return Offer(agent.HOST, problem=str(error))
    return Offer(agent.HOST, plan=plan)
