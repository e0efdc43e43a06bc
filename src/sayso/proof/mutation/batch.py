"""Takes mutants through the stages of their suites, until each has a result."""

from hashlib import sha256

from msgspec import Struct

from sayso.change.model import Change
from sayso.proof.check_runner import CheckRunner
from sayso.proof.mutation.candidates import Candidate
from sayso.proof.mutation.pool import OUT_OF_TIME, StageSetup, WorkerPool
from sayso.proof.mutation.reaching import tests_importing
from sayso.proof.mutation.results import INVALID, SURVIVED, MutantResult
from sayso.proof.mutation.suites import Stage, Suite, stages

ANSWERED = MutantResult("untried", "another mutant of the same code survived")
NOT_LOADED = MutantResult("untried", "a test imports the file's name, but the tests do not load it")

_SPOILT = b") spoilt on purpose (\n"


class Batch(Struct):
    """The mutants that the same suites may notice."""

    runner: CheckRunner
    pool: WorkerPool
    change: Change
    suites: tuple[Suite, ...]
    mutants: list[Candidate]
    results: dict[Candidate, MutantResult] = {}
    setups: list[StageSetup] = []
    """Those of the whole suites."""

    def run(self) -> dict[Candidate, MutantResult]:
        for mutant in self.mutants:
            if stored := self.runner.records.load(
                self.change.tree, self._inputs(mutant), MutantResult
            ):
                self.results[mutant] = stored
            elif mutant.breaks_syntax:
                self.results[mutant] = INVALID
        known = set(self.results)
        self._drop_answered()
        paths = list(dict.fromkeys(mutant.path for mutant in self.mutants))
        planned = [each for suite in self.suites for each in stages(self.change, suite, paths)]
        planned.sort(key=lambda stage: stage.is_whole)
        for stage in planned:
            if self._pending:
                self._run_stage(stage, is_last=stage is planned[-1])
        for path in paths:
            self._doubt_survivors(path)
        for mutant, result in self.results.items():
            if result == SURVIVED and mutant not in known:
                self._store(mutant, result)
        return self.results

    @property
    def _pending(self) -> list[Candidate]:
        return [mutant for mutant in self.mutants if mutant not in self.results]

    def _run_stage(self, stage: Stage, *, is_last: bool) -> None:
        setup = self.pool.set_up(stage, len(self._pending))
        if setup is None:
            if stage.is_whole:
                unsteady = MutantResult(
                    "untried", f"{stage.suite.result.name} fails when it is run again"
                )
                result = unsteady if self.pool.seconds_left else OUT_OF_TIME
                self.results |= dict.fromkeys(self._pending, result)
            return
        self.setups += [setup] if stage.is_whole else []
        # A survivor costs a whole run, so those that another may answer for wait for it.
        tried: set[Candidate] = set()
        while due := [each for each in self._due(stage, is_last=is_last) if each not in tried]:
            self._sweep(setup, due, is_last=is_last)
            self._drop_answered()
            tried.update(due)

    def _due(self, stage: Stage, *, is_last: bool) -> list[Candidate]:
        """None may wait out a whole suite before the last, or it would never meet those tests."""
        return self._pending if stage.is_whole and not is_last else _foremost(self._pending)

    def _sweep(self, setup: StageSetup, mutants: list[Candidate], *, is_last: bool) -> None:
        results = self.pool.results(setup, [mutant.files for mutant in mutants])
        for mutant, result in zip(mutants, results, strict=True):
            if result == SURVIVED and not is_last:
                continue
            self.results[mutant] = result
            self.runner.progress(f"Mutant at {mutant.path}:{mutant.line}: {result.status}")
            if result.status in ("killed", "invalid"):
                self._store(mutant, result)

    def _drop_answered(self) -> None:
        survivors = [mutant for mutant, result in self.results.items() if result == SURVIVED]
        for mutant in self._pending:
            if any(survivor.answers_for(mutant) for survivor in survivors):
                self.results[mutant] = ANSWERED

    def _doubt_survivors(self, path: str) -> None:
        """Tests that run an installed or prebuilt version of a file let every mutant live."""
        own = {mutant: result for mutant, result in self.results.items() if mutant.path == path}
        statuses = {result.status for result in own.values()}
        if "killed" in statuses or "survived" not in statuses or not self.setups:
            return
        if not tests_importing(self.change, [path]):
            return
        probes = (list(self.pool.results(setup, [{path: _SPOILT}])) for setup in self.setups)
        if all(results == [SURVIVED] for results in probes):
            self.results |= dict.fromkeys(own, NOT_LOADED)

    def _store(self, mutant: Candidate, result: MutantResult) -> None:
        self.runner.records.store(self.change.tree, self._inputs(mutant), result)

    def _inputs(self, mutant: Candidate) -> object:
        files = {path: sha256(data).hexdigest() for path, data in sorted(mutant.files.items())}
        return files, [self.runner.inputs(each.check) for each in self.suites]


def _foremost(mutants: list[Candidate]) -> list[Candidate]:
    return [
        mutant
        for at, mutant in enumerate(mutants)
        if not any(earlier.answers_for(mutant) for earlier in mutants[:at])
    ]
