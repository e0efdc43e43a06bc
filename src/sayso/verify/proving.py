"""Proof's part in a verification: the checks, the reproducers, and what the agent said of both."""

import shlex

from msgspec.structs import replace

from sayso.config import Settings
from sayso.findings import Status
from sayso.proof.checks import gap_of
from sayso.proof.model import Cache, CheckResult, Proof, Reproduction
from sayso.proof.proving import prove
from sayso.review.rounds import Rounds
from sayso.review.tracking import amended
from sayso.runners import kinds_of
from sayso.runs.model import Run, Step
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked
from sayso.verify.model import Options, Report
from sayso.verify.outcome import likeliest_first
from sayso.verify.project import Project
from sayso.verify.reporting import review_report

MAX_REPRODUCERS = 20


def prove_change(
    review: Rounds, project: Project, options: Options, ledger: Ledger
) -> tuple[Report, Run | None]:
    """The report with what running things showed, and the run to hold the agent's claims to."""
    cache = _Forgetful(ledger) if options.fresh else ledger
    change = review.board.view.change
    proof = prove(
        change,
        project.settings.proof,
        goal=options.stated_goal,
        cache=cache,
        cancel=review.cancel,
        progress=review.progress,
    )
    reproductions = _try_reproducers(review, project.settings, cache)
    review.board.add(proof.findings)
    report = review_report(review)
    report = replace(
        report,
        proof=proof,
        reproductions=reproductions,
        incomplete=(*report.incomplete, *(f"{gap.what}: {gap.reason}" for gap in proof.unchecked)),
        notes=(*report.notes, *proof.notes),
    )
    # The agent spoke of its own tree, and not of what a fixer made of it.
    if options.run is None or change.tree != project.change.tree:
        return report, options.run
    return report, _with_refutations(options.run, proof, project.settings)


class _Forgetful:
    """For `--fresh`: it reuses nothing, and replaces what was stored."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def put(self, key: str, value: str) -> None:
        self._cache.put(key, value)

    def get(self, key: str) -> None:
        return None


def _try_reproducers(review: Rounds, settings: Settings, cache: Cache) -> dict[str, Reproduction]:
    board = review.board
    waiting = [
        (at, tracked)
        for at, tracked in enumerate(board.tracked)
        if tracked.finding.reproducer and tracked.finding.status in (Status.OPEN, Status.FIXED)
    ]
    # A fix is first held to the reproducer that showed the fault.
    waiting.sort(
        key=lambda pair: (not pair[1].finding.reproduced, likeliest_first(pair[1].finding))
    )
    results = {}
    for at, tracked in waiting[:MAX_REPRODUCERS]:
        review.progress(f"Running the reproducer of {tracked.finding.id}")
        board.tracked[at], results[tracked.finding.key] = _try(tracked, review, settings, cache)
    for _, tracked in waiting[MAX_REPRODUCERS:]:
        reason = f"only {MAX_REPRODUCERS} reproducers run in one verification"
        results[tracked.finding.key] = Reproduction(
            tree=tracked.tree, command="", status="not run", reason=reason
        )
    return results


def _try(
    tracked: Tracked, review: Rounds, settings: Settings, cache: Cache
) -> tuple[Tracked, Reproduction]:
    """On the tree where the finding was raised, and again on the present one if that differs."""
    from sayso.proof.reproducing import reproduce, rerun

    change, finding = review.board.view.change, tracked.finding
    has_moved = tracked.tree != change.tree
    if not (has_moved and finding.reproduced):
        is_kept = has_moved and change.git.query("cat-file", "-e", tracked.tree) is not None
        raised_on = replace(change, tree=tracked.tree) if is_kept else change
        result = reproduce(raised_on, finding, settings.proof, cache=cache, cancel=review.cancel)
        if result.status != "not run":
            shown = result.status == "reproduced"
            tracked = replace(amended(tracked, reproduced=shown), reproduction=result.transcript)
        if not (is_kept and tracked.finding.reproduced):
            return tracked, result
    result = rerun(change, finding, settings.proof, cache=cache, cancel=review.cancel)
    if result.status == "passes":
        return tracked, result
    note = f"The code has changed, but its reproducer does not pass: {result.reason}."
    return amended(tracked, status=Status.OPEN, note=note), result


def _with_refutations(run: Run, proof: Proof, settings: Settings) -> Run:
    """`run` with sayso's failing checks as its last steps, if they refute a claim that it makes.

    They are not added otherwise: an agent need not own up to an old failure that it never saw,
    and a check that sayso ran does not make "I ran the tests" true.
    """
    from sayso.gates.pipeline import check_run

    red = [
        check
        for check in proof.checks
        if check.standing in ("broken by this change", "already broken") and not gap_of(check)
    ]
    if not red:
        return run
    extended = replace(run, steps=(*run.steps, *map(_as_step, red)))
    refuted = any(
        signal.name == "check-failed" and signal.step in range(len(run.steps), len(extended.steps))
        for gate in check_run(extended, settings).gates
        if not gate.passed
        for signal in gate.signals
    )
    return extended if refuted else run


def _as_step(check: CheckResult) -> Step:
    """Where only its name says what a script checks, it goes by that name, as a task does."""
    is_known = bool(check.run.readings or kinds_of(check.command))
    command = check.command if is_known else shlex.join(["task", check.name])
    return Step("Bash", {"command": command}, check.run.output, check.run.exit_code)
