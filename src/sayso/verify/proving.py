"""Proof's part in a verification: the checks, the reproducers, and what each closes."""

import threading
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from sayso.config.proof import ProofSettings
from sayso.findings import Status
from sayso.gates.observed import ObservedCheck, ObservedMutant
from sayso.proof.checks import broken_title, gap_of
from sayso.proof.model import Cache, Proof, Reproduction
from sayso.proof.mutation.findings import SURVIVOR, UNNOTICED
from sayso.proof.proving import prove
from sayso.review.tracker import FindingTracker
from sayso.review.tracking import amended
from sayso.store.ledger.records import Tracked
from sayso.verify.model import Proven
from sayso.verify.outcome import likeliest_first

MAX_REPRODUCERS = 20


class Prover(Struct, frozen=True, kw_only=True):
    tracker: FindingTracker
    settings: ProofSettings
    cache: Cache
    cancel: threading.Event
    progress: Callable[[str], None]
    mutate: bool = False

    def run(self, goal: str) -> Proven:
        """Run everything on the tracker's snapshot, and tell the tracker what that shows."""
        proof = prove(
            self.tracker.view.change,
            self.settings,
            goal=goal,
            mutate=self.mutate or self._awaits_mutants,
            cache=self.cache,
            cancel=self.cancel,
            progress=self.progress,
        )
        reproductions = self._try_reproducers()
        self._close_disproven(proof)
        self.tracker.add(proof.findings)
        return Proven(proof, reproductions)

    @property
    def _awaits_mutants(self) -> bool:
        """Only mutants can close a finding that mutants raised."""
        findings = (each.finding for each in self.tracker.tracked)
        return any(f.rule in (SURVIVOR, UNNOTICED) and f.status is Status.OPEN for f in findings)

    def _close_disproven(self, proof: Proof) -> None:
        """An earlier proof's findings. Those that `proof` raises again are replaced afterwards."""
        change = self.tracker.view.change
        passed = {broken_title(c.name) for c in proof.checks if c.standing == "passed"}
        is_complete = not proof.unchecked and not change.scope.paths
        for tracked in self.tracker.tracked:
            if not tracked.finding.is_from_proof or tracked.finding.status is Status.FIXED:
                continue
            if tracked.finding.title in passed:
                self.tracker.close(replace(tracked, blamed_on=""))
            elif is_complete:
                # Against a later base, the work that broke it would pass for an old failure.
                other_base = "" if tracked.base == change.base.commit else change.base.commit
                self.tracker.close(replace(tracked, blamed_on=other_base))

    def _try_reproducers(self) -> dict[str, Reproduction]:
        waiting = [
            tracked
            for tracked in self.tracker.tracked
            if tracked.finding.reproducer and tracked.finding.status in (Status.OPEN, Status.FIXED)
        ]
        # A fix is first held to the reproducer that showed the fault.
        waiting.sort(key=lambda each: (not each.finding.reproduced, likeliest_first(each.finding)))
        results = {}
        for tracked in waiting[:MAX_REPRODUCERS]:
            self.progress(f"Running the reproducer of {tracked.finding.id}")
            results[tracked.finding.key] = self._try(tracked)
        reason = f"only {MAX_REPRODUCERS} reproducers run in one verification"
        for tracked in waiting[MAX_REPRODUCERS:]:
            results[tracked.finding.key] = Reproduction(
                tree=tracked.tree, command="", status="not run", reason=reason
            )
        return results

    def _try(self, tracked: Tracked) -> Reproduction:
        """On the tree where it was raised, and again on the present one if that differs."""
        from sayso.proof.reproducing import rerun

        change = self.tracker.view.change
        has_moved = tracked.tree != change.tree
        if not (has_moved and tracked.finding.reproduced):
            is_kept = has_moved and change.git.query("cat-file", "-e", tracked.tree) is not None
            tracked, result = self._reproduce(tracked, tracked.tree if is_kept else change.tree)
            if not (is_kept and tracked.finding.reproduced):
                return result
        result = rerun(change, tracked.finding, self.settings, cache=self.cache, cancel=self.cancel)
        if result.status == "passes":
            self.tracker.close(tracked)
        else:
            self.tracker.reopen(tracked)
        return result

    def _reproduce(self, tracked: Tracked, tree: str) -> tuple[Tracked, Reproduction]:
        from sayso.proof.reproducing import reproduce

        change, finding = replace(self.tracker.view.change, tree=tree), tracked.finding
        result = reproduce(change, finding, self.settings, cache=self.cache, cancel=self.cancel)
        if result.status != "not run":
            # What was reproduced once stays so until its reproducer passes, whatever the base does.
            still_fails = finding.reproduced and bool(result.run and result.run.exit_code)
            tracked = amended(tracked, reproduced=result.status == "reproduced" or still_fails)
            tracked = replace(tracked, reproduction=result.transcript)
            self.tracker.update(tracked)
        return tracked, result


class Forgetful:
    """A cache for `--fresh`: it reuses nothing, and replaces what was stored."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def put(self, key: str, value: str) -> None:
        self._cache.put(key, value)

    def get(self, key: str) -> None:
        return None


def observed_mutants(proof: Proof) -> list[ObservedMutant]:
    """What the five gates may hold against a claim that tests cover the change."""
    return [
        ObservedMutant(f"{each.path}:{each.line}", each.after, each.status)
        for each in proof.mutants or ()
    ]


def failed_checks(proof: Proof) -> list[ObservedCheck]:
    """What the five gates may hold against a claim that the checks pass."""
    return [
        ObservedCheck(check.name, check.command, check.run.output, check.run.exit_code)
        for check in proof.checks
        if check.standing in ("broken by this change", "already broken") and not gap_of(check)
    ]
