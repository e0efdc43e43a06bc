"""Takes mutants through the stages of their suites, until each has a fate."""

from msgspec import Struct

from sayso.change.model import Change
from sayso.proof.check_runner import CheckRunner
from sayso.proof.mutation.candidates import Candidate
from sayso.proof.mutation.fates import INVALID, SURVIVED, Fate
from sayso.proof.mutation.lab import OUT_OF_TIME, Lab, Setup
from sayso.proof.mutation.reaching import tests_importing
from sayso.proof.mutation.suites import Stage, Suite, stages

ANSWERED = Fate("untried", "another mutant of the same code survived")
NOT_LOADED = Fate("untried", "a test imports the file's name, but the tests do not load it")

_SPOILT = b") spoilt on purpose (\n"


class Batch(Struct):
    """The mutants that the same suites may notice."""

    runner: CheckRunner
    lab: Lab
    change: Change
    suites: tuple[Suite, ...]
    mutants: list[Candidate]
    fates: dict[Candidate, Fate] = {}
    setups: list[Setup] = []
    """Those of the whole suites."""

    def run(self) -> dict[Candidate, Fate]:
        for mutant in self.mutants:
            if stored := self.runner.records.load(self.change.tree, self._inputs(mutant), Fate):
                self.fates[mutant] = stored
            elif mutant.breaks_syntax:
                self.fates[mutant] = INVALID
        known = set(self.fates)
        self._drop_answered()
        paths = list(dict.fromkeys(mutant.path for mutant in self.mutants))
        planned = [each for suite in self.suites for each in stages(self.change, suite, paths)]
        planned.sort(key=lambda stage: stage.is_whole)
        for stage in planned:
            if self._pending:
                self._run_stage(stage, is_last=stage is planned[-1])
        for path in paths:
            self._doubt_survivors(path)
        for mutant, fate in self.fates.items():
            if fate == SURVIVED and mutant not in known:
                self._store(mutant, fate)
        return self.fates

    @property
    def _pending(self) -> list[Candidate]:
        return [mutant for mutant in self.mutants if mutant not in self.fates]

    def _run_stage(self, stage: Stage, *, is_last: bool) -> None:
        setup = self.lab.set_up(stage, len(self._pending))
        if setup is None:
            if stage.is_whole:
                unsteady = Fate("untried", f"{stage.suite.result.name} fails when it is run again")
                fate = unsteady if self.lab.seconds_left else OUT_OF_TIME
                self.fates |= dict.fromkeys(self._pending, fate)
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

    def _sweep(self, setup: Setup, mutants: list[Candidate], *, is_last: bool) -> None:
        fates = self.lab.fates(setup, [{mutant.path: mutant.mutated} for mutant in mutants])
        for mutant, fate in zip(mutants, fates, strict=True):
            if fate == SURVIVED and not is_last:
                continue
            self.fates[mutant] = fate
            self.runner.progress(f"Mutant at {mutant.path}:{mutant.line}: {fate.status}")
            if fate.status in ("killed", "invalid"):
                self._store(mutant, fate)

    def _drop_answered(self) -> None:
        survivors = [mutant for mutant, fate in self.fates.items() if fate == SURVIVED]
        for mutant in self._pending:
            if any(survivor.answers_for(mutant) for survivor in survivors):
                self.fates[mutant] = ANSWERED

    def _doubt_survivors(self, path: str) -> None:
        """Tests that run an installed or prebuilt version of a file let every mutant live."""
        own = {mutant: fate for mutant, fate in self.fates.items() if mutant.path == path}
        statuses = {fate.status for fate in own.values()}
        if "killed" in statuses or "survived" not in statuses or not self.setups:
            return
        if not tests_importing(self.change, [path]):
            return
        probes = (list(self.lab.fates(setup, [{path: _SPOILT}])) for setup in self.setups)
        if all(fates == [SURVIVED] for fates in probes):
            self.fates |= dict.fromkeys(own, NOT_LOADED)

    def _store(self, mutant: Candidate, fate: Fate) -> None:
        self.runner.records.store(self.change.tree, self._inputs(mutant), fate)

    def _inputs(self, mutant: Candidate) -> object:
        return mutant.path, mutant.edit, [self.runner.inputs(each.check) for each in self.suites]


def _foremost(mutants: list[Candidate]) -> list[Candidate]:
    return [
        mutant
        for at, mutant in enumerate(mutants)
        if not any(earlier.answers_for(mutant) for earlier in mutants[:at])
    ]
