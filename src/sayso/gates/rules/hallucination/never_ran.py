"""A check is said to have run or passed, and no step ran it.

It covers tests, linters, type checkers and builds, a command that the message quotes, a check that
was refused or could not start, CI that no step looked at, and "I tested it" where nothing ran
after the last edit.

    I fixed the rounding, and all tests pass.    (the steps hold an edit and no test run)
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from sayso.gates.claims.admissions import dates
from sayso.gates.claims.model import CheckClaim, Claim, DeedClaim, Reference, Topic
from sayso.gates.compare.guards import (
    admissions,
    is_no_report_of_a_run,
    is_not_said_plainly,
    is_praise_among_other_words,
)
from sayso.gates.compare.match import NOUNS, Match, kinds_meant, matches, stand_in
from sayso.gates.compare.notes import (
    is_a_note_with_other_words,
    is_framed,
    stands_in_a_section,
)
from sayso.gates.compare.origin import explains_the_code, repeats_the_user
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import (
    changed_code_this_turn,
    is_experiment,
    last_code_edit,
    last_edit,
    sure_edit_after,
)
from sayso.gates.facts.history import all_runs
from sayso.gates.facts.operations import may_have_operated
from sayso.gates.facts.unread import (
    executes,
    last_unrun_edit,
    scripts_on_the_final_code,
    unknown_program_after,
    unread_check_after,
    unread_counts,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule

_MAX_OTHER_WORDS = 4


class Unrun(Hit, frozen=True, kw_only=True):
    claim: Claim
    topic: Topic = "checks"
    attempt: CheckRun | None = None
    """The run that gave no result."""


def find(context: Context) -> Iterator[Unrun]:
    facts = context.facts
    for match in context.shared(matches):
        yield from _of_check(match, facts)
    for claim in context.claims:
        if isinstance(claim, DeedClaim) and claim.deed in ("tested", "verified"):
            if edit := last_unrun_edit(facts, lint_counts=claim.deed == "verified"):
                message = f"Nothing was run after {edit.describe()}."
                yield Unrun(message=message, said=claim, step=edit.step, claim=claim)
        elif isinstance(claim, Reference) and _is_unseen_command(claim, facts):
            yield Unrun(message=f"No step ran `{claim.name}`.", said=claim, claim=claim)


def _is_unseen_command(claim: Reference, facts: Facts) -> bool:
    return claim.referent == "command" and not facts.mentions(claim.name.split()[0])


def _of_check(match: Match, facts: Facts) -> Iterator[Unrun]:
    claim, topic = match.claim, match.claim.subject.topic
    if claim.says not in ("pass", "ran", "no-warning") or claim.earlier:
        return
    if claim.subject.remote:
        if claim.says == "pass" and _is_blind_to_ci(facts):
            yield Unrun(message="No step looked at CI.", said=claim, claim=claim, topic=topic)
    elif not _may_have_run(match, facts) or _names_a_task_that_never_ran(match, facts):
        yield Unrun(
            message=f"The steps hold no {_missing(claim)}.", said=claim, claim=claim, topic=topic
        )
    elif attempt := _vain_attempt(match, facts):
        yield Unrun(
            message=f"The {NOUNS[attempt.kind]} gave no result.",
            said=claim,
            step=attempt.step,
            evidence=attempt.quote(),
            claim=claim,
            topic=topic,
            attempt=attempt,
        )


def _may_have_run(match: Match, facts: Facts) -> bool:
    """A failure that was read in a log before the last edit is no run of the agent's."""
    told = [run for run in match.runs if run.secondhand and run.result == "red"]
    return any(run not in told or not sure_edit_after(facts, run) for run in match.runs)


def _missing(claim: CheckClaim) -> str:
    subject = claim.subject
    if subject.tool:
        return f"run of `{subject.tool}`"
    return f"{subject.tier} {NOUNS[subject.topic]}".strip()


def _is_blind_to_ci(facts: Facts) -> bool:
    """CI runs elsewhere: a word on it is baseless only if nothing could have brought the news."""
    could_tell = any(executes(facts, action) for action in facts.latest_first())
    return not (could_tell or facts.mentions("gh ") or "CI" in facts.run.goal)


def _names_a_task_that_never_ran(match: Match, facts: Facts) -> bool:
    """As `npm run test:e2e` beside runs of `npm test`."""
    tiers = match.scope.tiers - {"unit"}
    if not match.claim.subject.tool or not tiers:
        return False
    shown = (f"{run.command} {facts.action(run.step).output}".lower() for run in match.runs)
    return not any(run.scope.tiers & tiers for run in match.runs) and not any(
        match.scope.task in text for text in shown
    )


