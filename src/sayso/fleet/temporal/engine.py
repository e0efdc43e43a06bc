"""Hands a sweep's jobs to Temporal."""

import contextlib

import msgspec
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError

from sayso.fleet.journal import Journal
from sayso.fleet.model import Job, Result, unchecked
from sayso.fleet.temporal.connection import patiently
from sayso.fleet.temporal.workflow import QUEUE, Finished, ItemWorkflow, encode, family_queue


class TemporalEngine:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def run(self, job: Job, journal: Journal) -> Result:
        name = f"sayso-{journal.ticket(job.item)}"
        # An interrupted sweep's workflows go on, and the next run finds them by their tickets.
        with contextlib.suppress(WorkflowAlreadyStartedError):
            await patiently(
                lambda: self._client.start_workflow(
                    ItemWorkflow.run,
                    encode(job),
                    id=name,
                    task_queue=QUEUE,
                    id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                )
            )
        try:
            encoded = await patiently(self._client.get_workflow_handle(name).result)
        except WorkflowFailureError as error:
            return unchecked(job.item, f"its workflow {name} ended early: {error.cause}")
        finished = msgspec.json.decode(encoded, type=Finished)
        journal.keep(job.item, finished.readings)
        return finished.result

    async def unserved_queues(self, families: list[str]) -> list[str]:
        """The queues that no worker has polled lately."""
        queues = (QUEUE, *map(family_queue, families))
        return [queue for queue in queues if not await self._is_polled(queue)]

    async def _is_polled(self, queue: str) -> bool:
        request = DescribeTaskQueueRequest(
            namespace=self._client.namespace,
            task_queue=TaskQueue(name=queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        answer = await patiently(lambda: self._client.workflow_service.describe_task_queue(request))
        return bool(answer.pollers)
