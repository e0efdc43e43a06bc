"""XCTest, Swift Testing, `swift build` and xcodebuild."""

from sayso.runners.build import Summary, cut_short, names, summaries, verdict, with_outcome
from sayso.runners.lines import Line, find, following
from sayso.runners.model import Reading

_EXECUTED = (
    r"Executed (?P<total>\d+) tests?, with (?:(?P<skipped>\d+) tests? skipped and )?"
    r"(?P<failures>\d+) failures? \("
)
_WHOLE_SUITE = r"Test Suite '(?:All|Selected) tests' (?:passed|failed) at "
_CASE = r"Test [Cc]ase '(?P<name>.+?)' (?P<outcome>passed|failed)\b"
# Swift Testing begins a line with a symbol that depends on the terminal.
_RUN = (
    r"(?:\S +)?Test run with (?P<total>\d+) tests?(?: in \d+ suites?)? (?P<outcome>passed|failed) "
)
_TEST = (
    r'(?:\S +)?Test (?P<name>".+"|\S+\))(?: with \d+ test cases?)? '
    r"(?P<outcome>failed(?= after )|skipped)"
)
_VERDICT = r"\*\* TEST (?:EXECUTE )?(?P<outcome>SUCCEEDED|FAILED) \*\*"
_BUILDS = (
    Summary("swift", "build", "Build complete!", r"Build complete! \([\d.,]+ ?s", True),
    Summary("xcodebuild", "build", "BUILD SUCCEEDED", r"\*\* (?:TEST )?BUILD SUCCEEDED \*\*", True),
    Summary("xcodebuild", "build", "BUILD FAILED", r"\*\* (?:TEST )?BUILD FAILED \*\*", False),
)


def read(text: str, command: str) -> list[Reading]:
    return [*_tests(text), *summaries(text, _BUILDS)]


def _tests(text: str) -> list[Reading]:
    """One reading: a run has both libraries, and each prints its own total, even of no tests."""
    executed, runs = _xctest_totals(text), find(text, "Test run with ", _RUN)
    verdicts = find(text, "** TEST ", _VERDICT)
    cases, tests = find(text, "ase '", _CASE), find(text, "Test ", _TEST)
    failures = with_outcome([*cases, *tests], "failed")
    if not (executed or runs or verdicts):
        return cut_short("swift", failures, with_outcome(cases, "passed"))
    red = [line for line in executed if line.number("failures")]
    red += with_outcome(runs, "failed") + with_outcome(verdicts, "FAILED")
    totals = sorted([*executed, *runs], key=lambda line: -line.number("total"))
    # Run in parallel, xcodebuild names each case and gives no total.
    total = sum(line.number("total") for line in totals) if totals else len(cases) or None
    skipped = sum(line.number("skipped") for line in executed) + len(with_outcome(tests, "skipped"))
    # The totals count failed assertions, so failed tests are known only by their names.
    failed = (len(names(failures)) or None) if red else 0
    passed = None if total is None or failed is None else max(total - failed - skipped, 0)
    return [
        verdict(
            "swift",
            "test",
            (red or totals or verdicts)[0],
            ok=not red,
            passed=passed,
            failed=failed,
            skipped=skipped,
            total=total,
            ran_nothing=not red and passed == 0,
            failures=names(failures) if red else (),
        )
    ]


def _xctest_totals(text: str) -> list[Line]:
    """Each suite has a total, and so has the one that holds them all, which comes last."""
    wholes = find(text, " tests' ", _WHOLE_SUITE)
    totals = [total for line in wholes for total in following(text, line, 1, _EXECUTED)]
    return totals or find(text, "Executed ", _EXECUTED)[-1:]
