"""Audits many transcripts: a file to a process, on all cores."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from datetime import datetime
from itertools import islice

from sayso.audit.model import Audit, SessionResult, Transcript
from sayso.audit.session import audit_session
from sayso.checking.pool import process_pool
from sayso.config import Settings
from sayso.process import cores

Progress = Callable[[int, int], None]
"""Is told the bytes that are done, and the bytes in all."""

_WORTH_A_POOL = 1_000_000
"""Bytes. Fewer are done before a pool would have started."""
_DEFAULTS = Settings()


def audit(
    transcripts: Sequence[Transcript],
    settings: Settings = _DEFAULTS,
    *,
    since: datetime | None = None,
    progress: Progress = lambda done, total: None,
) -> Audit:
    """Judge every finished turn of `transcripts`, or those from `since` on."""
    sizes = {transcript: _size(transcript.path) for transcript in transcripts}
    # With the largest first, no core is left waiting for one long file at the end.
    queue = sorted(sizes, key=sizes.__getitem__, reverse=True)
    work = functools.partial(audit_session, settings=settings, since=since)
    found, done, total = Audit(), 0, sum(sizes.values())
    workers = min(cores(), len(queue)) if total >= _WORTH_A_POOL else 1
    progress(done, total)
    for transcript, session in _results(work, queue, workers):
        found.add(session)
        done += sizes[transcript]
        progress(done, total)
    found.sort()
    return found


def _results(
    work: Callable[[Transcript], SessionResult], transcripts: Sequence[Transcript], workers: int
) -> Iterator[tuple[Transcript, SessionResult]]:
    """As they are done. Few wait at a time, so memory does not grow with their number."""
    if workers == 1:
        yield from ((transcript, work(transcript)) for transcript in transcripts)
        return
    waiting = iter(transcripts)
    pending: dict[Future[SessionResult], Transcript] = {}
    with process_pool(workers) as pool:
        while True:
            for transcript in islice(waiting, 2 * workers - len(pending)):
                pending[pool.submit(work, transcript)] = transcript
            if not pending:
                return
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:  # reading it will name the cause
        return 0
