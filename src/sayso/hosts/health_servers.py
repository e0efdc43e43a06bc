"""`sayso doctor`'s check that an MCP entry hands the server every login that a lens may need."""

import contextlib
import os
from collections.abc import Iterator

from sayso.config import Settings
from sayso.doctor.model import Diagnosis
from sayso.errors import SaysoError
from sayso.hosts.install import codex, gemini, project_folder
from sayso.hosts.install.variables import needed_variables
from sayso.text import counted


def server_checks(settings: Settings) -> Iterator[Diagnosis]:
    """A warning for each entry that drops a variable. Claude Code hands on all of them."""
    needed = needed_variables(settings)
    for host, agent in {"codex": codex, "gemini": gemini}.items():
        scopes = {agent.server_file(project_folder()): "", agent.server_file(None): " --user"}
        for file, option in scopes.items():
            with contextlib.suppress(SaysoError, ValueError):  # other checks name a broken file
                if dropped := agent.dropped_variables(file, needed):
                    yield Diagnosis(
                        f"{host} MCP server",
                        "warning",
                        f"in {file} {_loss(dropped)}",
                        f"Run `sayso install {host}{option}` again.",
                    )


def _loss(dropped: list[str]) -> str:
    if in_use := [name for name in dropped if os.environ.get(name)]:
        return f"is not given {', '.join(in_use)}, so its reviews may fail or use another account"
    return f"is not given {counted(len(dropped), 'variable')} that a cloud login may need"
