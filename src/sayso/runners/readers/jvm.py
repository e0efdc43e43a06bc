"""Maven and Gradle."""

from sayso.runners.build import counted_run, verdict, with_failures
from sayso.runners.commands import kinds_of
from sayso.runners.lines import UNPREFIXED, Line, find, summed, tally
from sayso.runners.model import Reading

# The lines for single classes go on with ", Time elapsed".
_MAVEN = r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$"
_MAVEN_FAILURE = r"(?P<name>\S+)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!"
_GRADLE = r"(\d+) tests? completed(?P<counts>(?:, \d+ [a-z]+)+)$"
_GRADLE_FAILURE = UNPREFIXED + r"(?P<name>[^>\s].* > .+) FAILED$"
_BUILD = r"BUILD (?P<outcome>SUCCESS|FAILURE|SUCCESSFUL|FAILED)(?: in [\dhms ]+)?$"
_GRADLE_TEST_TASK = r"> Task \S*:\w*[tT]est(?: UP-TO-DATE| FROM-CACHE)?$"


def read(text: str, command: str) -> list[Reading]:
    maven = [_maven(line) for line in find(text, "Tests run:", _MAVEN)]
    gradle = [_gradle(line) for line in find(text, " completed, ", _GRADLE)]
    readings = with_failures(maven, find(text, "<<< ", _MAVEN_FAILURE))
    readings += with_failures(gradle, find(text, " FAILED", _GRADLE_FAILURE))
    builds = find(text, "BUILD ", _BUILD)
    # Gradle prints no counts for tests that pass.
    if builds and builds[-1]["outcome"] == "SUCCESSFUL" and not gradle and _tested(text, command):
        readings.append(verdict("gradle", "test", builds[-1], ok=True, failed=0))
    for line in builds:
        runner = "maven" if line["outcome"] in ("SUCCESS", "FAILURE") else "gradle"
        readings.append(verdict(runner, "build", line, ok="SUCCESS" in line["outcome"]))
    return readings


def _tested(text: str, command: str) -> bool:
    if "> Task " in text:
        return bool(find(text, "> Task ", _GRADLE_TEST_TASK))
    return "test" in kinds_of(command)


def _maven(line: Line) -> Reading:
    failed, skipped = line.number(2) + line.number(3), line.number(4)
    passed = max(line.number(1) - failed - skipped, 0)
    return counted_run("maven", line, passed=passed, failed=failed, skipped=skipped)


def _gradle(line: Line) -> Reading:
    counts = tally(line["counts"])
    failed, skipped = summed(counts, "failed"), summed(counts, "skipped")
    passed = max(line.number(1) - failed - skipped, 0)
    return counted_run("gradle", line, passed=passed, failed=failed, skipped=skipped)
