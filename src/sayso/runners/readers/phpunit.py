"""PHPUnit."""

from sayso.runners.build import counted_run, with_failures
from sayso.runners.lines import Line, find, summed
from sayso.runners.model import Reading

_OK = r"OK \((\d+) tests?, \d+ assertions?\)$"
_COUNTS = r"Tests: \d+, Assertions: \d+(?:, [A-Za-z ]+: \d+)*\.$"
_FAILURE = r"\d+\) (?P<name>[\w\\]+::\w+.*)"


def read(text: str, command: str) -> list[Reading]:
    readings = [
        *(counted_run("phpunit", line, passed=line.number(1)) for line in find(text, "OK (", _OK)),
        *(
            counted_run("phpunit", line)
            for line in find(text, "No tests ex", "No tests executed!$")
        ),
        *(_counted(line) for line in find(text, "Assertions: ", _COUNTS)),
    ]
    readings.sort(key=lambda reading: reading.offset)
    return with_failures(readings, find(text, "::", _FAILURE)) if readings else []


def _counted(line: Line) -> Reading:
    pairs = (pair.split(": ") for pair in line.text.rstrip(".").split(", "))
    counts = {word: int(number) for word, number in pairs}
    failed, skipped = summed(counts, "Failures", "Errors"), summed(counts, "Skipped", "Incomplete")
    passed = max(counts["Tests"] - failed - skipped, 0)
    return counted_run("phpunit", line, passed=passed, failed=failed, skipped=skipped)
