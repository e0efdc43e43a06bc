"""Runs a change's checks and trials, and says what they show.

A finding that this proves stays open in later runs, in `status` and before a push, until a proof
sees it gone. Undoing that fix reopens it.
"""

import threading
from collections.abc import Callable

from sayso.change.model import Change
from sayso.config.proof import ProofSettings
from sayso.findings import Finding
from sayso.proof import intent
from sayso.proof.attribution import obstacle, runs_of_tests
from sayso.proof.check_runner import CheckRunner
from sayso.proof.checks import finding_of, gap_of, settle
from sayso.proof.dependencies import Dependencies
from sayso.proof.edited_tests import EditedFile, edited_files, has_inline_tests
from sayso.proof.model import Cache, Gap, PlannedCheck, Proof, SettledCheck, Trial
from sayso.proof.planning import dropped_checks, plan_checks
from sayso.proof.silencing import silenced_tests
from sayso.proof.trial_findings import idle_tests, rewritten_expectations, silenced
from sayso.proof.trials import ALL_PASS, NOT_RUN, REWRITTEN, Trials
from sayso.runners import Kind, kinds_of
from sayso.runners.commands import kinds_of_task

_NO_CHECKS = Gap("the project's checks", "none is set or detected; set `checks` under [proof]")
_INLINE_TESTS = "Tests inside Rust source files were not run against the base."


def prove(
    change: Change,
    settings: ProofSettings,
    *,
    goal: str = "",
    mutate: bool = False,
    cache: Cache | None = None,
    cancel: threading.Event | None = None,
    progress: Callable[[str], None] | None = None,
) -> Proof:
    dependencies = Dependencies.find(change.git)
    planned = plan_checks(change, settings, dependencies)
    checks = [check for check in planned if check.runs]
    edits = edited_files(change)
    said = f"{goal}\n{intent.commit_subjects(change)}"
    with CheckRunner(
        change.git, checks, settings, dependencies, cache=cache, cancel=cancel, progress=progress
    ) as runner:
        firsts = [runner.run(check, change.tree, "on the change") for check in checks]
        settled = [
            pair
            for check, first in zip(checks, firsts, strict=True)
            for pair in settle(runner, change, check, first, settings.retries)
        ]
        trials: list[Trial] = []
        findings = [finding for _, result in settled if (finding := finding_of(result))]
        for check, result in _test_checks(settled):
            if obstacle(result.run) or gap_of(result):
                continue
            trials += _try(Trials(runner, change, check, result.run, edits))
            names, is_new = silenced_tests(runner, change, check, result.run, edits)
            if names:
                asked = intent.asks_for_passing_tests(goal)
                findings += [silenced(result.name, names, is_regression=is_new, were_to_pass=asked)]
        mutation = Proof(tree=change.tree)
        if mutate:
            from sayso.proof.mutation.mutating import try_mutants

            mutation = try_mutants(runner, change, _test_checks(settled), said)
    results = [result for _, result in settled]
    notes = [
        f"{c.name} did not run: nothing changed under its paths." for c in planned if not c.runs
    ]
    gaps = list(filter(None, map(gap_of, results)))
    if settings.checks is None:  # an empty list that the user set is a choice
        dropped = dropped_checks(change, planned, dependencies)
        gaps += [Gap(f"the check {name}", "the change removes it") for name in dropped]
        gaps += [] if planned or dropped else [_NO_CHECKS]
    return Proof(
        tree=change.tree,
        checks=tuple(results),
        trials=tuple(trials),
        findings=(*findings, *_findings(change, edits, trials, goal, said), *mutation.findings),
        unchecked=(*gaps, *mutation.unchecked),
        notes=(*notes, *([_INLINE_TESTS] if has_inline_tests(change) else []), *mutation.notes),
        mutants=mutation.mutants,
    )


def _test_checks(
    settled: list[tuple[PlannedCheck, SettledCheck]],
) -> list[tuple[PlannedCheck, SettledCheck]]:
    """Those that are known to run tests. If none is, those that might, such as `make ci`."""

    def kinds(result: SettledCheck) -> set[Kind]:
        read = {reading.kind for reading in result.run.readings}
        return read | kinds_of(result.command) | kinds_of_task(result.name)

    # A chain that never came to its tests is there with those steps as checks of their own.
    split = {check.name for check, result in settled if check.name != result.name}
    pairs = [pair for pair in settled if pair[1].name not in split or runs_of_tests(pair[1].run)]
    known = [pair for pair in pairs if "test" in kinds(pair[1])]
    return known or [pair for pair in pairs if not kinds(pair[1])]


def _try(trials: Trials) -> list[Trial]:
    done = []
    if any(edit.adds_expectations for edit in trials.edits):
        done.append(trials.new_tests_on_base())
    if any(edit.rewrites for edit in trials.edits):
        done.append(trials.old_tests_on_change())
    return done


def _findings(
    change: Change, edits: list[EditedFile], trials: list[Trial], goal: str, said: str
) -> list[Finding]:
    findings = []
    if rewritten := [trial for trial in trials if trial.answer == REWRITTEN]:
        failures = [name for trial in rewritten for name in trial.failures]
        were_to_pass = intent.asks_for_passing_tests(goal)
        findings += rewritten_expectations(edits, failures, were_to_pass=were_to_pass)
    source_changed = len(edits) < len(change.files)
    answers = {trial.answer for trial in trials if trial.question == "new tests on the base"}
    # With no source changed, a rewritten test passes on the base as a matter of course.
    if answers - {NOT_RUN} == {ALL_PASS} and (source_changed or not findings):
        findings.append(
            idle_tests(edits, is_fix=intent.says_fix(said, source_changed=source_changed))
        )
    return findings
