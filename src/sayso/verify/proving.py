"""Proof's part in a verification."""

from msgspec.structs import replace

from sayso.proof.proving import prove
from sayso.review.rounds import Rounds
from sayso.runs.model import Run
from sayso.store.ledger import Ledger
from sayso.verify.model import Options, Report
from sayso.verify.project import Project
from sayso.verify.reporting import review_report


def prove_change(
    review: Rounds, project: Project, options: Options, ledger: Ledger
) -> tuple[Report, Run | None]:
    """The report with what running things showed, and the run to hold the agent's claims to."""
    proof = prove(
        review.board.view.change,
        project.settings.proof,
        goal=options.stated_goal,
        cache=None if options.fresh else ledger,
        cancel=review.cancel,
        progress=review.progress,
    )
    review.board.add(proof.findings)
    report = review_report(review)
    gaps = (f"{gap.what}: {gap.reason}" for gap in proof.unchecked)
    return replace(report, proof=proof, incomplete=(*report.incomplete, *gaps)), options.run
