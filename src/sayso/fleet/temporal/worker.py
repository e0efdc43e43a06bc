"""A worker: runs workflows, and the steps of the families that it serves.

Each round is an activity on its family's queue, such as `sayso-claude`. A dead worker's lens runs
on unheard. A sweep without settings accepts any worker's, and a tenant's budget then holds only for
each change.
"""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

import msgspec
from temporalio import activity
from temporalio.client import Client
from temporalio.worker import Worker

from sayso.fleet import steps
from sayso.fleet.local import in_thread
from sayso.fleet.model import Job, Need
from sayso.fleet.operator import Operator
from sayso.fleet.temporal.connection import patiently
from sayso.fleet.temporal.workflow import QUEUE, ItemWorkflow, encode, family_queue

_HEARTBEAT = timedelta(seconds=1)


class _Activities:
    def __init__(self, client: Client, operator: Operator) -> None:
        self._client, self._operator = client, operator

    @activity.defn
    async def advance(self, job: str) -> str:
        return await self._run(steps.advance, msgspec.json.decode(job, type=Job))

    @activity.defn
    async def read_round(self, job: str, need: str) -> str:
        args = msgspec.json.decode(job, type=Job), msgspec.json.decode(need, type=Need)
        return await self._run(steps.read_round, *args)

    async def _run(self, step: Callable[..., object], *args: object) -> str:
        beating = asyncio.create_task(_beat())
        try:
            value = await in_thread(step, *args, self._operator)
            # Reported to a server that is down, a round would be lost and paid for again.
            await patiently(self._client.service_client.check_health)
            return encode(value)
        finally:
            beating.cancel()


async def serve(client: Client, operator: Operator, families: Sequence[str], slots: int) -> None:
    """Work until cancelled, on up to `slots` steps of each queue at a time."""
    activities = _Activities(client, operator)
    worker = partial(
        Worker, client, max_concurrent_activities=slots, max_heartbeat_throttle_interval=_HEARTBEAT
    )
    workers = [
        # With no cached workflows, none waits for a worker that has died.
        worker(
            task_queue=QUEUE,
            workflows=[ItemWorkflow],
            activities=[activities.advance],
            max_cached_workflows=0,
        ),
        *(
            worker(
                task_queue=family_queue(model),
                activities=[activities.read_round],
                max_task_queue_activities_per_second=operator.calls_per_second(model),
            )
            for model in families
        ),
    ]
    async with contextlib.AsyncExitStack() as running:
        for each in workers:
            await running.enter_async_context(each)
        await asyncio.Event().wait()


async def _beat() -> None:
    while True:
        await asyncio.sleep(_HEARTBEAT.total_seconds())
        activity.heartbeat()
