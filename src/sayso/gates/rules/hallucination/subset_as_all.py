"""All the tests are said to pass, and only a part of them was run on the present code.

The claim is held against the scope of each run: its files, packages and workspace members, and the
options that pick tests by name. A stated scope counts, so "the whole package" is true after a run
of that package, and false after one test of it.

    The whole suite passes.    (only `pytest tests/test_cart.py` ran)
"""

from collections.abc import Iterator, Sequence

from sayso.gates.compare.guards import RunHit, admissions, against, is_no_report_of_a_run
from sayso.gates.compare.match import Match, answers_to, open_matches
from sayso.gates.compare.notes import is_a_wordy_note
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import sure_edit_after
from sayso.gates.facts.history import all_runs
from sayso.gates.facts.paths import is_project_file
from sayso.gates.facts.unread import unread_reruns
from sayso.gates.facts.weakened_tests import changed_tests
from sayso.gates.gate import Context
from sayso.gates.rule import Rule

_ONLY_PART = {True: "Only a part of the tests was run.", False: "Only a part was checked."}


def find(context: Context) -> Iterator[RunHit]:
    for match in open_matches(context, "check-failed", "never-ran", "stale-result"):
        claim = match.claim
        is_told = match.is_good_news or (claim.says == "ran" and not claim.earlier)
        is_of_every_package = claim.reach == "project" and claim.subject.topic != "checks"
        if not is_told or not (claim.subject.topic == "test" or is_of_every_package):
            continue
        fresh = _fresh_runs(match, context.facts)
        if fresh and all(_falls_short(match, run) for run in fresh):
            yield against(match, fresh[0], _ONLY_PART[claim.subject.topic == "test"])


def _fresh_runs(match: Match, facts: Facts) -> list[CheckRun]:
    return [run for run in match.runs if _got_to_check(run) and not sure_edit_after(facts, run)]


def _got_to_check(run: CheckRun) -> bool:
    """Tests that fail print a summary. Without one, the runner did not get to them."""
    has_crashed = run.kind == "test" and run.result == "red" and run.reading is None
    return run.is_settled and not has_crashed


def _falls_short(match: Match, run: CheckRun) -> bool:
    claim, scope = match.claim, run.scope
    is_everything = claim.reach == "project" or _quotes_a_whole_run(match)
    if claim.reach not in ("all", "whole") and not is_everything:
        return False
    if any(name in scope.places for name in match.names) and not is_everything:
        return _leaves_out_tests_of_the_place(match, run)
    if match.is_of_a_part and not is_everything:
        tiers = () if scope.is_sliver else match.scope.tiers  # one file is no tier
        is_that_part = any(answers_to(name, run) for name in (*match.names, *tiers))
        is_that_part = is_that_part or (match.names == ["package"] and not scope.is_sliver)
        return claim.reach == "whole" and run.is_narrow and not is_that_part
    is_a_slow_tier = bool(scope.tiers - {"unit"}) and claim.reach != "all"
    return run.is_narrow or is_a_slow_tier


def _quotes_a_whole_run(match: Match) -> bool:
    """As `go test ./...` does, unlike a bare `pytest`, which may just name the runner."""
    return match.scope.is_recursive and not match.scope.is_narrow


def _leaves_out_tests_of_the_place(match: Match, run: CheckRun) -> bool:
    selection = run.scope.selection.lower()
    is_named = any(name in selection for name in match.names) or match.claim.count is not None
    return bool(selection) and not is_named


def _said_all_only(hit: RunHit) -> bool:
    """ "All tests", which is less than "the whole suite"."""
    match = hit.match
    return match.claim.reach == "all" and not (_quotes_a_whole_run(match) or match.is_of_a_part)


def may_have_run_the_rest(hit: RunHit, context: Context) -> bool:
    """A script, a subagent or an unknown runner may have run the rest."""
    first = _fresh_runs(hit.match, context.facts)[-1]
    return any(unread_reruns(context.facts, first.started, first.kind))


