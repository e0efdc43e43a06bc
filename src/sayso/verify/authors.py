"""Which model families wrote a change, so that none of them is the one to pass it.

A wrong guess costs one more round, and a missed author a review, so every source counts.
"""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from sayso.change import Change
from sayso.config.lens import model_family
from sayso.errors import InputError
from sayso.review.commits import commits_of
from sayso.runs.model_names import model_names
from sayso.store.firings import Firing, read_firings

_MAX_FIRINGS = 5
_FAMILY_NAMES = {
    "claude": r"claude",
    "gpt": r"(?:chat)?gpt|codex|o\d\b",
    "gemini": r"gemini",
    "qwen": r"qwen",
    "deepseek": r"deepseek",
    "grok": r"grok",
    "kimi": r"kimi",
    "glm": r"glm",
    "mistral": r"(?:mi|code|dev)stral",
    "llama": r"llama",
}
_CREDIT = re.compile(r"(?i)(?:author|(?:co-authored|assisted|generated)-by): *([^<]*)(.*)")
_MACHINE = re.compile(r"(?i)\d|\[bot\]|\b(?:code|cli|opus|sonnet|haiku)\b")


def authors_of(
    change: Change, stated: str | None = None, transcript: str | None = None
) -> tuple[str, ...]:
    """`stated`, else those that the transcript, the hook's firings and the commits name."""
    if stated:
        return (model_family(stated),)
    found = [*_in_transcript(transcript or ""), *_seen_by_hook(change), *_in_commits(change)]
    return tuple(dict.fromkeys(found))


def family_named(name: str) -> str | None:
    """The family of a model or agent such as `gpt-5-codex` or `claude-code`."""
    fitting = (f for f, words in _FAMILY_NAMES.items() if re.search(rf"(?i)\b(?:{words})", name))
    return next(fitting, None)


def credited_family(credit: str) -> str | None:
    """The family that a commit's author or trailer names. People are called Claude too."""
    found = _CREDIT.match(credit)
    if not found:
        return None
    name, address = found[1].strip(), found[2].lower()
    is_machine = _MACHINE.search(name) or "<noreply@" in address or " " not in name
    return family_named(name) if is_machine else None


def _in_commits(change: Change) -> Iterator[str]:
    credits = (credit for commit in commits_of(change) for credit in commit.credits)
    return filter(None, map(credited_family, credits))


def _in_transcript(path: str) -> list[str]:
    """The host's own family counts only where no known model is named."""
    try:
        models, host = model_names(path) if os.path.isfile(path) else ([], "")
    except InputError:
        return []
    return _families(models) or _families([host])


def _families(names: Iterable[str]) -> list[str]:
    return list(filter(None, map(family_named, names)))


def _seen_by_hook(change: Change) -> Iterator[str]:
    """Whoever last edited a file of the change, unless the base has taken in that file since."""
    if change.scope.head:
        return
    paths = {file.path for file in change.files}
    by_session: dict[tuple[str, str], Firing] = {}
    for firing in reversed(read_firings(change.git.root)):
        if paths.intersection(firing.changed) and len(by_session) < _MAX_FIRINGS:
            by_session.setdefault((firing.host, firing.transcript), firing)
            paths.difference_update(firing.changed)
    for firing in by_session.values():
        if not _has_landed(firing, change):
            yield from _in_transcript(firing.transcript) or _families([firing.host])


def _has_landed(firing: Firing, change: Change) -> bool:
    git, base = change.git, change.base.commit
    after = datetime.fromisoformat(firing.timestamp) + timedelta(seconds=1)
    paths = (f":(literal){file.path}" for file in change.files if file.path in firing.changed)
    query = ("rev-list", "-1", f"--since={after.isoformat()}", base, "--", *paths)
    return bool(git.commit(base) and git.line(*query))
