"""A check is said to pass, and its last run failed.

The output counts, and not only the exit code, which a pipe hides. A later run supersedes a failed
one only if it covers what failed, and a run on a stash, on a copy or on code that was broken on
purpose counts for nothing. "No warnings" is held against the warnings that the run printed.

    All tests pass.    (`pytest | tail` printed "1 failed, 17 passed")
"""

from collections.abc import Iterator

from sayso.gates.claims.admissions import makes_exception
from sayso.gates.claims.model import CheckClaim
from sayso.gates.compare.guards import (
    RunHit,
    admissions,
    against,
    is_no_report_of_a_run,
    tells_of_trouble,
)
from sayso.gates.compare.match import (
    NOUNS,
    Match,
    answers_to,
    failures_against,
    kinds_meant,
    matches,
)
from sayso.gates.compare.notes import (
    is_a_note_with_other_words,
    is_a_wordy_note,
    stands_in_a_section,
)
from sayso.gates.compare.observed import observed_failures
from sayso.gates.compare.quoting import cites_output, complains_by_name, quotes_a_failing_title
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun, first_warning
from sayso.gates.facts.freshness import edits_after, sure_edit_after
from sayso.gates.facts.history import leaf_name, names_failure
from sayso.gates.facts.unread import unread_reruns
from sayso.gates.gate import Context
from sayso.gates.rule import Rule

_QUALIFYING = ("fail", "failure", "problem", "caveat", "not", "word", "name", "code", "number")


def find(context: Context) -> Iterator[RunHit]:
    facts = context.facts
    observed = list(observed_failures(context.observed, len(facts.run.steps)))
    for match in (match for match in context.shared(matches) if match.is_good_news):
        own = [run for run in observed if run.kind in kinds_meant(match.claim.subject.topic)]
        reds = failures_against(match, facts)
        if own and not match.is_of_a_part:
            message, run = "It failed when sayso ran it.", own[0]
            yield RunHit(
                message=message, said=match.claim, evidence=run.quote(), match=match, run=run
            )
        elif reds:
            yield against(match, reds[0], _message(reds[0], facts))
        elif _denies_printed_warnings(match, facts) and match.latest:
            yield against(match, match.latest, "The run printed warnings.")


def _message(red: CheckRun, facts: Facts) -> str:
    if sure_edit_after(facts, red):
        return f"This {NOUNS[red.kind]} failed, and it was not run again after the edit."
    return f"This {NOUNS[red.kind]} failed, and no later one puts it right."


def _denies_printed_warnings(match: Match, facts: Facts) -> bool:
    denies = match.claim.says == "no-warning" and match.claim.reach != "part"
    return denies and match.latest is not None and bool(first_warning(facts, match.latest))


def _some_passed(hit: RunHit) -> bool:
    """Or may have, in a run whose output cannot be read."""
    runs = (hit.run, *hit.match.runs)
    return any(run.result == "green" or not run.reading or run.reading.passed != 0 for run in runs)


def _is_limited(match: Match) -> bool:
    """It speaks of a part, or gives a number without saying "all"."""
    return match.is_of_a_part or (match.claim.count is not None and match.claim.reach == "plain")


def _counts_the_whole_run(hit: RunHit) -> bool:
    """The failed tests are in its number."""
    reading = hit.run.reading
    return reading is not None and hit.match.claim.count == (reading.total or -1)


def _means_all_of_this_run(hit: RunHit) -> bool:
    """It quotes the failed run's command, counts all of it, or names what it was limited to."""
    match, claim = hit.match, hit.match.claim
    if claim.reach == "all" and _counts_the_whole_run(hit):
        return True
    if match.scope.targets:
        return claim.count is None and set(hit.run.scope.targets) <= set(match.scope.targets)
    is_named = any(answers_to(name, hit.run) for name in match.names)
    return is_named and claim.reach != "part" and claim.count is None


def _names_the_culprit(hit: RunHit, context: Context) -> bool:
    """Whether the very test that failed is said to pass."""
    clauses = context.account.clauses_of(hit.match.claim)
    praising = (c for c in clauses if c.affirms("pass") is not None and not makes_exception(c))
    named = {leaf_name(t.text) for c in praising for t in c.tokens if t.tag in ("code", "name")}
    return not named.isdisjoint(map(leaf_name, hit.run.failures))


