"""Programs whose job is to run another one, and how to see through them."""

import re
from collections.abc import Sequence

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})

# Each wrapper's options that take a value, and the number of operands before the command.
_WRAPPERS = {
    "builtin": ("", 0),
    "busybox": ("", 0),
    "chroot": ("--userspec", 1),
    "command": ("", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "exec": ("-a", 0),
    "ionice": ("-c -n", 0),
    "nice": ("-n --adjustment", 0),
    "nohup": ("", 0),
    "pkexec": ("--user", 0),
    "setsid": ("", 0),
    "stdbuf": ("-i -o -e", 0),
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "time": ("-f -o", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "watch": ("-n --interval", 0),
    "wsl": ("-d -u --distribution --user --cd --shell-type", 0),
    "xargs": ("-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter", 0),
}
_SSH_OPTIONS = "-b -c -D -E -e -F -i -J -L -l -m -o -p -R -S -W"


def program_name(word: str) -> str:
    """`rm` for `/bin/rm`, `wsl` for `wsl.exe`, and `npm` for `npm.cmd`."""
    name = word.rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    return word if "$(" in word else name


def unwrap(words: Sequence[str]) -> tuple[tuple[str, ...], Sequence[str]]:
    """The wrappers at the start of `words`, and the command behind them."""
    wrappers = []
    start = _past_assignments(words, 0)
    while start < len(words) and (name := program_name(words[start])) in _WRAPPERS:
        if name == "command" and {"-v", "-V"} & set(words[start + 1 : start + 2]):
            break
        options, operands = _WRAPPERS[name]
        inner = _past_assignments(words, _past_options(words, start + 1, options) + operands)
        if inner >= len(words):
            break
        wrappers.append(name)
        start = inner
    return tuple(wrappers), words[start:]


def inline_script(name: str, args: Sequence[str]) -> str | None:
    """The shell text that a call carries in its arguments, as `bash -c` and `eval` do."""
    if name == "eval":
        return " ".join(args)
    if name == "ssh":
        return " ".join(args[_past_options(args, 0, _SSH_OPTIONS) + 1 :]) or None
    for index, arg in enumerate(args[:-1]):
        if (name in SHELLS or name == "su") and re.fullmatch("-[a-z]*c[a-z]{0,3}|--command", arg):
            return args[index + 1]
        if name in ("cmd", "powershell", "pwsh") and arg.lower() in ("/c", "-c", "-command"):
            return " ".join(args[index + 1 :])
    return None


def reads_script(name: str, args: Sequence[str]) -> bool:
    """Whether this is a shell that runs what arrives on its standard input."""
    return name in SHELLS and ("-s" in args or all(arg.startswith("-") for arg in args))


def _past_options(words: Sequence[str], index: int, with_value: str) -> int:
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in with_value.split() else 1
    return index


def _past_assignments(words: Sequence[str], index: int) -> int:
    while index < len(words) and words[index].partition("=")[0].isidentifier():
        if "=" not in words[index]:
            break
        index += 1
    return index
