"""`sayso install` and `uninstall`. Each agent is the module of its name in this package."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from msgspec import Struct

from sayso import trust
from sayso.change import Git
from sayso.errors import InputError
from sayso.hosts.install import git
from sayso.hosts.install.files import FileEdit, Move, adding, carry_out, removing
from sayso.hosts.install.model import Agent, Setup
from sayso.hosts.install.variables import needed_variables
from sayso.hosts.registry import HOSTS
from sayso.worktrees import repository_root

AGENTS = {name: cast(Agent, importlib.import_module(f"{__name__}.{name}")) for name in HOSTS}


class Plan(Struct, frozen=True):
    root: Path
    steps: Sequence[FileEdit | Move]

    def carry_out(self, what: str = "Installing") -> None:
        carry_out(self.steps, self.root, what)


def project_folder() -> Path:
    return Path(repository_root(".") or Path.cwd())


def own_folder(host: str) -> Path:
    """Where the agent keeps the person's own settings."""
    folder = AGENTS[host].hook_file(None).parent
    return folder.parent if folder.name == "hooks" else folder


def plan_install(
    host: str, *, user: bool, review: bool, strict: bool, config: str | None = None
) -> Plan:
    """Raises before anything is written if any one file cannot be read or edited."""
    if host == "git":
        _refuse_for_git("--user" if user else "--review" if review else None)
        repository = Git.discover()
        return Plan(repository.root, git.installing(repository, strict=strict))
    if strict:
        raise InputError("--strict is for `sayso install git`")
    project = _project(user=user)
    settings = (trust.work_tree(project, config) if project else trust.operator(config)).settings
    setup = Setup(project=project, review=review, variables=needed_variables(settings))
    return Plan(_root(host, project), [adding(part) for part in AGENTS[host].parts(setup)])


def plan_uninstall(host: str, *, user: bool) -> Plan:
    if host == "git":
        _refuse_for_git("--user" if user else None)
        repository = Git.discover()
        return Plan(git.hook_file(repository).parent, git.uninstalling(repository))
    project = _project(user=user)
    parts = AGENTS[host].parts(Setup(project=project))
    return Plan(_root(host, project), [removing(part) for part in parts])


def _project(*, user: bool) -> Path | None:
    if user:
        return None
    if (folder := project_folder()) == Path.home().resolve():
        raise InputError("this is your home folder, not a project; go to one, or pass --user")
    return folder


def _root(host: str, project: Path | None) -> Path:
    """An agent's own folder stays even when empty: Codex does not start without it."""
    return project or own_folder(host)


def _refuse_for_git(option: str | None) -> None:
    if option:
        raise InputError(f"{option} is for an agent; the pre-push hook belongs to one repository")
