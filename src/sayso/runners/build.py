"""What the readers share: making a `Reading` from counts, names and one-line summaries."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.runners.lines import Line, find
from sayso.runners.model import Kind, Parts, Reading


def counted_run(
    runner: str, line: Line, *, passed: int = 0, failed: int = 0, skipped: int = 0, **more: Any
) -> Reading:
    """A test run that `line` sums up. `more` sets any other field."""
    fields = {
        "ok": not failed,
        "total": passed + failed + skipped,
        "ran_nothing": not (passed or failed) and more.get("ok", True),
        "summary": line.text,
        **more,
    }
    return Reading(
        runner=runner,
        kind="test",
        passed=passed,
        failed=failed,
        skipped=skipped,
        offset=line.offset,
        **fields,
    )


def verdict(runner: str, kind: Kind, line: Line, *, ok: bool, **more: Any) -> Reading:
    """A result with no counts but those in `more`."""
    return Reading(runner=runner, kind=kind, ok=ok, summary=line.text, offset=line.offset, **more)


def names(lines: Iterable[Line]) -> tuple[str, ...]:
    """The group `name` of each line, once each."""
    return tuple(dict.fromkeys(line["name"].strip() for line in lines))


def with_outcome(lines: Iterable[Line], outcome: str) -> list[Line]:
    """Those whose group `outcome` is the given one."""
    return [line for line in lines if line["outcome"] == outcome]


def summed_parts(counts: Iterable[tuple[str, int]]) -> Parts:
    """Each name once, with the sum of its counts."""
    totals: dict[str, int] = {}
    for name, count in counts:
        totals[name] = totals.get(name, 0) + count
    return tuple(totals.items())


def before_each(ends: Sequence[Line | Reading], lines: Iterable[Line]) -> list[list[Line]]:
    """For each of `ends`, those of `lines` that stand between it and the one before."""
    offsets = [end.offset for end in ends]
    groups: list[list[Line]] = [[] for _ in range(len(ends) + 1)]
    for line in lines:
        groups[bisect_left(offsets, line.offset)].append(line)
    return groups[:-1]


def with_parts(
    readings: Sequence[Reading], lines: Iterable[Line], passed: Callable[[Line], int]
) -> list[Reading]:
    """Give each run the lines above it, which name a part in the group `name`."""
    return [
        replace(reading, parts=summed_parts((line["name"], passed(line)) for line in above))
        for reading, above in zip(readings, before_each(readings, lines), strict=True)
    ]


def with_failures(
    readings: Sequence[Reading], failures: Sequence[Line], *, listed_after: bool = False
) -> list[Reading]:
    """Give each failing test to the red run that it belongs to. A green run gets none."""
    red = [reading.offset for reading in readings if not reading.ok]
    owned: dict[int, list[Line]] = {offset: [] for offset in red}
    for failure in failures if red else ():
        index = bisect_left(red, failure.offset) - listed_after
        owned[red[min(max(index, 0), len(red) - 1)]].append(failure)
    return [replace(r, failures=names(owned.get(r.offset, ()))) for r in readings]


def cut_short(runner: str, failures: Sequence[Line], passes: Sequence[Line] = ()) -> list[Reading]:
    """What single tests' lines show, where `head` or `grep` removed the summary."""
    if not failures and not passes:
        return []
    failed = names(failures)
    return [
        verdict(
            runner,
            "test",
            (failures or passes)[-1],
            ok=not failed,
            passed=len(passes) or None,
            failed=len(failed),
            failures=failed,
            partial=True,
        )
    ]


class Summary(Struct, frozen=True):
    """A tool's closing line. The pattern's groups `failed` and `warnings` give the counts."""

    runner: str
    kind: Kind
    marker: str
    pattern: str
    ok: bool | None = None
    """Unset means: when `failed` is 0."""


def summaries(text: str, rules: Iterable[Summary]) -> Iterator[Reading]:
    for rule in rules:
        for line in find(text, rule.marker, rule.pattern):
            counts = {name: line.number(name) for name in line.match.re.groupindex}
            ok = not counts.get("failed") if rule.ok is None else rule.ok
            yield verdict(rule.runner, rule.kind, line, ok=ok, **counts)


def diagnostics(runner: str, kind: Kind, errors: Sequence[Line]) -> list[Reading]:
    """One red reading for a tool that prints its errors and no summary."""
    if not errors:
        return []
    return [verdict(runner, kind, errors[0], ok=False, failed=len({e.text for e in errors}))]
