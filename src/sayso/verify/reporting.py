"""Builds a verification's report."""

from msgspec.structs import replace

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.change.model import Line
from sayso.findings import Status
from sayso.memory.project import identify
from sayso.review.briefing import MAX_GOAL_CHARACTERS
from sayso.review.commits import commits_of
from sayso.review.model import Intent, Round, Unread
from sayso.review.sightings import place_of
from sayso.store.ledger.records import Tracked
from sayso.text import utc_timestamp
from sayso.verify import caveats
from sayso.verify.assessment import Assessment
from sayso.verify.model import Evidence, Report

_CONTEXT_LINES = 3
_MAX_EXCERPTS = 200
_MAX_LINE_CHARACTERS = 400


def build_report(evidence: Evidence, assessment: Assessment, *, seconds: float) -> Report:
    assert assessment.outcome, "a verification assesses itself"
    view, review, proven = evidence.view, evidence.review, evidence.proven
    change = view.change
    # The ledger also knows what earlier runs settled, which is no news.
    own = {each.finding.key for each in evidence.tracked}
    tracked = [t for t in assessment.tracked if t.finding.key in own or _is_news(t)]
    fixed = {each.finding.key for each in tracked if each.finding.status is Status.FIXED}
    calls: list[Round | Intent] = [*review.rounds, *filter(None, [evidence.intent])]
    spent = [*(each.usage for each in calls), *(fix.usage for fix in review.fixes)]
    return Report(
        outcome=assessment.outcome,
        base=change.base.commit,
        base_label=change.base.label,
        tree=change.tree,
        repository=identify(change.git).name,
        branch=view.branch,
        head=change.scope.head,
        goal=_goal(evidence),
        timestamp=utc_timestamp(),
        reviewed_by=review.reviewed_by,
        authors=evidence.authors,
        carried_over=review.carried_over,
        rounds=tuple(replace(r, fixed=len(fixed.intersection(r.keys))) for r in review.rounds),
        findings=tuple(each.finding for each in tracked),
        waivers=assessment.waivers,
        excluded=review.excluded,
        unreviewed=review.unread,
        skipped=skipped_files(change),
        malformed=review.malformed,
        fixes=review.fixes,
        incomplete=assessment.gaps,
        notes=(*evidence.project.notes, *caveats.notes(evidence)),
        fail_on=evidence.settings.fail_on,
        files=len(change.files),
        added=sum(len(file.added) for file in change.files),
        removed=sum(len(file.removed) for file in change.files),
        usage=sum(spent, evidence.judged.usage),
        seconds=round(seconds, 2),
        reused=bool(calls) and all(each.reused for each in calls),
        check=evidence.check,
        intent=evidence.intent,
        proof=proven.proof if proven else None,
        mutants=(proven and proven.proof.mutants) or (),
        reproductions=proven.reproductions if proven else {},
        excerpts={
            each.finding.key: lines
            for each in tracked[:_MAX_EXCERPTS]
            if (lines := _excerpt(each, view))
        },
    )


def skipped_files(change: Change) -> tuple[Unread, ...]:
    return tuple(Unread(file.path, file.skipped) for file in change.files if file.skipped)


def _goal(evidence: Evidence) -> str:
    view = evidence.view
    goal = evidence.options.stated_goal or "\n".join(c.subject for c in commits_of(view.change))
    return view.conceal(goal)[:MAX_GOAL_CHARACTERS]


def _is_news(tracked: Tracked) -> bool:
    return tracked.finding.status in (Status.OPEN, Status.DISMISSED, Status.WAIVED)


def _excerpt(tracked: Tracked, view: MaskedChange) -> tuple[Line, ...]:
    finding = tracked.finding
    if not (finding.path and finding.line and tracked.code):
        return ()
    span = place_of(tracked, view)
    if span is None or tracked.code_changed:
        return ()
    lines = view.excerpt(finding.path, finding.side, span, _CONTEXT_LINES)
    return tuple(replace(line, text=line.text[:_MAX_LINE_CHARACTERS]) for line in lines)