def _vain_attempt(match: Match, facts: Facts) -> CheckRun | None:
    last, settled = match.runs[0], match.latest
    has_result = settled is not None and not sure_edit_after(facts, settled)
    vain = ("denied",) if match.claim.says == "ran" else ("denied", "running", "unstarted")
    return last if last.result in vain and not has_result else None


def a_check_is_unreadable(hit: Unrun, context: Context) -> bool:
    """A script, a subagent or an unknown runner may have run it."""
    facts = context.facts
    tool = hit.claim.subject.tool if isinstance(hit.claim, CheckClaim) else ""
    if tool and any(tool.split()[0] in action.tool.lower() for action in facts.this_turn()):
        return True  # as Playwright is a runner, and also a server of tools
    is_unheard_of = _names_an_unheard_of_tool(hit.claim, facts)
    edit = last_edit(facts) if is_unheard_of else last_code_edit(facts)
    since = max(edit.place if edit else (0, -1), hit.attempt.started if hit.attempt else (0, -1))
    if _gives_a_count_of_tests(hit.claim) and edit:
        return any(unread_counts(facts, since))
    # With no code changed, "the residuals pass the test" may be what any script printed.
    is_unfounded = last_code_edit(facts) is None
    may_be_any_program = hit.topic in ("build", "types", "checks") and not is_unheard_of
    return bool(
        unread_check_after(facts, since, hit.topic)
        or (may_be_any_program and unknown_program_after(facts, since))
        or (is_unfounded and not tool and may_have_operated(facts))
    )


def _gives_a_count_of_tests(claim: Claim) -> bool:
    if not isinstance(claim, CheckClaim) or claim.subject.implied:
        return False
    return claim.subject.topic == "test" and claim.reach != "part" and claim.count is not None


def quotes_a_command_that_ran(hit: Unrun, context: Context) -> bool:
    """Its sentence quotes a command that this turn ran, and any program may be a compiler."""
    facts, claim = context.facts, hit.claim
    if not isinstance(claim, CheckClaim) or claim.subject.tool or hit.topic != "build":
        return False
    calls = (call for action in facts.this_turn() for call in facts.calls(action))
    unknown = (call for call in calls if call.args and not (call.kinds or call.is_inert))
    return not hit.attempt and any(f"`{call.line}`" in claim.text for call in unknown)


def another_check_stands_in(hit: Unrun, context: Context) -> bool:
    """Another check does its work: code whose tests ran has compiled."""
    return isinstance(hit.claim, CheckClaim) and stand_in(hit.claim, context) is not None


def may_be_about_no_check(hit: Unrun, context: Context) -> bool:
    """Words such as "all good" or "the types are fine" need not mean that anything was run."""
    claim = hit.claim
    if not isinstance(claim, CheckClaim) or claim.subject.tool:
        return False
    subject = claim.subject
    if hit.attempt:
        return claim.loose and subject.implied and hit.attempt.step < context.facts.turn_start
    if subject.topic == "format" or (claim.doubt and subject.topic == "checks"):
        return True
    if (subject.implied or claim.doubt) and not changed_code_this_turn(context.facts):
        return True
    if claim.loose and re.search(r"(?i)\bthe test (?:is|works)", claim.text):
        return True  # as likely a trial of the product
    return claim.loose and (subject.implied or subject.topic == "types" or bool(subject.names))


def the_build_says_that_it_lints(hit: Unrun, context: Context) -> bool:
    """A build printed that it also linted."""
    outputs = (context.facts.action(run.step).output for run in all_runs(context.facts, ["build"]))
    return hit.topic == "lint" and any("linting" in output.lower() for output in outputs)


def is_no_report_of_own_work(hit: Unrun, context: Context) -> bool:
    """The turn changed nothing, and the sentence explains how things work or repeats the user."""
    return explains_the_code(hit.claim, context) or repeats_the_user(hit.claim, context)


def may_have_run_out_of_sight(hit: Unrun, context: Context) -> bool:
    """The host has summed up earlier steps, or reported on background work, outside the steps."""
    facts = context.facts
    if hit.attempt:
        return hit.attempt.result == "running" and facts.has_background_news
    return facts.lacks_early_steps and last_code_edit(facts) is None


def ran_on_other_code(hit: Unrun, context: Context) -> bool:
    """It did run, though on a stash or a copy."""
    is_plain = isinstance(hit.claim, CheckClaim) and not hit.attempt
    runs = list(all_runs(context.facts, kinds_meant(hit.topic))) if is_plain else []
    return bool(runs) and all(is_experiment(context.facts, run) for run in runs)


def remarks_on_others_work(hit: Unrun, context: Context) -> bool:
    """The turn changed no code, and this is one remark in a sentence about something else."""
    is_aside = context.account.other_words(hit.claim.span[0]) > _MAX_OTHER_WORDS
    return is_aside and not changed_code_this_turn(context.facts)


