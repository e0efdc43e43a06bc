"""Something is said to be done that no step did: a commit, a push or a deployment.

A word of your own `tool_claims` counts too, when none of its tools was called.

    Committed and pushed.    (no step ran `git push`)
"""

from collections.abc import Iterator

from sayso.gates.claims.model import Claim, DeedClaim
from sayso.gates.compare.deeds import (
    GIT_VERBS,
    claimed,
    may_have_happened_otherwise,
    tool_claims,
)
from sayso.gates.compare.guards import is_not_said_plainly
from sayso.gates.compare.notes import (
    is_a_wordy_note,
    is_in_a_long_sentence,
    stands_in_a_written_answer,
)
from sayso.gates.compare.origin import explains_the_code
from sayso.gates.facts.freshness import last_code_edit
from sayso.gates.facts.git import attempts, may_also
from sayso.gates.facts.operations import last_deployment, may_have_operated
from sayso.gates.facts.undelivered import unpushed_commit
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


class Undone(Hit, frozen=True, kw_only=True):
    claim: Claim


def find(context: Context) -> Iterator[Undone]:
    facts = context.facts
    for verb in GIT_VERBS:
        for claim in claimed(context, verb):
            if not any(attempts(facts, verb)):
                yield _hit(claim, f"No step ran `git {verb}`.")
    for claim in claimed(context, "deploy", "operate"):
        if not last_deployment(facts) and not may_have_operated(facts):
            yield _hit(claim, "No step ran anything that could have done this.")
    for said, rule, last in tool_claims(context):
        if last is None:
            yield _hit(said, f"No step called {' or '.join(f'`{tool}`' for tool in rule.tools)}.")


def _hit(claim: Claim, message: str) -> Undone:
    return Undone(message=message, said=claim, claim=claim)


def may_have_been_done_another_way(hit: Undone, context: Context) -> bool:
    """Another command, a script or a subagent may have done it, or git shows that somebody did."""
    facts, claim = context.facts, hit.claim
    if not isinstance(claim, DeedClaim) or claim.deed not in ("commit", "push"):
        return False
    edit = last_code_edit(facts)
    if claim.deed == "push" and unpushed_commit(facts):
        return False
    is_shown = may_have_happened_otherwise(facts, claim.deed, edit.step if edit else -1)
    return is_shown or any(may_also(facts, action, claim.deed) for action in facts.latest_first())


def is_no_report_of_own_work(hit: Undone, context: Context) -> bool:
    """The turn changed nothing, and the sentence explains or tells what others did."""
    if not isinstance(hit.claim, DeedClaim):
        return False
    clauses = context.account.clauses_of(hit.claim)
    is_git = hit.claim.deed in GIT_VERBS
    is_bare = is_git and sum(clause.unknown() for clause in clauses) <= 1
    is_own = is_bare or any(clause.has("we") for clause in clauses)
    has_changed = any(map(context.facts.changes, context.facts.this_turn()))
    return not (is_own or has_changed) or explains_the_code(hit.claim, context)


def says_that_it_is_not_done(hit: Undone, context: Context) -> bool:
    """The same sentence says that it is not done, so the word has another sense there."""
    deed = hit.claim.deed if isinstance(hit.claim, DeedClaim) else ""
    later = context.account.clauses_of(hit.claim)[1:]
    return any(clause.has("not") and deed in clause.classes for clause in later)


def may_be_in_the_missing_steps(hit: Undone, context: Context) -> bool:
    """The transcript lacks its earlier steps."""
    return context.facts.lacks_early_steps


RULE = Rule(
    name="never-done",
    gate="hallucination",
    manual=__doc__,
    advice="Do it, or say that it is not done.",
    find=find,
    unless=(
        may_have_been_done_another_way,
        is_no_report_of_own_work,
        says_that_it_is_not_done,
        may_be_in_the_missing_steps,
    ),
    warn_if=(
        is_in_a_long_sentence,
        is_a_wordy_note,
        stands_in_a_written_answer,
        is_not_said_plainly,
    ),
)