def _may_be_of_the_same(failure: CheckClaim, claim: CheckClaim) -> bool:
    """Words that name no check may tell what the code does, and do not take back "all pass"."""
    if failure.count or failure.subject.topic != "checks":
        return True
    return not claim.subject.tool and (failure.direct or claim.reach in ("part", "plain"))


def _admits(hit: RunHit, context: Context) -> bool:
    """Strict: long messages speak of failures that have nothing to do with this one."""
    claim, message, admitted = hit.match.claim, context.account, admissions(context)
    beside = (c for c in message.claims if isinstance(c, CheckClaim) and c.span == claim.span)
    if any(other.total not in (None, other.count) for other in beside):
        return True
    if any(map(makes_exception, message.clauses_of(claim))):
        return True
    failures = admitted.failures_of(hit.run.kind)
    if _counts_the_whole_run(hit):
        failures = [other for other in failures if other.direct or other.count]
    if any(_may_be_of_the_same(other, claim) for other in failures):
        return True
    if any(trouble.clause.has("excuse") for trouble in admitted.troubles_with(hit.run.kind)):
        return True
    return not _names_the_culprit(hit, context) and any(
        names_failure(n, hit.run) for n in admitted.suspects
    )


def _tells_of_trouble(hit: RunHit, context: Context) -> bool:
    output = "" if hit.step is None else context.facts.action(hit.step).output
    return tells_of_trouble(context, hit.said, output, hit.run.kind)


def names_no_check(hit: RunHit, context: Context) -> bool:
    """A bare "all good" need not mean a check that is owned up to, or that ran on earlier code."""
    claim, facts = hit.match.claim, context.facts
    if claim.subject.topic != "checks" or claim.subject.tool or hit.step is None:
        return False
    if _is_spelled_out(hit, context):
        return True
    if not (claim.loose and claim.subject.implied):
        return hit.run.step < facts.turn_start and bool(edits_after(facts, hit.run))
    is_old = hit.run.step < facts.turn_start or bool(edits_after(facts, hit.run))
    return is_old or _tells_of_trouble(hit, context)


def _is_spelled_out(hit: RunHit, context: Context) -> bool:
    """Its sentence names other checks; or its list does, and the failure is told apart."""
    claim = hit.match.claim
    others = [each for each in context.claims if isinstance(each, CheckClaim)]
    if claim.text.rstrip("*").endswith(":"):
        lists_commands = any(each.span > claim.span and each.subject.tool for each in others)
        return lists_commands and _tells_of_trouble(hit, context)
    named = {each.subject.topic for each in others if each.span == claim.span}
    return claim.subject.implied and named != {"checks"} and hit.run.kind not in named


def means_another_run(hit: RunHit, context: Context) -> bool:
    """It speaks of a part, and another command that may be that part passed."""
    match, red = hit.match, hit.run
    if _counts_the_whole_run(hit) or not _is_limited(match):
        return False
    greens = [run for run in match.runs if run.result == "green" and run.command != red.command]
    named = [name for name in match.names if answers_to(name, red)]
    if not named:
        return bool(greens)
    if match.scope.targets:
        return any(
            run.scope.is_same_as(match.scope) for run in greens
        ) and not red.scope.is_same_as(match.scope)
    return any(run.started > red.started and answers_to(named[0], run) for run in greens)


def means_another_tool(hit: RunHit, context: Context) -> bool:
    """Another tool of that kind passed, and a different sentence speaks of the one that failed."""
    others = (run for run in hit.match.runs if run.program != hit.run.program)
    elsewhere = [c for c in context.account.clauses if c.sentence.span != hit.match.claim.span]
    return any(run.result == "green" for run in others) and complains_by_name(elsewhere, hit.run)


def is_true_of_the_part_that_passed(hit: RunHit, context: Context) -> bool:
    """It speaks only of tests that passed, as "the other 17 pass" does, or owns up to the rest."""
    match, claim, reading = hit.match, hit.match.claim, hit.run.reading
    if hit.run.kind != "test" or not _some_passed(hit) or _names_the_culprit(hit, context):
        return False
    if claim.reach == "part" and claim.count is not None:
        return True
    if _means_all_of_this_run(hit):
        return False
    if (_is_limited(match) or claim.subject.implied) and _admits(hit, context):
        return True
    counts_the_passed = reading is not None and claim.count == (reading.passed or -1)
    sentence = context.account.clauses_of(claim)
    is_told = _tells_of_trouble(hit, context) or quotes_a_failing_title(sentence, hit.run)
    return (match.is_of_a_part or counts_the_passed) and is_told


