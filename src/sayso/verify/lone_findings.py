"""Sends each P2 that rests on one model's word to the blind judge."""

from collections.abc import Callable

from sayso.errors import IncompleteError
from sayso.findings import Severity, Status
from sayso.lenses.model import Usage
from sayso.review.calls import Caller
from sayso.review.tracker import FindingTracker
from sayso.store.ledger.records import Tracked
from sayso.text import counted
from sayso.verdict.case import first_prompt, package
from sayso.verify.disputes import seek_verdict
from sayso.verify.model import Judged, Options
from sayso.verify.outcome import is_corroborated
from sayso.verify.project import Project
from sayso.verify.subjects import subject_of


def judge_lone(
    project: Project,
    options: Options,
    tracker: FindingTracker,
    caller: Caller,
    progress: Callable[[str], None],
) -> Judged:
    """As `sayso verdict` would, so a finding that has its ruling is not judged again."""
    waiting = list(filter(_is_lone, tracker.tracked))
    spent, failure = Usage(), None
    while waiting and not failure:
        subject = subject_of(project, waiting[0], tracker.view, caller.ledger)
        try:
            if refusal := caller.budget.refusal(first_prompt(package(waiting[0], tracker.view))):
                raise IncompleteError(refusal)
            progress(f"Seeking a verdict on {waiting[0].finding.key}")
            verdict = seek_verdict(
                subject,
                caller.ledger,
                author=options.author,
                transcript=options.transcript,
                cancel=caller.cancel,
            )
        except IncompleteError as error:
            failure = f"{counted(len(waiting), 'lone P2')} went unjudged: {error}"
            continue
        waiting.pop(0)
        if not verdict.recorded and verdict.ruling and (hearing := verdict.ruling.hearing):
            usage = Usage(hearing.input_tokens, hearing.output_tokens, hearing.cost_usd)
            caller.budget.spend(usage)
            spent += usage
    tracker.apply_rulings()
    return Judged(spent, failure)


def _is_lone(tracked: Tracked) -> bool:
    """One whose code has changed waits for a reviewer instead: the judge could not see it."""
    finding = tracked.finding
    is_open_p2 = finding.status is Status.OPEN and finding.severity is Severity.P2
    return is_open_p2 and not is_corroborated(finding) and not tracked.code_changed
