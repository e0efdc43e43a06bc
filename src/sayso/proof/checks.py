"""Settles what a check's run shows: who is to blame, and what remains unknown."""

import re

from msgspec.structs import replace

from sayso.change.model import Change
from sayso.findings import BUILTIN, Finding, Severity
from sayso.proof import attribution, chains, completion
from sayso.proof.check_runner import CheckRunner
from sayso.proof.edited_tests import moved_tests, without
from sayso.proof.model import Attribution, Execution, Gap, PlannedCheck, SettledCheck
from sayso.proof.renames import renamed, with_aliases
from sayso.proof.silencing import runner_settings
from sayso.proof.wording import says_more
from sayso.runners import kinds_of
from sayso.scan.secrets import mask
from sayso.text import listed

_QUOTED_LINES = 12
_MISSING = ("No module named", "Cannot find ", "[setup failed]")
_A_TEST_FAILED = r"(?i:assert|\bexpected)|\bFAIL"
_CRASHED = r"(?i)error|ERR!|cannot|can't|not found|no such"


def settle(
    runner: CheckRunner, change: Change, check: PlannedCheck, first: Execution, retries: int
) -> list[tuple[PlannedCheck, SettledCheck]]:
    """The result of a check whose first run on the snapshot was `first`.

    Then those of the test steps that an old failure kept it from reaching, each run by itself.
    """
    result = _blame(runner, change, check, first, retries)
    if result.standing not in ("passed", "already broken"):
        return [(check, result)]
    steps = chains.steps_of(change, check)
    if not (completion.may_run_tests(check.name, steps) or attribution.runs_of_tests(first)):
        return [(check, result)]
    if result.base is None:
        return [(check, _to_the_end(runner, change, check, result, steps))]
    sides = (first, result.base)
    hidden = chains.unreached(steps, min(map(completion.summaries, sides)))
    if hidden and all(chains.runs_alone(steps, step) for step in hidden):
        settled = [(check, result)]
        for step in hidden:
            alone = replace(check, cmd=(*step.shell, step.text))
            run = runner.run(alone, change.tree, "past an old failure")
            for part, own in settle(runner, change, alone, run, retries):
                settled.append((part, replace(own, name=f"{check.name}: {mask(step.text)}")))
        return settled
    if hidden:
        reason = f"the base fails too, and nothing shows that `{mask(hidden[-1].text)}` ran"
        result = replace(result, unfinished=reason)
    elif _no_test_loads(result) or any(completion.shows_no_tests(steps, run) for run in sides):
        reason = f"the base fails too, and no test runs to the end: {result.summary}"
        result = replace(result, unfinished=reason)
    return [(check, result)]


def _to_the_end(
    runner: CheckRunner,
    change: Change,
    check: PlannedCheck,
    passed: SettledCheck,
    steps: list[chains.Step],
) -> SettledCheck:
    """Code under test can end the runner with 0. The base tells that from a quiet reporter."""
    if not completion.lacks_summary(steps, passed.run):
        return passed
    base = runner.run(check, change.base.commit, "on the base")
    if completion.summaries(base) <= completion.summaries(passed.run):
        return passed
    if settings := runner_settings(change):  # the change may have chosen the quiet reporter
        loud = runner.run(check, without(change, settings), "with the base's test settings")
        if attribution.passed(loud) and completion.summaries(loud) >= completion.summaries(base):
            return passed
    reason = "it exits with 0, but without the summary of its tests that it prints on the base"
    return replace(passed, standing="could not run", summary=reason, base=base, unfinished=reason)


def _blame(
    runner: CheckRunner, change: Change, check: PlannedCheck, first: Execution, retries: int
) -> SettledCheck:
    """Runs a failing check again, and on the base, until the blame is placed."""
    runs = [first]
    if attribution.passed(first):
        return _result(check, "passed", runs)
    retries = 0 if attribution.obstacle(first) else retries

    def retry() -> None:
        runs.append(runner.run(check, change.tree, "again", attempt=len(runs)))

    if retries:
        retry()
        if attribution.passed(runs[-1]):
            return _result(check, "flaky", runs)
    as_run = runner.run(check, change.base.commit, "on the base")
    base = with_aliases(renamed(as_run, change), moved_tests(change))
    while attribution.standing(runs, base) == "broken by this change" and len(runs) <= retries:
        retry()
    return replace(_result(check, attribution.standing(runs, base), runs, base), base=as_run)


def _result(
    check: PlannedCheck, standing: Attribution, runs: list[Execution], base: Execution | None = None
) -> SettledCheck:
    failures, old_failures = attribution.failing(runs[0]), []
    if base and standing == "broken by this change":
        unknown_to_base = attribution.newly_failing(runs[:1], base)
        old_failures = [name for name in failures if name not in unknown_to_base]
        failures = attribution.newly_failing(runs, base)
    return SettledCheck(
        name=check.name,
        command=mask(check.command),
        standing=standing,
        summary=attribution.summary(runs[0]),
        run=runs[0],
        failures=tuple(failures),
        old_failures=tuple(old_failures),
        unlike_base=base is not None and not runs[0].readings and says_more(runs, base),
    )


def broken_title(name: str) -> str:
    return f"The check {name} is broken by this change"


def finding_of(result: SettledCheck) -> Finding | None:
    if result.standing != "broken by this change" or result.base is None:
        return None
    lines = [
        f"`{result.command}` on the change: {result.summary}",
        f"On the base: {attribution.summary(result.base)}",
    ]
    if result.failures:
        lines.append(f"Newly failing: {listed(result.failures)}")
    if result.old_failures:
        lines.append(f"Failing on the base too: {listed(result.old_failures)}")
    return Finding(
        severity=Severity.P1,
        title=broken_title(result.name),
        detail="\n".join(lines),
        quote="\n".join(result.run.output.strip().split("\n")[-_QUOTED_LINES:]),
        models=(BUILTIN,),
        rule="proof/broken-check",
    )


def gap_of(result: SettledCheck) -> Gap | None:
    """What the check leaves unknown. An old failure can hide a new one."""
    run, base = result.run, result.base
    if base is None or result.standing not in ("could not run", "already broken"):
        return None
    if result.unfinished:
        reason = result.unfinished
    elif result.standing == "could not run":
        reason = (
            attribution.obstacle(run) or f"it fails, and on the base it {attribution.summary(base)}"
        )
    elif attribution.stopped_early(run) or attribution.stopped_early(base):
        reason = "it stops at a failure that the base has too, before all tests ran"
    elif result.unlike_base:
        reason = "it fails on the base too, but in other words, which sayso cannot compare"
    else:
        return None
    return Gap(f"the check {result.name}", reason)


def _no_test_loads(result: SettledCheck) -> bool:
    tests = attribution.runs_of_tests(result.run)
    if any(reading.passed or reading.groups_passed for reading in tests):
        return False
    if tests:
        return any(sign in result.run.output for sign in _MISSING)
    output = result.run.output
    crashed = bool(re.search(_CRASHED, output)) and not re.search(_A_TEST_FAILED, output)
    return crashed and "test" in kinds_of(result.command)
