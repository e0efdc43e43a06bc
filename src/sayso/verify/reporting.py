"""Gathers what the jobs found into one report, and into the ledger's record of it."""

import msgspec
from msgspec.structs import replace

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.change.model import Line
from sayso.findings import Finding, Status
from sayso.lenses.model import Usage
from sayso.review.model import Unread
from sayso.review.rounds import Rounds
from sayso.review.sightings import place_of
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked, Verification, now
from sayso.text import counted
from sayso.verify import caveats
from sayso.verify.model import Report
from sayso.verify.outcome import likeliest_first

_CONTEXT_LINES = 3
_MAX_EXCERPTS = 200
_MAX_LINE_CHARACTERS = 400


def bare_report(change: Change) -> Report:
    """A report that names the change and says nothing else yet."""
    return Report(
        outcome="incomplete" if change.files else "nothing-to-verify",
        base=change.base.commit,
        base_label=change.base.label,
        tree=change.tree,
        skipped=tuple(Unread(file.path, file.skipped) for file in change.files if file.skipped),
        files=len(change.files),
        added=sum(len(file.added) for file in change.files),
        removed=sum(len(file.removed) for file in change.files),
    )


def review_report(review: Rounds) -> Report:
    board = review.board
    tracked = sorted(board.tracked, key=lambda each: likeliest_first(each.finding))
    fixed = {each.finding.key for each in tracked if each.finding.status is Status.FIXED}
    spent = [*(each.usage for each in review.rounds), *(fix.usage for fix in review.fixes)]
    return replace(
        bare_report(board.view.change),
        reviewed_by=tuple(review.reviewed_by),
        rounds=tuple(replace(r, fixed=len(fixed.intersection(r.keys))) for r in review.rounds),
        findings=tuple(each.finding for each in tracked),
        excluded=review.lineup.excluded if review.settings.rounds else (),
        unreviewed=review.unread,
        malformed=tuple(review.malformed),
        fixes=tuple(review.fixes),
        incomplete=tuple(dict.fromkeys(caveats.gaps(review))),
        notes=tuple(caveats.notes(review)),
        fail_on=review.settings.fail_on,
        usage=sum(spent, Usage()),
        reused=bool(review.rounds) and all(each.reused for each in review.rounds),
        excerpts={
            each.finding.key: lines
            for each in tracked[:_MAX_EXCERPTS]
            if (lines := _excerpt(each, board.view))
        },
    )


def record(ledger: Ledger, report: Report, review: Rounds, *, base_settings: bool) -> None:
    verification = Verification(
        base=report.base,
        tree=report.tree,
        outcome=report.outcome,
        timestamp=now(),
        asked_models=review.is_wanted,
        reviewed_by=report.reviewed_by,
        findings=tuple(review.board.tracked),
        incomplete=report.incomplete,
        paths=review.board.view.change.scope.paths,
        fail_on=report.fail_on,
        base_settings=base_settings,
        claims_hold=report.check is None or report.check.passed,
        proof=msgspec.json.encode(report.proof).decode() if report.proof else None,
    )
    ledger.record_verification(verification, _audit_line(verification, report.findings))


def _audit_line(verification: Verification, findings: tuple[Finding, ...]) -> str:
    still_open = sum(finding.status is Status.OPEN for finding in findings)
    return (
        f"[VERIFY] outcome={verification.outcome} | base={verification.base[:12]} | "
        f"tree={verification.tree[:12]} | models={','.join(verification.reviewed_by) or 'none'} | "
        f"open={still_open} of {counted(len(findings), 'finding')} | "
        f"timestamp={verification.timestamp}"
    )


def _excerpt(tracked: Tracked, view: MaskedChange) -> tuple[Line, ...]:
    finding = tracked.finding
    if not (finding.path and finding.line and tracked.code):
        return ()
    span = place_of(tracked, view)
    if span is None or tracked.code_changed:
        return ()
    lines = view.excerpt(finding.path, finding.side, span, _CONTEXT_LINES)
    return tuple(replace(line, text=line.text[:_MAX_LINE_CHARACTERS]) for line in lines)
