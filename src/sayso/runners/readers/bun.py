"""`bun test`."""

from sayso.runners.build import counted_run, cut_short, verdict, with_failures
from sayso.runners.lines import Line, find, following, summed
from sayso.runners.model import Reading

_COUNT = r"(\d+) (pass|fail|skip|todo|errors?|filtered out)$"
_FAILURE = r"(?:\(fail\)|✗) (?P<name>.+?)(?: \[[\d.]+m?s\])?$"


def read(text: str, command: str) -> list[Reading]:
    readings = [
        _reading([line, *following(text, line, 5, _COUNT)])
        for line in find(text, " pass", r"(\d+) (pass)$")
    ]
    readings = readings or [
        verdict("bun", "test", line, ok=not line.number(1), failed=line.number(1), partial=True)
        for line in find(text, " fail", r"(\d+) fail$")
    ]
    if not readings:
        return cut_short("bun", find(text, "(fail) ", _FAILURE))
    return with_failures(readings, find(text, ("(fail) ", "✗ "), _FAILURE))


def _reading(lines: list[Line]) -> Reading:
    block: dict[str, Line] = {}
    for line in lines:
        if line[2] in block:  # the next run's summary
            break
        block[line[2]] = line
    counts = {word: line.number(1) for word, line in block.items()}
    return counted_run(
        "bun",
        lines[0],
        passed=counts["pass"],
        failed=summed(counts, "fail"),
        skipped=summed(counts, "skip", "todo"),
        deselected=counts.get("filtered out"),
        ok=not summed(counts, "fail", "error", "errors"),
        summary=", ".join(line.text for line in block.values()),
    )
