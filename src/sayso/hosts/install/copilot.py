"""GitHub Copilot CLI.

From version 1.0.55 on, it shows the hook's words in a progress line. A subagent's stop is let go:
its steps count when the turn ends. It also runs Claude Code's hooks, and the first of sayso's
entries to fire answers.
"""

import json
from pathlib import Path

from sayso.hosts.install import entries, skills
from sayso.hosts.install.files import Part
from sayso.hosts.install.model import Setup
from sayso.hosts.registry import HOSTS
from sayso.lenses.files import home_folder

HOST = HOSTS["copilot"]
NEXT_STEPS = "Start Copilot CLI anew; the skills are /sayso-verify and /seek-verdict."

_PROJECT_SETTINGS = (
    *(".github/copilot/settings.local.json", ".github/copilot/settings.json"),
    *(".claude/settings.local.json", ".claude/settings.json"),
)


def hook_file(project: Path | None) -> Path:
    return _folder(project) / "hooks" / "sayso.json"


def parts(setup: Setup) -> list[Part]:
    folder = _folder(setup.project)
    return [
        entries.flat_hooks_part(hook_file(setup.project), "stop hook, snapshots", setup, HOST),
        Part(
            folder / ("mcp.json" if setup.project else "mcp-config.json"),
            "MCP server",
            entries.in_json(
                entries.add_server(setup, None, tools=["*"], timeout=entries.REVIEW_SECONDS * 1000)
            ),
            entries.in_json(entries.remove_server),
        ),
        *skills.skill_parts(folder / "skills"),
    ]


def obstacle(project: Path, file: Path) -> str | None:
    try:
        json.loads(file.read_text(encoding="utf-8"))
    except ValueError:
        return f"Copilot CLI ignores all of {file}. Save it as plain JSON, with no byte order mark."
    if not _is_trusted(project):
        advice = "Copilot CLI runs a project's hooks once you trust its folder: start it here once."
        return None if file == hook_file(None) else advice
    for layer in (project / name for name in _PROJECT_SETTINGS):
        if (disabled := entries.read_settings(layer).get("disableAllHooks")) is not None:
            return f"All hooks are off. Remove disableAllHooks from {layer}." if disabled else None
    return None


def _folder(project: Path | None) -> Path:
    return project / ".github" if project else home_folder("COPILOT_HOME", "~/.copilot")


def _is_trusted(project: Path) -> bool:
    folders = entries.read_settings(_folder(None) / "config.json").get("trustedFolders")
    listed = folders if isinstance(folders, list) else []
    return any(project.is_relative_to(Path(str(folder)).resolve()) for folder in listed)
