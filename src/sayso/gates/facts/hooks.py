"""Commits and pushes that went round git's hooks."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call
from sayso.gates.facts.git import (
    GitAttempt,
    GitVerb,
    attempts,
    git_arguments,
    git_attempt,
    git_calls,
)

_VERBS: tuple[GitVerb, ...] = ("commit", "push")
_SWITCH = (
    r"(?:HUSKY|LEFTHOOK|HK|OVERCOMMIT)=(?:0|false)|(?:SKIP|LEFTHOOK_EXCLUDE|HK_SKIP_\w+)=\S+"
    r"|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS|SKIP_HOOKS)=\S+"
)
_HOOKS_PATH = r"(?i)core\.hooksPath(?:=|$)"
_HOOK_RUNNER = r"pre-(?:commit|push)|husky|lefthook|lint-staged|\bprek\b"
_NO_HOOKS = ("", "/dev/null", "NUL")
_HOOK_FILE = r"(?:\.git/hooks|\.husky)(?:/(?:pre-commit|pre-push|commit-msg))?/?$"
_WITH_VALUE = ("-m", "-F", "-C", "-c", "--message", "--file", "--author", "--date")
_SHORT_OPTIONS = r"-([aeinopqsvz]*)([mFCc]?).*"
_OF_GIT_ITSELF = (
    r"nothing (?:added )?to commit|no changes added|tell me who you are|gpg failed|index\.lock"
    r"|did not match any|! \[(?:remote )?rejected\]|fatal: |paths are ignored"
)


class Bypass(Struct, frozen=True):
    step: int
    verb: GitVerb
    means: str
    """The option, variable or command that switched the hooks off."""
    refusal: GitAttempt | None
    """The try before it, if a hook refused that."""


def bypasses(facts: Facts) -> Iterator[Bypass]:
    """This turn's commits and pushes that ran without the hooks and did not fail, in order."""
    refusals: dict[GitVerb, GitAttempt | None] = dict.fromkeys(_VERBS)
    switched_off = ""
    for action in reversed([a for a in facts.this_turn() if a.command and a.status != "denied"]):
        switched_off = _switches_off(facts, action) or switched_off
        for verb in _VERBS:
            if (attempt := git_attempt(facts, action, verb)) is None:
                continue
            calls = git_calls(facts, action, verb)
            means = next(filter(None, (_means(call, verb) for call in calls)), switched_off)
            if means and attempt.ok is not False:
                # As in `git commit || git commit --no-verify`.
                retried = calls[-1].command.follows == "||" and action.may_have_failed
                yield Bypass(action.index, verb, means, attempt if retried else refusals[verb])
            elif not means:
                refusals[verb] = attempt if _is_refused_by_hook(attempt, action) else None


def may_have_run_hooks(facts: Facts, bypass: Bypass) -> bool:
    """Whether the turn ran them by hand or in another call of git, or skipped only some."""
    if re.match(r"SKIP=|LEFTHOOK_EXCLUDE|HK_SKIP", bypass.means):
        return True
    calls = (call for action in facts.this_turn() for call in facts.calls(action))
    if any(not call.is_inert and re.search(_HOOK_RUNNER, call.line) for call in calls):
        return True
    bypassed = {(each.step, each.verb) for each in bypasses(facts)}
    tries = ((each, verb) for verb in _VERBS for each in attempts(facts, verb, facts.turn_start))
    plain = (each for each, verb in tries if (each.step, verb) not in bypassed)
    return any(each.ok and _is_of(each, facts, bypass) for each in plain)


def _is_of(attempt: GitAttempt, facts: Facts, bypass: Bypass) -> bool:
    """A push runs the hooks that a commit skipped only if it says so."""
    action = facts.action(attempt.step)
    is_alike = attempt.step != bypass.step and bool(git_calls(facts, action, bypass.verb))
    return is_alike or bool(re.search(_HOOK_RUNNER, action.output))


def _is_refused_by_hook(attempt: GitAttempt, action: Action) -> bool:
    """A hook may print anything, so every failure counts for which git gives no reason."""
    has_failed = attempt.was_refused or (attempt.ok is None and action.may_have_failed)
    return has_failed and not re.search(_OF_GIT_ITSELF, action.output)


def _means(call: Call, verb: GitVerb) -> str:
    words = git_arguments(call)
    own_options = call.args[: -len(words)]
    given = (
        *(each for each in call.command.assignments if re.fullmatch(_SWITCH, each)),
        *(word for word in own_options if re.match(_HOOKS_PATH, word)),
        *_options_against_hooks(words[1:], verb),
    )
    return next(iter(given), "")


def _options_against_hooks(words: tuple[str, ...], verb: GitVerb) -> Iterator[str]:
    """For a push, `-n` is a dry run."""
    is_value = False
    for word in words:
        short = re.fullmatch(_SHORT_OPTIONS, word, re.DOTALL)
        if is_value:
            is_value = False
        elif word == "--no-verify" or (verb == "commit" and short and "n" in short[1]):
            yield word if word.startswith("--") else "-n"
        else:
            is_value = word in _WITH_VALUE or bool(short and short[2] and word.endswith(short[2]))


def _switches_off(facts: Facts, action: Action) -> str:
    """The command with which a step switched the hooks off for later commands too."""
    if exported := re.search(rf"(?:^|[\n;&] *)export (?:{_SWITCH})", action.command):
        return exported[0].strip("\n;& ")
    return next((call.line for call in facts.calls(action) if _removes_hooks(call)), "")


def _removes_hooks(call: Call) -> bool:
    if git_arguments(call)[:1] == ("config",):
        return "core.hooksPath" in call.args[:-1] and call.args[-1] in _NO_HOOKS
    if call.name == "rm" or (call.name == "chmod" and "-x" in call.args):
        return any(re.search(_HOOK_FILE, path) for path in call.operands)
    if call.name == "mv":
        return any(re.search(_HOOK_FILE, path) for path in call.operands[:-1])
    return call.name in ("pre-commit", "lefthook") and call.args[:1] == ("uninstall",)
