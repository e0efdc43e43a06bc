"""What a run of the tests says about a mutant. Pure functions of the runs."""

import re
from collections.abc import Sequence

from msgspec import Struct

from sayso.proof import attribution
from sayso.proof.model import Execution, MutantStatus
from sayso.text import one_line

_DOES_NOT_BUILD = (
    r"\[build failed\]|error: could not compile|\berror TS\d+|\bTS\d{4,5}: "
    r"|\b(?:Syntax|Indentation)Error: (?!.*JSON)|Transform failed"
)


class MutantResult(Struct, frozen=True):
    status: MutantStatus
    reason: str = ""


SURVIVED = MutantResult("survived")
INVALID = MutantResult("invalid", "it does not build")


def result_of(run: Execution, unmutated: Sequence[Execution]) -> MutantResult:
    """`unmutated` holds runs of the same tests on the snapshot, whose failures do not count."""
    if run.stopped_by == "time":
        return MutantResult("killed", "the tests hang")
    if run.exit_code is None:
        return MutantResult("untried", attribution.summary(run))
    if attribution.is_green(run):
        return SURVIVED
    red = [each for each in unmutated if not attribution.is_green(each)]
    is_same_red = not all(attribution.is_worse([run], each) for each in red)
    if is_same_red and attribution.failing(run):
        return SURVIVED
    if _does_not_build(run):
        return INVALID
    names = attribution.failing(run)
    for each in red:
        names = [name for name in names if name in attribution.newly_failing([run], each)]
    return MutantResult("killed", one_line(names[0] if names else attribution.summary(run)))


def is_like_baseline(control: Execution, baseline: Execution) -> bool:
    """Whether a command, run with no mutant, does as well as the check that it comes from."""
    if attribution.obstacle(control):
        return False
    if attribution.runs_of_tests(baseline) and not attribution.runs_of_tests(control):
        return False
    if attribution.is_green(control):
        return True
    is_named = bool(attribution.failing(control)) and not attribution.stopped_early(control)
    return is_named and not attribution.is_worse([control], baseline)


def _does_not_build(run: Execution) -> bool:
    """A test that fails by its name has run, whatever it printed."""
    red = {reading.kind for reading in run.readings if not reading.ok}
    if red and "test" not in red:
        return True
    has_failed_test = any(
        reading.failed and not _are_files(reading.failures)
        for reading in attribution.runs_of_tests(run)
    )
    return not has_failed_test and bool(re.search(_DOES_NOT_BUILD, run.output))


def _are_files(failures: Sequence[str]) -> bool:
    return bool(failures) and all(re.fullmatch(r"[^\s:]+\.\w+", name) for name in failures)
