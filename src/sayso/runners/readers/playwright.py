"""Playwright Test."""

from sayso.runners.build import counted_run, with_failures
from sayso.runners.lines import Line, find, summed
from sayso.runners.model import Reading

_WORDS = ("failed", "interrupted", "flaky", "skipped", "did not run", "passed")
_COUNT = rf"(\d+) ({'|'.join(_WORDS)})(?P<time> \([\d.]+(?:ms|s|m|h)\))?$"
_FAILURE = r"\d+\) (?P<name>(?:\[.+?\] › )?\S+:\d+:\d+ › .+?)[ ─]*$"


def read(text: str, command: str) -> list[Reading]:
    # A bare "3 failed" could be anybody's.
    known = "playwright" in command or " › " in text
    if not known and "(" not in text:  # around the time, which would tell
        return []
    # The counts come in the order of _WORDS, so a step back starts another run.
    blocks: list[list[Line]] = []
    for line in find(text, tuple(f" {word}" for word in _WORDS), _COUNT):
        if not blocks or _WORDS.index(line[2]) <= _WORDS.index(blocks[-1][-1][2]):
            blocks.append([])
        blocks[-1].append(line)
    readings = [_reading(block) for block in blocks if known or block[-1]["time"]]
    return with_failures(readings, find(text, " › ", _FAILURE))


def _reading(block: list[Line]) -> Reading:
    counts = {line[2]: line.number(1) for line in block}
    return counted_run(
        "playwright",
        block[-1],
        passed=summed(counts, "passed", "flaky"),
        failed=summed(counts, "failed"),
        skipped=summed(counts, "skipped", "did not run", "interrupted"),
        ok=not summed(counts, "failed", "interrupted"),
        stopped_early="did not run" in counts or "interrupted" in counts,
        summary=", ".join(line.text for line in block),
    )
