"""Puts a question to a judge, in a fresh thread or in the judge's own earlier one."""

import threading
import time
from pathlib import Path

from sayso import lenses
from sayso.change import Change
from sayso.change.agent_files import agent_files
from sayso.change.copies import workspace
from sayso.change.sanitize_copy import hazards, sanitized
from sayso.config import Lens
from sayso.config.pasted_keys import masked_lens
from sayso.errors import IncompleteError
from sayso.lenses.model import LensError, Request, Thread, Usage
from sayso.scan.secrets import mask
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Call, Hearing
from sayso.text import printable
from sayso.verdict.answers import JudgeAnswer, parse_answer
from sayso.verdict.case import reply_schema


def hear(
    judge: Lens,
    prompt: str,
    change: Change,
    ledger: Ledger,
    *,
    same_family: bool,
    timeout: float,
    earlier: Hearing | None = None,
    cancel: threading.Event | None = None,
) -> tuple[JudgeAnswer, Hearing]:
    started, usage, answer = time.monotonic(), Usage(), None
    at = Path(earlier.folder) if earlier else None
    try:
        with (
            workspace(change.git, change.tree, at=at) as space,
            sanitized(space.copy, hazards(change.git, change.tree), keep=judge.cmd),
        ):
            request = Request(
                task="verdict",
                prompt=prompt,
                copy=space.copy,
                scratch=space.scratch,
                timeout=timeout,
                schema=reply_schema(),
                thread=_thread(earlier) if earlier else None,
                cancel=cancel,
                project=agent_files(change),
            )
            reply = lenses.ask(judge, request)
        usage = reply.usage
        answer = parse_answer(reply.text)
    except LensError as error:
        usage += error.usage
        raise IncompleteError(
            f"the judge {judge.model} failed: {error}. Nothing was used up; ask again."
        ) from error
    finally:
        ledger.record_call(
            Call(
                model=judge.model,
                task="verdict",
                failed=answer is None,
                tokens=usage.tokens,
                cost_usd=usage.cost_usd,
                seconds=time.monotonic() - started,
            )
        )
    return answer, Hearing(
        judge=masked_lens(judge),
        same_family=same_family,
        thread=reply.thread,
        folder=str(space.home),
        prompt=prompt,
        reply=mask(printable(reply.text)),
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cost_usd=usage.cost_usd,
    )


def _thread(hearing: Hearing) -> Thread:
    usage = Usage(hearing.input_tokens, hearing.output_tokens, hearing.cost_usd)
    return Thread(hearing.thread, hearing.prompt, hearing.reply, usage)