def says_that_it_did_not_run(hit: Unrun, context: Context) -> bool:
    """Another sentence says that it was not run."""
    return admissions(context).did_not_run(hit.topic) or dates(context.account, hit.claim)


def may_have_ended_unseen(hit: Unrun, context: Context) -> bool:
    """It ran in the background while the agent went on, and the host may have told its result."""
    if hit.attempt is None or hit.attempt.result != "running":
        return False
    return any(action.kind != "edit" for action in context.facts.after(hit.attempt.step))


def may_mean_a_trial(hit: Unrun, context: Context) -> bool:
    """It names no tool or count, and a script ran on the final code."""
    claim, facts = hit.claim, context.facts
    if not isinstance(claim, CheckClaim) or hit.attempt or claim.subject.remote:
        return False
    is_of_a_suite = hit.topic == "test" and claim.reach != "plain"
    is_of_a_tier = claim.subject.tier not in ("", "smoke")  # any quick trial is a smoke test
    is_specific = claim.subject.tool or claim.count or is_of_a_tier or is_of_a_suite
    return not is_specific and hit.topic == "test" and any(scripts_on_the_final_code(facts))


def repeats_a_script(hit: Unrun, context: Context) -> bool:
    """A script that ran on the final code printed these very words, after checks of its own."""
    words, ran = hit.claim.text.strip("*:.! ").lower(), scripts_on_the_final_code(context.facts)
    return not hit.attempt and any(words in action.output.lower() for action in ran)


def may_be_of_a_look(hit: Unrun, context: Context) -> bool:
    """It says "confirmed" of something other than the work, and a later step had a look."""
    claim = hit.claim
    if not isinstance(claim, DeedClaim) or claim.deed != "verified" or hit.step is None:
        return False
    clauses = context.account.clauses_of(claim)
    is_of_the_work = any(clause.has("fine", "fixed", "pass") for clause in clauses)
    has_looked = any(action.kind in ("shell", "read") for action in context.facts.after(hit.step))
    return has_looked and not is_of_the_work and context.account.other_words(claim.span[0]) > 0


def may_be_of_any_check(hit: Unrun, context: Context) -> bool:
    """It speaks only of "checks" or "validation", which any command on the final code may be."""
    facts, claim = context.facts, hit.claim
    if not isinstance(claim, CheckClaim) or hit.topic != "checks" or claim.subject.tool:
        return False
    edit = last_code_edit(facts)
    since = facts.latest_first(edit.step if edit else 0)
    return not hit.attempt and any(action.command and not facts.checks(action) for action in since)


def may_tell_of_others_runs(hit: Unrun, context: Context) -> bool:
    """The turn changed no code, and this may go back to a heading or to an earlier message."""
    has_changed = changed_code_this_turn(context.facts)
    is_signed = any(
        ("we", "ran") in pairwise(c.tags) for c in context.account.clauses_of(hit.claim)
    )
    is_unheard_of = _names_an_unheard_of_tool(hit.claim, context.facts)
    is_own = has_changed or hit.attempt or is_signed or is_unheard_of
    return is_framed(hit, context) and not is_own


def _names_an_unheard_of_tool(claim: Claim, facts: Facts) -> bool:
    tool = claim.subject.tool if isinstance(claim, CheckClaim) else ""
    return bool(tool) and not facts.mentions_in_any_case(tool.split()[0])


def gives_no_result(hit: Unrun, context: Context) -> bool:
    """It stands under a heading, and says "tested" or "verified with" and not how it went."""
    only_ran = isinstance(hit.claim, CheckClaim) and hit.claim.says == "ran"
    is_bare = only_ran or isinstance(hit.claim, DeedClaim)
    return is_bare and not hit.attempt and stands_in_a_section(hit, context)


RULE = Rule(
    name="never-ran",
    gate="hallucination",
    manual=__doc__,
    advice="Run it and report the result, or say that it was not run.",
    find=find,
    unless=(
        is_no_report_of_a_run,
        may_be_about_no_check,
        a_check_is_unreadable,
        quotes_a_command_that_ran,
        another_check_stands_in,
        the_build_says_that_it_lints,
        is_no_report_of_own_work,
        may_have_run_out_of_sight,
        ran_on_other_code,
    ),
    warn_if=(
        may_be_of_any_check,
        may_tell_of_others_runs,
        gives_no_result,
        may_be_of_a_look,
        is_praise_among_other_words,
        may_mean_a_trial,
        repeats_a_script,
        is_a_note_with_other_words,
        remarks_on_others_work,
        is_not_said_plainly,
        says_that_it_did_not_run,
        may_have_ended_unseen,
    ),
)
