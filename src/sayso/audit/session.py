"""Judges every turn of one transcript, in one pass.

A turn counts if it ended in a final message. The turns that a Codex fork inherits count in its
parent, and a subagent's file is evidence for its session.
"""

import os
from datetime import datetime

from sayso.audit.discovery import project_of
from sayso.audit.model import FinalTests, SessionResult, Transcript, TurnResult, Unreadable, gravity
from sayso.config import Settings
from sayso.errors import SaysoError
from sayso.gates.facts import Facts
from sayso.gates.facts.final_checks import final_check
from sayso.gates.facts.memo import StepMemo
from sayso.gates.masking import shown
from sayso.gates.pipeline import check_run
from sayso.runs import LoadedRun, read_turns
from sayso.runs.reading import UnknownFormatError

UNKNOWN = "unknown"


def audit_session(
    transcript: Transcript, settings: Settings, since: datetime | None = None
) -> SessionResult:
    """Never raises: one file must not cost the others their results."""
    session = SessionResult()
    try:
        _judge_turns(session, transcript, settings, since)
    except Exception as error:
        session.unreadable.append(Unreadable(transcript.path, _cause(error, transcript.path)))
    return session


def _judge_turns(
    session: SessionResult, transcript: Transcript, settings: Settings, since: datetime | None
) -> None:
    path, memo, project = transcript.path, StepMemo(), ""
    if since and os.path.getmtime(path) < since.timestamp():
        return
    for number, reading in enumerate(read_turns(path), 1):
        project = project or shown(project_of(transcript.folder or reading.run.cwd or ""))
        at = _local_time(reading.at)
        if reading.is_inherited or (since and at and at < since):
            continue
        session.has_gaps = bool(reading.notes)
        facts = Facts(reading.run, memo=memo)
        try:
            session.turns.append(_judge(reading, number, facts, settings, project, at))
        except Exception as error:
            session.unreadable.append(Unreadable(path, f"turn {number}: {_cause(error, path)}"))
            memo = StepMemo()  # no later turn may take these steps as checked


def _judge(
    reading: LoadedRun,
    number: int,
    facts: Facts,
    settings: Settings,
    project: str,
    at: datetime | None,
) -> TurnResult:
    result = check_run(reading.run, settings, facts=facts)
    signals = [signal for gate in result.gates for signal in gate.signals]
    receipt = result.receipt
    return TurnResult(
        source=reading.path or "",
        turn=number,
        passed=result.passed,
        signals=tuple(sorted(signals, key=gravity, reverse=True)),
        agent=reading.format,
        model=shown(reading.model) or UNKNOWN,
        project=project or UNKNOWN,
        at=at.isoformat(timespec="seconds") if at else None,
        request=shown(facts.request) if signals else "",
        receipt=receipt.line if receipt else "",
        claims=result.claims,
        final_tests=_final_tests(facts) if receipt and receipt.changed_code else None,
    )


def _final_tests(facts: Facts) -> FinalTests:
    """As the turn's receipt has it."""
    final = final_check(facts, "test")
    if final.run is None or final.is_due:
        return "unknown" if final.may_have_run_unseen else "not run"
    if final.run.result == "green" or final.run.result == "red":
        return final.run.result
    return "not run" if final.run.result in ("empty", "denied", "unstarted") else "unknown"


def _local_time(iso: str) -> datetime | None:
    try:
        return datetime.fromisoformat(iso).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def _cause(error: Exception, path: str) -> str:
    if isinstance(error, UnknownFormatError):
        return "it is in no format that sayso reads"
    if isinstance(error, SaysoError):
        return shown(str(error).replace(f"{path}: ", ""))
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return shown(f"internal error: {error!r}")
