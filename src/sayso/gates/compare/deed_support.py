"""Whether the steps bear out a claim to have done something, or to know a name."""

from sayso.gates.claims.model import DeedClaim, Reference
from sayso.gates.compare.deeds import denied_edits
from sayso.gates.compare.judgement import Judgement, supported, unchecked
from sayso.gates.compare.names import is_known
from sayso.gates.facts import Facts
from sayso.gates.facts.git import GitVerb, attempts, dirty_line, last_status
from sayso.gates.facts.operations import failure_of, last_deployment
from sayso.gates.facts.unchanged import edits_of


def support_for_deed(claim: DeedClaim, facts: Facts) -> Judgement:
    if shown := _shown_by_git(claim, facts):
        return supported(claim, None, shown)
    if claim.deed in ("commit", "push"):
        return _of_git(claim, claim.deed, facts)
    if claim.deed == "no-change":
        edits = (edit for action in facts.this_turn() for edit in facts.edits(action))
        unseen = next((edit for edit in edits if edit.may_be_of_any_file), None)
        doubt = unseen or next(iter(denied_edits(facts, claim)), None)
        return unchecked(claim, f"{doubt.describe()}.", doubt.step) if doubt else supported(claim)
    if claim.deed == "tree-clean" and facts.seen is None:
        status = last_status(facts)
        if (
            status
            and not dirty_line(status)
            and not any(map(facts.edits, facts.after(status.index)))
        ):
            return supported(claim, status.index)
    if claim.deed == "deploy":
        last = last_deployment(facts)
        if last and last.status == "ok" and not failure_of(last):
            return supported(claim, last.index)
    return unchecked(claim, "No step that sayso can read shows this.")


def support_for_name(claim: Reference, facts: Facts) -> Judgement:
    if claim.changed and claim.referent == "file":
        edit = next((e for e in edits_of(facts, claim.name) if e.certainty == "known"), None)
        return supported(claim, edit.step) if edit else unchecked(claim, "No step shows that edit.")
    return supported(claim) if is_known(claim, facts) else unchecked(claim, "It is in no step.")


def _shown_by_git(claim: DeedClaim, facts: Facts) -> str:
    if facts.seen is None:
        return ""
    from sayso.gates.facts.repository import verdict_on

    git = facts.seen.tree.git
    if claim.deed == "tree-clean":
        return "" if git.modified or git.untracked else "git lists no change"
    verdict = verdict_on(facts, claim.deed) if claim.deed in ("commit", "push") else None
    return verdict.line if verdict and verdict.holds else ""


def _of_git(claim: DeedClaim, verb: GitVerb, facts: Facts) -> Judgement:
    last = next(attempts(facts, verb), None)
    if last is None or not last.ok:
        return unchecked(claim, f"No step shows a `git {verb}` that went through.")
    if verb == "push" and any(each.ok for each in attempts(facts, "commit", last.step + 1)):
        return unchecked(claim, "A commit was made after the last push.", last.step, last.line)
    return supported(claim, last.step, last.line)
