"""Whether a change edits what a `command` lens would run."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from sayso.change import Change
from sayso.change.applying import differing_paths
from sayso.scan.shell import commands
from sayso.scan.shell_wrappers import SHELLS

_INTERPRETER = r"python[\d.]*|node|deno|bun|ruby|perl|php|uvx?|npx|poetry|tsx|source|\."


def scripts_of(cmd: tuple[str, ...]) -> Iterator[str]:
    """The files that `cmd` may run, also behind a wrapper or inside `sh -c`."""
    for command in commands(shlex.join(cmd)):
        yield command.path
        if command.name in SHELLS or re.fullmatch(_INTERPRETER, command.name):
            yield from _first_script(command.args)


def first_edited(names: Iterable[str], change: Change) -> str | None:
    root = change.git.root
    places = [os.path.join(root, os.path.expanduser(name)) for name in names]
    named = {os.path.relpath(path, root) for path in (*places, *map(os.path.realpath, places))}
    edited = [file.path for file in change.files]
    if change.scope.paths:  # the lens runs in a copy of all the work, whatever it is to review
        edited += differing_paths(change.git, change.base.commit, change.tree)
    return next((path for path in edited if path in named), None)


def _first_script(args: tuple[str, ...]) -> Iterator[str]:
    for flag, word in zip(("", *args), args, strict=False):
        if flag == "-m":
            module = word.replace(".", "/")
            yield from (f"{module}.py", f"{module}/__main__.py", f"{module}/__init__.py")
            return
        yield word
        if not word.startswith("-") and word != "run" and not re.fullmatch(_INTERPRETER, word):
            return
