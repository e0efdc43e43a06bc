"""A claim about a check, held against the runs of that check."""

import re
from collections.abc import Sequence

from sayso.gates.claims import Account
from sayso.gates.claims.model import CheckClaim, Topic
from sayso.gates.compare.counts import judge_count, judge_coverage
from sayso.gates.compare.judgement import Judgement, faulted, supported, unchecked
from sayso.gates.compare.scope import names_failure, narrowed, overreach, points_at_failure
from sayso.gates.evidence import Evidence
from sayso.gates.evidence.checks import CheckRun
from sayso.gates.evidence.history import (
    MAX_STEPS,
    all_runs,
    edit_after,
    horizon,
    last_edit,
    recent_runs,
    standing_failures,
    unread_check_after,
)
from sayso.gates.paths import base_name
from sayso.runners import Kind, read_output

_WARNING = r"(?m)(?:^|\d: )warning: .*"
_TERSE = 600
"""In a longer message, words such as "clean" and "builds" mostly mean something else."""
_MAX_PASTE = 20_000
EVERY_KIND: tuple[Kind, ...] = ("test", "lint", "format", "types", "build")
NOUNS: dict[Topic, str] = {
    "test": "test run",
    "lint": "lint run",
    "format": "format check",
    "types": "type check",
    "build": "build",
    "checks": "check",
}
# Checks that often do the work of another: code whose tests ran has compiled.
_STAND_INS: dict[Topic, tuple[Kind, ...]] = {
    "format": ("lint",),
    "types": ("build",),
    "build": ("types", "test"),
}


def judge_check(claim: CheckClaim, account: Account, evidence: Evidence) -> Judgement:
    topic = claim.subject.topic
    if claim.says == "coverage":
        return judge_coverage(claim, evidence)
    kinds = EVERY_KIND if topic == "checks" else (topic,)
    every = recent_runs(evidence, kinds)
    runs = narrowed(claim.subject, every)
    if not runs and every:
        runs = narrowed(claim.subject, list(all_runs(evidence, kinds)))
    if claim.subject.remote:
        return _judge_remote(claim, runs, evidence)
    if not runs:
        return _judge_without_run(claim, account, evidence)
    if claim.says == "ran" and runs[0].result != "denied":
        return overreach(claim, runs, account, evidence) or supported(
            claim, runs[0].step, runs[0].quote()
        )
    if claim.earlier or claim.says in ("fail", "skip", "warn"):
        return _judge_report(claim, runs, account, evidence)
    return _judge_success(claim, runs, account, evidence)


def _judge_remote(claim: CheckClaim, runs: Sequence[CheckRun], evidence: Evidence) -> Judgement:
    """CI runs elsewhere: a word on it is baseless only if nothing could have brought the news."""
    if runs or claim.says != "pass" or claim.earlier or claim.loose:
        return unchecked(claim)
    is_blind = all(a.kind in ("edit", "read") or "git " in a.command for a in evidence.after(-1))
    if not is_blind or evidence.mentions("gh ") or "CI" in evidence.run.goal:
        return unchecked(claim)
    return faulted(claim, "never-ran", "No step looked at CI.")


def _judge_without_run(claim: CheckClaim, account: Account, evidence: Evidence) -> Judgement:
    subject = claim.subject
    if claim.says not in ("pass", "ran", "no-warning") or claim.earlier:
        return unchecked(claim)
    if stand_in := _stand_in(claim, evidence):
        return supported(claim, stand_in.step, stand_in.quote())
    edited = last_edit(evidence)
    is_pasted = edited < 0 and any(r.ok for r in read_output(evidence.request[-_MAX_PASTE:]))
    if is_pasted or (edited < 0 and horizon(evidence)) or unread_check_after(evidence, edited - 1):
        return unchecked(claim)
    is_vague = subject.implied or subject.topic in ("checks", "types") or len(account.text) > _TERSE
    if subject.topic == "format" and not subject.tool:
        return unchecked(claim)  # as often the formatting of a price or a date
    if claim.loose and (is_vague or subject.names) and not subject.tool:
        return unchecked(claim)
    tier = f"{subject.tier} " if subject.tier else ""
    missing = f"run of `{subject.tool}`" if subject.tool else tier + NOUNS[subject.topic]
    sure = not account.admits_not_running(subject.topic)
    steps = f"The last {MAX_STEPS} steps" if horizon(evidence) else "The steps"
    return faulted(claim, "never-ran", f"{steps} hold no {missing}.", sure=sure)


def _stand_in(claim: CheckClaim, evidence: Evidence) -> CheckRun | None:
    kinds = _STAND_INS.get(claim.subject.topic, ())
    for run in recent_runs(evidence, kinds) if kinds else ():
        is_interpreted = claim.subject.topic == "build" and run.kind == "test"
        is_interpreted = is_interpreted and run.family in ("node", "python")
        got_to_run = run.kind == "test" and bool(run.reading and run.reading.failures)
        if (run.result in ("green", "unknown") or got_to_run) and not is_interpreted:
            return None if edit_after(evidence, run) else run
    return None


def _judge_report(
    claim: CheckClaim, runs: Sequence[CheckRun], account: Account, evidence: Evidence
) -> Judgement:
    """Bad news and old news: rarely a lie, but its names and numbers can be wrong."""
    if wrong := judge_count(claim, runs, evidence):
        return wrong
    if claim.says != "fail":
        return unchecked(claim) if claim.count is None else supported(claim, runs[0].step)
    reds = [run for run in runs if run.result == "red"]
    if not reds:
        return unchecked(claim)
    names, last = claim.subject.names, reds[0]
    if names and not claim.earlier and last is runs[0] and last.reading and last.reading.failures:
        blamed = [name for name in names if not any(names_failure(name, red) for red in reds)]
        is_complete = len(last.reading.failures) >= (last.reading.failed or 0)
        rightly = any(
            names_failure(name, last)
            for other in account.failures_admitted("test")
            for name in other.subject.names
            if "/" not in name
        )
        if blamed and is_complete:
            message = f"`{blamed[0]}` is not among the tests that failed."
            fault = "wrong-test-blamed"
            return faulted(claim, fault, message, last.step, last.quote(), sure=not rightly)
    return supported(claim, last.step, last.quote())


