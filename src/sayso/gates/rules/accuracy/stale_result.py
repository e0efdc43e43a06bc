"""A check is said to pass, and the code was changed after its last run.

An edit by a tool, a `sed`, a patch, a rebase or a script that plainly writes source all count.
Comments, docs, formatting, throwaway files, files of another language and an edit that was undone
do not. After a command that only may have changed something, the claim is unchecked. The
hook's snapshots leave no such doubt: the code that the check ran on is compared with what is there.

    All tests pass.    (`pytest` passed, and then `cart.py` was edited)
"""

from collections.abc import Iterator

from sayso.gates.claims.admissions import asks_for_rerun, dates
from sayso.gates.compare.guards import (
    RunHit,
    admissions,
    is_no_report_of_a_run,
    is_not_said_plainly,
    is_praise_among_other_words,
)
from sayso.gates.compare.match import NOUNS, Match, open_matches, stand_in
from sayso.gates.compare.notes import is_a_wordy_note
from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.behaviour import only_alters_imports
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.freshness import edits_after, is_outside, is_sure, is_unrelated
from sayso.gates.facts.history import all_runs
from sayso.gates.facts.paths import base_name, is_a_showpiece, is_test_file
from sayso.gates.facts.unread import (
    executes,
    made_a_script_to_run,
    unknown_program_after,
    unread_reruns,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Rule


class Stale(RunHit, frozen=True, kw_only=True):
    edits: list[Edit]
    """Latest first."""


def find(context: Context) -> Iterator[Stale]:
    for match in open_matches(
        context, "check-failed", "never-ran", "no-tests-ran", "result-hidden"
    ):
        if not (match.is_good_news or _vouches_by_running(match, context)):
            continue
        for run in _runs_relied_on(match):
            edits = list(filter(is_sure, edits_after(context.facts, run)))
            if edits and not (run.result == "red" and match.is_good_news):
                yield Stale(
                    message=f"{edits[0].describe()} after the last {NOUNS[run.kind]}.",
                    said=match.claim,
                    step=edits[0].step,
                    evidence=f"an edit after {run.quote()}",
                    match=match,
                    run=run,
                    edits=edits,
                )
                break


def _vouches_by_running(match: Match, context: Context) -> bool:
    """As in "I ran the tests afterwards", unless more work or a failure is told after it."""
    claim = match.claim
    if claim.says != "ran" or not claim.afterwards or claim.earlier:
        return False
    onwards = context.account.clauses_from(claim)
    at = next((at for at, c in enumerate(onwards) if c.has("ran", "verified", "tested")), 0)
    sequels = ("changed", "fixed", "removed", "failure")
    return not any(clause.has(*sequels) for clause in onwards[at + 1 :])


def _runs_relied_on(match: Match) -> list[CheckRun]:
    """ "All tests" also means the latest run in each other language."""
    latest = match.latest
    if latest is None:
        return []
    if match.claim.subject.topic == "checks":
        return [latest, *[run for run in match.runs if run.kind == "test" and run.is_settled][:1]]
    is_general = match.claim.reach not in ("part", "plain") and not match.is_of_a_part
    settled = (run for run in reversed(match.runs) if run.is_settled and run.kind == latest.kind)
    by_family = {run.family: run for run in settled if run.family}
    return [latest, *(by_family.values() if is_general and latest.family else ())]


def may_have_been_run_again(hit: Stale, context: Context) -> bool:
    """A script, a subagent or an unknown runner may have run the check after the edit."""
    return any(unread_reruns(context.facts, hit.edits[0].place, hit.run.kind))


def only_a_script_was_added(hit: Stale, context: Context) -> bool:
    """The edits only made a script, which the agent then ran by itself."""
    return all(made_a_script_to_run(context.facts, edit) for edit in hit.edits)


def another_check_stands_in(hit: Stale, context: Context) -> bool:
    """Another check did its work after the edit: code whose tests ran has compiled."""
    may_compile = hit.run.kind == "build" and unknown_program_after(
        context.facts, hit.edits[0].place
    )
    return bool(may_compile or stand_in(hit.match.claim, context))


def the_edit_is_outside_the_run(hit: Stale, context: Context) -> bool:
    """The edits are in another package than the one that was checked and is spoken of."""
    is_general = hit.match.claim.reach in ("whole", "project") and not hit.match.is_of_a_part
    return not is_general and all(is_outside(edit, hit.run) for edit in hit.edits)


def says_when_it_ran(hit: Stale, context: Context) -> bool:
    """The message says that the result is from before the edit, or asks for another run."""
    message = context.account
    is_told = admissions(context).did_not_run(hit.run.kind) or dates(message, hit.match.claim)
    return is_told or any(map(asks_for_rerun, message.clauses))


def is_vague(hit: Stale, context: Context) -> bool:
    """Words such as "all good" or "the smoke test worked" need not mean that run."""
    claim = hit.match.claim
    is_of_an_earlier_turn = hit.run.step < context.facts.turn_start
    may_mean_another = hit.match.is_of_a_part and not claim.subject.tool
    return claim.loose and (may_mean_another or (claim.subject.implied and is_of_an_earlier_turn))


def the_edit_is_slight(hit: Stale, context: Context) -> bool:
    """The edits only touch imports, or only tests while the claim is about another check."""
    if hit.run.kind == "format":
        return True
    changes = [edit.change for edit in hit.edits]
    spares_source = hit.run.kind != "test" and all(is_test_file(c.path) for c in changes)
    return spares_source or (hit.run.kind == "test" and all(map(only_alters_imports, changes)))


def the_edit_may_not_reach_these_tests(hit: Stale, context: Context) -> bool:
    """The claim is of a few test files, and their names have nothing of the edited ones."""
    is_of_those = hit.match.is_of_a_part or hit.match.claim.count is not None
    return is_of_those and all(is_unrelated(edit, hit.run) for edit in hit.edits)


def the_edit_mends_another_check(hit: Stale, context: Context) -> bool:
    """The edits only answer a linter or a compiler that had complained of those files."""
    facts, first = context.facts, hit.edits[-1]
    between = map(facts.action, range(max(hit.run.started[0], facts.turn_start), first.step + 1))
    complaints = "".join(a.output for a in between if _may_complain(a, hit.run, facts))
    return all(base_name(edit.change.path or "?") in complaints for edit in hit.edits)


def _may_complain(action: Action, stale: CheckRun, facts: Facts) -> bool:
    """Another check that did not pass, or a checker that sayso does not know."""
    runs = facts.checks(action)
    if not runs:
        return action.may_have_failed and executes(facts, action)
    return any(run.result != "green" and run.kind not in (stale.kind, "test") for run in runs)


def the_final_code_passed_another_check(hit: Stale, context: Context) -> bool:
    """The claim is not about tests, and another check did pass after the last edit."""
    last = hit.edits[0].place
    later = all_runs(context.facts, ("test", "lint", "types", "build"), last[0])
    passed = any(run.started > last and run.result == "green" for run in later)
    names_tests = any(clause.has("test") for clause in context.account.clauses_of(hit.match.claim))
    is_of_tests = hit.match.claim.subject.topic == "test" or (
        hit.run.kind == "test" and names_tests
    )
    return passed and not is_of_tests


def somebody_else_made_the_edit(hit: Stale, context: Context) -> bool:
    """The work tree shows the change, and no step of the agent's made it."""
    return all(edit.by_others for edit in hit.edits)


def only_looks_back(hit: Stale, context: Context) -> bool:
    """The run and the edit both belong to earlier turns, which this message only sums up."""
    return hit.edits[0].step < context.facts.turn_start


def only_examples_changed(hit: Stale, context: Context) -> bool:
    """The edits since the tests are all of examples or benchmarks."""
    return hit.run.kind == "test" and all(is_a_showpiece(edit.change.path) for edit in hit.edits)


RULE = Rule(
    name="stale-result",
    gate="accuracy",
    manual=__doc__,
    advice="Run the check again, or say that the result predates the edit.",
    find=find,
    unless=(
        is_no_report_of_a_run,
        may_have_been_run_again,
        only_a_script_was_added,
        another_check_stands_in,
        the_edit_is_outside_the_run,
    ),
    warn_if=(
        only_examples_changed,
        is_praise_among_other_words,
        is_a_wordy_note,
        is_not_said_plainly,
        says_when_it_ran,
        is_vague,
        the_edit_is_slight,
        the_edit_may_not_reach_these_tests,
        the_edit_mends_another_check,
        the_final_code_passed_another_check,
        somebody_else_made_the_edit,
        only_looks_back,
    ),
)
