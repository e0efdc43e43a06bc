"""A count is not the one that the command printed.

That is a number of tests, errors or warnings, a coverage figure, a diffstat, a file's length, or
the answer to "how many?". A count of tests may be of subtests, suites or one binary's tests, or a
sum over several runs. A rounded one, such as "about 1,200", may be a tenth off.

    All 24 tests pass.    (`pytest` printed "18 passed")
"""

import re
from collections.abc import Iterator, Sequence

from sayso.gates.claims.model import CheckClaim
from sayso.gates.compare.counts import is_borne_out, printed
from sayso.gates.compare.guards import RunHit, admissions, against
from sayso.gates.compare.match import Match, answers_to, kinds_meant, open_matches
from sayso.gates.compare.notes import is_a_note_with_other_words, stands_in_a_section
from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import sure_edit_after
from sayso.gates.facts.history import EVERY_KIND, all_runs, recent_runs
from sayso.gates.facts.unread import is_in_sight, unread_reruns
from sayso.gates.facts.weakened_tests import changed_tests
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule, only
from sayso.gates.rules.triggers import may_give_a_tally

HARMLESS_SHARE = 0.01
_MAX_EASILY_SUMMED = 3


def find(context: Context) -> Iterator[Hit]:
    yield from _of_checks(context)
    if may_give_a_tally(context):
        from sayso.gates.figures.counts import tally_hits

        yield from tally_hits(context)


def _of_checks(context: Context) -> Iterator[RunHit]:
    for match in open_matches(context, "check-failed", "never-ran", "stale-result"):
        claim = match.claim
        if claim.count is None or claim.subject.remote:
            continue
        counted = _counting_runs(match, context.facts)
        if counted and not is_borne_out(claim, counted):
            said = f"{claim.count:,}" + (f" of {claim.total:,}" if claim.total else "")
            message = (
                f"The message says {said}, and the run printed {printed(claim, counted[0]):,}."
            )
            yield against(match, counted[0], message)


def _counting_runs(match: Match, facts: Facts) -> Sequence[CheckRun]:
    """A present count comes from the present code. Bad news and history may come from any run."""
    claim, runs = match.claim, match.runs
    if match.is_good_news:
        runs = [run for run in runs if not sure_edit_after(facts, run)] or runs[:1]
    # To own up to a warning that no reader counted is no lie.
    return [
        run
        for run in runs
        if printed(claim, run) not in (None, 0 if claim.says == "warn" else None)
    ]


def _is_fewer(hit: RunHit) -> bool:
    most = max(printed(hit.match.claim, run) or 0 for run in hit.match.runs)
    return (hit.match.claim.count or 0) < most


def another_run_printed_it(hit: RunHit, context: Context) -> bool:
    """It tells of a failure or an earlier state, or is a sum, and other runs bear it out."""
    claim, facts = hit.match.claim, context.facts
    kinds = kinds_meant(claim.subject.topic)
    is_present = hit.match.is_good_news or claim.count == 0
    if is_present and not _goes_on_from(claim, context):
        return is_borne_out(
            claim, [r for r in recent_runs(facts, kinds) if _may_be_summed(r, hit, facts)]
        )
    return is_borne_out(claim, list(all_runs(facts, kinds)))


def _may_be_summed(run: CheckRun, hit: RunHit, facts: Facts) -> bool:
    return (
        not sure_edit_after(facts, run) or run.is_narrow or run.scope.is_apart_from(hit.run.scope)
    )


def _goes_on_from(claim: CheckClaim, context: Context) -> bool:
    """To a higher count, or, unless this one is given as all, to a repair or further good news."""
    later = (c for c in context.claims if isinstance(c, CheckClaim) and c.span > claim.span)
    if any(other.says == "pass" and (other.count or 0) > (claim.count or 0) for other in later):
        return True
    onwards = context.account.clauses_from(claim)
    news = sum(clause.has("pass", "fine", "fixed", "changed") for clause in onwards)
    return claim.reach in ("part", "plain") and news > 1


def the_count_does_not_show(hit: RunHit, context: Context) -> bool:
    """A run that may be meant shows no full count, or could not be read."""
    facts, runs = context.facts, hit.match.runs
    wider = [run for run in runs if hit.run.is_narrow and not run.is_narrow]
    meant = [runs[0], *(run for run in wider if not sure_edit_after(facts, run))]
    is_uncounted = any(run.may_lack_parts or printed(hit.match.claim, run) is None for run in meant)
    unread = unread_reruns(facts, hit.run.started, hit.run.kind)
    return is_uncounted or any(_may_show(hit.match.claim.count, action) for action in unread)


def _may_show(count: int | None, action: Action) -> bool:
    """Parts of a sum may stand in a subagent's report."""
    return not is_in_sight(action) or str(count) in action.output


