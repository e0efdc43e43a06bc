"""The messages with which a shell or a launcher says that it had nothing to run."""

from sayso.runners.lines import find, plain

_SHELL = r"(?:\S*\b(?:ba|da|z|k|a)?sh|\(eval\)|\S+\.sh|g?make(?:\[\d+\])?)(?:: ?(?:line )?\d+)?: "
_LAUNCHER = r"(?:\S*/)?(?:env|timeout|nice|nohup|xargs|sudo): (?:failed to run command )?"

# A substring, and the pattern of the line that holds it.
_MESSAGES = (
    ("not found", rf"(?:{_SHELL})?(?:exec: )?\S+: command not found$"),
    ("not found", rf"{_SHELL}(?:exec: )?\S+: not found$"),
    ("not found", rf"{_SHELL}command not found: \S+$"),
    ("not found", r'(?:ERR_PNPM_\w+\s+|error )Command "[^"]+" not found'),
    ("not found", r'error: (?:Script|Module) not found "'),
    ("not found", r"(?:ERROR|error:?) [Tt]ask:? .*not found"),
    ("No such file", rf"(?:{_SHELL}|{_LAUNCHER})\S+: No such file or directory$"),
    ("no such file", rf"{_SHELL}no such file or directory: \S+$"),
    ("is not recognized as", r".*'[^']+' is not recognized as (?:an internal|(?:the|a) name of)"),
    ("No module named", r"\S*python[\d.]*(?:\.exe)?: No module named "),
    ("can't open file", r"\S*python[\d.]*(?:\.exe)?: can't open file "),
    ("Failed to spawn", r"error: Failed to spawn: "),
    ("Command not found", r"Command not found: \S+$"),
    ("Missing script", r"(?:npm (?:error|ERR!)|ERR_PNPM_NO_SCRIPT)\s+Missing script"),
    ("RUN_NO_SCRIPT", r"ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT\s"),
    ("find a script named", r"Usage Error: Couldn't find a script named "),
    ("determine executable", r"npm (?:error|ERR!) could not determine executable to run"),
    ("read package.json", r"npm (?:error|ERR!) enoent Could not read package\.json"),
    ("No rule to make", r"g?make: \*\*\* No rule to make target [`'][^']+'\. +Stop\."),
    ("no makefile found", r"g?make: \*\*\* No targets specified and no makefile found"),
    ("does not contain recipe", r"error: [Jj]ustfile does not contain recipe"),
    ("does not exist", r'task: Task "[^"]+" does not exist'),
    ("ERROR no task", r"mise ERROR no tasks? "),
    ("no such command", r"error: no such command: "),
    ("unrecognized subcommand", r"error: unrecognized subcommand "),
    ("could not find `Cargo", r"error: could not find `Cargo\.toml` in "),
    ("Failed to ", r"[Ee]rror: Failed to (?:run|spawn):? "),
    ("bundler: command", r"bundler: command not found: "),
)


def could_not_start(output: str) -> str | None:
    """The first line that says that a program, script, module or task was not there to run.

    The line names what was missing. It holds whatever the exit code was, which a pipe hides. In
    the output of several commands it need not be about the check: a result that shows comes first.
    """
    text = plain(output) + "\n"
    lines = [line for marker, pattern in _MESSAGES for line in find(text, marker, pattern)]
    return min(lines, key=lambda line: line.offset).text if lines else None
