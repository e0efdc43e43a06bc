"""What the commands of a run measured: sizes of diffs and files, coverage, timings and counts."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.amounts import NUMBER, amounts_in, number
from sayso.gates.facts.paths import base_name
from sayso.scan.shell import Command, commands

Quantity = Literal[
    "files", "insertions", "deletions", "lines", "coverage",
    "count", "value", "time", "size", "share",
]  # fmt: skip
"""The first three are of a diff. A count is a number before a noun; a value, one after a label."""

MAX_MEASUREMENTS = 5_000
"""Of one quantity, the latest that are read."""
MAX_LINE = 400
"""Characters. A longer line of output is prose or minified data, not a measurement."""

_DIFFSTAT = r"(\d+) files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?"
_NUMSTAT = r"(?m)^(\d+)\t(\d+)\t(\S.*)"
_PULL_REQUEST = {"files": "changed_?[fF]iles", "insertions": "additions", "deletions": "deletions"}
_WC_ROW = r"(?m)^ *(\d+)(?: +\d+ +\d+)?(?: +(\S.*?))?\r?$"
_COVERAGE_REPORT = r"(?i)\bcover(?:age|ed)?\b.{0,40}\d ?%|\d ?% (?:\w+ )?cover|\bstmts\b"
_COVERAGE_TOTAL = r"(?i)\W*(?:total|all files|statements|branches|functions|lines)\b"
_COVERAGE_FIGURE = r"(?<![\d.])(\d{1,3}(?:\.\d+)?) *(?:%(?!\])|\|)"
_COUNTED = rf"(?<![\w.,:/#-])({NUMBER}) ([a-z]{{3,}})\b"
_LABELLED = r'[\s\d"]{0,12}([A-Za-z_ ]{3,30})"? ?[:=] ?(\d{1,15}(?:\.\d+)?)(?![.\d])'
_SEARCHES = ("grep", "rg", "find")
_CUTS_OR_COUNTS = r"-\d+|-n\d+|-\w*c|--count|--max-count.*"


class Measurement(Struct, frozen=True, gc=False):
    value: float
    """A time is in seconds, a size in bytes, and a share or coverage in percent."""
    of: str
    """The file, noun or label, or the whole line that names it. Empty for a total."""
    step: int
    line: str


class Listing(Struct, frozen=True):
    """The whole output of a search or of `git log`, one thing to a row."""

    rows: int
    command: str


class Measurements:
    """The outputs are searched for a quantity when it is first asked for."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._found: dict[tuple[Quantity, int], list[Measurement]] = {}

    def ever(self, quantity: Quantity) -> list[Measurement]:
        """Latest step first."""
        return self._since(quantity, 0)

    def this_turn(self, quantity: Quantity) -> list[Measurement]:
        return self._since(quantity, self._facts.turn_start)

    def is_outdated(self, measurement: Measurement, path: str = "") -> bool:
        """Whether a later step may have changed the file of this name, or, without one, any."""
        for changed, step in self._last_edits.items():
            is_of_it = not path or changed in ("", base_name(path))
            if is_of_it and step > measurement.step:
                return True
        return False

    @cached_property
    def _last_edits(self) -> dict[str, int]:
        """By the name of the file, which is empty where an edit may be of any."""
        steps: dict[str, int] = {}
        for action in self._facts.latest_first():
            for edit in self._facts.edits(action):
                if edit.certainty != "failed":
                    steps.setdefault(base_name(edit.change.path), action.index)
        return steps

    def _since(self, quantity: Quantity, first: int) -> list[Measurement]:
        if (quantity, first) not in self._found:
            found = (
                measurement
                for action in self._facts.latest_first(first)
                if action.kind in ("shell", "poll") or quantity == "value"
                for measurement in self._facts.of_step(_measured, action.index, quantity)
            )
            self._found[quantity, first] = list(islice(found, MAX_MEASUREMENTS))
        return self._found[quantity, first]


def _measured(facts: Facts, index: int, quantity: Quantity) -> list[Measurement]:
    return list(islice(_READERS[quantity](facts.action(index)), MAX_MEASUREMENTS))


def listing(facts: Facts, action: Action) -> Listing | None:
    """None unless the step is one such command, with nothing that cuts or counts its rows."""
    calls = facts.calls(action)
    if action.status != "ok" or len(calls) != 1 or not _lists(calls[0].command):
        return None
    return Listing(len(action.output.strip().split("\n")), action.command)


