"""A lens: one reviewer, fixer or judge, and how it is reached."""

from typing import Literal, cast

from msgspec.structs import force_setattr

from sayso.config.section import Section

Via = Literal["claude", "codex", "gemini", "api", "command"]
Provider = Literal["anthropic", "openai", "google"]

_INFERRED = cast(Via, "")
_OWN_PROGRAM: dict[str, Via] = {"claude": "claude", "gpt": "codex", "gemini": "gemini"}
_OWN_PROVIDER: dict[str, Provider] = {"claude": "anthropic", "gpt": "openai", "gemini": "google"}
_FAMILY_ALIASES = {
    "anthropic": "claude",
    "claude-code": "claude",
    "codex": "gpt",
    "openai": "gpt",
    "google": "gemini",
}


def model_family(name: str) -> str:
    """The family that `name` means: "Codex" and "gpt" must not count as two opinions."""
    name = name.strip().lower()
    return _FAMILY_ALIASES.get(name, name)


class Lens(Section, frozen=True):
    model: str = ""
    """The model's family. Only different families can agree. "codex" and "openai" mean "gpt"."""
    via: Via = _INFERRED
    """How it is reached. Unset, it follows from `cmd` or the API's keys, else from `model`."""
    focus: str = "correctness"
    """correctness, convention, regression, security, performance, or your own words."""
    name: str | None = None
    """The exact model to ask for, if not the program's default. An "api" lens needs one."""
    cmd: tuple[str, ...] = ()
    """The program and arguments of a "command" lens."""
    base_url: str | None = None
    """The server of an "api" lens, if not the provider's."""
    provider: Provider | None = None
    """The API that an "api" lens speaks. Unset is "openai" with `base_url`, else the family's."""
    key_env: str | None = None
    """The name of the variable that holds an "api" lens's key."""
    tools: bool = True
    """Whether an "api" lens is offered tools."""
    args: tuple[str, ...] = ()
    """More arguments for claude, codex or gemini, passed last."""

    def __post_init__(self) -> None:
        force_setattr(self, "via", self.via or self._obvious_via())
        force_setattr(self, "model", model_family(self.model) or self._obvious_family())
        if self.via == "api" and not self.provider:
            force_setattr(self, "provider", self._obvious_provider())
        self._check()

    def _obvious_via(self) -> Via:
        if self.cmd:
            return "command"
        if self.base_url or self.provider or self.key_env:
            return "api"
        if via := _OWN_PROGRAM.get(model_family(self.model)):
            return via
        raise ValueError(
            "a lens needs `via`, `cmd` or `base_url`, unless its `model` is claude, gpt or gemini"
        )

    def _obvious_family(self) -> str:
        if self.via == "api":
            raise ValueError('a lens with via = "api" needs `model`, the family of its model')
        return model_family(self.via)

    def _obvious_provider(self) -> Provider:
        # A server of one's own nearly always speaks OpenAI's API, whatever model it serves.
        if provider := "openai" if self.base_url else _OWN_PROVIDER.get(self.model):
            return provider
        raise ValueError(f'the "api" lens for {self.model} needs `base_url` or `provider`')

    def _check(self) -> None:
        if self.via == "command" and not self.cmd:
            raise ValueError('a lens with via = "command" needs `cmd`')
        if self.via == "api" and not self.name:
            raise ValueError('a lens with via = "api" needs `name`, the exact model to ask for')
        if self.base_url and not self.base_url.lower().startswith(("http://", "https://")):
            raise ValueError("a lens's `base_url` must start with http:// or https://")
        if self.key_env and not self.key_env.isidentifier():
            raise ValueError("`key_env` is the name of a variable, and never the key itself")
        # Ignored, these would send the code somewhere else than the person meant.
        for key in ("base_url", "provider", "key_env"):
            if getattr(self, key) and self.via != "api":
                raise ValueError(f'`{key}` is for a lens with via = "api", not "{self.via}"')
        if self.cmd and self.via != "command":
            raise ValueError(f'`cmd` is for a lens with via = "command", not "{self.via}"')
        if self.args and self.via not in _OWN_PROGRAM.values():
            raise ValueError(f'`args` is for claude, codex and gemini, not via = "{self.via}"')


DEFAULT_LENSES = (
    Lens("claude", "claude", "correctness"),
    Lens("gpt", "codex", "convention"),
    Lens("gemini", "gemini", "regression"),
)
