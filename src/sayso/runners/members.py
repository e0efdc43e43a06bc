"""Parts the output of a workspace's members, which run side by side and mix their lines."""

import io
import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from sayso.runners.lines import MEMBER_PREFIX, find
from sayso.runners.model import Reading

_NX_HEADING = "> nx run "


class _Stream:
    """One member's lines without their prefix, and where each stood."""

    def __init__(self) -> None:
        from array import array  # here, as most outputs have no members

        self.text = io.StringIO()
        self._starts, self._origins = array("q"), array("q")

    def add(self, line: str, origin: int) -> None:
        self._starts.append(self.text.tell())
        self._origins.append(origin)
        self.text.write(line)

    def origin(self, offset: int) -> int:
        from bisect import bisect

        return self._origins[bisect(self._starts, offset) - 1]


def read_by_member(text: str, read: Callable[[str], list[Reading]]) -> list[Reading]:
    """What `read` finds in `text`, with each member's summary and failures kept together."""
    readings = read(text)
    prefixes = _prefixes(text, readings) if len(readings) > 1 or _NX_HEADING in text else {}
    if len(prefixes) < 2:
        return readings
    return [
        _of_member(replace(reading, offset=stream.origin(reading.offset)), prefixes.get(prefix))
        for prefix, stream in _streams(text, prefixes).items()
        for reading in read(stream.text.getvalue())
    ]


def _prefixes(text: str, readings: Iterable[Reading]) -> dict[str, str]:
    """Each prefix under which a summary stands, and the member that it names."""
    pattern = re.compile(MEMBER_PREFIX)
    found = filter(None, (pattern.match(text, reading.offset) for reading in readings))
    prefixes = {match[0]: re.split(r"[\s:#]", match[0])[0] for match in found}
    # Nx's prefix is a bare name, which only its heading tells from any other word.
    headings = find(text, _NX_HEADING, rf"{_NX_HEADING}([^\s:]+):")
    return prefixes | {f"{line[1]}:": line[1] for line in headings}


def _streams(text: str, prefixes: dict[str, str]) -> dict[str, _Stream]:
    streams: dict[str, _Stream] = {}
    pattern = re.compile(MEMBER_PREFIX)
    for line in re.finditer(r".*\n", text):
        found = pattern.match(line[0])
        spellings = (found[0] if found else "", line[0].partition(" ")[0].rstrip())
        prefix = next((each for each in spellings if each in prefixes), "")
        if prefix not in streams:
            streams[prefix] = _Stream()
        streams[prefix].add(line[0][len(prefix) :], line.start())
    return streams


def _of_member(reading: Reading, member: str | None) -> Reading:
    if member is None or reading.passed is None:
        return reading
    return replace(reading, parts=((member, reading.passed), *reading.parts))
