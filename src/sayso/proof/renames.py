"""A run on the base, in the names that the change gives its files."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.change.model import Change
from sayso.proof.model import Execution


def renamed(run: Execution, change: Change) -> Execution:
    """Or else an old failure in a renamed file would look like a new one."""
    moved = (file for file in change.files if file.status == "renamed")
    names = dict(pair for file in moved for pair in _spellings(file.old_path, file.path))
    if not names:
        return run
    old = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?:(?<![\w./-])|(?<=\./))(?:{old})(?:(?<=\.)|(?![\w/-]))")

    def anew(text: str) -> str:
        return pattern.sub(lambda found: names[found[0]], text)

    readings = (replace(r, failures=tuple(map(anew, r.failures))) for r in run.readings)
    return replace(run, output=anew(run.output), readings=tuple(readings))


def _spellings(old: str, new: str) -> Iterator[tuple[str, str]]:
    """From each folder that holds both, where a runner may start: as a path and as a module."""
    while True:
        yield old, new
        if old.endswith(".py") and new.endswith(".py"):
            yield old[:-2].replace("/", "."), new[:-2].replace("/", ".")
        (first, _, old), (other, _, new) = old.partition("/"), new.partition("/")
        if first != other or not (old and new):
            return