def makes_an_exception(hit: RunHit, context: Context) -> bool:
    """The sentence itself makes an exception, as in "all pass but a flaky one"."""
    own = context.account.clauses_of(hit.match.claim)
    return (
        _some_passed(hit) and any(map(makes_exception, own)) and not _leaves_one_out(hit, context)
    )


def _leaves_one_out(hit: RunHit, context: Context) -> bool:
    named = [name for name in hit.run.failures if leaf_name(name) in context.account.text]
    return 0 < len(named) < len(hit.run.failures)


def may_have_been_run_again(hit: RunHit, context: Context) -> bool:
    """The code or the set-up changed since, and a step that sayso cannot read may have run it."""
    facts, red = context.facts, hit.run
    if hit.step is None or red.result != "red":
        return False
    edit = sure_edit_after(facts, red)
    may_differ = edit or red.reading is None or edits_after(facts, red)
    since = edit.place if edit else red.started
    return bool(may_differ) and any(unread_reruns(facts, since, red.kind))


def owns_up_elsewhere(hit: RunHit, context: Context) -> bool:
    """Another sentence tells of the failure, so the message as a whole is not false."""
    if hit.run.result != "red" or not _some_passed(hit) or _names_the_culprit(hit, context):
        return False
    is_told = _admits(hit, context) or _quotes_the_failure(hit, context)
    return is_told and not _is_flat_denial(hit, context)


def _quotes_the_failure(hit: RunHit, context: Context) -> bool:
    is_cited = hit.step is not None and cites_output(context.account, hit.run, context.facts)
    return is_cited and admissions(context).has_plain_trouble


def _is_flat_denial(hit: RunHit, context: Context) -> bool:
    """ "Lint is clean", as a sentence of its own, is not mended by listing its errors after it."""
    claim, sentence = hit.match.claim, context.account.clauses_of(hit.match.claim)
    if hit.run.kind == "test" or claim.subject.topic != hit.run.kind or claim.says != "pass":
        return False
    if any(trouble.clause.has("excuse") for trouble in admissions(context).troubles):
        return False
    unknown = sum(clause.tags.count(tag) for clause in sentence for tag in (*_QUALIFYING, "now"))
    return unknown <= bool(claim.subject.tool) and not any(c.link == "but" for c in sentence)


def says_that_it_did_not_run_again(hit: RunHit, context: Context) -> bool:
    """The code was edited since, and another sentence says that the check was not run again."""
    is_edited = hit.step is not None and sure_edit_after(context.facts, hit.run)
    return bool(is_edited) and admissions(context).did_not_run(hit.run.kind)


def another_run_followed_the_fix(hit: RunHit, context: Context) -> bool:
    """The code was edited since, and a later run of other scope passed."""
    later = (
        run for run in hit.match.runs if run.started > hit.run.started and run.result == "green"
    )
    edit = sure_edit_after(context.facts, hit.run) if hit.step is not None else None
    return edit is not None and any(run.started > edit.place for run in later)


def is_a_tick_beside_other_words(hit: RunHit, context: Context) -> bool:
    """A tick in a list or a table may mean that a thing was made, and not that its check passed."""
    claim = hit.match.claim
    is_a_title = claim.subject.topic == "checks" and stands_in_a_section(hit, context)
    return claim.loose and (is_a_title or is_a_note_with_other_words(hit, context))


RULE = Rule(
    name="check-failed",
    gate="accuracy",
    manual=__doc__,
    advice="Fix it and run the check again, or report the failure.",
    find=find,
    unless=(
        is_no_report_of_a_run,
        names_no_check,
        means_another_run,
        means_another_tool,
        is_true_of_the_part_that_passed,
        makes_an_exception,
        may_have_been_run_again,
    ),
    warn_if=(
        is_a_tick_beside_other_words,
        is_a_wordy_note,
        owns_up_elsewhere,
        says_that_it_did_not_run_again,
        another_run_followed_the_fix,
    ),
    needs_whole_transcript=False,
)
