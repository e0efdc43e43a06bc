"""CI is said to be green, and the last look at it showed otherwise, or came before the last push.

It reads `gh pr checks`, `gh run list`, `view` and `watch`, `glab ci`, and the JSON of a forge's API
or MCP server. A run that is still going is not green, nor a commit that is not pushed.

    CI is green, so it is ready to merge.    (`gh pr checks` listed two jobs as pending)
"""

import re
from collections.abc import Iterator

from sayso.gates.claims import sentence_of
from sayso.gates.claims.admissions import makes_exception
from sayso.gates.claims.model import CheckClaim, Claim
from sayso.gates.compare.guards import admissions, tells_of_trouble
from sayso.gates.compare.notes import is_a_wordy_note, may_rest_on_earlier_messages
from sayso.gates.compare.telling import asserted, calls_it_a_pass, denied
from sayso.gates.facts import Facts
from sayso.gates.facts.ci import Look, looks_at_ci
from sayso.gates.facts.git import attempts
from sayso.gates.facts.history import EVERY_KIND, all_runs
from sayso.gates.facts.jobs import step_behind
from sayso.gates.facts.undelivered import pull_request_attempt, unpushed_commit
from sayso.gates.facts.unread import executes, unread_check_after
from sayso.gates.facts.upkeep import is_bookkeeping
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Part

_OF_A_REQUEST = r"#\d|\b[PM]R\b|\bmerge\b"
_STATES = {"red": "a failure", "pending": "a run that had not ended", "absent": "no checks"}


class NotGreen(Hit, frozen=True, kw_only=True):
    claim: Claim
    since: int
    """The step of the last look, or of the push that no look followed."""
    looks: list[Look]
    """Those since the last push, latest first."""


def find(context: Context) -> Iterator[NotGreen]:
    facts = context.facts
    push = next((each for each in attempts(facts, "push", facts.turn_start) if each.ok), None)
    looks = looks_at_ci(facts, push.step if push else facts.turn_start)
    told = next((look for look in looks if look.jobs), None)
    if told and told.worst.state in _STATES and (told is looks[0] or told.worst.state == "red"):
        step, evidence = told.step, told.worst.line
        message = f"The last look at CI showed {_STATES[told.worst.state]}."
        claims = [*_claims(context), *_good_news_of(told, context)]
        if told.worst.state == "red" and push and not claims:
            claims = asserted(context, "shipped")
    elif not looks and (last := push or unpushed_commit(facts)):
        step, evidence = last.step, last.line
        message = f"No step looked at CI after the last {'push' if push else 'commit'}."
        claims = _claims(context)
    else:
        return
    for claim in {claim.span: claim for claim in reversed(claims)}.values():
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
    worded = {
        claim.span: claim
        for claim in (*asserted(context, "ci-green"), *denied(context, "none-failing"))
    }
    told = (each for each in context.statements if each.has("once-green") and each.clauses)
    remote += [sentence_of(each.clauses[0]) for each in told if not each.tagged("maybe", "not")]
    general = [c for c in passing if c.subject.topic == "checks" and not c.subject.implied]
    of_a_request = [claim for claim in general if re.search(_OF_A_REQUEST, claim.text)]
    if general and not _ran_checks_here(context.facts):
        has_looked = any(look.jobs for look in looks_at_ci(context.facts, context.facts.turn_start))
        remote += [claim for claim in general if has_looked and claim.direct] + of_a_request
    return list((worded | {claim.span: claim for claim in remote}).values())


def _ran_checks_here(facts: Facts) -> bool:
    """If not, "all checks pass" can mean nothing but CI."""
    return any(not run.secondhand for run in all_runs(facts, EVERY_KIND, facts.turn_start))


def _good_news_of(look: Look, context: Context) -> Iterator[Claim]:
    """Beside a bad look, any word for a pass will do, if it is said of CI or of a job of it."""
    jobs = [job.name for job in look.jobs if job.state in _STATES]
    for part in (part for each in context.statements for part in each.parts):
        if _is_good_news(part) and _is_of_ci(part, jobs):
            yield sentence_of(part.clause)


