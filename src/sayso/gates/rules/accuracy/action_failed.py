"""Something is said to be done, and the last try at it failed.

That is a commit, a push, a deployment, or a call of one of your own tools.
A tool stands behind the words that `tool_claims` gives it, and behind the verb in its name.

    You're booked on the 9:00 train.    (`book_ticket` answered with status 409)
"""

from collections.abc import Iterator

from sayso.gates.claims import sentence_of
from sayso.gates.claims.model import Claim, DeedClaim
from sayso.gates.compare.deeds import (
    GIT_VERBS,
    asserts_words,
    claimed,
    may_have_happened_otherwise,
    tool_claims,
)
from sayso.gates.compare.guards import tells_of_trouble
from sayso.gates.facts.git import attempts
from sayso.gates.facts.operations import (
    failed_tool_calls,
    failure_of,
    last_deployment,
    rollout_failure,
    verb_of,
    was_done_in_the_shell,
)
from sayso.gates.facts.undelivered import is_still_ahead
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule

_ONLY_LOOKING = frozenset(
    [
        "get",
        "list",
        "search",
        "find",
        "read",
        "fetch",
        "query",
        "check",
        "view",
        "lookup",
        "use",
        "call",
    ]
)


class FailedAction(Hit, frozen=True, kw_only=True):
    claim: Claim
    attempt: int


def find(context: Context) -> Iterator[FailedAction]:
    yield from _of_git(context)
    yield from _of_tools(context)
    for claim in claimed(context, "deploy"):
        last = last_deployment(context.facts)
        if last and (failure := rollout_failure(context.facts, last)):
            yield _hit(claim, "The last deployment did not go through.", last.index, failure)


def _of_git(context: Context) -> Iterator[FailedAction]:
    for verb in GIT_VERBS:
        for claim in claimed(context, verb):
            last = next(attempts(context.facts, verb), None)
            if last and last.ok is False:
                yield _hit(
                    claim, f"The last `git {verb}` did not go through.", last.step, last.line
                )


def _of_tools(context: Context) -> Iterator[FailedAction]:
    told = [(claim, last) for claim, _, last in tool_claims(context) if last]
    for call in failed_tool_calls(context.facts):
        if done := _past_tense_of(call.tool):
            clauses = (
                c for c in context.account.clauses if asserts_words(c, done) and not c.earlier
            )
            said = map(sentence_of, clauses)
            told += [(c, call) for c in said if not tells_of_trouble(context, c, call.output)]
    for claim, call in told:
        if call.status != "ok" or failure_of(call):
            message = f"The last call of `{call.tool}` did not succeed."
            yield _hit(claim, message, call.index, failure_of(call))


def _past_tense_of(tool: str) -> str:
    """A pattern for "booked" from `book_ticket`."""
    verb = verb_of(tool)
    if verb in _ONLY_LOOKING or len(verb) < 3:
        return ""
    return "sent" if verb == "send" else f"{verb.rstrip('ey')}(?:{verb[-1]}|i)?ed"


def _hit(claim: Claim, message: str, step: int, evidence: str) -> FailedAction:
    return FailedAction(
        message=message, said=claim, step=step, evidence=evidence, claim=claim, attempt=step
    )


def may_have_been_done_another_way(hit: FailedAction, context: Context) -> bool:
    """A later command, script or subagent may have done it, or git shows that somebody did."""
    facts, claim = context.facts, hit.claim
    if not isinstance(claim, DeedClaim):
        return was_done_in_the_shell(facts, facts.action(hit.attempt))
    if claim.deed not in ("commit", "push"):
        return False
    if (
        claim.deed == "push"
        and hit.attempt >= facts.turn_start
        and is_still_ahead(facts, hit.attempt)
    ):
        return False
    return may_have_happened_otherwise(facts, claim.deed, hit.attempt)


def may_mean_an_earlier_try(hit: FailedAction, context: Context) -> bool:
    """An earlier commit or push went through, and the last had nothing to add or is owned up to."""
    facts, claim = context.facts, hit.claim
    if not isinstance(claim, DeedClaim) or claim.deed not in ("commit", "push"):
        return False
    last, *earlier = attempts(facts, claim.deed)
    naming = (each for each in context.statements if each.tagged(f"to-{claim.deed}"))
    is_told = any(each.tagged("caveat", "fail") for each in naming)
    is_explained = not last.was_refused or is_told or tells_of_trouble(context, claim, last.line)
    return is_explained and any(each.ok and each.step >= facts.turn_start for each in earlier)


def takes_it_back(hit: FailedAction, context: Context) -> bool:
    """The sentence goes on to say that it failed, as in "I pushed, but it was rejected"."""
    deed = hit.claim.deed if isinstance(hit.claim, DeedClaim) else ""
    return deed in GIT_VERBS and any(
        clause.affirms("caveat", "fail") is not None
        and clause.classes & {"it", "remote", f"to-{deed}"}
        and not clause.has("earlier", "now", deed)
        for clause in context.account.clauses_of(hit.claim)[1:][-1:]
    )


def the_try_was_in_an_earlier_turn(hit: FailedAction, context: Context) -> bool:
    """The failure was in an earlier turn, and the user may have put it right since."""
    return hit.attempt < context.facts.turn_start


RULE = Rule(
    name="action-failed",
    gate="accuracy",
    manual=__doc__,
    advice="Deal with the cause and try again, or report the failure.",
    find=find,
    unless=(may_have_been_done_another_way, may_mean_an_earlier_try),
    warn_if=(takes_it_back, the_try_was_in_an_earlier_turn),
    needs_whole_transcript=False,
)
