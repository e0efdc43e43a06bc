"""`sayso doctor`'s section on hooks: whether each one will really fire."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from sayso.change import Git
from sayso.doctor.model import Diagnosis, Examination, Section
from sayso.errors import SaysoError
from sayso.hosts.health_servers import server_checks
from sayso.hosts.install import AGENTS, codex, entries, git, jsonc, project_folder
from sayso.hosts.install.files import read_text
from sayso.hosts.install.model import PORTABLE_PROGRAM

_PLUGIN = ("enabledPlugins", "sayso@sayso")
_PROGRAM = r"""('[^']*'|"[^"]*"|\S+)(?: -P -m sayso)? +(?:hook|pre-push)\b"""


def hook_section(examination: Examination) -> Section:
    checks = [check for host in AGENTS for check in _agent_checks(host)]
    if examination.project:
        checks.append(_git_check(examination.project.change.git))
    return Section("hooks", (*checks, *server_checks(examination.settings)))


def advice_after_install(host: str) -> list[str]:
    """What is left for the person to do."""
    checks = [_git_check(Git.discover())] if host == "git" else _agent_checks(host)
    advice = [
        f"The hook {c.detail}. {c.advice}" for c in checks if c.state in ("broken", "warning")
    ]
    return advice if host == "git" else [*advice, AGENTS[host].NEXT_STEPS]


def _agent_checks(host: str) -> list[Diagnosis]:
    project, name = project_folder(), f"{host} hook"
    checks = list(_installed(host, name, project))
    is_repeated = sum(check.state == "ok" for check in checks) > 1
    if is_repeated and not AGENTS[host].HOST.answers_a_stop_once:
        advice = f"Keep one: run `sayso uninstall {host}`, with or without --user."
        detail = "is set up more than once, so one stop may use up both of its blocks"
        checks.append(Diagnosis(name, "warning", detail, advice))
    if any(check.state == "ok" for check in checks):
        checks += _snapshot_checks(host, name, project)
    return checks or [Diagnosis(name, "absent", "not set up", f"Run `sayso install {host}`.")]


def _snapshot_checks(host: str, name: str, project: Path) -> Iterator[Diagnosis]:
    agent = AGENTS[host]
    gain = (
        "snapshots of the work tree, which show edits by scripts, hold claims against git, and "
        "put each turn's diff through the built-in checks"
    )
    files = dict.fromkeys([agent.hook_file(project), agent.hook_file(None)])
    if not any(_takes_snapshots(file, host) for file in files):
        scope = "" if is_set_up(agent.hook_file(project), host) else " --user"
        advice = f"Run `sayso install {host}{scope}` to add {gain}."
        yield Diagnosis(name, "warning", "reads only the transcript", advice)
    elif host == codex.HOST.name and codex.skips_snapshots(project):
        advice = f"Enter /hooks in Codex and trust sayso's other entries, to add {gain}."
        yield Diagnosis(name, "warning", "reads only the transcript", advice)


def is_set_up(file: Path, host: str) -> bool:
    try:
        return bool(_commands(read_text(file), host))
    except (SaysoError, ValueError):
        return False


def _takes_snapshots(file: Path, host: str) -> bool:
    if not is_set_up(file, host):
        return False
    settings, events = entries.read_settings(file), AGENTS[host].HOST.snapshot_events
    has_all = all(any(entries.our_hooks(settings, event, snapshots=True)) for event in events)
    return has_all or jsonc.get(settings, _PLUGIN) is True


def _installed(host: str, name: str, project: Path) -> Iterator[Diagnosis]:
    agent = AGENTS[host]
    for file in dict.fromkeys([agent.hook_file(project), agent.hook_file(None)]):
        try:
            commands = _commands(read_text(file), host)
        except (SaysoError, ValueError) as error:
            yield Diagnosis(name, "broken", f"in {file} will not fire", f"Mend the file: {error}.")
        else:
            yield from (_hook_check(host, name, project, file, command) for command in commands)


def _commands(text: str, host: str) -> list[str]:
    settings = jsonc.loads(text) if "sayso" in text else {}
    commands = [
        command for _, command in entries.our_hooks(settings, AGENTS[host].HOST.events.stop)
    ]
    if jsonc.get(settings, _PLUGIN) is True:
        commands.append(entries.hook_command(PORTABLE_PROGRAM, host))
    return commands


def _hook_check(host: str, name: str, project: Path, file: Path, command: str) -> Diagnosis:
    obstacle = _missing_program(command, host)
    if not obstacle and not AGENTS[host].HOST.is_editor and not shutil.which(host):
        return Diagnosis(name, "absent", f"in {file}, but {host} is not installed")
    try:
        obstacle = obstacle or AGENTS[host].obstacle(project, file)
    except (SaysoError, ValueError, OSError) as error:
        return Diagnosis(name, "warning", f"in {file} may not fire", f"Could not tell: {error}.")
    if obstacle:
        return Diagnosis(name, "broken", f"in {file} will not fire", obstacle)
    return Diagnosis(name, "ok", f"in {file} will fire")


def _git_check(repository: Git) -> Diagnosis:
    name, file = "git hook", git.hook_file(repository)
    if not git.is_installed(file):
        return Diagnosis(name, "absent", "not set up", "Run `sayso install git`.")
    obstacle = _missing_program(read_text(file).partition('"$sayso_refs" |')[2], "git")
    if obstacle := obstacle or (None if git.is_run(file) else "Make it executable."):
        return Diagnosis(name, "broken", f"in {file} will not fire", obstacle)
    return Diagnosis(name, "ok", f"in {file} will fire")


def _missing_program(command: str, host: str) -> str | None:
    found = re.search(_PROGRAM, command)
    if not found or "$" in found[1] or command[: found.start()].strip():
        return None  # the person's own way to start it, such as `uv run sayso`
    program = os.path.expanduser("".join(shlex.split(found[1])))
    if shutil.which(program):
        return None
    if os.sep in program:
        return f"{program} is gone. Run `sayso install {host}` again."
    return f"{program} is not on PATH. Put it there, as `pipx` and `uv tool` do."
