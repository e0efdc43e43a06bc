"""Where a finding is, and how two places stand to each other."""

import re
from enum import Enum, auto

from msgspec import Struct

from sayso.findings import Finding

_NEAR_LINES = 10
_DISTINCTIVE_QUOTE = 16
"""Shorter code, such as `return None`, is all over a file."""
_MAX_QUOTE = 2_000
_EXTENSIONS = (
    "c|cc|cpp|cs|css|dart|erb|es6|exs?|go|h|hbs|hpp|html|java|jsx?|json|kt|md|mjs|php|properties"
    "|py|rb|rs|scala|scss|sh|sql|svelte|swift|toml|tsx?|vue|xml|ya?ml"
)
_MENTION = (
    rf"(?<![\w./-])(?:[\w.-]++/)*+([\w.-]{{1,100}}\.(?:{_EXTENSIONS}))(?![\w(])(?::(\d{{1,9}})(?:-\d++)?)?"
    r"|\b[Ll]ines? ~?(\d{1,9})(?:-\d++)?"
)


class Distance(Enum):
    SAME_CODE = auto()
    UNKNOWN = auto()
    NEAR = auto()
    FAR = auto()
    OTHER_FILE = auto()


class Place(Struct, frozen=True):
    path: str
    line: int | None
    quote: str
    """Without white space."""
    mentioned: frozenset[str]
    """The file names and line numbers in the finding's text."""

    @property
    def file(self) -> str:
        return self.path.rpartition("/")[2]


def read_place(finding: Finding, text: str) -> Place:
    path = (finding.path or "").replace("\\", "/").removeprefix("./").casefold()
    mentioned = {part.casefold() for found in re.findall(_MENTION, text) for part in found if part}
    quote = "".join(finding.quote[:_MAX_QUOTE].split())
    return Place(path, finding.line, quote, frozenset(mentioned))


def without_places(text: str) -> str:
    """Two issues in one file are no more alike for both naming it."""
    return re.sub(_MENTION, " ", text)


def distance(a: Place, b: Place) -> Distance:
    if not a.path or not b.path:
        return Distance.UNKNOWN
    # One tool gives a bare name or an absolute path, where another starts at the repository.
    if not (f"/{a.path}".endswith(f"/{b.path}") or f"/{b.path}".endswith(f"/{a.path}")):
        linked = a.file != b.file and (a.file in b.mentioned or b.file in a.mentioned)
        return Distance.NEAR if linked else Distance.OTHER_FILE
    gap = abs(a.line - b.line) if a.line and b.line else None
    short, long = sorted((a.quote, b.quote), key=len)
    if short and short in long:
        sure = len(short) >= _DISTINCTIVE_QUOTE or (gap or 0) <= _NEAR_LINES
        return Distance.SAME_CODE if sure else Distance.NEAR
    if not gap:
        return Distance.UNKNOWN if gap is None else Distance.SAME_CODE
    linked = str(a.line) in b.mentioned or str(b.line) in a.mentioned
    return Distance.NEAR if linked or gap <= _NEAR_LINES else Distance.FAR
