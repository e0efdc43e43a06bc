"""One workflow an item. Its history holds that item's rounds, whatever the manifest's size."""

from datetime import timedelta

import msgspec
from msgspec import Struct
from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from sayso.fleet.model import Job, Progress, Result, unchecked, with_reading
from sayso.review.model import LensReview

QUEUE = "sayso"

# Steps report their own failures as values, so these tries are for workers that are lost.
_RETRIES = RetryPolicy(maximum_attempts=5)
_LONGEST_STEP = timedelta(days=1)


class Finished(Struct):
    result: Result
    readings: dict[str, LensReview]


def family_queue(model: str) -> str:
    return f"{QUEUE}-{model}"


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


@workflow.defn(name="sayso-item", sandboxed=False)
class ItemWorkflow:
    @workflow.run
    async def run(self, encoded: str) -> str:
        job = msgspec.json.decode(encoded, type=Job)
        try:
            while True:
                progress = msgspec.json.decode(await _step("advance", QUEUE, job), type=Progress)
                if not (need := progress.need):
                    break
                alone = msgspec.structs.replace(job, readings={})
                reading = await _step("read_round", family_queue(need.model), alone, need)
                job = with_reading(job, need, msgspec.json.decode(reading, type=LensReview))
        except ActivityError as error:
            progress = Progress(unchecked(job.item, f"no worker finished it: {error.cause}"))
        assert progress.result
        return encode(Finished(progress.result, job.readings))


async def _step(name: str, queue: str, job: Job, *more: object) -> str:
    answer: str = await workflow.execute_activity(
        name,
        args=[encode(value) for value in (job, *more)],
        task_queue=queue,
        start_to_close_timeout=_LONGEST_STEP,
        heartbeat_timeout=timedelta(seconds=job.lost_after),
        retry_policy=_RETRIES,
    )
    return answer
