"""Python's unittest, and Django's runner, which is built on it."""

from sayso.runners.build import counted_run, cut_short, verdict, with_failures
from sayso.runners.lines import Line, find, following, summed
from sayso.runners.model import Reading

_RAN = r"Ran (\d+) tests? in [\d.]+s$"
_OUTCOME = r"(?P<word>OK|FAILED|NO TESTS RAN)(?: \((?P<counts>[a-z ]+=\d+(?:, [a-z ]+=\d+)*)\))?$"
_FAILURE = r"(?:FAIL|ERROR): (?P<name>[\w.]+ \([\w.]+\))"


def read(text: str, command: str) -> list[Reading]:
    readings = [
        _reading(ran, outcome)
        for ran in find(text, "Ran ", _RAN)
        for outcome in following(text, ran, 4, _OUTCOME)[:1]
    ]
    readings = readings or [
        verdict("unittest", "test", line, ok=False, failed=_failed(_counts(line)), partial=True)
        for line in find(text, "FAILED (", _OUTCOME)
    ]
    failures = find(text, ("FAIL: ", "ERROR: "), _FAILURE)
    return with_failures(readings, failures) or cut_short("unittest", failures)


def _reading(ran: Line, outcome: Line) -> Reading:
    counts = _counts(outcome)
    failed, skipped = _failed(counts), summed(counts, "skipped", "expected failures")
    return counted_run(
        "unittest",
        ran,
        passed=max(ran.number(1) - failed - skipped, 0),  # each failing subtest counts as one
        failed=failed,
        skipped=skipped,
        total=ran.number(1),
        ok=outcome["word"] != "FAILED",
        summary=f"{ran.text}: {outcome.text}",
    )


def _counts(outcome: Line) -> dict[str, int]:
    pairs = (pair.split("=") for pair in outcome["counts"].split(", ") if pair)
    return {word: int(number) for word, number in pairs}


def _failed(counts: dict[str, int]) -> int:
    return summed(counts, "failures", "errors", "unexpected successes")
