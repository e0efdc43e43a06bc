"""Whether the runs bear out a claim about a check, and if not, what is missing."""

from sayso.gates.compare.counts import is_borne_out
from sayso.gates.compare.judgement import Judgement, supported, unchecked
from sayso.gates.compare.match import (
    NOUNS,
    Match,
    answers_to,
    failures_against,
    is_run_of,
    kinds_meant,
)
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import edits_after
from sayso.gates.facts.history import all_runs, names_failure
from sayso.gates.facts.paths import family


def support_for(match: Match, facts: Facts) -> Judgement:
    claim = match.claim
    if claim.subject.remote:
        return unchecked(claim, "CI runs elsewhere.")
    if not match.is_good_news and claim.says != "ran":
        return _of_bad_news_or_history(match, facts)
    if match.latest is None:
        return unchecked(claim, f"The steps show no finished {NOUNS[claim.subject.topic]}.")
    doubts = [(run, _doubt(match, run, facts)) for run in match.runs if run.is_settled]
    run, doubt = next((each for each in doubts if not each[1]), doubts[0])
    doubt = doubt or _doubt_from_other_runs(match, facts)
    return (
        unchecked(claim, doubt, run.step, run.quote())
        if doubt
        else supported(claim, run.step, run.quote())
    )


def _doubt(match: Match, run: CheckRun, facts: Facts) -> str:
    """Why `run` is less than the very thing that is claimed."""
    claim = match.claim
    if run.secondhand:
        return "The result comes from a log or a report, which does not tell what code it ran on."
    if edits := edits_after(facts, run):
        return f"{edits[0].describe()} after the run."
    if claim.says != "ran" and run.result != "green":
        return (
            "The run failed."
            if run.result == "red"
            else "The run shows no result that sayso can read."
        )
    if claim.subject.tool and not is_run_of(claim.subject.tool, run, facts):
        return f"The run does not show that it used `{claim.subject.tool}`."
    return _doubt_of_scope(match, run, facts)


def _doubt_of_scope(match: Match, run: CheckRun, facts: Facts) -> str:
    claim, output = match.claim, facts.action(run.step).output.lower()
    if claim.count is not None:
        fresh = [other for other in match.runs if not edits_after(facts, other)]
        if not is_borne_out(claim, fresh):
            return "No run on the final code printed this number."
    if unshown := [
        n for n in (*match.names, *match.scope.tiers) if not answers_to(n, run) and n not in output
    ]:
        return f"The run does not show that it included `{unshown[0]}`."
    if claim.reach == "project" and run.scope.is_in_subfolder:
        return "The run was made in one folder of the project."
    return "" if _reaches(match, run) else "Only a part was run."


def _reaches(match: Match, run: CheckRun) -> bool:
    claim, scope = match.claim, match.scope
    is_everything = claim.reach == "project" or (scope.is_recursive and not scope.is_narrow)
    # A linter or type checker is mostly pointed at the folder that holds all the source.
    if not run.is_narrow or (run.kind != "test" and not run.scope.is_sliver and not is_everything):
        return not (is_everything and run.scope.tiers)
    if is_everything:
        return False
    named = (*claim.subject.names, *claim.subject.qualifiers)
    names_a_folder = any("/" in name and not family(name) for name in named)
    if not set(scope.places) <= set(run.scope.places) or (names_a_folder and run.scope.is_sliver):
        return False
    if claim.reach == "whole" and run.scope.is_sliver and not match.names:
        return False
    if run.scope.selection and run.scope.selection != scope.selection:
        return claim.reach in ("plain", "part") and bool(claim.count or claim.subject.names)
    return bool(match.names or scope.tiers) or (claim.count is not None and claim.reach != "whole")


def _doubt_from_other_runs(match: Match, facts: Facts) -> str:
    if match.claim.says == "ran":
        return ""
    failures = failures_against(match, facts)
    if any(
        not match.is_of_a_part or any(answers_to(n, red) for n in match.names) for red in failures
    ):
        return "Another run failed, and no later one covers it."
    return _doubt_of_any_kind(match, facts) if match.claim.subject.topic == "checks" else ""


def _doubt_of_any_kind(match: Match, facts: Facts) -> str:
    """ "All green" speaks for each kind of check that ran, and for the tests above all."""
    latest = {run.kind: run for run in reversed(match.runs)}
    for kind, run in latest.items():
        if kind != "format" and edits_after(facts, run):
            return f"The last {NOUNS[kind]} was not on the final code."
    if match.claim.subject.tool:
        return ""
    doubts = [_doubt(match, run, facts) for run in match.runs if run.kind == "test"]
    if not doubts:
        return "It names no check, and the steps show no test run."
    return doubts[0] if all(doubts) else ""


def _of_bad_news_or_history(match: Match, facts: Facts) -> Judgement:
    claim = match.claim
    runs = all_runs(facts, kinds_meant(claim.subject.topic)) if claim.earlier else match.runs[:1]
    for run in runs:
        is_right_result = {"fail": "red", "pass": "green"}.get(claim.says, run.result) == run.result
        is_counted = is_borne_out(claim, [run]) if claim.count is not None else claim.says == "fail"
        is_named = claim.says != "fail" or all(
            names_failure(name, run) for name in claim.subject.names
        )
        if is_right_result and is_counted and is_named:
            return supported(claim, run.step, run.quote())
    return unchecked(claim, "No run shows this.")
