"""The hook's and the MCP server's entries, which have one shape in the JSON of all hosts."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sayso.hosts.install import jsonc
from sayso.hosts.install.files import Rewrite
from sayso.hosts.install.model import Setup

SERVER = "sayso"
HOOK_SECONDS = 60
"""Well above the hook's own limit: a host would end it without a word."""
REVIEW_SECONDS = 2 * 60 * 60
"""How long a host should wait for a tool. Each lens call has its own, shorter limit."""

_OUR_HOOK = r"""(?:^|[\s/"'])sayso["']? +hook +[\w-]+((?: +(?:[^\s"'|&;>]|"[^"]*"|'[^']*')++)*)"""
_FAILURE = "sayso could not run, so this turn was not checked. Is it installed? Try: sayso doctor"


def hook_command(program: Sequence[str], host: str, options: Sequence[str] = ()) -> str:
    """Exits 0 whatever happens: 2 blocks on every host, and 127 blocks Gemini CLI for ever."""
    fallback = shlex.quote(json.dumps({"systemMessage": _FAILURE}))
    return f"{' '.join([shlex.join(program), 'hook', host, *options])} || echo {fallback}"


def is_our_hook(command: object) -> bool:
    return isinstance(command, str) and bool(re.search(_OUR_HOOK, command))


def our_hooks(settings: Mapping[str, Any], event: str) -> Iterator[tuple[jsonc.Keys, str]]:
    """Where each of sayso's hooks stands, and its command."""
    for outer, group in enumerate(_listed(settings, "hooks", event)):
        for inner, hook in enumerate(_listed(group, "hooks")):
            if is_our_hook(command := jsonc.get(hook, ["command"])):
                yield ("hooks", event, outer, "hooks", inner), command


def add_hook(setup: Setup, host: str, event: str, **fields: object) -> Rewrite:
    """A hook that is there keeps its place, which Codex's trust hangs on, and its own options."""

    def add(text: str) -> str:
        keys, old = next(our_hooks(jsonc.loads(text), event), (None, ""))
        found = re.search(_OUR_HOOK, old)
        own = re.sub(r" --review\b| \d$", "", found[1]).strip() if found else ""
        options = filter(None, ["--review" if setup.review else "", own])
        command = hook_command(setup.program, host, list(options))
        if keys:
            return jsonc.put(text, (*keys, "command"), command)
        hook = {"type": "command", "command": command, **fields}
        return jsonc.append(text, ("hooks", event), {"hooks": [hook]})

    return add


def remove_hook(event: str) -> Rewrite:
    def remove(text: str) -> str:
        settings = jsonc.loads(text)
        for keys, _ in reversed(list(our_hooks(settings, event))):
            alone = len(jsonc.get(jsonc.loads(text), keys[:-1])) == 1
            text = jsonc.remove(text, keys[:-2] if alone else keys)
        return text

    return remove


def server_entry(setup: Setup, family: str, old: object, **defaults: Any) -> dict[str, Any]:
    """The keys to set. What the person has added to or changed in the `old` entry stays."""
    old = old if isinstance(old, dict) else {}
    arguments = _listed(old, "args")
    own = arguments[arguments.index("mcp") + 1 :] if "mcp" in arguments else ["--author", family]
    entry = {"command": setup.program[0], "args": [*setup.program[1:], "mcp", *own]}
    return entry | {key: _merged(value, old.get(key)) for key, value in defaults.items()}


def add_server(setup: Setup, family: str, **defaults: Any) -> Rewrite:
    def add(text: str) -> str:
        keys = ("mcpServers", SERVER)
        old = jsonc.get(jsonc.loads(text), keys)
        entry = server_entry(setup, family, old, **defaults)
        if old is None:
            return jsonc.put(text, keys, entry)
        for key, value in entry.items():
            text = jsonc.put(text, (*keys, key), value)
        return text

    return add


def remove_server(text: str) -> str:
    return jsonc.remove(text, ("mcpServers", SERVER))


def in_json(*rewrites: Rewrite) -> Callable[[str], str]:
    """All of `rewrites` in turn, where a blank file and an empty object are the same."""

    def rewrite(text: str) -> str:
        edited = start = text if text.strip() else "{}\n"
        for each in rewrites:
            edited = each(edited)
        return text if edited == start else "" if edited.strip() == "{}" else edited

    return rewrite


def _listed(within: object, *keys: str) -> list[Any]:
    found = jsonc.get(within, keys)
    return found if isinstance(found, list) else []


def _merged(default: Any, own: Any) -> Any:
    if isinstance(default, list) and isinstance(own, list):
        return own + [item for item in default if item not in own]
    if isinstance(default, dict) and isinstance(own, dict):
        return default | own
    return default if own is None else own
