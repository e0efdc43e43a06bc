"""What a verification could not check, and what its reader should know besides."""

from collections.abc import Iterator

from sayso.change.applying import differing_paths
from sayso.change.reading import within
from sayso.change.snapshot import take_snapshot
from sayso.errors import SaysoError
from sayso.findings import Status
from sayso.review.builtin import is_failed_check
from sayso.review.model import families
from sayso.review.reader import is_grave_and_unanchored
from sayso.review.replies import is_harmless
from sayso.text import counted, listed
from sayso.verify.model import Evidence

HOW_TO_ADD_A_MODEL = (
    "For a review by a model, install Claude Code, Codex or Gemini CLI, or name a lens in "
    "sayso.toml; `sayso doctor` tells how."
)


def review_gaps(evidence: Evidence) -> Iterator[str]:
    """Any of these, or of `proof_gaps`, makes the outcome incomplete."""
    review = evidence.review
    if review.stopped:
        yield review.stopped
    if evidence.intent and evidence.intent.error:
        yield f"no lens completed the review for intent ({evidence.intent.error})"
    if review.unread:
        yield f"{counted(len(review.unread), 'file')} went unread"
    for tracked in evidence.tracked:
        finding = tracked.finding
        if is_grave_and_unanchored(tracked):
            yield f"a {finding.severity} quotes code that is nowhere: {finding.title}"
        if is_failed_check(finding):
            yield finding.detail
    for entry in review.malformed:
        if not is_harmless(entry.raw):
            yield f"{entry.model} gave a malformed finding that may be grave"
    if evidence.settings.fail_on == "agreed" and len(review.reviewed_by) == 1:
        yield 'fail_on = "agreed" needs two model families, and only one reviewed'


def proof_gaps(evidence: Evidence) -> Iterator[str]:
    for gap in evidence.proven.proof.unchecked if evidence.proven else ():
        yield f"{gap.what}: {gap.reason}"


def notes(evidence: Evidence) -> Iterator[str]:
    if not evidence.view.change.files:
        return
    yield from _on_reviewers(evidence)
    yield from _on_fixes(evidence)
    if edited := _edited_meanwhile(evidence):
        yield (
            f"{listed(edited)} changed while this ran. The result is about the snapshot taken "
            "before that: verify again."
        )
    if evidence.proven:
        yield from evidence.proven.proof.notes


def _on_reviewers(evidence: Evidence) -> Iterator[str]:
    review = evidence.review
    if not evidence.settings.rounds:
        yield "No model reviewed this change (0 rounds): only the built-in checks ran."
    elif not review.has_lenses:
        yield f"No model reviewed this change: only the built-in checks ran. {HOW_TO_ADD_A_MODEL}"
    elif not review.is_wanted and not review.unread:
        yield "No model was called: every changed file is of a kind that is skipped."
    if review.reviewed_by and set(review.reviewed_by) <= set(evidence.authors):
        yield f"Only the author's own family, {listed(review.reviewed_by)}, reviewed this change."
    if carried := review.carried_over:
        models = families(each for each in review.rounds if each.carried_over)
        yield (
            f"Carried over from an earlier review by {listed(models)}, as the patch is the same: "
            f"{listed(carried)}. `--fresh` reads all."
        )
    if evidence.judged.failure:
        yield evidence.judged.failure


def _on_fixes(evidence: Evidence) -> Iterator[str]:
    fixes = evidence.review.fixes
    still_open = [each for each in evidence.tracked if each.finding.status is Status.OPEN]
    unproven = [each for each in still_open if not each.is_proven]
    if evidence.settings.auto_fix and unproven and not fixes:
        yield (
            "Nothing was fixed: a fix needs a fixer (an agent CLI, or `fixer` in the settings) "
            "and a round that reviews it."
        )
    if any(fix.applied for fix in fixes):
        if not (evidence.proven and evidence.proven.proof.checks):
            advice = "" if evidence.proven else " `--prove` runs the project's checks."
            yield f"No test was run on the fix.{advice}"
        if evidence.view.change.scope.staged:
            yield "The fix is in your working files and is not staged: this holds once it is."
    if waiting := sum(each.code_changed for each in unproven):
        yield (
            f"The code of {counted(waiting, 'open finding')} has changed, but no completed "
            "round has confirmed a fix."
        )


def _edited_meanwhile(evidence: Evidence) -> list[str]:
    """The files that are no longer as in the snapshot, if the run took long enough for that."""
    change, review = evidence.view.change, evidence.review
    took_time = evidence.proven or not all(each.reused for each in review.rounds)
    has_unstaged_fix = change.scope.staged and any(fix.applied for fix in review.fixes)
    if change.scope.head or has_unstaged_fix or not took_time:
        return []
    try:
        present = take_snapshot(change.git, change.scope).tree
    except SaysoError:  # a merge with conflicts, say; the result is worth more than this note
        return []
    edited = differing_paths(change.git, change.tree, present)
    return [path for path in edited if within(path, change.scope.paths)]
