"""Runs a job's steps on this machine."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from sayso.fleet import steps
from sayso.fleet.journal import Journal
from sayso.fleet.model import Job, Result, with_reading
from sayso.fleet.operator import Operator

_Value = TypeVar("_Value")


class LocalEngine:
    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._next_start: dict[str, float] = {}

    async def run(self, job: Job, journal: Journal) -> Result:
        while need := (progress := await in_thread(steps.advance, job, self._operator)).need:
            await self._wait_for_turn(need.model)
            reading = await in_thread(steps.read_round, job, need, self._operator)
            job = with_reading(job, need, reading)
            journal.keep(job.item, {need.key: reading})
        assert progress.result
        return progress.result

    async def _wait_for_turn(self, model: str) -> None:
        if rate := self._operator.calls_per_second(model):
            start = max(self._next_start.get(model, 0), time.monotonic())
            self._next_start[model] = start + 1 / rate
            await asyncio.sleep(start - time.monotonic())


async def in_thread(step: Callable[..., _Value], *args: object) -> _Value:
    """Run a step. If the task is cancelled, wait until the step has ended its processes."""
    cancel = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        running = asyncio.get_running_loop().run_in_executor(thread, partial(step, *args, cancel))
        try:
            return await asyncio.shield(running)
        finally:
            cancel.set()
            await asyncio.gather(running, return_exceptions=True)