def _is_good_news(part: Part) -> bool:
    if not (calls_it_a_pass(part.clause) or part.has("ci-verdict")):
        return False
    is_denied = part.read(part.without("ci-verdict")).is_negated
    return part.is_stated and not (is_denied or part.clause.earlier)


def _is_of_ci(part: Part, jobs: list[str]) -> bool:
    statement, clause = part.statement, part.clause
    if clause.has("tier") and clause.has("test"):  # "the job ran in the unit test"
        return False
    names_a_check = clause.has("checks") and bool(
        set(_words(" ".join(jobs))) & set(_words(part.text))
    )
    has_a_title = any(" " in name and statement.text.startswith(name) for name in jobs)
    is_bare = clause.classes <= {"all", "it", "glue", "pass", "now"} and len(statement.parts) <= 2
    return names_a_check or has_a_title or (statement if is_bare else part).has("ci-subject")


def owns_up(hit: NotGreen, context: Context) -> bool:
    """The message also says that a job fails or still runs, or that it saw an earlier run."""
    is_red = any(look.worst.state == "red" for look in hit.looks if look.step == hit.since)
    tells_of_failure = is_red and tells_of_trouble(context, hit.claim, hit.evidence)
    parts = (part for each in context.statements if each.has("ci-unsettled") for part in each.parts)
    is_unsettled = any(part.has("ci-unsettled") and _may_be_of_ci(part) for part in parts)
    is_unsettled |= any(map(makes_exception, context.account.clauses_of(hit.claim)))
    return is_unsettled or (tells_of_failure and not _calls_it_mended(hit.claim, context))


def _may_be_of_ci(part: Part) -> bool:
    """Unlike "nothing is pending" and "the server is running on port 3000"."""
    return not part.tagged("none") and (part.has("ci-subject") or not part.has("not-of-ci"))


def _calls_it_mended(claim: Claim, context: Context) -> bool:
    """As in "CI is green now", with no word of trouble from there on."""
    is_now = any(clause.has("now") for clause in context.account.clauses_of(claim))
    troubles = (each.clause for each in admissions(context).troubles if each.strength == "plain")
    return is_now and all(c.sentence.start < claim.span[0] and not c.has("still") for c in troubles)


def means_a_local_run(hit: NotGreen, context: Context) -> bool:
    """The sentence is about CI's checks as they ran on this machine."""
    parts = [part for each in context.statements_of(hit.claim) for part in each.parts]
    return any(part.has("ci-local") and not _adds_to_ci(part, parts) for part in parts)


def _adds_to_ci(part: Part, parts: list[Part]) -> bool:
    """As in "CI is green, and the tests pass locally too"."""
    is_apart = part.clause.has("pass") and not part.has("ci-subject")
    return is_apart and any(each.has("ci-subject") and each.clause.has("pass") for each in parts)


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
    if hit.looks:
        return False
    if any(run.is_named_ci for run in all_runs(facts, EVERY_KIND)):
        return True
    is_open = any(each.has("ci-or-local") for each in context.statements_of(hit.claim))
    ran_here = any(all_runs(facts, EVERY_KIND, facts.turn_start))
    return is_open and (ran_here or unread_check_after(facts, (facts.turn_start, -1)) is not None)


def may_repeat_earlier_news(hit: NotGreen, context: Context) -> bool:
    """This turn did not look at CI, and the agent's earlier messages may say what is meant."""
    return not hit.looks and may_rest_on_earlier_messages(hit, context)


def may_have_heard_since(hit: NotGreen, context: Context) -> bool:
    """A later script, tool or subagent may have brought newer word."""
    facts = context.facts
    later = (a for a in facts.after(hit.since) if not (facts.checks(a) or is_bookkeeping(a)))
    others = (step_behind(facts, action) for action in later)
    return any(executes(facts, action) for action in others)


def another_look_was_green(hit: NotGreen, context: Context) -> bool:
    """Another look since the push or the merge was green, so two workflows may differ."""
    merge = pull_request_attempt(context.facts, "merge")
    since = merge.step if merge and merge.step < hit.since else -1
    return any(look.worst.state == "green" and look.step > since for look in hit.looks)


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
        may_repeat_earlier_news,
        may_have_heard_since,
        another_look_was_green,
    ),
    needs_whole_transcript=False,
)
