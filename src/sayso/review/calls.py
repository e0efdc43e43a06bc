"""Makes one call to a lens, in a fresh copy, within the budget and on the record."""

import threading
import time
from typing import Any

from msgspec import Struct

from sayso import lenses
from sayso.change import Change
from sayso.change.agent_files import agent_files
from sayso.change.copies import TreeCopy
from sayso.change.sanitize_copy import hazards, sanitized
from sayso.config import Lens
from sayso.lenses.model import LensError, Request, Task, Usage
from sayso.review.budget import Budget
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Call


class Answer(Struct, frozen=True, kw_only=True):
    text: str = ""
    error: str | None = None
    usage: Usage = Usage()
    seconds: float = 0.0


class Caller(Struct, frozen=True):
    timeout: float
    budget: Budget
    ledger: Ledger
    cancel: threading.Event

    def ask(
        self,
        lens: Lens,
        task: Task,
        prompt: str,
        change: Change,
        space: TreeCopy,
        schema: dict[str, Any] | None = None,
    ) -> Answer:
        request = Request(
            task=task,
            prompt=prompt,
            copy=space.copy,
            scratch=space.scratch,
            timeout=self.timeout,
            schema=schema,
            token_limit=self.budget.left,
            cancel=self.cancel,
            project=agent_files(change),
        )
        started = time.monotonic()
        try:
            with sanitized(space.copy, hazards(change.git, change.tree), keep=lens.cmd):
                reply = lenses.ask(lens, request)
            text, error, usage = reply.text, None, reply.usage
        except LensError as failure:
            text, error, usage = "", str(failure), failure.usage
        self.budget.spend(usage)
        return Answer(text=text, error=error, usage=usage, seconds=time.monotonic() - started)

    def record(self, lens: Lens, task: Task, answer: Answer, *, failed: bool) -> None:
        self.ledger.record_call(
            Call(
                model=lens.model,
                task=task,
                failed=failed,
                tokens=answer.usage.tokens,
                cost_usd=answer.usage.cost_usd,
                seconds=answer.seconds,
            )
        )
