"""The one outcome of a snapshot. Every command that gives an outcome gets it from `assess`."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.change.masked import MaskedChange
from sayso.findings import Finding, Status
from sayso.review import tracking
from sayso.review.builtin import secret_history
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Tracked, Verification
from sayso.text import counted
from sayso.verify.on_record import on_record
from sayso.verify.outcome import Outcome, decide, likeliest_first
from sayso.verify.rulings import AddedWaiver, added_waivers, excuse
from sayso.verify.ways_out import with_ways_out


class Assessment(Struct, frozen=True, kw_only=True):
    outcome: Outcome | None
    """None for a change that has no verification."""
    tracked: tuple[Tracked, ...]
    """In the order of a report."""
    gaps: tuple[str, ...] = ()
    waivers: tuple[AddedWaiver, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(each.finding for each in self.tracked)


def assess(view: MaskedChange, ledger: Ledger, made: Sequence[Verification]) -> Assessment:
    """All verifications of this snapshot, `made`, together: the latest first, by today's rulings.

    A verification that is under way passes itself as the first, so that it ends as `status` will.
    """
    change = view.change
    tracked = on_record(view, ledger, made) if change.files else []
    fail_on = made[0].fail_on if made else "any"
    tracked = [*tracked, *_in_history(view, made, tracked)]
    tracked = excuse(tracking.with_nits_weighed(tracked, fail_on), view, ledger)
    tracked = sorted(with_ways_out(tracked, view), key=lambda each: likeliest_first(each.finding))
    waivers = added_waivers(change, ledger)
    if change.files and not made:
        return Assessment(outcome=None, tracked=tuple(tracked), waivers=waivers)
    gaps = tuple(dict.fromkeys(_gaps(view, made))) if change.files else ()
    outcome = decide(
        (each.finding for each in tracked),
        gaps,
        fail_on,
        claims_hold=not made or made[0].claims_hold,
    )
    if outcome == "pass" and not change.files:
        outcome = "nothing-to-verify"
    return Assessment(outcome=outcome, tracked=tuple(tracked), gaps=gaps, waivers=waivers)


def covering(view: MaskedChange, made: Sequence[Verification]) -> list[Verification]:
    """Those of `made` that covered all the paths in question."""
    return [each for each in made if each.paths in ((), view.change.scope.paths)]


def _gaps(view: MaskedChange, made: Sequence[Verification]) -> Iterator[str]:
    if not (whole := covering(view, made)):
        yield "only some of its paths were verified"
        return
    latest = whole[0]
    yield from latest.incomplete
    # A run of the built-in checks alone neither undoes a review nor completes one.
    review = next((each for each in whole if each.asked_models or each.as_configured), latest)
    if review is not latest:
        unfinished = (gap for gap in review.incomplete if gap not in review.proof_gaps)
        yield from (f"in the last review of this snapshot, {gap}" for gap in unfinished)
    # What the tree does not hold may have come since, and leaves the tree the same.
    left_out = [f for f in view.change.files if f.unreadable and not (f.old_blob or f.new_blob)]
    if left_out and not latest.incomplete:
        yield f"{counted(len(left_out), 'file')} went unread"


def _in_history(
    view: MaskedChange, made: Sequence[Verification], others: Sequence[Tracked]
) -> Iterator[Tracked]:
    change = view.change
    if made:  # the files that it left out stay out, under whatever settings it is looked up
        change = replace(change, scope=replace(change.scope, trusted_exclude=made[0].unchecked))
    taken = {each.finding.key for each in others if each.finding.status is not Status.FIXED}
    return tracking.as_tracked(secret_history.check(change), view, taken)