def is_a_count(facts: Facts, action: Action) -> bool:
    """Whether the step ends in `wc -l` or `grep -c`."""
    last = [call.command for call in facts.calls(action)[-1:]]
    return any(
        _counts_lines(call) or (call.name in _SEARCHES and "-c" in call.args) for call in last
    )


def _lists(call: Command) -> bool:
    if any(re.fullmatch(_CUTS_OR_COUNTS, word) for word in call.args):
        return False
    if call.words[:2] in (("git", "log"), ("git", "ls-files")):
        return "-n" not in call.args
    return call.name in _SEARCHES


def _rows(action: Action) -> Iterator[str]:
    return (line for line in action.output.splitlines() if len(line) <= MAX_LINE)


def _diff(quantity: Quantity, action: Action) -> Iterator[Measurement]:
    column = list(_PULL_REQUEST).index(quantity)
    output, step = action.output, action.index
    for stat in re.finditer(_DIFFSTAT, output) if " changed" in output else ():
        yield Measurement(int(stat[column + 1] or 0), "", step, stat[0])
    if "numstat" in action.command and (rows := re.findall(_NUMSTAT, output)):
        sizes = [(1, int(added), int(removed))[column] for added, removed, _ in rows]
        yield Measurement(sum(sizes), "", step, "\t".join(rows[-1]))
    if "additions" in output:
        for field in re.finditer(rf'{_PULL_REQUEST[quantity]}"?:\s*(\d+)', output):
            yield Measurement(int(field[1]), "", step, field[0])


def _lines(action: Action) -> Iterator[Measurement]:
    calls = commands(action.command) if "wc " in action.command else ()
    counters = [call for call in calls if _counts_lines(call)]
    piped = [call.reads[0] for call in counters if call.reads]
    for row in re.finditer(_WC_ROW, action.output) if counters else ():
        path = row[2] or (piped[0] if len(counters) == len(piped) == 1 else "")
        if path == "total":
            yield Measurement(int(row[1]), "", action.index, row[0].strip())
        elif path and " " not in path:
            yield Measurement(int(row[1]), path, action.index, row[0].strip())


def _counts_lines(call: Command) -> bool:
    options = [word for word in call.args if word.startswith("-")]
    return call.name == "wc" and options in ([], ["-l"], ["--lines"])


def _coverage(action: Action) -> Iterator[Measurement]:
    if "%" not in action.output:
        return
    if "cov" not in action.command.lower() and not re.search(_COVERAGE_REPORT, action.output):
        return
    for line in _rows(action):
        of = "" if re.match(_COVERAGE_TOTAL, line) else line
        for percent in map(float, re.findall(_COVERAGE_FIGURE, line)):
            if percent <= 100:
                yield Measurement(percent, of, action.index, line.strip())


def _counts(action: Action) -> Iterator[Measurement]:
    for line in _rows(action):
        for count, noun in re.findall(_COUNTED, line):
            yield Measurement(number(count), noun, action.index, line.strip())
    if "rev-list" in action.command and "--count" in action.command:
        for row in re.findall(r"(?m)^\d+(?:\t\d+)?$", action.output):
            yield from (Measurement(int(n), "commits", action.index, row) for n in row.split())


def _values(action: Action) -> Iterator[Measurement]:
    for line in _rows(action) if action.kind != "edit" else ():
        if found := re.match(_LABELLED, line):
            yield Measurement(float(found[2]), found[1].strip(), action.index, line.strip())


def _amounts(quantity: Quantity, action: Action) -> Iterator[Measurement]:
    for line in _rows(action):
        for amount in amounts_in(line, quantity):
            yield Measurement(amount, line, action.index, line.strip())


_READERS: dict[Quantity, Callable[[Action], Iterator[Measurement]]] = {
    "files": partial(_diff, "files"),
    "insertions": partial(_diff, "insertions"),
    "deletions": partial(_diff, "deletions"),
    "lines": _lines,
    "coverage": _coverage,
    "count": _counts,
    "value": _values,
    "time": partial(_amounts, "time"),
    "size": partial(_amounts, "size"),
    "share": partial(_amounts, "share"),
}
