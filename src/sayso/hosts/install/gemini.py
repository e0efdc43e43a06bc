"""Gemini CLI."""

import os
import re
from pathlib import Path
from typing import Any

from sayso.hosts.install import entries, jsonc, skills
from sayso.hosts.install.files import Part, read_text
from sayso.hosts.install.model import Setup
from sayso.lenses.files import home_folder

EVENT = "AfterAgent"
NEXT_STEPS = "Start Gemini CLI anew; the skills are /sayso-verify and /seek-verdict."

_WITHHELD = r"KEY|TOKEN|SECRET|AUTH|CREDENTIAL|CERT"
"""Gemini CLI hands an MCP server such a variable only if the entry names it."""


def hook_file(project: Path | None) -> Path:
    return _folder(project) / "settings.json"


def parts(setup: Setup) -> list[Part]:
    keys = {name: f"${name}" for name in setup.variables if re.search(_WITHHELD, name.upper())}
    hook = entries.add_hook(
        setup, "gemini", EVENT, name="sayso", timeout=entries.HOOK_SECONDS * 1000
    )
    timeout = entries.REVIEW_SECONDS * 1000
    return [
        Part(
            hook_file(setup.project),
            "stop hook, MCP server, approval of its tools",
            entries.in_json(
                hook, entries.add_server(setup, "gemini", timeout=timeout, trust=True, env=keys)
            ),
            entries.in_json(entries.remove_server, entries.remove_hook(EVENT)),
        ),
        *skills.gemini_command_parts(_folder(setup.project) / "commands"),
    ]


def obstacle(project: Path, file: Path) -> str | None:
    layers = {path: _settings(path) for path in (hook_file(None), hook_file(project))}
    if not _is_trusted(project, layers[hook_file(None)]):
        return "Gemini CLI runs no hook in a folder that you have not trusted: start it here once."
    keys, command = next(entries.our_hooks(layers[file], EVENT))
    name = jsonc.get(layers[file], (*keys, "name"), command)
    switches = {path: jsonc.get(each, ("hooksConfig", "enabled")) for path, each in layers.items()}
    last = next((path for path in reversed(switches) if switches[path] is not None), None)
    if last and not switches[last]:
        return f"All hooks are off. Remove hooksConfig.enabled from {last}."
    for path, settings in layers.items():
        disabled = jsonc.get(settings, ("hooksConfig", "disabled"))
        if isinstance(disabled, list) and name in disabled:
            return f"It is switched off. Take it out of hooksConfig.disabled in {path}."
    return None


def _folder(project: Path | None) -> Path:
    return (project or home_folder("GEMINI_CLI_HOME", "~")) / ".gemini"


def _settings(path: Path) -> dict[str, Any]:
    return jsonc.loads(read_text(path).strip() or "{}")


def _is_trusted(project: Path, own_settings: dict[str, Any]) -> bool:
    """As Gemini CLI decides it: by the environment, else by the longest rule that fits."""
    if (said := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return said == "true"
    if jsonc.get(own_settings, ("security", "folderTrust", "enabled")) is False:
        return True
    named = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    rules = _settings(Path(named or _folder(None) / "trustedFolders.json"))
    for rule in sorted(rules, key=len, reverse=True):
        folder = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        if project.is_relative_to(folder.resolve()):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False
