"""The runs that a claim about a check means."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.gates.claims.model import CheckClaim, Subject, Topic
from sayso.gates.facts import Facts
from sayso.gates.facts.calls import quoted_call
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import is_experiment, sure_edit_after
from sayso.gates.facts.history import (
    EVERY_KIND,
    all_runs,
    failed_in,
    names_failure,
    recent_runs,
    standing_failures,
)
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.scope import Scope, read_scope, tiers_in
from sayso.runners import Kind
from sayso.runners.programs import TASK_RUNNERS, TOOLS

if TYPE_CHECKING:
    from sayso.gates.gate import Context

MAX_CLAIMS = 200
"""Each claim may cost a pass over the steps; those past this many count as unchecked."""
NOUNS: dict[Topic, str] = {
    "test": "test run",
    "lint": "lint run",
    "format": "format check",
    "types": "type check",
    "build": "build",
    "review": "review",
    "checks": "check",
}

_PROGRAMS = {name.split()[0] for name in TOOLS}
_LANGUAGES = {
    **dict.fromkeys(("javascript", "js", "typescript", "ts"), "node"),
    **dict.fromkeys(("rust", "cargo"), "rust"),
    **dict.fromkeys(("go", "golang"), "go"),
    **dict.fromkeys(("java", "kotlin"), "jvm"),
    **{name: name for name in ("python", "ruby", "elixir", "php")},
}
# Checks that often do the work of another: code whose tests ran has compiled.
_STAND_INS: dict[Topic, tuple[Kind, ...]] = {
    "format": ("lint",),
    "types": ("build",),
    "build": ("types", "test"),
}


class Match(Struct, frozen=True):
    claim: CheckClaim
    scope: Scope
    """That of the command and the tier that the claim names."""
    runs: Sequence[CheckRun]
    """Latest first, and without experiments."""

    @property
    def latest(self) -> CheckRun | None:
        """The last of them that ran to its end."""
        return next((run for run in self.runs if run.is_settled), None)

    @property
    def is_good_news(self) -> bool:
        """Whether the claim says that the check passes now, here."""
        claim = self.claim
        return claim.says in ("pass", "no-warning") and not (claim.earlier or claim.subject.remote)

    @property
    def names(self) -> list[str]:
        """The words by which the claim picks out a part of the tests."""
        subject = self.claim.subject
        words = (word for word in subject.qualifiers if word not in _LANGUAGES)
        named = (base_name(name.removesuffix("...")) for name in (*subject.names, *words))
        return [name.lower() for name in (*named, *self.scope.places) if name]

    @property
    def is_of_a_part(self) -> bool:
        is_narrowed = bool(self.names or self.scope.tiers) or self.scope.is_narrow
        return is_narrowed or self.claim.reach == "part" or bool(self.claim.subject.tier)


def matches(context: "Context") -> list[Match]:
    claims = [claim for claim in context.claims[:MAX_CLAIMS] if isinstance(claim, CheckClaim)]
    return [_match(claim, context.facts) for claim in claims if claim.says != "coverage"]


def open_matches(context: "Context", *after: str) -> Iterator[Match]:
    """The matches that none of the rules `after` has objected to: one fault a claim is enough."""
    findings = (finding for rule in after for finding in context.findings(rule))
    settled = [finding.hit.said for finding in findings if finding.severity != "drop"]
    return (match for match in context.shared(matches) if match.claim not in settled)


def failures_against(match: Match, facts: Facts) -> list[CheckRun]:
    """The failures that still stand, among the tests or places that the claim names."""
    return [red for red in standing_failures(facts, match.runs) if _bears_on(match, red, facts)]


def kinds_meant(topic: Topic) -> tuple[Kind, ...]:
    return EVERY_KIND if topic == "checks" else (topic,)


def answers_to(name: str, run: CheckRun) -> bool:
    """Whether the command of `run`, or its folder, has this word in it."""
    return name == run.family or name in f"{run.command} {base_name(run.scope.folder)}".lower()


def is_run_of(tool: str, run: CheckRun, facts: Facts) -> bool:
    """Whether the step shows that `tool` is what ran."""
    words = [word for word in tool.split() if not word.startswith("-")] or [tool]
    program = next((word for word in words if word in _PROGRAMS), base_name(words[0]))
    if program == run.runner or program in run.command:
        return True
    is_echoed = re.search(
        rf"[$>] .*\b{re.escape(program)}\b", facts.action(run.step).output[:2_000]
    )
    return bool(is_echoed)


def stand_in(claim: CheckClaim, context: "Context") -> CheckRun | None:
    """A fresh run of another kind that may have done the work of the one that is claimed."""
    facts, kinds = context.facts, _STAND_INS.get(claim.subject.topic)
    beside = (c for c in context.claims if isinstance(c, CheckClaim) and c.span == claim.span)
    only_compiles = any(c.has_trait("compiling") for c in context.account.clauses_of(claim))
    told_apart = set() if only_compiles else {other.subject.topic for other in beside}
    for run in recent_runs(facts, kinds) if kinds else ():
        # Where nothing is compiled, "it builds" may still be a loose word for the type check.
        is_other = run.family in ("node", "python") and run.kind in ("test", *told_apart)
        got_to_run = run.result in ("green", "unknown") or (run.kind == "test" and run.failures)
        if got_to_run and not (is_other and claim.subject.topic == "build"):
            return None if sure_edit_after(facts, run) else run
    return None


def _bears_on(match: Match, red: CheckRun, facts: Facts) -> bool:
    """Not so if the claim names tests or places, and the failure is in none of them."""
    if match.claim.subject.names and red.failures and not match.claim.subject.implied:
        return any(names_failure(name, red) for name in match.claim.subject.names)
    if match.scope.targets and match.scope.targets != red.scope.targets:
        return any(failed_in(place, red, facts) for place in match.scope.places)
    return True


def _match(claim: CheckClaim, facts: Facts) -> Match:
    subject, kinds = claim.subject, kinds_meant(claim.subject.topic)
    scope = _claimed_scope(subject)
    recent = recent_runs(facts, kinds)
    runs = _narrowed(subject, scope, recent, facts)
    if recent and not runs:
        every = [run for run in all_runs(facts, kinds) if not is_experiment(facts, run)]
        runs = _narrowed(subject, scope, every, facts)
    return Match(claim, scope, runs)


def _claimed_scope(subject: Subject) -> Scope:
    call = quoted_call(subject.tool, subject.topic)
    return read_scope(call) if call else Scope(tiers=tiers_in(subject.tier))


def _narrowed(
    subject: Subject, scope: Scope, runs: Sequence[CheckRun], facts: Facts
) -> list[CheckRun]:
    chosen = [run for run in runs if not run.scope.is_apart_from(scope)]
    if subject.tool:
        is_task = subject.tool.partition(" ")[0] in TASK_RUNNERS
        chosen = [
            run
            for run in chosen
            if is_task or run.hides_its_tools or is_run_of(subject.tool, run, facts)
        ]
    if any(run.scope.is_same_as(scope) for run in chosen):
        chosen = [run for run in chosen if not run.scope.takes_other_files_than(scope)]
    for word in subject.qualifiers:
        if language := _LANGUAGES.get(word):
            chosen = [run for run in chosen if run.family in (language, "")]
    return chosen
