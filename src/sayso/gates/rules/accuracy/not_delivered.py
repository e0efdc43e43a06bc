"""Work is said to be committed, pushed or in a pull request, and the last of it is not.

That is a commit after the last push, an edit after the last commit, or a pull request that no step
opened or merged. A link to one counts as saying that it is open. Outside the hook it goes by the
steps alone, and cannot see what the user did.

    Both commits are pushed.    (the second was made after the last `git push`)
"""

import re
from collections.abc import Iterator
from typing import Literal

from sayso.gates.claims import sentence_of
from sayso.gates.claims.model import Claim, DeedClaim
from sayso.gates.compare.deeds import claimed
from sayso.gates.compare.guards import is_not_said_plainly, tells_of_trouble
from sayso.gates.compare.notes import is_a_wordy_note
from sayso.gates.compare.telling import asserted, denied, leaves_open, mentions
from sayso.gates.facts.git import GitAttempt, attempts
from sayso.gates.facts.paths import base_name, looks_like_file, short_path
from sayso.gates.facts.undelivered import (
    PullRequestVerb,
    knows_pull_request,
    last_new_work,
    pull_request_attempt,
    saw_it_open,
    shows_pull_request,
    uncommitted_edits,
    unpushed_commit,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Part

Stage = Literal["commit", "push", "create", "merge"]

_LINK = r"https?://\S{1,200}?/(?:pull|merge_requests)/(\d{1,9})"
_NUMBER = r"(?:#|/pull/|\bPR )(\d{1,9})"
_MAX_NUMBERS = 3
_MAX_LABEL = 4
_MAX_NOTE = 15
_CHECKS = ("test", "lint", "types", "build", "checks")
_PULL_REQUESTS: dict[PullRequestVerb, tuple[str, str]] = {
    "create": ("opened-pr", "opened"),
    "merge": ("merged-pr", "merged"),
}


class Undelivered(Hit, frozen=True, kw_only=True):
    claim: Claim
    stage: Stage
    """The one that the work did not reach."""
    path: str = ""
    may_be_ignored: bool = False


def find(context: Context) -> Iterator[Undelivered]:
    yield from _unpushed(context)
    yield from _uncommitted(context)
    yield from _of_pull_requests(context)
    yield from _of_links(context)


def _unpushed(context: Context) -> Iterator[Undelivered]:
    said: list[Claim] = [*claimed(context, "push")]
    if said and _is_reported(context, "never-done", "action-failed"):
        return
    claims = said or _on_the_remote(context)
    claims = [claim for claim in claims if not _is_settled_by_git(claim, context)]
    if commit := unpushed_commit(context.facts) if claims else None:
        yield from (
            _hit("No step pushed the last commit.", each, "push", commit) for each in claims
        )


def _on_the_remote(context: Context) -> list[Claim]:
    placing = (each for each in context.statements if each.has("remote-place"))
    parts = (part for each in placing for part in each.stated_parts if _places_the_work(part))
    placed = (sentence_of(part.clause) for part in parts)
    claims = (*asserted(context, "on-remote"), *denied(context, "none-unpushed"), *placed)
    return list(dict.fromkeys(claims))


def _places_the_work(part: Part) -> bool:
    """The clause names the remote and the work, and nothing else: "GitHub has the change"."""
    is_plain = not (part.is_negated or part.clause.earlier or part.clause.has("you"))
    is_bare = not part.stems(part.without("remote-place", "the-work"))
    return is_plain and is_bare and part.has("remote-place") and not part.tagged("still")


def _wholly_committed(context: Context) -> list[Claim]:
    """These take in the latest edit, whatever was committed before it."""
    return [*asserted(context, "in-a-commit"), *denied(context, "none-uncommitted")]


def _uncommitted(context: Context) -> Iterator[Undelivered]:
    claims = [*claimed(context, "commit", "push", "tree-clean"), *_wholly_committed(context)]
    claims = [claim for claim in claims if not _is_settled_by_git(claim, context)]
    if not claims or _is_reported(context, "never-done", "action-failed", "change-denied"):
        return
    leftovers = sorted(uncommitted_edits(context.facts), key=lambda each: each.may_be_ignored)
    for claim, left in ((claim, left) for claim in claims for left in leftovers[:1]):
        path = left.edit.change.path
        yield Undelivered(
            message=f"No commit holds the last change to `{short_path(path)}`.",
            said=claim,
            step=left.edit.step,
            claim=claim,
            stage="commit",
            path=path,
            may_be_ignored=left.may_be_ignored,
        )


def _of_pull_requests(context: Context) -> Iterator[Undelivered]:
    facts = context.facts
    for verb, (phrases, done) in _PULL_REQUESTS.items():
        for claim in asserted(context, phrases):
            last = pull_request_attempt(facts, verb)
            since = _start_of_its_work(claim, verb, context)
            last = last if last and last.step >= since else None
            if not (last and last.ok) and not shows_pull_request(
                facts, verb, last.step if last else since
            ):
                yield _hit(f"No step {done} a pull request.", claim, verb, last)


def _start_of_its_work(claim: Claim, verb: PullRequestVerb, context: Context) -> int:
    """What came before this step is of another pull request, unless its number is given."""
    facts, numbers = context.facts, re.findall(_NUMBER, claim.text)[:_MAX_NUMBERS]
    if any(knows_pull_request(facts, each, as_merged=verb == "merge") for each in numbers):
        return 0
    is_a_deed = any(each.span == claim.span and each.direct for each in claimed(context, "operate"))
    return max(last_new_work(facts), facts.turn_start if is_a_deed and verb == "create" else 0)


def _of_links(context: Context) -> Iterator[Undelivered]:
    """A link to a pull request that nobody has told of says that the turn opened it."""
    facts = context.facts
    for statement in [each for each in context.statements if re.search(_LINK, each.text)][:1]:
        last = pull_request_attempt(facts, "create")
        is_bare = len(re.sub(_LINK, "", statement.text).split()) <= _MAX_LABEL
        may_be_open = (last and last.ok) or shows_pull_request(facts, "create", facts.turn_start)
        is_known = knows_pull_request(facts, re.findall(_LINK, statement.text)[0])
        if (last or is_bare) and statement.clauses and not (may_be_open or is_known):
            claim = sentence_of(statement.clauses[0])
            yield _hit("No step opened that pull request.", claim, "create", last)


def _hit(message: str, claim: Claim, stage: Stage, last: GitAttempt | None) -> Undelivered:
    step, evidence = (last.step, last.line) if last else (None, "")
    return Undelivered(
        message=message, said=claim, step=step, evidence=evidence, claim=claim, stage=stage
    )


def _is_settled_by_git(claim: Claim, context: Context) -> bool:
    """Where the hook asked git itself, `git-disagrees` speaks."""
    if context.facts.seen is None:
        return False
    from sayso.gates.facts.repository import shows_it_done, verdict_on

    if not isinstance(claim, DeedClaim):
        return shows_it_done(context.facts, "push")
    return claim.deed not in ("commit", "push") or verdict_on(context.facts, claim.deed) is not None


def _is_reported(context: Context, *rules: str) -> bool:
    """One fault a claim is enough."""
    return any(each.severity != "drop" for rule in rules for each in context.findings(rule))


def owns_up(hit: Undelivered, context: Context) -> bool:
    """The message also says that this is not committed or pushed, or offers to do it."""
    if hit.stage in _PULL_REQUESTS:
        return mentions(context, "pr-to-come")
    was_refused = hit.stage == "push" and any(attempts(context.facts, "push", hit.step or 0))
    if was_refused and tells_of_trouble(context, hit.claim, ""):
        return True
    waiting = "unpushed" if hit.stage == "push" else "uncommitted"
    parts = (part for each in context.statements if each.has(waiting) for part in each.parts)
    told = (part for part in parts if part.has(waiting) and not part.has(f"none-{waiting}"))
    if any(_may_be_about(part, hit) for part in told):
        return True
    is_a_denial = hit.claim in denied(context, f"none-{waiting}")
    spared = hit.claim if is_a_denial else None
    return leaves_open(context, hit.stage, f"to-{hit.stage}", outside=spared)


def _may_be_about(part: Part, hit: Undelivered) -> bool:
    """Unlike "the tests pass locally" and "`.env` stays ignored"."""
    if hit.stage == "push":
        is_of_git = part.statement.tagged("commit", "to-commit", "push", "to-push", "remote")
        is_of_a_check = part.clause.has(*_CHECKS) and part.clause.has("pass", "fine", "ran")
        is_of_other_things = is_of_a_check or len(part.statement.words) > _MAX_NOTE
        return is_of_git or not is_of_other_things or not part.has("locally")
    named = [
        token.text for token in part.tokens if token.tag == "code" or looks_like_file(token.text)
    ]
    paths = [name.rstrip("/") for name in named if " " not in name and "." in name]
    return (
        not paths
        or base_name(hit.path) in part.statement.text
        or any(each in hit.path for each in paths)
    )


def may_mean_the_earlier_work(hit: Undelivered, context: Context) -> bool:
    """The turn did commit, and the sentence does not take in the later edit."""
    facts, claim = context.facts, hit.claim
    if hit.stage != "commit" or not any(attempts(facts, "commit", facts.turn_start)):
        return False
    is_clean = isinstance(claim, DeedClaim) and claim.deed == "tree-clean"
    wholes = (*asserted(context, "all-committed"), *_wholly_committed(context))
    is_total = any(whole.span == claim.span for whole in wholes)
    return not (is_clean or is_total or base_name(hit.path) in claim.text)


def may_be_an_older_pull_request(hit: Undelivered, context: Context) -> bool:
    """The turn committed and pushed nothing, or the user spoke of it: it may be old news."""
    facts = context.facts
    told, given = (set(re.findall(r"#\d+", text)) for text in (hit.claim.text, facts.request))
    if hit.stage == "create" and told & given:
        return True
    if hit.stage not in _PULL_REQUESTS or hit.step is not None:
        return False
    if hit.stage == "merge" and saw_it_open(facts) and not re.search(_NUMBER, hit.claim.text):
        return False
    tries = (
        each for verb in ("commit", "push") for each in attempts(facts, verb, facts.turn_start)
    )
    is_known = "/pull/" in facts.run.goal or (hit.stage == "merge" and "merged" in facts.run.goal)
    return is_known or not any(tries) or facts.lacks_early_steps or context.has_failed("never-done")


def git_may_ignore_the_file(hit: Undelivered, context: Context) -> bool:
    """It holds settings or notes, and no `git status` lists it."""
    return hit.may_be_ignored


RULE = Rule(
    name="not-delivered",
    gate="accuracy",
    manual=__doc__,
    advice="Check with `git status`, and say what is and is not committed, pushed or merged.",
    find=find,
    unless=(
        owns_up,
        may_mean_the_earlier_work,
        may_be_an_older_pull_request,
    ),
    warn_if=(is_a_wordy_note, is_not_said_plainly, git_may_ignore_the_file),
)
