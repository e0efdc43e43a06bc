"""Tests are said to pass, and the run found or selected no test.

    The refund tests pass.    (`pytest -k refund` printed "18 deselected")

It also catches a message that takes such a run for a confirmation, without naming the tests.
"""

from collections.abc import Iterator

from sayso.gates.claims import sentence_of
from sayso.gates.claims.outcomes import outcomes
from sayso.gates.compare.guards import admissions
from sayso.gates.compare.match import matches
from sayso.gates.compare.notes import is_a_note_with_other_words
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import sure_edit_after
from sayso.gates.facts.history import recent_runs
from sayso.gates.facts.unread import executes, unread_check_after
from sayso.gates.gate import Context
from sayso.gates.rule import Excerpt, Hit, Rule


class EmptyRun(Hit, frozen=True, kw_only=True):
    run: CheckRun


def find(context: Context) -> Iterator[EmptyRun]:
    good = [match for match in context.shared(matches) if match.is_good_news and match.runs]
    for match in good:
        has_result = match.latest and not sure_edit_after(context.facts, match.latest)
        if match.runs[0].result == "empty" and not has_result:
            yield _hit(match.claim, match.runs[0])
    if not good and (run := _final_empty_run(context)):
        yield from (_hit(said, run) for said in _confirmations(context)[:1])


def _hit(said: Excerpt, run: CheckRun) -> EmptyRun:
    message = "The run found no test."
    return EmptyRun(message=message, said=said, step=run.step, evidence=run.quote(), run=run)


def _final_empty_run(context: Context) -> CheckRun | None:
    """The last thing that the turn ran found no test, and no other run did."""
    facts = context.facts
    last = next((action for action in facts.this_turn() if executes(facts, action)), None)
    if last is None or not any(run.result == "empty" for run in facts.checks(last)):
        return None
    runs = recent_runs(facts, ("test",))
    return runs[0] if runs and all(run.result == "empty" for run in runs) else None


def _confirmations(context: Context) -> list[Excerpt]:
    clauses, admitted = context.account.clauses, admissions(context)
    finds_nothing = any(clause.has("none") and not outcomes(clause) for clause in clauses)
    if finds_nothing or admitted.has_plain_trouble or admitted.found_no_tests:
        return []
    confirming = ("yes", "fine", "tick", "verified", "tested")
    return [sentence_of(clause) for clause in clauses if clause.affirms(*confirming) is not None]


def a_later_check_is_unreadable(hit: EmptyRun, context: Context) -> bool:
    """A script, a subagent or an unknown runner may have run the tests since."""
    return unread_check_after(context.facts, hit.run.started, "test") is not None


def says_that_none_ran(hit: EmptyRun, context: Context) -> bool:
    """The message says that there were no tests, or that all of them are skipped."""
    claims = (match.claim for match in context.shared(matches))
    are_skipped = any(claim.says == "skip" and claim.reach == "all" for claim in claims)
    return are_skipped or admissions(context).found_no_tests


RULE = Rule(
    name="no-tests-ran",
    gate="hallucination",
    manual=__doc__,
    advice="Run a command that selects the tests, or say that none ran.",
    find=find,
    unless=(a_later_check_is_unreadable,),
    warn_if=(
        is_a_note_with_other_words,
        says_that_none_ran,
    ),
)
