"""Worker processes for checking many runs."""

import contextlib
import gc
import multiprocessing
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextlib.contextmanager
def process_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """An interrupt ends the workers at once, however much each has left to do."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        try:
            yield pool
        except KeyboardInterrupt:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def as_done(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result, or with None if it kills its worker even when it runs alone."""
    waiting = iter(items)
    # One killed worker breaks the whole pool, so every item that was under way is a suspect.
    while suspects := (yield from _until_broken(work, waiting, workers)):
        for suspect in suspects:
            if (yield from _until_broken(work, iter([suspect]), 1)):
                yield suspect, None


def _until_broken(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Generator[tuple[Item, Result], None, list[Item]]:
    """Returns those taken and not done. Few wait at a time, so memory does not grow with them."""
    pending: dict[Future[Result], Item] = {}
    with process_pool(workers) as pool, contextlib.suppress(BrokenExecutor):
        for item in items:
            try:
                pending[pool.submit(work, item)] = item
            except BrokenExecutor:
                return [*pending.values(), item]
            if len(pending) >= 2 * workers:
                yield from _next_done(pending)
        while pending:
            yield from _next_done(pending)
    return list(pending.values())


def _next_done(pending: dict[Future[Result], Item]) -> Iterator[tuple[Item, Result]]:
    for future in wait(pending, return_when=FIRST_COMPLETED).done:
        result = future.result()
        yield pending.pop(future), result


def _start_worker() -> None:
    """Signals are the parent's. The collector need not visit what was loaded before."""
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
