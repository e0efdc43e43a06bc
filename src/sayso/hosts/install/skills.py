"""The skills in each host's form. Their one source is the Claude Code plugin in this package."""

import re
from importlib import resources
from pathlib import Path

from sayso.hosts.install.files import Part

NAMES = ("sayso-verify", "seek-verdict")

_MARK = "# Written by `sayso install`. Delete this line to keep edits of your own."


def skill_parts(folder: Path) -> list[Part]:
    texts = {name: _source(name).replace("---\n", f"---\n{_MARK}\n", 1) for name in NAMES}
    return [_whole_file(folder / name / "SKILL.md", "skill", text) for name, text in texts.items()]


def codex_dependency_parts(folder: Path, server: str) -> list[Part]:
    """Codex starts a turn without a slow MCP server, unless the skill says that it needs it."""
    text = f"{_MARK}\ndependencies:\n  tools:\n    - type: mcp\n      value: {server}\n"
    return [_whole_file(folder / n / "agents/openai.yaml", "skill's needs", text) for n in NAMES]


def gemini_command_parts(folder: Path) -> list[Part]:
    """Commands, since headless Gemini CLI loads no skill, and the two may not share a name."""
    return [_whole_file(folder / f"{name}.toml", "skill", _as_command(name)) for name in NAMES]


def _source(name: str) -> str:
    file = resources.files("sayso.hosts") / "plugin" / "skills" / name / "SKILL.md"
    return file.read_text(encoding="utf-8")


def _as_command(name: str) -> str:
    _, head, body = _source(name).split("---\n", 2)
    [description] = re.findall(r"(?m)^description: (.*)", head)
    return f"{_MARK}\ndescription = '''{description}'''\nprompt = '''{body}'''\n"


def _whole_file(path: Path, what: str, text: str) -> Part:
    """A file of that name without the mark is somebody else's, and stays."""

    def add(old: str) -> str:
        is_outdated = _MARK in old and old.replace("\r\n", "\n") != text
        return text if is_outdated or not old else old

    return Part(path, what, add, lambda old: "" if _MARK in old else old)
