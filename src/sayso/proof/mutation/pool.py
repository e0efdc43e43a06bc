"""Runs tests on mutants, on several workers at once and within one time limit.

They run one at a time with Cargo, and where the tests are seen to collide. A run hangs if it takes
5 s more than three times as long as with no mutant.
"""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import product
from typing import TypeVar

from msgspec import Struct

from sayso.change.model import Change
from sayso.errors import CancelledError
from sayso.process import cores
from sayso.proof import attribution
from sayso.proof.check_runner import CheckRunner
from sayso.proof.model import Execution, PlannedCheck
from sayso.proof.mutation.results import INVALID, MutantResult, is_like_baseline, result_of
from sayso.proof.mutation.suites import Stage
from sayso.proof.mutation.worker import BuildError, Worker, can_guard

T = TypeVar("T")
R = TypeVar("R")

OUT_OF_TIME = MutantResult("untried", "the time limit `mutation_seconds` was reached")

_HANG_FACTOR = 3
_HANG_SECONDS = 5
_POLL_SECONDS = 0.1


class StageSetup(Struct, frozen=True):
    """A way of running a stage that was seen to work with no mutant."""

    command: PlannedCheck
    jobs: int
    guarded: bool
    unmutated: tuple[Execution, ...]
    hangs_after: float


class WorkerPool(contextlib.AbstractContextManager["WorkerPool"]):
    def __init__(self, runner: CheckRunner, change: Change, mutants: int) -> None:
        self._runner = runner
        self._deadline = time.monotonic() + runner.settings.mutation_seconds
        self._stop = threading.Event()
        jobs = max(min(runner.settings.mutation_jobs or cores(), mutants), 1)
        self._workers = [Worker(runner, change, self._stop) for _ in range(jobs)]

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.close()

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def set_up(self, stage: Stage, mutants: int) -> StageSetup | None:
        """Tests that share a port or a database fail side by side, and then run one at a time."""
        # Cargo uses every core itself, and a second build folder would compile all dependencies.
        is_cargo = bool(stage.suite.runners & {"cargo", "nextest"})
        most = 1 if is_cargo else min(len(self._workers), mutants)
        guards = (True, False) if can_guard() and stage.is_whole else (can_guard(),)
        for worker in self._workers[most:]:
            worker.close()
        for guarded, command, jobs in product(guards, stage.ways, sorted({most, 1}, reverse=True)):
            if self.seconds_left and (setup := self._control(stage, command, jobs, guarded)):
                return setup
        return None

    def results(
        self, setup: StageSetup, mutants: Sequence[dict[str, bytes]]
    ) -> Iterator[MutantResult]:
        """The result of each of `mutants`, in their order, as soon as it is known."""

        def result(worker: Worker, files: dict[str, bytes]) -> MutantResult:
            seconds = min(setup.hangs_after, self.seconds_left)
            if not seconds:
                return OUT_OF_TIME
            try:
                run = worker.run(setup.command, files, seconds, guarded=setup.guarded)
            except BuildError:
                return INVALID
            is_cut_short = run.stopped_by == "time" and seconds < setup.hangs_after
            return OUT_OF_TIME if is_cut_short else result_of(run, setup.unmutated)

        return self._each(result, mutants, setup.jobs)

    def _control(
        self, stage: Stage, command: PlannedCheck, jobs: int, guarded: bool
    ) -> StageSetup | None:
        baseline = stage.suite.baseline
        self._runner.progress(f"Running {command.name} with no mutant")
        seconds = min(self._runner.settings.timeout, self.seconds_left)

        def control(worker: Worker, _: int) -> Execution:
            return worker.run(command, {}, seconds, guarded=guarded)

        runs = list(self._each(control, range(jobs), jobs))
        if not all(is_like_baseline(run, baseline) for run in runs):
            return None
        # Go may find the control's result in its cache, where it will find no mutant's.
        is_timed = not stage.is_whole and not any("(cached)" in run.output for run in runs)
        slowest = max(run.seconds for run in (runs if is_timed else [*runs, baseline]))
        red = tuple(run for run in (*runs, baseline) if not attribution.is_green(run))
        return StageSetup(command, jobs, guarded, red, _HANG_FACTOR * slowest + _HANG_SECONDS)

    def _each(self, work: Callable[[Worker, T], R], items: Sequence[T], jobs: int) -> Iterator[R]:
        free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers[:jobs]:
            free.put(worker)

        def on_a_worker(item: T) -> R:
            worker = free.get()
            try:
                return work(worker, item)
            finally:
                free.put(worker)

        threads = ThreadPoolExecutor(jobs)
        try:
            for future in [threads.submit(on_a_worker, item) for item in items]:
                while wait([future], _POLL_SECONDS).not_done:
                    if self._runner.cancel and self._runner.cancel.is_set():
                        raise CancelledError("cancelled")
                yield future.result()
        except BaseException:  # Ctrl-C reaches this thread alone
            self._stop.set()
            raise
        finally:
            threads.shutdown(cancel_futures=True)
