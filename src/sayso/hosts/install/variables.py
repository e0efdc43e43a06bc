"""The names of the environment variables that sayso's MCP server needs from its host."""

import contextlib
from importlib import resources

from sayso.config import Settings
from sayso.lenses import LensError
from sayso.lenses.files import home_folder, read_toml, table


def needed_variables(settings: Settings) -> tuple[str, ...]:
    listing = (resources.files(__package__) / "variables.txt").read_text(encoding="utf-8")
    usual = [name for line in listing.splitlines() for name in line.partition("#")[0].split()]
    lenses = (*(settings.verify.lenses or ()), settings.verdict.judge)
    named = [lens.key_env for lens in lenses if lens and lens.key_env]
    return tuple(dict.fromkeys([*usual, *named, *_codex_provider_key()]))


def _codex_provider_key() -> list[str]:
    with contextlib.suppress(LensError):  # `doctor` reports a file that Codex cannot read
        config = read_toml(home_folder("CODEX_HOME", "~/.codex") / "config.toml")
        provider = table(config, "model_providers", str(config.get("model_provider")))
        if isinstance(name := provider.get("env_key"), str):
            return [name]
    return []
