"""RSpec, Minitest and RuboCop."""

import re

from sayso.runners.build import (
    counted_run,
    verdict,
    with_failures,
)
from sayso.runners.lines import Line, find, summed, tally
from sayso.runners.model import Reading

_RSPEC = r"(\d+) examples?, \d+ failures?(?:, \d+ pending)?(?:, \d+ errors? occurred .*)?$"
_RSPEC_FAILURE = r"rspec \S+ # (?P<name>.+)"
_MINITEST = r"(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors"
_RUBOCOP = r"\d+ files? inspected, (no|\d+) offenses? detected"


def read(text: str, command: str) -> list[Reading]:
    rspec = [_counted("rspec", line) for line in find(text, " example", _RSPEC)]
    return [
        *with_failures(rspec, find(text, "rspec ", _RSPEC_FAILURE), listed_after=True),
        *(_counted("minitest", line) for line in find(text, " assertions, ", _MINITEST)),
        *(_rubocop(line) for line in find(text, " inspected, ", _RUBOCOP)),
    ]


def _counted(runner: str, line: Line) -> Reading:
    counts = tally(line.text)
    failed = summed(counts, "failure", "failures", "error", "errors")
    skipped = summed(counts, "pending", "skips")
    passed = max(line.number(1) - failed - skipped, 0)
    return counted_run(runner, line, passed=passed, failed=failed, skipped=skipped)


def _rubocop(line: Line) -> Reading:
    offenses = 0 if line[1] == "no" else line.number(1)
    corrected = re.search(r"(\d+) offenses? corrected", line.text)
    left = offenses - (int(corrected[1]) if corrected else 0)
    return verdict("rubocop", "lint", line, ok=not left, failed=left)
