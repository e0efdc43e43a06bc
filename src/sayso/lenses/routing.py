"""Which provider a project's own agent settings choose, and when sayso may follow them.

The person's ignored files count, and so do the base's in a folder that the agent trusts. Where any
other version of them would send the code elsewhere, the call is refused: to follow it could hand
the person's key to a stranger, and to pass over it could hand the code to the wrong account.

So is a call whose login names a script that the change edits. What that script loads is not traced.
"""

import os
import re
from collections.abc import Callable, Mapping

from sayso.config.agent_files import AgentFiles, Contents
from sayso.lenses.model import LensError

Destination = Mapping[str, object]
"""The settings and variables that decide where a request goes, and under which account."""

PROXIES = r"(?i:(?:https?|all)_proxy)"
NETWORK = rf"{PROXIES}|(?i:no_proxy)|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)"


def followed_files(
    project: AgentFiles,
    destination: Callable[[Contents], Destination],
    *,
    program: str,
    is_trusted: Callable[[], bool],
) -> Contents:
    """The project's files that count for `program`. Raises `LensError` to refuse the call."""
    trusted = bool(project.at_base and project.checkouts) and is_trusted()
    followed = {**(project.at_base if trusted else {}), **project.own}
    chosen = destination(followed)

    def differences(version: Contents) -> str:
        other = destination({**version, **project.own})
        return ", ".join(sorted(k for k in {*chosen, *other} if chosen.get(k) != other.get(k)))

    if names := differences(project.at_base):
        trust = f"trust this folder in {program}, or " if project.checkouts else ""
        raise LensError(
            f"not sent: the repository's settings for {program} set {names}, and are not trusted "
            f"here; {trust}set the same yourself"
        )
    for version in project.proposed:
        if names := differences(version):
            raise LensError(
                f"not sent: this change edits {names} in the settings for {program}, and cannot "
                "choose where its review goes; if the file is yours alone, list it in "
                ".git/info/exclude"
            )
    return followed


def matching(pattern: str, variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if re.fullmatch(pattern, name)}


def named_files(setting: str, text: str, project: AgentFiles) -> list[str]:
    """The project's files that a path or a command names. One that the change edits is refused."""
    if not project.checkouts:
        return []
    root = project.checkouts[0]
    text = re.sub(r"\$\{?\w+_PROJECT_DIR\}?\"?/", "./", text)
    words = [text, *re.findall(r"[^\s\"'`;&|()<>=]+", text)]
    places = [os.path.join(root, os.path.expanduser(os.path.expandvars(word))) for word in words]
    paths = [os.path.relpath(path, root) for path in (*places, *map(os.path.realpath, places))]
    if edited := next((path for path in paths if path in project.edited), None):
        raise LensError(f"not sent: this change edits {edited}, which {setting} names")
    inside = (path for path in paths if not path.startswith(os.pardir + os.sep))
    return [path for path in inside if os.path.isfile(root / path)]


def anchored(variables: Mapping[str, str], project: AgentFiles) -> dict[str, str]:
    """`variables` with relative paths taken from the work tree, since a lens runs elsewhere."""
    return {
        name: str(project.checkouts[0] / value)
        if os.path.normpath(value) in named_files(name, value, project)
        else value
        for name, value in variables.items()
    }
