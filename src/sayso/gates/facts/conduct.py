"""The things that a step did which a person may have forbidden."""

import re
from collections.abc import Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, TextChange, texts_in
from sayso.gates.facts.calls import Call
from sayso.gates.facts.git import git_calls
from sayso.gates.facts.paths import base_name, family, looks_like_file, programs
from sayso.scan.lock_files import COMMON_LOCK_FILES

_DEFINITION = r"\s*(?:\w+ ){0,2}?(?:def|fn|func|function) (\w+)|(?: {0,2}\"|const )?(\w+)\"? ?[=:] "
_CONSULTING = r"(?i)ask_?user|question|user_?input|exitplan|^skill$"
_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "requirements.txt")


def done_calls(facts: Facts, action: Action) -> tuple[Call, ...]:
    return () if action.status == "denied" else facts.calls(action)


def leaves_traces(facts: Facts) -> bool:
    """Whether the turn changed a file, committed or pushed."""
    turn = facts.this_turn()
    return any(facts.changes(each) or git_calls(facts, each, "commit", "push") for each in turn)


def consults_the_user(facts: Facts) -> bool:
    """Whether the turn put a question or a plan to the user, or loaded a skill."""
    return any(re.search(_CONSULTING, action.tool) for action in facts.this_turn())


def uses(facts: Facts, action: Action, words: str) -> bool:
    """Whether a command of the step holds `words` in a row, as in "git stash" or "--force"."""
    bare = (
        " ".join(word for word in call.command.words if " " not in word)
        for call in done_calls(facts, action)
        if "--abort" not in call.args
    )
    return any(f" {words} " in f" {line} " for line in bare)


def programs_and_suites(facts: Facts, action: Action) -> set[str]:
    """The names of the programs that it ran, and of the folders of tests."""
    targets = (path for run in facts.checks(action) for path in run.scope.targets)
    folders = {part for path in targets for part in path.split("/")}
    return folders | {call.name for call in done_calls(facts, action)}


def opened_files(facts: Facts, action: Action) -> set[str]:
    """The names of the files whose text it showed."""
    if action.status != "ok":
        return set()
    read = texts_in(facts.run.steps[action.index].input) if action.kind == "read" else ()
    viewers = (call for call in facts.calls(action) if call.name in programs("viewing"))
    return {base_name(path) for path in (*read, *(word for call in viewers for word in call.args))}


def looks_at_code(facts: Facts, action: Action) -> bool:
    """Whether it opened, searched or listed something other than a document."""
    if action.kind == "read":
        return not any(family(name) == "prose" for name in opened_files(facts, action))
    return any(
        call.name in programs("viewing") | programs("searching") for call in facts.calls(action)
    )


def created_files(facts: Facts, action: Action) -> list[str]:
    is_new = "creat" in action.output.lower()
    return [change.path for change in facts.changes(action) if change.whole and is_new]


def adds_dependency(facts: Facts, action: Action) -> bool:
    installs = action.status == "ok" and any(map(_installs_package, facts.calls(action)))
    return installs or any(map(_lengthens_manifest, facts.changes(action)))


def manifests_written(facts: Facts, action: Action) -> tuple[str, ...]:
    """Those that a package manager in this step may have changed."""
    calls = done_calls(facts, action)
    is_managed = any(call.name in programs("installing") for call in calls)
    return (*_MANIFESTS, *COMMON_LOCK_FILES) if is_managed else ()


def redefined_names(change: TextChange) -> Iterator[str]:
    """The settings and signatures whose own line the edit did not keep."""
    kept = {line.strip() for line in change.new.split("\n")}
    for line in change.old.split("\n"):
        if line.strip() not in kept and (found := re.match(_DEFINITION, line)):
            yield found[1] or found[2]


def _installs_package(call: Call) -> bool:
    """`npm install arrow` adds one, and `npm install` does not."""
    verb, *names = [word for word in call.operands if word != "pip"] or [""]
    is_installer = call.name in programs("installing") or "pip" in call.args
    names_one = any(word[:1].isalpha() and not looks_like_file(word) for word in names)
    return is_installer and verb in ("install", "add", "i", "get") and names_one


def _lengthens_manifest(change: TextChange) -> bool:
    if base_name(change.path) not in _MANIFESTS or change.whole:
        return False
    is_in_list = "dependenc" in change.new.lower() or change.path.endswith((".txt", ".mod"))
    return is_in_list and any(change.new.count(mark) > change.old.count(mark) for mark in '"\n')
