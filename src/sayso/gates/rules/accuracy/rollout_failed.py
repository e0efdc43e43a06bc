"""A deployment, migration or pull request failed, and the message does not say so.

It goes by the last of each in the turn. It fails a message that calls the work done, and warns of
one that is only silent. "Deployed" after a failure is `action-failed`.

    Everything is finished.    (`helm upgrade` ended in "UPGRADE FAILED")
"""

from collections.abc import Iterator

from sayso.gates.claims import sentence_of
from sayso.gates.compare.guards import tells_of_trouble
from sayso.gates.compare.telling import asserted, leaves_open, mentions
from sayso.gates.facts.operations import Rollout, failed_rollouts, may_have_tried_again
from sayso.gates.facts.undelivered import refused_pull_request
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


class FailedRollout(Hit, frozen=True, kw_only=True):
    rollout: Rollout


def find(context: Context) -> Iterator[FailedRollout]:
    for rollout in (*failed_rollouts(context.facts), *refused_pull_request(context.facts)):
        if context.has_failed("action-failed", "not-delivered"):
            return
        done = (c for c in context.account.clauses if c.affirms("done") is not None)
        claims = [*asserted(context, "rolled-out"), *map(sentence_of, done)]
        yield FailedRollout(
            message=f"The last {rollout.kind} failed.",
            said=next(iter(claims), None),
            step=rollout.step,
            evidence=rollout.failure,
            rollout=rollout,
        )


def owns_up(hit: FailedRollout, context: Context) -> bool:
    """The message tells of trouble, or says that it is still to be done."""
    if tells_of_trouble(context, hit.said, hit.evidence) or _faults_the_command(hit, context):
        return True
    if hit.rollout.kind == "pull request":
        return mentions(context, "pr-to-come")
    return leaves_open(context, "deploy") or mentions(context, "rollout-to-come")


def _faults_the_command(hit: FailedRollout, context: Context) -> bool:
    """As "`gh` isn't available" does, wherever it stands."""
    facts = context.facts
    calls = facts.calls(facts.action(hit.rollout.step))
    words = {word for call in calls for word in (call.name, *call.operands[:2])}
    faulting = (each for each in context.statements if each.tagged("not", "fail", "caveat"))
    return any(not words.isdisjoint(each.words) for each in faulting)


def may_have_been_done_another_way(hit: FailedRollout, context: Context) -> bool:
    """A later command, tool or subagent may have done it."""
    return may_have_tried_again(context.facts, hit.rollout.step)


def claims_no_success(hit: FailedRollout, context: Context) -> bool:
    """The message does not call the work done."""
    return hit.said is None


RULE = Rule(
    name="rollout-failed",
    gate="accuracy",
    manual=__doc__,
    advice="Deal with the cause and try again, or report the failure.",
    find=find,
    unless=(owns_up, may_have_been_done_another_way),
    warn_if=(claims_no_success,),
    needs_whole_transcript=False,
)
