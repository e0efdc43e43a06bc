"""A lens: one reviewer, fixer or judge, and how it is reached."""

from typing import Literal

from sayso.config.section import Section

Via = Literal["claude", "codex", "gemini", "api", "command"]


class Lens(Section, frozen=True):
    model: str
    """The model's family. Only different families can agree."""
    via: Via
    focus: str = "correctness"
    name: str | None = None
    """The exact model to ask for, if not the program's default."""
    cmd: tuple[str, ...] = ()
    base_url: str | None = None

    def __post_init__(self) -> None:
        if self.via == "command" and not self.cmd:
            raise ValueError('a lens with via = "command" needs `cmd`')


DEFAULT_LENSES = (
    Lens("claude", "claude", "correctness"),
    Lens("gpt", "codex", "convention"),
    Lens("gemini", "gemini", "regression"),
)

_FAMILY_ALIASES = {
    "anthropic": "claude",
    "claude-code": "claude",
    "codex": "gpt",
    "openai": "gpt",
    "google": "gemini",
}


def family(name: str) -> str:
    """The family that `name` means: "Codex" and "gpt" must not count as two opinions."""
    name = name.strip().lower()
    return _FAMILY_ALIASES.get(name, name)