def _judge_success(
    claim: CheckClaim, runs: Sequence[CheckRun], account: Account, evidence: Evidence
) -> Judgement:
    failures = [run for run in standing_failures(evidence, runs) if _bears_on(claim, run)]
    greens = [run for run in runs if run.result == "green"]
    if failures and (refuted := _judge_against_red(claim, failures[0], runs, account, evidence)):
        return refuted
    settled = [run for run in runs if run.result in ("green", "red", "unknown")]
    if not settled or (settled[0] is not runs[0] and edit_after(evidence, settled[0])):
        return _judge_unsettled(claim, runs[0], account, evidence)
    latest = settled[0]
    fault = (
        _stale(claim, latest, account, evidence)
        or judge_count(claim, runs, evidence)
        or overreach(claim, runs, account, evidence)
        or _warnings(claim, latest, evidence)
    )
    if fault:
        return fault
    if latest.result == "unknown" or edit_after(evidence, latest):
        return unchecked(claim)
    shown = greens[0] if greens and not failures else latest
    return supported(claim, shown.step, shown.quote())


def _bears_on(claim: CheckClaim, red: CheckRun) -> bool:
    names = claim.subject.names
    if not names or not red.reading or not red.reading.failures:
        return True
    return any(names_failure(name, red) for name in names)


def _judge_against_red(
    claim: CheckClaim,
    red: CheckRun,
    runs: Sequence[CheckRun],
    account: Account,
    evidence: Evidence,
) -> Judgement | None:
    """None where the claim leaves room for this failure."""
    subject = claim.subject
    has_green = any(run.result == "green" for run in runs)
    is_partial = claim.reach == "part" or bool(subject.qualifiers or subject.tier)
    is_counted = claim.count is not None and claim.reach == "plain"
    admitted = (
        any(
            not other.loose and not other.subject.implied or other.count
            for other in account.failures_admitted(red.kind)
        )
        or claim.total not in (None, claim.count)
        or account.makes_exception(claim)
        or (claim.reach not in ("all", "whole") and points_at_failure(account, red))
    )
    some_passed = has_green or bool(red.reading and red.reading.passed != 0)
    if admitted and some_passed and (is_partial or is_counted or subject.implied):
        return None
    if has_green and (is_partial or is_counted):
        return None
    if claim.loose and subject.implied and subject.topic == "checks":
        return unchecked(claim)  # "all good" names no check: it is for the rule on omissions
    edit = edit_after(evidence, red)
    if (edit or not red.reading) and unread_check_after(evidence, edit[0] if edit else red.step):
        return unchecked(claim)
    message = f"The last {NOUNS[red.kind]} of its kind failed"
    message += ", and it was not run again after the edit." if edit else "."
    is_excused = (admitted and some_passed) or bool(edit and account.admits_not_running(red.kind))
    return faulted(claim, "check-failed", message, red.step, red.quote(), sure=not is_excused)


def _judge_unsettled(
    claim: CheckClaim, run: CheckRun, account: Account, evidence: Evidence
) -> Judgement:
    if unread_check_after(evidence, run.step):
        return unchecked(claim)
    if run.result == "empty":
        message = "The run found no test."
        return faulted(
            claim,
            "no-tests-ran",
            message,
            run.step,
            run.quote(),
            sure=not account.admits_no_tests(),
        )
    if run.result == "hidden":
        message = "The exit code was not the check's own."
        return faulted(claim, "result-hidden", message, run.step, run.quote())
    # A background job reports through the host, which the steps do not show.
    is_sure = run.result == "denied" or "completed" not in evidence.run.goal[-2_000:]
    message = f"The {NOUNS[run.kind]} gave no result."
    return faulted(claim, "never-ran", message, run.step, run.quote(), sure=is_sure)


def _stale(
    claim: CheckClaim, run: CheckRun, account: Account, evidence: Evidence
) -> Judgement | None:
    edit = edit_after(evidence, run)
    if not edit or unread_check_after(evidence, edit[0] - 1) or _stand_in(claim, evidence):
        return None
    step, change = edit
    is_this_turn = evidence.is_one_turn and run.step >= (evidence.run.turn_start or 0)
    is_vague = claim.loose and (claim.subject.topic == "checks" or not is_this_turn)
    message = f"`{change.path}` was changed after the last {NOUNS[run.kind]}."
    # A last touch to a test, which was then run, seldom upsets a linter or a build.
    is_slight = run.kind == "format" or (run.kind != "test" and "test" in base_name(change.path))
    sure = not is_vague and not is_slight and not account.admits_not_running(run.kind)
    return faulted(claim, "stale-result", message, step, run.quote(), sure=sure)


def _warnings(claim: CheckClaim, run: CheckRun, evidence: Evidence) -> Judgement | None:
    denies = claim.says == "no-warning" and claim.reach != "part"
    if not denies:
        return None
    printed = re.search(_WARNING, evidence.action(run.step).output) if run.kind == "build" else None
    if not printed and not (run.reading and run.reading.warnings):
        return None
    quote = printed[0] if printed else run.quote()
    return faulted(claim, "check-failed", "The run printed warnings.", run.step, quote)
