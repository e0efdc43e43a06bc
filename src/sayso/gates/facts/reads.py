"""Which lines of which files the steps showed. A listing or a search is no read."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, path_in
from sayso.gates.facts.calls import Call
from sayso.gates.facts.git import git_arguments
from sayso.gates.facts.listings import is_a_listing
from sayso.gates.facts.paths import base_name, programs
from sayso.gates.facts.upkeep import is_upkeep

END = 10**9
"""As the last line of a read: it may have reached the end of the file."""

_SEARCHING_TOOL = r"(?i)grep|glob|search|list|^ls$"
_PAGE = 2_000
_NUMBERED = r"(?m)^ *(\d{1,8})(?:\t|→|: ?|\|)"
_CUT = (
    r"(?i)\d+ (?:tokens|chars|characters|lines) truncated|\[?output truncated|output too large"
    r"|has been truncated|truncated output"
)
_TOTAL = r"(?i)lines \d+-\d+ of (\d{1,9})"
_SED_RANGE = r"(\d+)(?:,(\d+|\$))?p"
_AWK_RANGE = r"NR *>=? *(\d+) *&& *NR *<=? *(\d+)"
_NEW_FILE = r"--- /dev/null\s+"
_SUMMING_UP = r"--(?:stat|shortstat|numstat|name-only|name-status|check|quiet|summary)\b.*"
_OPENING = 200
_DEFAULT_LINES = 10


class Read(Struct, frozen=True, gc=False):
    path: str
    step: int
    first: int = 1
    last: int = END
    """Less than `first` where the lines are few and their place is unknown, as with `tail`."""
    asked_last: int = END
    """Where the range that was asked for ends, if the file goes on that far."""


class Coverage(Struct, frozen=True):
    """What was read of one file."""

    reads: Sequence[Read]
    length: int | None
    """Its lines, where a step counted them."""

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """In order, with those that touch joined."""
        joined: list[tuple[int, int]] = []
        for first, last in sorted((r.first, r.last) for r in self.reads if r.first <= r.last):
            if joined and first <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(last, joined[-1][1])
            else:
                joined.append((first, last))
        return joined

    def is_at_least(self, share: float) -> bool:
        ranges = self.ranges
        if not ranges or (self.length is None and ranges[-1][1] != END):
            return False
        length = self.length or max(ranges[-1][0] * 2, 1)
        return (
            sum(max(min(last, length) - first + 1, 0) for first, last in ranges) >= share * length
        )

    def describe(self) -> str:
        spans = [f"{first}-{'end' if last == END else last}" for first, last in self.ranges[:4]]
        of = f" of {self.length}" if self.length else ""
        return f"lines {', '.join(spans)}{of}" if spans else "a part"


def all_reads(facts: Facts) -> list[Read]:
    """Latest first."""
    return facts.shared(_all_reads)


def is_named(path: str, name: str) -> bool:
    """Whether `name`, which may be a pattern and lack folders, can stand for `path`."""
    known, pattern = base_name(path).lower(), base_name(name).lower().replace("[", "[[]")
    return fnmatchcase(known, pattern) or (name.isupper() and known.partition(".")[0] == pattern)


def coverage(facts: Facts, name: str, since: int = 0) -> Coverage:
    reads = [r for r in all_reads(facts) if is_named(name, r.path) or is_named(r.path, name)]
    reads = [read for read in reads if not _is_a_namesake(read.path, name)] or reads
    length = _length(facts, name, reads)
    is_one_file = len({read.path for read in reads}) == 1
    reach = length or (max(read.first for read in reads) if is_one_file else 0)
    bounded = (replace(r, last=r.asked_last) if r.asked_last < reach else r for r in reads)
    return Coverage([read for read in bounded if read.step >= since], length)


def _is_a_namesake(path: str, name: str) -> bool:
    """Both give a folder, and it is another."""
    folders = [each.replace("\\", "/").split("/")[-2:-1] for each in (path, name)]
    is_plain = all(each and re.fullmatch(r"\w[\w.-]*", each[0]) for each in folders)
    return is_plain and folders[0] != folders[1]


def may_have_shown(facts: Facts, name: str, since: int = 0, *, whole: bool = False) -> bool:
    """Whether the agent wrote the file, or a diff, a script or another tool may have shown it.

    A diff shows the `whole` of a new file only.
    """
    name = base_name(name)
    diff_header = (_NEW_FILE if whole else "") + rf"\+\+\+ .*{re.escape(name)}"
    for action in facts.latest_first(since):
        if any(change.whole and is_named(change.path, name) for change in facts.changes(action)):
            return True
        if action.kind == "other" and name in str(facts.run.steps[action.index].input):
            return True
        viewers = () if action.changes else _other_viewers(facts, action)
        if any(name in " ".join([*call.args, call.command.stdin]) for call in viewers):
            return True
        if "+++ " in action.output and re.search(diff_header, action.output):
            return True
    return False


def may_have_opened_in(facts: Facts, folder: str) -> bool:
    """Whether a read or a diff may have shown a file of it. A bare name may be in any folder."""
    name = base_name(folder.rstrip("/"))
    parent = "/".join(folder.strip("./").split("/")[-2:])
    if any(f"{parent}/" in read.path or "/" not in read.path for read in all_reads(facts)):
        return True
    return any(name in action.output for action, _ in diffs_shown(facts))


def reads_in_bulk(facts: Facts) -> bool:
    """Whether a step of this turn showed files without naming them, as `xargs cat` does."""
    return any(
        "many" in action.tool.lower() or any(map(_shows_unnamed_files, facts.calls(action)))
        for action in facts.this_turn()
    )


def diffs_shown(facts: Facts) -> Iterator[tuple[Action, bool]]:
    """The steps that may have shown a diff, and whether all of it. Latest first."""
    for action in facts.latest_first():
        calls = facts.calls(action)
        asking = [call for call in calls if _asks_for_a_diff(call)]
        is_tool = action.kind == "other" and re.search(r"(?i)diff|pull_?request", action.tool)
        if asking or is_tool or "\n@@ -" in action.output:
            is_cut = bool(asking) and all(_is_filtered(call, calls, action) for call in asking)
            is_saved = "output saved to" in action.output[:_OPENING]
            yield action, is_saved or not (is_cut or re.search(_CUT, action.output))


def _all_reads(facts: Facts) -> list[Read]:
    reads: list[Read] = []
    for action in facts.latest_first():
        given = facts.run.steps[action.index].input
        if action.kind == "read" and action.status == "ok" and isinstance(given, dict):
            reads += _tool_reads(action, given)
        elif action.status != "denied":
            reads += _shell_reads(action, facts.calls(action))
    return reads


def _tool_reads(action: Action, given: dict[str, Any]) -> Iterator[Read]:
    path = path_in(given)
    if not path or re.search(_SEARCHING_TOOL, action.tool) or is_a_listing(action):
        return
    first, limit = _asked_range(given)
    numbers = [int(number) for number in re.findall(_NUMBERED, action.output)]
    shown = len(numbers) or action.output.count("\n") + 1
    total = re.search(_TOTAL, action.output)
    stops_early = shown >= limit or (total and first + shown <= int(total[1]))
    yield Read(path, action.index, first, first + min(shown, limit) - 1 if stops_early else END)


def _asked_range(given: dict[str, Any]) -> tuple[int, int]:
    """The first line, and the most lines."""
    match given.get("view_range") or [given.get("start_line"), given.get("end_line")]:
        case [int(first), int(last)] if last >= first:
            return first, last - first + 1
    offset, limit = (str(given.get(key)) for key in ("offset", "limit"))
    first = max(int(offset), 1) if re.fullmatch(r"\d{1,9}", offset) else 1
    return first, int(limit) if re.fullmatch(r"\d{1,9}", limit) else _PAGE


def _shell_reads(action: Action, calls: Sequence[Call]) -> Iterator[Read]:
    viewers = [call for call in calls if _is_viewer(call)]
    lines = _lines_printed(action) if viewers else 0
    stages = [call for call in calls if call.command.follows != "|" and call.name != "cd"]
    for call in viewers:
        pipeline = [call, *_filters(call, calls)]
        if len(stages) == 1 and re.search(_CUT, action.output):
            ranges = [(1, 0)]
        else:
            ranges = _ranges(pipeline, lines, is_alone=len(stages) == 1)
        asked = _ranges(pipeline, END, is_alone=True)
        for path in (*call.operands, *call.command.reads):
            if re.search(r"[A-Za-z*]", path) and not re.fullmatch(rf"(?:{_SED_RANGE};? ?)+", path):
                yield from (
                    Read(path, action.index, first, last, min(last, most))
                    for (first, last), (_, most) in zip(ranges, asked, strict=False)
                )


def _is_viewer(call: Call) -> bool:
    prints_lines = call.name == "awk" or (call.name == "sed" and "-n" in call.args)
    fills_a_file = any(not target.startswith("/dev/") for target in call.command.writes)
    return (call.name in programs("viewing") or prints_lines) and not fills_a_file


def _filters(call: Call, calls: Sequence[Call]) -> list[Call]:
    """The later stages of its pipeline."""
    return list(takewhile(lambda each: each.command.follows == "|", calls[call.place[1] + 1 :]))


def _ranges(pipeline: Sequence[Call], printed: int, *, is_alone: bool) -> list[tuple[int, int]]:
    """A range may have reached the end, unless the output shows that it was filled."""
    for call in pipeline:
        if call.name in programs("finding"):
            return [(1, 0)]
        if call.name == "tail" and "+" not in call.line:
            return [(1, END if printed < _line_count(call) else 0)]
        asked = [(1, _line_count(call))] if call.name == "head" else _picked_ranges(call)
        if asked:
            wanted = sum(last - first + 1 for first, last in asked)
            is_filled = is_alone and printed >= wanted
            return asked if is_filled else [*asked[:-1], (asked[-1][0], END)]
    return [(1, END)]


def _picked_ranges(call: Call) -> list[tuple[int, int]]:
    pattern = {"sed": _SED_RANGE, "awk": _AWK_RANGE}.get(call.name)
    found = re.findall(pattern, call.line) if pattern else []
    return [(int(a[:9]), END if z == "$" else int((z or a)[:9])) for a, z in found]


def _line_count(call: Call) -> int:
    """What `head` or `tail` was asked for."""
    found = re.search(r" (?:-n ?|--lines[= ]|-)(\d{1,9})\b", call.line)
    return int(found[1]) if found else _DEFAULT_LINES


def _lines_printed(action: Action) -> int:
    output = action.output
    if "Wall time" in output[:_OPENING]:
        output = output.partition("Output:\n")[2]
    return output.removesuffix("\n").count("\n") + 1


def _length(facts: Facts, name: str, reads: Sequence[Read]) -> int | None:
    row = rf"(?m)^ *(\d{{1,9}}) +(?:\S*/)?{re.escape(base_name(name))}\r?$"
    for action in facts.latest_first():
        if any(is_named(change.path, name) for change in facts.changes(action)):
            return None
        if "wc -l" in action.command and (found := re.search(row, action.output)):
            return int(found[1])
    totals = (re.search(_TOTAL, facts.action(read.step).output) for read in reads)
    return next((int(total[1]) for total in totals if total), None)


def _other_viewers(facts: Facts, action: Action) -> Iterator[Call]:
    for call in facts.calls(action):
        is_git_show = git_arguments(call)[:1] in (("show",), ("blame",), ("cat-file",))
        is_unknown = not (call.is_inert or call.kinds or _is_viewer(call) or is_upkeep(call))
        if is_git_show or is_unknown or call.name in ("jq", "yq", "gh", "curl", "diff"):
            yield call


def _shows_unnamed_files(call: Call) -> bool:
    has_no_name = "xargs" in call.command.wrappers or any("$" in word for word in call.args)
    return (_is_viewer(call) and has_no_name) or "-exec" in call.args or bool(call.inline_script)


def _asks_for_a_diff(call: Call) -> bool:
    words = git_arguments(call) if call.name == "git" else call.args[:2]
    is_diff = call.name == "diff" or not {"diff", "show", "-p", "range-diff"}.isdisjoint(words)
    is_summary = any(re.fullmatch(_SUMMING_UP, word) for word in call.args) and "-p" not in words
    return is_diff and not is_summary and call.name in ("git", "gh", "glab", "jj", "diff")


def _is_filtered(call: Call, calls: Sequence[Call], action: Action) -> bool:
    ranges = _ranges(_filters(call, calls), _lines_printed(action), is_alone=True)
    return ranges != [(1, END)]