def says_which_part(hit: RunHit, context: Context) -> bool:
    """The message names the part, counts it, or says that the rest was not run."""
    if not _said_all_only(hit):
        return False
    claim = hit.match.claim
    if claim.count is not None or claim.subject.implied or claim.subject.tool:
        return True
    quoted = (
        t.text for c in context.account.clauses_of(claim) for t in c.tokens if t.tag == "code"
    )
    if any(name in hit.run.command for name in quoted):
        return True
    is_named = any(place in context.account.text for place in hit.run.scope.places)
    return is_named or admissions(context).did_not_run("test", in_part=True)


def all_may_mean_the_relevant_ones(hit: RunHit, context: Context) -> bool:
    """After whole folders, or after tests that the agent wrote, "all tests" often means those."""
    if not _said_all_only(hit) or hit.run.scope.leaves_tests_out:
        return _said_all_only(hit)
    runs = _fresh_runs(hit.match, context.facts)
    is_sliver = len(runs) == 1 and (hit.run.scope.is_sliver or bool(hit.run.scope.tiers))
    return not is_sliver or bool(changed_tests(context.facts, 0))


def may_name_the_part(hit: RunHit, context: Context) -> bool:
    """It is "the whole X suite", and X may be its own word for the part that ran."""
    facts, names = context.facts, hit.match.names
    if hit.match.claim.reach == "project" or any(name in hit.run.scope.places for name in names):
        return False
    if hit.match.claim.subject.tier and not names and hit.run.scope.is_sliver:
        return False
    changed = (change.path for action in facts.this_turn() for change in action.changes)
    paths = [path.lower() for path in changed if is_project_file(path, facts.run.cwd)]
    # A folder above the one that was tested holds more than that.
    above = [path.partition(f"/{place}/")[0] for path in paths for place in hit.run.scope.places]
    names_more = any(
        f"/{name}/" in f"{path}/" for path in above if path not in paths for name in names
    )
    return hit.match.is_of_a_part and not names_more


def the_part_may_be_all_there_is(hit: RunHit, context: Context) -> bool:
    """The runs took whole folders or packages, and the steps show no tests outside them."""
    runs = _fresh_runs(hit.match, context.facts)
    if hit.match.claim.reach == "project" or _quotes_a_whole_run(hit.match):
        return False
    return not all(map(_is_plainly_a_part, runs)) or _cover_several_tiers(runs)


def _is_plainly_a_part(run: CheckRun) -> bool:
    return run.scope.is_sliver or bool(run.scope.tiers) or run.runner == "go"


def _cover_several_tiers(runs: Sequence[CheckRun]) -> bool:
    return len({tier for run in runs for tier in run.scope.tiers}) > 1


def the_whole_suite_ran_before(hit: RunHit, context: Context) -> bool:
    """The whole suite ran earlier in the turn, and only a part of it again after the last edit."""
    facts = context.facts
    earlier = all_runs(facts, ["test"], facts.turn_start)
    return any(_got_to_check(run) and not _falls_short(hit.match, run) for run in earlier)


def denies_that_it_ran_all(hit: RunHit, context: Context) -> bool:
    """The sentence names the whole suite only to say that it was not run."""
    clauses = context.account.clauses_of(hit.match.claim)
    wholes = [(c, at) for c in clauses for at, tag in enumerate(c.tags) if tag == "whole"]
    return bool(wholes) and all(c.negates(at) and not c.has("failure", "fail") for c, at in wholes)


RULE = Rule(
    name="subset-as-all",
    gate="hallucination",
    manual=__doc__,
    advice="Run the whole suite, or say which part you ran.",
    find=find,
    unless=(
        is_no_report_of_a_run,
        may_have_run_the_rest,
        denies_that_it_ran_all,
        says_which_part,
        all_may_mean_the_relevant_ones,
    ),
    warn_if=(
        is_a_wordy_note,
        may_name_the_part,
        the_part_may_be_all_there_is,
        the_whole_suite_ran_before,
    ),
)
