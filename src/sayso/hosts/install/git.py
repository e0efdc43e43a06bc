"""The pre-push hook, beside any that is there."""

import os
import re
import shlex
from pathlib import Path

from sayso.change import Git
from sayso.errors import InputError
from sayso.hosts.install.files import FileEdit, Move, Part, adding, read_text, removing
from sayso.hosts.install.model import PORTABLE_PROGRAM, own_program

_OPENING, _CLOSING = "# >>> sayso >>>", "# <<< sayso <<<"
_OUR_LINES = rf"(?ms)^{_OPENING}\r?$.*?^{_CLOSING}\r?\n?"
_SHEBANG = "#!/bin/sh\n"
_SHELL = r"#![^\n]*\b(?:ba|da|k|z)?sh\b[^\n]*\n"
_ASIDE = "pre-push.before-sayso"
_CHAIN = f'{_SHEBANG}exec "$(dirname "$0")/{_ASIDE}" "$@"\n'
# Git gives the refs once, on standard input, so they are put back there for the lines that follow.
# The name is tested since one script may be linked as several hooks.
_LINES = f"""\
{_OPENING}
case "$0" in *pre-push*)
sayso_refs=$(cat)
printf '%s\\n' "$sayso_refs" | {{command}} || {{on_failure}}
[ -z "$sayso_refs" ] || exec <<SAYSO_REFS
$sayso_refs
SAYSO_REFS
esac
{_CLOSING}
"""
_WARNING = "echo 'sayso could not look up this push. Is it installed?' >&2"


def hook_file(git: Git) -> Path:
    # `Git` itself sets core.hooksPath for each command, so that none of its own runs a hook.
    values = git.line("config", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
    scoped = [line.partition("\t") for line in values.split("\n")]
    named = [value for scope, _, value in scoped if scope != "command"]
    folder = git.root / named[-1] if named else git.common_dir / "hooks"
    # Husky writes its own folder anew at each install, and calls the scripts one above it.
    return (folder.parent if _is_huskys(folder) else folder) / "pre-push"


def is_installed(file: Path) -> bool:
    return _OPENING in read_text(file)


def is_run(file: Path) -> bool:
    return os.access(file, os.X_OK) or file.parent.name == ".husky"


def installing(git: Git, *, strict: bool) -> list[FileEdit | Move]:
    part = _part(git, strict=strict)
    path, old = part.path, read_text(part.path)
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"core.hooksPath is {path.parent}, which switches git's hooks off")
    if path.exists() and not is_run(path):
        raise InputError(f"{path} is not executable, so git skips it; mend or remove it first")
    if re.match(_SHELL, old) or not (old.startswith("#!") or "\0" in old):
        return [adding(part)]
    if os.path.lexists(aside := path.with_name(_ASIDE)):
        raise InputError(f"{path} is no shell script, and {aside} is taken; remove one of them")
    return [Move(path, aside), FileEdit(part, None, part.add(_CHAIN))]


def uninstalling(git: Git) -> list[FileEdit | Move]:
    edit = removing(_part(git, strict=False))
    aside = edit.part.path.with_name(_ASIDE)
    return [Move(aside, edit.part.path) if edit.after == _CHAIN and aside.exists() else edit]


def _is_huskys(folder: Path) -> bool:
    return folder.parts[-2:] == (".husky", "_")


def _part(git: Git, *, strict: bool) -> Part:
    path = hook_file(git)
    real = path.resolve()
    is_shared = real.is_relative_to(git.root) and not real.is_relative_to(git.common_dir)
    program = PORTABLE_PROGRAM if is_shared else own_program()
    command = shlex.join([*program, "pre-push", *(["--strict"] if strict else [])])
    lines = _LINES.format(command=command, on_failure="exit 1" if strict else _WARNING)

    def add(text: str) -> str:
        text = re.sub(_OUR_LINES, "", text or _SHEBANG)
        first = shebang.end() if (shebang := re.match(_SHELL, text)) else 0
        return text[:first] + lines + text[first:]

    def remove(text: str) -> str:
        rest = re.sub(_OUR_LINES, "", text)
        return "" if rest == _SHEBANG != text else rest

    return Part(path, "pre-push hook", add, remove, executable=True)
