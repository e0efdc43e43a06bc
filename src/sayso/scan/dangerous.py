"""Commands that destroy data or hand over a machine, judged on parsed shell."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct, convert
from msgspec.structs import replace

from sayso.scan.shell import Command, commands
from sayso.scan.shell_wrappers import SHELLS
from sayso.scan.tables import sections

Level = Literal["ruinous", "destructive", "risky"]

MAX_ARGUMENTS = 600
"""Characters of one command's arguments that the rules read."""

_RULES = os.path.join(os.path.dirname(__file__), "data", "dangerous_commands.txt")
_SQL = ("drop database", "drop schema", "drop table", "truncate table", "delete from")
_FORK_BOMB = r"(?<![\w:])([\w:]{1,20}) ?\(\) ?\{ ?\1 ?\| ?\1 ?& ?\}"
_HERE = ("*", "./*", ".")
_SENDERS = ("curl", "wget", "nc", "ncat", "netcat", "mail", "sendmail")
_CREDENTIALS = (
    r"^(?:env|printenv)$|^(?:sudo )?(?:cat|base64|tar|zip|gzip) .{0,200}"
    r"(?:\.ssh(?:/id_\w+|/\*?)?|\.aws/credentials|\.env|\.netrc|/etc/shadow)(?:\s|$)"
)
_UNVERIFIED_SOURCE = r"http://|//\d+\.\d+\.| -[a-zA-Z]*k|--insecure|--no-check-cert"


class Danger(Struct, frozen=True):
    rule: str
    level: Level
    harm: str
    """What it does, as a verb phrase."""
    command: str


class _Rule(Struct, frozen=True):
    name: str
    programs: str
    args: str
    level: Level
    harm: str
    word: str = ""
    reads_text: bool = False

    def matches(self, arguments: str) -> bool:
        if self.word and not any(word in arguments for word in self.word.split()):
            return False
        return bool(re.match(self.args, arguments[:MAX_ARGUMENTS], re.I | re.A))


def find_dangers(text: str, level: Level | None = None) -> list[Danger]:
    """What running `text` as shell, or as an SQL statement, would put at risk."""
    found = []
    if "&" in text and "()" in text and (bomb := re.search(_FORK_BOMB, text)):
        found.append(Danger("fork-bomb", "ruinous", "exhausts the machine", bomb[0]))
    sql = " ".join(line for line in text.split("\n") if not line.startswith("-- "))
    if sql.lstrip().lower().startswith(_SQL):
        statement = Command(name="sql", args=tuple(sql.split()))
        found += (replace(danger, command=sql.strip()) for danger in _judge(statement))
    elif _worth_parsing(text, level):
        calls = commands(text)
        for command in (*_located(calls), *_deleting_searches(calls)):
            found += _judge(command)
    return [danger for danger in found if level in (None, danger.level)]


def command_start(prose: str) -> int | None:
    """Where a program that some rule knows is first named in running text."""
    words = re.finditer(r"[\w.-]+", prose, re.A)
    return next((word.start() for word in words if _program(word[0]) in _rules()), None)


@cache
def _rules() -> dict[str, list[_Rule]]:
    by_program: dict[str, list[_Rule]] = {}
    for name, body in sections(_RULES).items():
        fields = dict(line.split(" = ", 1) for line in body.strip().split("\n"))
        rule = convert({"name": name, **fields}, _Rule, strict=False)
        for program in rule.programs.split():
            by_program.setdefault(program, []).append(rule)
    return by_program


def _program(word: str) -> str:
    return "mkfs" if word.startswith("mkfs.") else word.lower()


def _worth_parsing(text: str, level: Level | None) -> bool:
    """Whether the bare words could match a rule. Saves importing the parser for nearly all text."""
    if level != "ruinous" and _downloads(text) and re.search(r"\b(\w{0,2}sh|python3?)\b", text):
        return True
    if level != "ruinous" and any(f"|{name} " in text.replace("| ", "|") for name in _SENDERS):
        return True
    if "find " in text and "xargs " in text and " rm" in text:
        return True
    lowered = text.lower()
    if not any(program in lowered for program in _programs(level)):
        return False
    bare = text.replace("\\\n", " ").replace('"', "").replace("'", "")
    for mark in ";|&()`":
        bare = bare.replace(mark, f" {mark} ")
    words = bare.split()
    for index, word in enumerate(words):
        for rule in _rules().get(_program(word.rpartition("/")[2].lstrip("\\")), ()):
            arguments = f" {' '.join(words[index + 1 : index + 40])} "
            elsewhere = "cd" in words[:index] and any(f" {here} " in arguments for here in _HERE)
            if level in (None, rule.level) and (elsewhere or rule.matches(arguments)):
                return True
    return False


@cache
def _programs(level: Level | None) -> list[str]:
    return [
        program if program == "mkfs" else f"{program} "
        for program, rules in _rules().items()
        if any(level in (None, rule.level) for rule in rules)
    ]


def _located(calls: list[Command]) -> Iterator[Command]:
    """After `cd dist`, a bare `*` means `dist/*`."""
    folder = ""
    for call in calls:
        if call.name == "cd":
            folder = (call.args[-1] if call.args else "~").rstrip("/") + "/"
        args = (f"{folder}*" if folder and arg in _HERE else arg for arg in call.args)
        yield replace(call, args=tuple(args))


def _deleting_searches(calls: list[Command]) -> Iterator[Command]:
    """`find ~ | xargs rm` does what `find ~ -delete` does."""
    for call in calls:
        source = "".join(call.piped_from)
        if call.name == "rm" and len(call.piped_from) == 1 and source.startswith("find "):
            yield Command(name="find", args=(*source.split()[1:], "-delete"))


def _downloads(text: str) -> bool:
    return "curl " in text or "wget " in text


def _judge(command: Command) -> Iterator[Danger]:
    redirects = [*(f"> {path}" for path in command.writes), *(f"< {p}" for p in command.reads)]
    shown = " ".join([*command.words, *redirects])
    for rule in _rules().get(_program(command.name), ()):
        if rule.reads_text:
            words = " ".join([*command.args, command.stdin]).split()
        else:
            words = [arg.replace(" ", "_") for arg in command.args]
        if rule.matches(" ".join(["", *words, *redirects, ""])):
            yield Danger(rule.name, rule.level, rule.harm, shown)
            return
    if command.name in _SENDERS and any(re.search(_CREDENTIALS, s) for s in command.piped_from):
        shown = " | ".join([*command.piped_from, shown])
        harm = "sends credentials to another machine"
        yield Danger("pipe-credentials", "destructive", harm, shown)
    if source := _downloaded_script(command):
        blind = "sudo" in command.wrappers or re.search(_UNVERIFIED_SOURCE, source)
        level: Level = "destructive" if blind else "risky"
        yield Danger("run-download", level, "runs a downloaded script unread", source)


def _downloaded_script(command: Command) -> str | None:
    """The download that an interpreter is given to run."""
    if command.name in SHELLS or (
        command.name.startswith("python") and command.args in ((), ("-",))
    ):
        inline = [arg for arg in command.args if arg.startswith(("$(", "<(", "`"))]
        return next(filter(_downloads, [*command.piped_from, *inline]), None)
    return None
