"""What an agent's steps show of its work in a repository: its edits, and its commits."""

import re
from collections.abc import Iterable

from sayso.change import Git
from sayso.gates.facts import Facts
from sayso.gates.facts.git import git_attempt
from sayso.gates.facts.paths import base_name, family
from sayso.runs import Run

_COMMITS_SEARCHED = 200


def edited_code(run: Run) -> set[str]:
    """The names of the files that the last turn seems to have changed, documents aside."""
    facts = Facts(run)
    paths: list[str] = []
    for action in facts.this_turn():
        made = (edit for edit in facts.edits(action) if edit.certainty != "failed")
        paths += (e.change.path or "*" for e in made if e.change.path or e.certainty == "plain")
    return {base_name(path) for path in paths if family(path) != "prose"}


def fits(names: Iterable[str], paths: Iterable[str]) -> bool:
    """Whether one of `names`, as a shell may have got it, stands for a file among `paths`."""
    known = {base_name(path) for path in paths if family(path) != "prose"}
    return bool(known) and any(name in known or re.search(r"[*$]|{}", name) for name in names)


def before_commits(git: Git, run: Run) -> str | None:
    """The commit on which the session made its first, if the present branch has any of them."""
    facts = Facts(run)
    hashes: set[str] = set()
    commands: list[str] = []
    for action in facts.latest_first():
        attempt = git_attempt(facts, action, "commit")
        if attempt and attempt.ok is not False:
            hashes.update(re.findall(r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7})", action.output))
            commands.append(action.command)
    if not commands or not git.commit("HEAD"):
        return None
    earliest, in_a_row = None, True
    log = git.line(
        "rev-list", "--first-parent", f"-{_COMMITS_SEARCHED}", "--format=%P|%s", "HEAD", "--"
    ).split("\n")
    for heading, details in zip(log[::2], log[1::2], strict=True):
        commit, (parents, _, subject) = heading.removeprefix("commit "), details.partition("|")
        # Below somebody else's commit, a subject such as "fix" may fit by chance.
        in_a_row = (in_a_row and _use_up(commands, subject)) or commit[:7] in hashes
        if in_a_row:
            earliest = parents.partition(" ")[0] or git.empty_tree()
    return earliest


def _use_up(commands: list[str], subject: str) -> bool:
    """A quiet or rebased commit is known by its subject, which each command gave only once."""
    given = rf"""(?m)(?:^|["']|-\w?m ){re.escape(subject)}(?:$|["']| *[;&|])"""
    for index, command in enumerate(commands):
        if subject and subject in command:
            commands[index], count = re.subn(given, "", command, count=1)
            if count:
                return True
    return False
