"""How far a check reaches: the paths, packages and names that its command is limited to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from sayso.gates.facts.calls import Call
from sayso.gates.facts.paths import base_name, family, programs
from sayso.runners.commands import kinds_of_task
from sayso.runners.programs import PACKAGE_MANAGERS, TASK_RUNNERS, TOOLS

_TIERS = {
    "unit": "unit",
    "integration": "integration",
    "integ": "integration",
    "e2e": "e2e",
    "live": "e2e",
    "playwright": "e2e",
    "cypress": "e2e",
}
_EVERYTHING = frozenset({"./...", "--workspace", "--workspaces", "--all", "--recursive"})
_TARGET_VARIABLES = ("TEST=", "TESTS=", "SPEC=", "PKG=")
_MEMBER_FOLDER = r"(?:^|/)(?:packages|apps|crates|services|libs)/([^/]+)$"
_RUNNER_SCRIPTS = ("runtests.py", "manage.py", "bin/test", ".sln")
_TOOL_NAMES = PACKAGE_MANAGERS | {tool.partition(" ")[0] for tool in TOOLS}
_LEAVING_OUT = r"\bnot |deselect|ignore|skip|exclude"


class Scope(Struct, frozen=True, kw_only=True, gc=False):
    targets: tuple[str, ...] = ()
    """The files, folders or packages that it was limited to."""
    members: tuple[str, ...] = ()
    """The members of a workspace that it was limited to."""
    selection: str = ""
    """The options that picked or left out tests by name."""
    folder: str = ""
    task: str = ""
    """The name of the script or task that ran it, such as `test:unit`."""
    tiers: frozenset[str] = frozenset()
    """Of "unit", "integration" and "e2e", those that the command names."""
    left_out: frozenset[str] = frozenset()
    """Those that it names only to leave them out."""
    is_recursive: bool = False
    """The command says that it takes everything, as `./...` and `--workspace` do."""

    @property
    def is_narrow(self) -> bool:
        return bool(self.targets or self.members or self.selection)

    @property
    def is_in_subfolder(self) -> bool:
        return bool(self.folder) and not self.folder.startswith(("/", ".", "~", "$"))

    @property
    def is_sliver(self) -> bool:
        """Whether it picks single files or tests, and not whole folders."""
        return bool(self.selection) or (bool(self.targets) and all(map(family, self.targets)))

    @property
    def leaves_tests_out(self) -> bool:
        return bool(re.search(_LEAVING_OUT, self.selection.lower()))

    @property
    def places(self) -> list[str]:
        """The last part of the name of each target and member."""
        names = (name.removesuffix("...") for name in (*self.targets, *self.members))
        return [name.lower() for name in map(base_name, names) if name]

    def leaves_out_the_tier_of(self, other: "Scope") -> bool:
        """Of a plain `test` task and `test:integration`, neither runs what the other is for."""
        if self._is_a_slow_task:
            return not (other.tiers or other.is_narrow)
        return self.task == "test" and not self.tiers and other._is_a_slow_task

    @property
    def _is_a_slow_task(self) -> bool:
        return bool(tiers_in(self.task) - {"unit"})

    def is_same_as(self, other: "Scope") -> bool:
        return (self.targets, self.selection) == (other.targets, other.selection)

    def takes_other_files_than(self, other: "Scope") -> bool:
        """Whether both name single files, and none of the same."""
        targets = (*self.targets, *other.targets)
        are_files = bool(self.targets and other.targets) and all(map(family, targets))
        return are_files and set(self.places).isdisjoint(other.places)

    def is_apart_from(self, other: "Scope") -> bool:
        """Whether the two plainly run different suites, whatever their targets are."""
        if self.tiers and other.tiers and self.tiers.isdisjoint(other.tiers):
            return True
        if other.tiers and other.tiers <= self.left_out:
            return True
        if self.members and other.members:
            return set(map(base_name, self.members)).isdisjoint(map(base_name, other.members))
        return _are_siblings(self.folder, other.folder)


def read_scope(call: Call) -> Scope:
    targets: list[str] = []
    members: list[str] = []
    selection: list[str] = []
    task = ""
    for option, word in _arguments(call):
        if (call.name, option) == ("node", "--run"):
            task = word
        elif _names_member(call, option):
            members += [] if word.endswith(("/*", "/**")) else [word]
        elif _selects_tests(call, option) and (word or option in programs("flags")):
            selection += (option, word)
        elif option == "=" and word.startswith(_TARGET_VARIABLES):
            targets.append(word.partition("=")[2])
        elif option or _names_the_runner(word):
            continue
        elif _is_task(call, word) and not (task and call.name == "mise"):  # it runs one task
            task = task or word
        elif not word.startswith(("$", "+")):  # the latter is a Rust toolchain
            (selection if call.name == "cargo" else targets).append(word)
    picked = " ".join(selection)
    left_out = tiers_in(picked) if re.search(_LEAVING_OUT, picked.lower()) else frozenset()
    return Scope(
        targets=tuple(targets),
        members=tuple(members or (call.folder and re.findall(_MEMBER_FOLDER, call.folder))),
        selection=picked,
        folder=call.folder,
        task=task,
        left_out=left_out,
        is_recursive=not (members or _EVERYTHING.isdisjoint(call.args)),
        tiers=(tiers_in(call.line) - left_out) or tiers_in(base_name(call.folder)),
    )


def tiers_in(text: str) -> frozenset[str]:
    return frozenset(
        _TIERS[word] for word in re.findall(r"[a-z\d]+", text.lower()) if word in _TIERS
    )


def _are_siblings(one: str, other: str) -> bool:
    """A relative folder starts wherever the shell then stood, so only its name counts."""
    if not one or not other or "." in (one[0], other[0]):
        return False
    if one.startswith("/") and other.startswith("/"):
        return not f"{one}/".startswith(f"{other}/") and not f"{other}/".startswith(f"{one}/")
    are_relative = not one.startswith("/") and not other.startswith("/")
    return are_relative and base_name(one) != base_name(other)


def _names_the_runner(word: str) -> bool:
    """As `go` does in `mise exec -- go test`."""
    name = word.rstrip("/").removeprefix("bin/")
    is_listed = name in programs("launching") or word in _TOOL_NAMES
    return is_listed or word.endswith(_RUNNER_SCRIPTS)


def _names_member(call: Call, option: str) -> bool:
    return f"{call.name} {option}" in programs("member options")


def _selects_tests(call: Call, option: str) -> bool:
    if option == "-m":
        return "pytest" in call.command.words and call.args[:2] != ("-m", "pytest")
    return option in programs("selecting") and not (option == "-t" and "nx" in call.command.words)


def _is_task(call: Call, word: str) -> bool:
    if family(word) or "/" in word or "::" in word:
        return False
    return ":" in word or (call.name in TASK_RUNNERS and bool(kinds_of_task(word)))


def _arguments(call: Call) -> Iterator[tuple[str, str]]:
    """Each option with its value, and each operand with no option."""
    is_value = False
    for word, following in pairwise((*call.args, "")):
        option, equals, value = word.partition("=")
        if is_value:
            is_value = False
        elif word == "workspace" and call.name == "yarn":
            is_value = True
            yield "--workspace", following
        elif not word.startswith("-"):
            yield ("=" if equals and option.isidentifier() else ""), word
        else:
            is_value = not equals and _takes_value(call, option, following)
            yield option, following if is_value else value


def _takes_value(call: Call, option: str, following: str) -> bool:
    if option in programs("flags") or following.startswith("-"):
        return False
    if option == "-e" and "tox" in map(base_name, call.command.words):
        return True
    is_listed = option in programs("selecting") or option in programs("valued")
    return is_listed or _names_member(call, option) or following.replace(".", "").isdigit()
