"""Runs a failing check again, and on the base, until the blame is placed."""

from sayso.change.model import Change
from sayso.findings import BUILTIN, Finding, Severity
from sayso.proof import standing as judge
from sayso.proof.bench import Bench
from sayso.proof.model import CheckResult, Execution, Gap, PlannedCheck, Standing
from sayso.scan.secrets import mask

_NAMED_FAILURES = 10
_QUOTED_LINES = 25


def settle(
    bench: Bench, change: Change, check: PlannedCheck, first: Execution, retries: int
) -> CheckResult:
    """The standing of a check whose first run on the snapshot was `first`."""
    runs = [first]
    if judge.passed(first):
        return _result(check, "passed", runs)
    retries = 0 if judge.obstacle(first) else retries

    def retry() -> None:
        runs.append(bench.run(check, change.tree, "again", attempt=len(runs)))

    if retries:
        retry()
        if judge.passed(runs[-1]):
            return _result(check, "flaky", runs)
    base = bench.run(check, change.base.commit, "on the base")
    while judge.standing(runs, base) == "broken by this change" and len(runs) <= retries:
        retry()
    return _result(check, judge.standing(runs, base), runs, base)


def _result(
    check: PlannedCheck, standing: Standing, runs: list[Execution], base: Execution | None = None
) -> CheckResult:
    blamed = base is not None and standing == "broken by this change"
    failures = judge.newly_failing(runs, base) if base and blamed else judge.failing(runs[0])
    return CheckResult(
        name=check.name,
        command=mask(check.command),
        standing=standing,
        summary=judge.summary(runs[0]),
        run=runs[0],
        base=base,
        failures=tuple(failures),
    )


def finding_of(result: CheckResult) -> Finding | None:
    if result.standing != "broken by this change" or result.base is None:
        return None
    lines = [
        f"`{result.command}` on the change: {result.summary}",
        f"On the base: {judge.summary(result.base)}",
    ]
    if result.failures:
        more = len(result.failures) - _NAMED_FAILURES
        names = ", ".join(result.failures[:_NAMED_FAILURES])
        lines.append(f"Newly failing: {names}" + (f" and {more} more" if more > 0 else ""))
    lines += ["", *result.run.output.strip().split("\n")[-_QUOTED_LINES:]]
    return Finding(
        severity=Severity.P1,
        title=f"The check {result.name} is broken by this change",
        detail="\n".join(lines).strip(),
        models=(BUILTIN,),
        confidence="high",
        rule="proof/broken-check",
    )


def gap_of(result: CheckResult) -> Gap | None:
    what = f"the check {result.name}"
    if result.standing == "could not run":
        on_base = f"it fails, and on the base it {judge.summary(result.base or result.run)}"
        return Gap(what, judge.obstacle(result.run) or on_base)
    if result.standing == "already broken" and result.base:
        if judge.stopped_early(result.run) or judge.stopped_early(result.base):
            return Gap(what, "it stops at a failure that the base has too, before all tests ran")
        if _no_test_loads(result.run):
            return Gap(what, "no test loads, here or on the base; is a dependency missing?")
    return None


def _no_test_loads(run: Execution) -> bool:
    tests = judge.runs_of_tests(run)
    if not tests or any(reading.passed or reading.groups_passed for reading in tests):
        return False
    return any(sign in run.output for sign in ("No module named", "Cannot find ", "[setup failed]"))
