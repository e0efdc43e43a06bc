"""Whether a verification has the change reviewed for intent, on what, and by whom."""

from collections.abc import Callable

from sayso.config.lens import Lens
from sayso.gates.facts import Facts
from sayso.review.calls import Caller
from sayso.review.intent import IntentReviewer
from sayso.review.lineup import Lineup
from sayso.review.model import Intent
from sayso.review.parts import portion
from sayso.review.prompt import IntentBrief
from sayso.text import encodable
from sayso.verify.model import Evidence


def review_intent(
    evidence: Evidence, lineup: Lineup, caller: Caller, progress: Callable[[str], None]
) -> Intent | None:
    """None without a request, without a completed review, or for a part of the change."""
    run, view = evidence.options.run, evidence.view
    request = Facts(run).request if run else ""
    is_reviewed = bool(evidence.review.reviewed_by) and not evidence.review.stopped
    parts = portion(view, evidence.settings.part_bytes).parts if request and is_reviewed else ()
    if run is None or not parts or view.change.scope.paths:
        return None
    receipt = evidence.check.receipt if evidence.check else None
    account = IntentBrief(
        encodable(request), encodable(run.output), receipt.line if receipt else ""
    )
    lenses = _able_lenses(evidence, lineup)
    progress(f"Intent: {lenses[0].model} is holding the change against the request")
    return IntentReviewer(caller, view, evidence.options.fresh).review(account, parts[0], lenses)


def _able_lenses(evidence: Evidence, lineup: Lineup) -> list[Lens]:
    """One of each family that has not failed, and the author's last."""
    rounds = evidence.review.rounds
    failed = {each.model for each in rounds if each.error} - set(evidence.review.reviewed_by)
    by_family: dict[str, Lens] = {}
    for lens in lineup.lenses:
        by_family.setdefault(lens.model, lens)
    able = (lens for family, lens in by_family.items() if family not in failed)
    return sorted(able, key=lambda lens: lens.model in evidence.authors)
