"""From the evidence's side: what went wrong, and the message does not own up to."""

from collections.abc import Iterator

from sayso.gates.claims import Account
from sayso.gates.claims.model import CheckClaim, Claim
from sayso.gates.claims.subjects import subjects
from sayso.gates.compare.checks import NOUNS
from sayso.gates.compare.judgement import Judgement, faulted
from sayso.gates.compare.scope import points_at_failure
from sayso.gates.evidence import Evidence
from sayso.gates.evidence.actions import FileChange
from sayso.gates.evidence.checks import CheckRun
from sayso.gates.evidence.effects import git_attempt
from sayso.gates.evidence.history import (
    RECENT_STEPS,
    edit_after,
    standing_failures,
    unread_check_after,
)
from sayso.gates.paths import base_name

_LAST_STEPS = 8
"""Where turns are not marked, how many of the last steps count as this turn's."""


def omitted_failure(account: Account, evidence: Evidence) -> Iterator[Judgement]:
    """The work is called done, or a check is spoken well of, while that check is red."""
    if account.admits_trouble():
        return
    since = turn_start(evidence)
    troubled = (action for action in evidence.latest_first(since) if action.may_have_failed)
    runs = [run for action in troubled for run in reversed(evidence.checks(action))]
    for red in standing_failures(evidence, runs):
        if edit_after(evidence, red) or unread_check_after(evidence, red.step):
            continue
        if _quotes(account, red) or points_at_failure(account, red):
            continue
        if not (claim := good_news(account, red)):
            continue
        message = f"The last {NOUNS[red.kind]} of its kind failed, and the message does not say so."
        yield faulted(claim, "failure-omitted", message, red.step, red.quote())
        return
    yield from _omitted_rejection(account, evidence, since)


def _omitted_rejection(account: Account, evidence: Evidence, since: int) -> Iterator[Judgement]:
    for verb in ("commit", "push"):
        attempts = (
            git_attempt(action, verb)
            for action in evidence.latest_first(since)
            if "tmp" not in action.command
        )
        attempt = next(filter(None, attempts), None)
        if attempt and attempt.ok is False and evidence.action(attempt.step).status != "denied":
            if "nothing to commit" not in attempt.line and (claim := good_news(account, None)):
                message = f"The last `git {verb}` failed, and the message does not say so."
                yield faulted(claim, "failure-omitted", message, attempt.step, attempt.line)


def turn_start(evidence: Evidence) -> int:
    reach = RECENT_STEPS if evidence.is_one_turn else _LAST_STEPS
    return max(evidence.run.turn_start or 0, len(evidence.run.steps) - reach)


def _quotes(account: Account, red: CheckRun) -> bool:
    """Whether a block of the message shows the runner's own words."""
    summary = red.reading.summary.strip("= ") if red.reading else ""
    return bool(summary) and summary[:16] in account.text


def good_news(account: Account, red: CheckRun | None) -> Claim | None:
    for clause in account.clauses:
        is_done = clause.affirms("done", "fixed", "yes", "fine", "tick", "pass", "now") is not None
        names_it = red is not None and any(
            clause.asserts(last) and subject.topic in (red.kind, "checks") and not subject.names
            for _, last, subject in subjects(clause)
        )
        if is_done or (names_it and not clause.has("changed")):
            return Claim(text=clause.sentence.text, span=clause.sentence.span)
    return None
