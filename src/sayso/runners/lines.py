"""Finds a runner's lines in a long output, under whatever a wrapper put before them.

A substring search picks the lines and a pattern sees only those, cut to a fixed length. So the
time is linear in the output, and a pattern is compiled only once its marker has been seen.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

MAX_LINE = 600
_MAX_PREFIXES = 4

# Colours and cursor moves, also as CI logs spell them out, and hyperlinks.
_ESCAPES = r"(?:\x1b|\^\[)\[[0-9;?]{0,40}[A-Za-z]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
MEMBER_PREFIX = (
    r"[\w@/.-]+(?:[:#][A-Za-z][\w-]*)+:(?=\s)"  # turbo
    r"|[\w@/.-]+ [a-z][\w:-]*:(?=\s)"  # pnpm and bun workspaces
    r"|@[\w.-]+/[\w.-]+:(?=\s)"  # lerna, nx
    r"|[\w.-]+(?:[-_]\d+ | {2}) *\|"  # docker compose
)
"""Names the member of a workspace, or the service, that printed the line."""
_PREFIX = (
    r"(?:(?:[^\t]*\t[^\t]*\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z"  # GitHub Actions
    r"|[0-2]\d:\d\d:\d\d(?:\.\d+)?(?=\s)"  # Jenkins, Astro
    r"|\d+[-:\t]|\d+→"  # grep -n, cat -n
    r"|##\[\w+\]"
    r"|\[[^\]]{1,80}\]:?(?=\s)"  # mise, concurrently, Maven
    rf"|{MEMBER_PREFIX}"
    r"|[\w-]+ –(?=\s)"  # hk
    r"|#\d+ \d+\.\d+"  # docker build
    r"|remote:|│"
    r")\s*"
)
UNPREFIXED = f"(?!{_PREFIX})"
"""Begins a pattern that could otherwise take a prefix for a part of a name."""


class Line(Struct, frozen=True, gc=False):
    offset: int
    match: re.Match[str]

    @property
    def text(self) -> str:
        """Without prefixes."""
        return self.match.string

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    def number(self, group: int | str) -> int:
        return int(self[group][:18] or 0)


def plain(output: str) -> str:
    """`output` without terminal escapes, and with one kind of line end."""
    if "\x1b" in output or "^[[" in output:
        output = re.sub(_ESCAPES, "", output)
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    return output


def find(text: str, markers: str | tuple[str, ...], pattern: str) -> list[Line]:
    """The lines that hold one of `markers` and begin with `pattern`, in order."""
    found = {}
    for marker in (markers,) if isinstance(markers, str) else markers:
        for offset, line in _holding(text, marker):
            if match := _match(pattern, line):
                found[offset] = Line(offset, match)
    return [found[offset] for offset in sorted(found)]


def following(text: str, line: Line, count: int, pattern: str) -> list[Line]:
    """Those of the `count` lines after `line` that begin with `pattern`."""
    found = []
    start = text.find("\n", line.offset) + 1
    for _ in range(count):
        if not start:
            break
        end = text.find("\n", start, start + MAX_LINE)
        if match := _match(pattern, text[start : end if end >= 0 else start + MAX_LINE]):
            found.append(Line(start, match))
        start = end + 1
    return found


def tally(text: str) -> dict[str, int]:
    """{"failed": 1, "passed": 17} from "1 failed, 17 passed"."""
    counts: dict[str, int] = {}
    for number, word in re.findall(r"(?<![\d.])(\d{1,12}) ([a-z]+)", text):
        counts[word] = counts.get(word, 0) + int(number)
    return counts


def summed(counts: dict[str, int], *words: str) -> int:
    return sum(counts.get(word, 0) for word in words)


def _holding(text: str, marker: str) -> Iterator[tuple[int, str]]:
    at = text.find(marker)
    while at >= 0:
        start = text.rfind("\n", 0, at) + 1
        end = text.find("\n", at)
        end = len(text) if end < 0 else end
        yield start, text[start : min(end, start + MAX_LINE)]
        at = text.find(marker, end + 1)


def _match(pattern: str, line: str) -> re.Match[str] | None:
    line = line.strip()
    for _ in range(_MAX_PREFIXES):
        if match := re.match(pattern, line):
            return match
        if not (prefix := re.match(_PREFIX, line)):
            break
        line = line[prefix.end() :]
    return None
