"""dotnet test and dotnet build."""

from sayso.runners.build import Summary, summaries, tests, with_failures
from sayso.runners.lines import Line, find, following
from sayso.runners.model import Reading

_VSTEST = (
    r"(?:Passed|Failed|Skipped)! +- Failed: +(?P<failed>\d+), Passed: +(?P<passed>\d+), "
    r"Skipped: +(?P<skipped>\d+)"
)
_TERMINAL = (
    r"Test summary: total: \d+[,;] failed: (?P<failed>\d+)[,;] succeeded: (?P<passed>\d+)[,;] "
    r"skipped: (?P<skipped>\d+)"
)
_FAILURE = r"Failed (?P<name>.+) \[[<\d][^\]]*\]$"
_BUILDS = (
    Summary("dotnet", "build", "Build succeeded", r"Build succeeded(?:\.$|.* in [\d.,]+s$)", True),
    Summary("dotnet", "build", "Build FAILED", r"Build FAILED\.$", False),
    Summary("dotnet", "build", "Build failed", r"Build failed with (?P<failed>\d+) error\(s\)"),
)


def read(text: str, command: str) -> list[Reading]:
    lines = find(text, "Test summary:", _TERMINAL) or find(text, "- Failed:", _VSTEST)
    readings = [
        tests(
            "dotnet",
            line,
            passed=line.number("passed"),
            failed=line.number("failed"),
            skipped=line.number("skipped"),
        )
        for line in lines
    ]
    readings = readings or [
        _verbose(line, counts)
        for line in find(text, "Total tests:", r"Total tests: \d+$")
        if (counts := following(text, line, 3, r"(Passed|Failed|Skipped): (\d+)$"))
    ]
    return [*with_failures(readings, find(text, "Failed ", _FAILURE)), *summaries(text, _BUILDS)]


def _verbose(total: Line, counts: list[Line]) -> Reading:
    summary = ", ".join(line.text for line in [total, *counts])
    return tests("dotnet", total, summary=summary, **{c[1].lower(): c.number(2) for c in counts})
