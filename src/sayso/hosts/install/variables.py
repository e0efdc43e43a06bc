"""The names of the environment variables that sayso's MCP server needs from its host.

They are the three providers' keys, addresses and proxies, the clouds' logins, and each lens's
`key_env`. Codex passes on only a few basics and `env_vars`, and Gemini CLI no key outside `env`.
"""

import contextlib
import fnmatch
import os
from importlib import resources

from sayso.config import Settings
from sayso.config.pasted_keys import named_lenses
from sayso.lenses import LensError
from sayso.lenses.codex import provider_variables


def needed_variables(settings: Settings) -> tuple[str, ...]:
    listing = (resources.files(__package__) / "variables.txt").read_text(encoding="utf-8")
    names = []
    for word in (word for line in listing.splitlines() for word in line.partition("#")[0].split()):
        names += sorted(fnmatch.filter(os.environ, word)) if word.endswith("*") else [word]
    names += [lens.key_env for lens in named_lenses(settings) if lens.key_env]
    with contextlib.suppress(LensError):  # `doctor` reports a file that Codex cannot read
        names += provider_variables()
    return tuple(dict.fromkeys(names))
