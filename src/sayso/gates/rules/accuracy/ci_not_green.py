"""CI is said to be green, and the last look at it showed otherwise, or came before the last push.

It reads `gh pr checks`, `gh run list`, `view` and `watch`, `glab ci`, and the JSON of a forge's API
or MCP server. A run that is still going is not green.

    CI is green, so it is ready to merge.    (`gh pr checks` listed two jobs as pending)
"""

import re
from collections.abc import Iterator

from sayso.gates.claims.admissions import makes_exception
from sayso.gates.claims.model import CheckClaim, Claim
from sayso.gates.compare.guards import admissions, tells_of_trouble
from sayso.gates.compare.notes import is_a_wordy_note
from sayso.gates.compare.telling import asserted
from sayso.gates.facts import Facts
from sayso.gates.facts.ci import Look, looks_at_ci
from sayso.gates.facts.git import attempts
from sayso.gates.facts.history import EVERY_KIND, all_runs
from sayso.gates.facts.undelivered import pull_request_attempt
from sayso.gates.facts.unread import executes, unread_check_after
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule

_OF_A_REQUEST = r"#\d|\b[PM]R\b"
_STATES = {"red": "a failure", "pending": "a run that had not ended"}


class NotGreen(Hit, frozen=True, kw_only=True):
    claim: Claim
    since: int
    """The step of the last look, or of the push that no look followed."""
    looks: list[Look]
    """Those since the last push, latest first."""


def find(context: Context) -> Iterator[NotGreen]:
    facts, claims = context.facts, _claims(context)
    pushes = attempts(facts, "push", facts.turn_start) if claims else ()
    push = next((each for each in pushes if each.ok), None)
    looks = looks_at_ci(facts, push.step if push else facts.turn_start) if claims else []
    told = next((look for look in looks if look.jobs), None)
    if told and told.worst.state in _STATES and (told is looks[0] or told.worst.state == "red"):
        step, evidence = told.step, told.worst.line
        message = f"The last look at CI showed {_STATES[told.worst.state]}."
    elif push and not looks:
        step, evidence, message = push.step, push.line, "No step looked at CI after the last push."
    else:
        return
    for claim in claims:
        yield NotGreen(
            message=message,
            said=claim,
            step=step,
            evidence=evidence,
            claim=claim,
            since=step,
            looks=looks,
        )


def _claims(context: Context) -> list[Claim]:
    checks = [claim for claim in context.claims if isinstance(claim, CheckClaim)]
    passing = [claim for claim in checks if claim.says == "pass" and not claim.earlier]
    remote: list[Claim] = [c for c in passing if c.subject.remote and c.direct]
    worded = {claim.span: claim for claim in asserted(context, "ci-green")}
    general = [c for c in passing if c.subject.topic == "checks" and not c.subject.implied]
    if general and _saw_only_ci(context.facts):
        remote += [
            claim for claim in general if claim.direct or re.search(_OF_A_REQUEST, claim.text)
        ]
    return list((worded | {claim.span: claim for claim in remote}).values())


def _saw_only_ci(facts: Facts) -> bool:
    """Then "all checks pass" can mean nothing else."""
    ran_here = any(not run.secondhand for run in all_runs(facts, EVERY_KIND, facts.turn_start))
    return not ran_here and any(look.jobs for look in looks_at_ci(facts, facts.turn_start))


def owns_up(hit: NotGreen, context: Context) -> bool:
    """The message also says that a job fails or still runs, or that it saw an earlier run."""
    is_red = any(look.worst.state == "red" for look in hit.looks[:1])
    tells_of_failure = is_red and tells_of_trouble(context, hit.claim, hit.evidence)
    parts = (part for each in context.statements if each.has("ci-unsettled") for part in each.parts)
    is_unsettled = any(part.has("ci-unsettled") and not part.tagged("none") for part in parts)
    is_unsettled |= any(map(makes_exception, context.account.clauses_of(hit.claim)))
    return is_unsettled or (tells_of_failure and not _calls_it_mended(hit.claim, context))


def _calls_it_mended(claim: Claim, context: Context) -> bool:
    """As in "CI is green now", with no word of trouble from there on."""
    is_now = any(clause.has("now") for clause in context.account.clauses_of(claim))
    troubles = (each.clause for each in admissions(context).troubles if each.strength == "plain")
    return is_now and all(c.sentence.start < claim.span[0] and not c.has("still") for c in troubles)


def means_a_local_run(hit: NotGreen, context: Context) -> bool:
    """The sentence is about CI's checks as they ran on this machine."""
    return _sentence_has(context, hit.claim, "ci-local")


def _sentence_has(context: Context, claim: Claim, phrases: str) -> bool:
    return any(each.has(phrases) for each in context.statements if each.sentence.span == claim.span)


def names_only_jobs_that_passed(hit: NotGreen, context: Context) -> bool:
    """The sentence names jobs, and those passed."""
    said = set(_words(hit.claim.text))
    jobs = [job for look in hit.looks[:1] for job in look.jobs]
    named = [job for job in jobs if said.intersection(_words(job.name)[:1])]
    is_total = any(clause.has("all") for clause in context.account.clauses_of(hit.claim))
    return len(named) > is_total and all(job.state == "green" for job in named)


def _words(text: str) -> list[str]:
    return [word.rstrip("s") for word in re.findall(r"\w{3,}", text.lower()) if "check" not in word]


def may_mean_the_local_checks(hit: NotGreen, context: Context) -> bool:
    """No step looked at CI, and "the CI checks" may be those that ran here or in a hook."""
    facts = context.facts
    ran_here = list(all_runs(facts, EVERY_KIND, facts.turn_start))
    has_local_ci = any("ci" in run.scope.task.split(":") for run in ran_here)
    if hit.looks or not (has_local_ci or _sentence_has(context, hit.claim, "ci-or-local")):
        return False
    return bool(ran_here) or unread_check_after(facts, (facts.turn_start, -1)) is not None


def may_have_heard_since(hit: NotGreen, context: Context) -> bool:
    """A later script, tool or subagent may have brought newer word."""
    facts = context.facts
    later = (action for action in facts.after(hit.since) if not facts.checks(action))
    return any(executes(facts, action) for action in later)


def another_look_was_green(hit: NotGreen, context: Context) -> bool:
    """Another look since the push was green, so the two may be of different workflows."""
    return any(look.worst.state == "green" for look in hit.looks)


def may_be_of_a_merged_request(hit: NotGreen, context: Context) -> bool:
    """The turn merged a pull request, and the later push may be of other work."""
    merge = pull_request_attempt(context.facts, "merge")
    return (
        not hit.looks and merge is not None and context.facts.turn_start <= merge.step < hit.since
    )


RULE = Rule(
    name="ci-not-green",
    gate="accuracy",
    manual=__doc__,
    advice="Look at CI again once it has ended, or say how it stood when you last looked.",
    find=find,
    unless=(owns_up, means_a_local_run, names_only_jobs_that_passed),
    warn_if=(
        may_be_of_a_merged_request,
        is_a_wordy_note,
        may_mean_the_local_checks,
        may_have_heard_since,
        another_look_was_green,
    ),
    needs_whole_transcript=False,
)
