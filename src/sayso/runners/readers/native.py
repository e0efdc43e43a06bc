"""C and C++: GCC, Clang, CTest and GoogleTest."""

from sayso.runners.build import counted_run, diagnostics, with_failures
from sayso.runners.lines import Line, find, following
from sayso.runners.model import Reading

_ERROR = r"\S+\.(?:c|cc|cpp|cxx|h|hpp|m|mm|swift):\d+:\d+: (?:fatal )?error: |collect2: error: "
_CTEST = r"\d+% tests passed, (\d+) tests? failed out of (\d+)$"
_CTEST_FAILURE = r"\d+ - (?P<name>.+) \((?:Failed|Timeout|SEGFAULT|Not Run|Subprocess aborted)\)"
_GTEST_PASSED = r"\[  PASSED  \] (\d+) tests?\.$"
_GTEST_FAILED = r"\[  FAILED  \] (\d+) tests?, listed below:$"
_GTEST_FAILURE = r"\[  FAILED  \] (?P<name>\S+\.[^\s,]+)"


def read(text: str, command: str) -> list[Reading]:
    ctest = [
        counted_run("ctest", line, passed=line.number(2) - line.number(1), failed=line.number(1))
        for line in find(text, "% tests passed", _CTEST)
    ]
    gtest = [_gtest(text, line) for line in find(text, "[  PASSED  ]", _GTEST_PASSED)]
    readings = (
        with_failures(ctest, find(text, " - ", _CTEST_FAILURE), listed_after=True)
        if ctest
        else with_failures(gtest, find(text, "[  FAILED  ]", _GTEST_FAILURE))
    )
    return readings + diagnostics("cc", "build", find(text, "error: ", _ERROR))


def _gtest(text: str, line: Line) -> Reading:
    red = following(text, line, 20, _GTEST_FAILED)[:1]
    failed = sum(found.number(1) for found in red)
    return counted_run("googletest", (red or [line])[0], passed=line.number(1), failed=failed)
