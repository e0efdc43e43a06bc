"""What a shell command makes, needs and removes, as far as the order of steps depends on it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from sayso.scan.shell import Command

Verb = Literal["makes", "restores", "needs", "removes"]
"""What a command makes was not there before; what it restores may have been."""
Effect = tuple[Verb, str]

_MAKERS = frozenset({"mkdir", "touch", "virtualenv", "createdb", "tee"})
_REMOVERS = frozenset({"rm", "rmdir", "shred", "unlink", "dropdb"})
_IGNORED = frozenset({"echo", "printf", "ls", "test", "[", "export", "which"})
_DRIVERS = frozenset({"make", "cargo", "go", "docker", "yarn", "pnpm", "uv", "poetry", "gradle"})
_OUTPUT_OPTIONS = ("-o", "--output", "-out", "-czf", "czf", "-cf", "-czvf", "-cvf", "--name")
_INSTALLERS = frozenset({"pip", "pip3", "pipx", "npm", "brew", "apt", "apt-get", "cargo", "gem"})
_TABLE = r"(?i)\b(?:(CREATE|DROP|ALTER) TABLE|INTO|FROM|UPDATE|JOIN) (\w+)"
_BY_SQL: dict[str, Verb] = {"CREATE": "makes", "DROP": "removes"}
# The first words of a command, and what they do with its last operand.
_BY_SUBCOMMAND: dict[str, Verb] = {
    "git checkout -b": "makes",
    "git switch -c": "makes",
    "git branch -d": "removes",
    "git branch -D": "removes",
    "git tag": "makes",
    "git rm": "removes",
    "docker rm": "removes",
    "docker rmi": "removes",
    "docker network create": "makes",
    "docker volume create": "makes",
    "docker volume rm": "removes",
    "kubectl create namespace": "makes",
    "kubectl delete namespace": "removes",
    "python -m venv": "makes",
    "python3 -m venv": "makes",
    "uv venv": "makes",
}
# The first words of a command, and what they do with a thing that they do not name.
_IMPLIED: dict[str, tuple[Effect, ...]] = {
    "npm ci": (
        ("makes", "node_modules"),
        ("needs", "package-lock.json"),
        ("needs", "the checkout"),
    ),
    "npm install": (("makes", "node_modules"), ("makes", "package-lock.json")),
    "npm run": (("needs", "node_modules"),),
    "npm test": (("needs", "node_modules"),),
    "npm start": (("needs", "node_modules"),),
    "npm run build": (("makes", "dist"), ("makes", "build")),
    "python -m build": (("makes", "dist"),),
    "uv build": (("makes", "dist"),),
    "cargo build": (("makes", "target"),),
    "git clone": (("makes", "the checkout"),),
    "pip install -r": (("needs", "the checkout"),),
    "pip install -e": (("needs", "the checkout"),),
    "git init": (("makes", ".git"),),
    "git add": (("needs", ".git"), ("makes", "the staged change")),
    "git commit -m": (("needs", "the staged change"), ("makes", "the commit")),
    "git commit -am": (("makes", "the commit"),),
    "git push": (("needs", "the commit"),),
    "git stash pop": (("needs", "the stash"),),
    "git stash drop": (("removes", "the stash"),),
    "git stash clear": (("removes", "the stash"),),
    "ssh-keygen": (("makes", "the key"),),
    "ssh-copy-id": (("needs", "the key"),),
    "ssh-add": (("needs", "the key"),),
    "terraform init": (("makes", ".terraform"),),
    "terraform plan": (("needs", ".terraform"),),
    "terraform apply": (("needs", ".terraform"),),
}


def effects(command: Command) -> list[Effect]:
    """In the order they take place."""
    line = " ".join(command.words) + " "
    operands = [arg for arg in command.args if not arg.startswith("-")]
    written: Verb = "restores" if command.name in _IGNORED | {"cat"} else "makes"
    changed = [*_changes(command, line, operands)]
    changed += [(written, path) for path in command.writes]
    named = {thing for _, thing in changed}
    if line.startswith(("git tag -", "npm run ")) and "-a" not in command.args:
        changed, operands = [], []  # lists or deletes tags; names a script
    if command.name in (*_DRIVERS, "sqlite3") or command.args[:1] == ("-m",):
        operands = operands[1:]  # a subcommand, a module, or a file that it makes if need be
    if command.name == "curl" and "localhost" in line:
        operands.append("server")
    used = [] if command.name in _IGNORED else [command.path, *operands, *command.reads]
    implied = [
        each for start, all_ in _IMPLIED.items() if line.startswith(f"{start} ") for each in all_
    ]
    needed: list[Effect] = [("needs", thing) for thing in used if thing not in named]
    targets = [path for verb, path in changed if verb != "removes" and command.name != "mkdir"]
    needed += [("needs", path.rpartition("/")[0]) for path in targets if "/" in path[1:]]
    if command.name == "mv" and len(operands) == 2:
        changed.append(("removes", operands[0]))
    return [(verb, _plain(thing)) for verb, thing in (*needed, *implied, *changed)]


def sql_effects(statement: str) -> list[Effect]:
    if re.search(r"(?i)\bIF (?:NOT )?EXISTS\b", statement):
        return []
    found = re.findall(_TABLE, statement)
    return [(_BY_SQL.get(verb.upper(), "needs"), table) for verb, table in found]


def _changes(command: Command, line: str, operands: list[str]) -> Iterator[Effect]:
    name, args = command.name, command.args
    if name in _MAKERS or name in _REMOVERS:
        yield from (("makes" if name in _MAKERS else "removes", thing) for thing in operands)
    elif name in ("cp", "mv", "ln", "scp") and operands:
        from_sample = any(mark in operands[0] for mark in ("example", "sample", "template", "dist"))
        yield "makes" if from_sample else "restores", operands[-1]
    elif line.startswith("git clone ") and operands:
        yield "makes", operands[-1].rpartition("/")[2].removesuffix(".git")
    elif name in _INSTALLERS and operands[:1] in (["install"], ["uninstall"]) and "-r" not in args:
        verb: Verb = "makes" if operands[0] == "install" else "removes"
        yield from ((verb, package) for package in operands[1:] if package not in (".", name))
    elif name == "wget" or (name == "curl" and {"-O", "-LO"} & set(args)):
        yield from (("makes", url.rpartition("/")[2]) for url in operands)
    elif line.startswith("git branch ") and len(operands) == len(args) > 1:
        yield "makes", operands[1]
    elif line.startswith("chmod +x "):
        yield from (("makes", path) for path in operands[1:])
    for start, verb in _BY_SUBCOMMAND.items():
        if line.startswith(f"{start} "):
            yield verb, operands[1 if start == "git tag" and len(operands) > 1 else -1]
    for option, value in pairwise(args):
        if option in _OUTPUT_OPTIONS or (option == "-t" and "build" in args):
            yield "makes", value


def _plain(thing: str) -> str:
    return thing.removeprefix("./").rstrip("/")