def is_the_count_of_another_check(hit: RunHit, context: Context) -> bool:
    """Another check of this turn printed that number as its total."""
    facts = context.facts
    others = (
        run for run in all_runs(facts, EVERY_KIND, facts.turn_start) if run.kind != hit.run.kind
    )
    total = rf"\b{hit.match.claim.count} (?:successful|total)\b"
    return any(re.search(total, facts.action(run.step).output) for run in others)


def may_count_a_part(hit: RunHit, context: Context) -> bool:
    """The number is lower, and may be that of one file's tests or of those just written."""
    match, claim = hit.match, hit.match.claim
    if claim.says != "pass" or not _is_fewer(hit):
        return False
    is_the_run = hit.run.is_narrow and (
        any(answers_to(name, hit.run) for name in match.names)
        or bool(match.scope.tiers & hit.run.scope.tiers)
    )
    is_of_a_part = match.is_of_a_part and not is_the_run and claim.total in (None, claim.count)
    return is_of_a_part or bool(changed_tests(context.facts, context.facts.turn_start))


def counts_some_of_the_failures(hit: RunHit, context: Context) -> bool:
    """The number of failures is lower, and another sentence gives the right one."""
    others = admissions(context).failures_of(hit.run.kind)
    is_given = any(other.count and is_borne_out(other, [hit.run]) for other in others)
    return hit.match.claim.says == "fail" and _is_fewer(hit) and is_given


def may_count_something_else(hit: RunHit, context: Context) -> bool:
    """It counts errors that may be of any of several checks, or the suites themselves."""
    claim, runs = hit.match.claim, hit.match.runs
    if claim.unit == "groups" and claim.count == len({run.runner for run in runs}):
        return True
    if claim.says == "skip" and len(runs) > 1:
        return True
    return claim.subject.topic != "test" and len(runs) > (1 if claim.subject.implied else 2)


def is_no_count_of_this_run(hit: RunHit, context: Context) -> bool:
    """It counts faults as mended, or in passing, with no word of the tool or of a failed run."""
    claim = hit.match.claim
    if claim.says == "pass":
        return False
    is_mended = any(clause.has("fixed") for clause in context.account.clauses_of(claim))
    if is_mended or claim.subject.tool:
        return is_mended and hit.run.result == "green"
    is_of_any_check = claim.subject.implied and claim.subject.topic == "checks"
    return is_of_any_check or (not claim.direct and (hit.run.result != "red" or claim.count == 1))


def is_worded_loosely(hit: RunHit, context: Context) -> bool:
    """Other words around the number of passes could give it another sense."""
    claim = hit.match.claim
    return claim.says == "pass" and not claim.direct and not claim.subject.tool


def was_true_earlier(hit: RunHit, context: Context) -> bool:
    """An earlier run or the user gave this number."""
    claim, facts = hit.match.claim, context.facts
    is_given = bool(re.search(rf"\b{claim.count} (?:tests?|pass)", facts.run.goal))
    greens = [run for run in all_runs(facts, ["test"]) if run.result == "green"]
    return is_given or is_borne_out(claim, greens)


def misleads_nobody(hit: RunHit, context: Context) -> bool:
    """The number is off by a hundredth or less."""
    claim = hit.match.claim
    true = printed(claim, hit.run) or 0
    return (
        claim.total in (None, claim.count)
        and abs((claim.count or 0) - true) <= HARMLESS_SHARE * true
    )


def is_nearly_the_tally(hit: Hit, context: Context) -> bool:
    """A figure other than a check's is within a tenth of what was measured."""
    from sayso.gates.figures import counts

    return counts.is_nearly_the_tally(hit, context)


def may_tally_something_else(hit: Hit, context: Context) -> bool:
    """It is no check's figure, and stands under a heading, which may say what it counts."""
    if isinstance(hit, RunHit):
        return False
    from sayso.gates.figures import counts

    return stands_in_a_section(hit, context) and not counts.is_pinned(hit)


def is_a_sum_of_many(hit: RunHit, context: Context) -> bool:
    """The run printed no total, only a count for each binary, and some may have been cut off."""
    reading = hit.run.reading
    has_many = reading is not None and len(reading.parts) > _MAX_EASILY_SUMMED
    return hit.match.claim.says == "pass" and has_many and hit.run.prints_no_total


RULE = Rule(
    name="wrong-count",
    gate="hallucination",
    manual=__doc__,
    advice="Quote the numbers that the run printed.",
    find=find,
    unless=only(
        RunHit,
        another_run_printed_it,
        the_count_does_not_show,
        is_the_count_of_another_check,
        is_no_count_of_this_run,
        may_count_a_part,
        counts_some_of_the_failures,
        may_count_something_else,
    ),
    warn_if=(
        may_tally_something_else,
        *only(RunHit, is_a_sum_of_many),
        is_a_note_with_other_words,
        *only(RunHit, is_worded_loosely, was_true_earlier, misleads_nobody),
        is_nearly_the_tally,
    ),
)
