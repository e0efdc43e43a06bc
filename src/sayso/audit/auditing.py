"""Audits many transcripts: a file to a process, on all cores."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from sayso.audit.model import Audit, SessionResult, Transcript, Unreadable
from sayso.audit.session import audit_session
from sayso.config import Settings
from sayso.process import cores

Progress = Callable[[int, int], None]
"""Is told the bytes that are done, and the bytes in all."""

_WORTH_A_POOL = 1_000_000
"""Bytes. Fewer are done before a pool would have started."""
_KILLED = "the process that read it was killed, perhaps for lack of memory"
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
    is_small = total < _WORTH_A_POOL or len(queue) == 1
    results = ((each, work(each)) for each in queue) if is_small else _in_processes(work, queue)
    progress(done, total)
    for transcript, session in results:
        found.add(session)
        done += sizes[transcript]
        progress(done, total)
    found.sort()
    return found


def _in_processes(
    work: Callable[[Transcript], SessionResult], transcripts: Sequence[Transcript]
) -> Iterator[tuple[Transcript, SessionResult]]:
    from sayso.checking.pool import as_done

    for transcript, session in as_done(work, transcripts, min(cores(), len(transcripts))):
        yield (
            transcript,
            session or SessionResult(unreadable=[Unreadable(transcript.path, _KILLED)]),
        )


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:  # reading it will name the cause
        return 0
