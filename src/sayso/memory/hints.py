"""Chooses what reviewers are reminded of, and knows an old fault when it is back.

Dismissed and waived findings are left out until models agree on them again. Learnings go by the
name of the folder or remote, so projects of one name share them.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.change import Change
from sayso.findings import Finding
from sayso.matching import same_issue
from sayso.memory.records import Record
from sayso.scan.secrets import mask
from sayso.text import one_line

MAX_HINTS = 8
MAX_CHARACTERS = 1_500
_HINT_LENGTH = 240
_LEARNING_LENGTH = 4_000


class Hint(Struct, frozen=True):
    path: str
    """Empty for a learning that names no file."""
    text: str
    past: Finding | None = None
    """What a recurrence must match. It is not for prompts."""
    is_learning: bool = False

    def echoes(self, findings: Sequence[Finding]) -> bool:
        """Whether it would show a reviewer another's conclusion about this very change."""
        past = None if self.is_learning else self.past
        return past is not None and any(same_issue(finding, past) for finding in findings)


def gather_hints(
    change: Change, records: Sequence[Record], learnings: Sequence[str]
) -> tuple[Hint, ...]:
    """Findings in the touched files, then learnings that name them, then other learnings."""
    paths = {path: file.path for file in change.files for path in (file.old_path, file.path)}
    bearing = [r for r in records if r.finding.path in paths and not r.dismissed]
    bearing.sort(key=lambda record: record.sightings[-1], reverse=True)
    bearing.sort(key=lambda record: record.finding.severity.rank)
    hints = [
        _hint(replace(record.finding, path=paths[record.finding.path or ""]))
        for record in _from_other_work(bearing, change)
    ]
    hints += sorted(_from_learnings(learnings, paths, change), key=lambda hint: not hint.path)
    return tuple(hints)


def for_prompt(hints: Sequence[Hint]) -> tuple[Hint, ...]:
    """The first few. The rest still mark recurrences."""
    chosen: dict[tuple[str, str], Hint] = {}
    room = MAX_CHARACTERS
    for hint in hints:
        room -= len(hint.path) + len(hint.text)
        if room < 0 or len(chosen) == MAX_HINTS:
            break
        chosen.setdefault((hint.path, hint.text), hint)
    return tuple(chosen.values())


def recurs(finding: Finding, hints: Sequence[Hint]) -> bool:
    past = (hint.past or Finding(path=hint.path or None, title=hint.text) for hint in hints)
    return any(same_issue(finding, each) for each in past)


def _from_other_work(records: list[Record], change: Change) -> list[Record]:
    """Without those learnt on the change's base or its commits, which would be an echo."""
    commits = [change.base.commit]
    if records and (head := change.git.commit(change.scope.head or "HEAD")):
        commits += change.git.line("rev-list", head, f"^{change.base.commit}", "--").split()
    return [r for r in records if not any(c.startswith(r.sightings[0].base) for c in commits)]


def _hint(past: Finding) -> Hint:
    # Anybody may have written to the graph since, so it is masked again.
    return Hint(past.path or "", one_line(mask(past.title), _HINT_LENGTH), past)


def _from_learnings(
    learnings: Sequence[str], paths: dict[str, str], change: Change
) -> Iterator[Hint]:
    by_name = {old.rpartition("/")[2]: new for old, new in paths.items()} | paths
    for text in reversed(learnings):
        text = text[:_LEARNING_LENGTH]
        words = (word.removeprefix("./").rstrip(".") for word in re.findall(r"[\w./@+-]+", text))
        names = [word for word in words if "." in word or "/" in word]
        touched = next((by_name[name] for name in names if name in by_name), None)
        if touched or not change.git.files(change.tree, names):
            yield replace(_hint(Finding(path=touched, title=text)), is_learning=True)
