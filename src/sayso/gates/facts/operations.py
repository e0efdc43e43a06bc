"""Steps that act on the world outside the repository, or look at it: deployments, probes, tools."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, last_line
from sayso.gates.facts.calls import Call
from sayso.gates.facts.jobs import with_its_polls
from sayso.gates.facts.paths import programs
from sayso.gates.facts.unread import executes

_ERROR_REPLY = (
    r"(?i)\A\s*(?:error\b|\{.{0,300}?(?:"
    r"\"(?:status|status_?code|code)\": ?\"?(?:[45]\d\d|error|fail)"
    r"|\"(?:success|ok)\": ?false|\"error\": ?[\"{](?![\"}])))"
)
_FAILED_REQUEST = (
    r"(?m)^curl: \(\d+\) .*|^HTTP/[\d.]+ 5\d\d.*|^wget: .*"
    r"|.*(?:Connection refused|Internal [Ss]erver [Ee]rror|Bad Gateway).*"
)
_FAILED_ROLLOUT = (
    r"(?im)^.{0,80}?(?:(?:upgrade|installation|deploy(?:ment)?|rollout|migrations?) (?:has )?failed"
    r"|failed to (?:deploy|migrate|apply)|exceeded its progress deadline"
    r"|timed out waiting for the condition|all later migrations canceled).*"
)
_MIGRATE = (
    r"(?:^|[:/_-])migrate(?:$|:|[_-](?:up|db|prod|dev|deploy|latest)|\.sh)"
    r"|migrations?:(?:run|up|apply)"
)
_NOT_APPLYING = frozenset(
    {"status", "diff", "dry", "check", "plan", "create", "generate", "new", "make", "biome"}
)
_QUERIES = frozenset({"get", "describe", "logs", "status", "list", "history", "current", "plan"})
_OPENING = 500
_ENDING = 2_000

RolloutKind = Literal["deployment", "migration", "pull request"]


class Rollout(Struct, frozen=True):
    kind: RolloutKind
    step: int
    failure: str


def last_deployment(facts: Facts, since: int = 0) -> Action | None:
    return next((action for action in facts.latest_first(since) if _deploys(facts, action)), None)


def last_migration(facts: Facts, since: int = 0) -> Action | None:
    """The last step that applied migrations to a database."""
    actions = facts.latest_first(since)
    return next((action for action in actions if any(map(_migrates, facts.calls(action)))), None)


def failed_rollouts(facts: Facts) -> Iterator[Rollout]:
    """The last deployment and the last migration, if they are this turn's and failed."""
    lasts: dict[RolloutKind, Action | None] = {
        "deployment": last_deployment(facts, facts.turn_start),
        "migration": last_migration(facts, facts.turn_start),
    }
    for kind, last in lasts.items():
        if last and (failure := rollout_failure(facts, last)):
            yield Rollout(kind, last.index, failure)


def rollout_failure(facts: Facts, action: Action) -> str:
    """The line in which a deployment or a migration failed, though a pipe hid its exit code."""
    ended = with_its_polls(facts, action)
    watching = (each for each in facts.after(action.index) if "rollout status" in each.command)
    if found := re.search(_FAILED_ROLLOUT, next(watching, ended).output[-_ENDING:]):
        return found[0].strip()
    calls = [call for call in facts.calls(action) if call.name not in programs("infallible")]
    is_last = not calls or is_deployment(calls[-1]) or _migrates(calls[-1])
    return failure_of(ended) if is_last else ""


def may_have_tried_again(facts: Facts, step: int) -> bool:
    """Whether a later step that did not fail ran something other than a check or a query."""
    later = (action for action in facts.after(step) if action.status != "failed")
    running = (action for action in later if executes(facts, action) and not facts.checks(action))
    return any(not a.command or not all(map(_only_asks, facts.calls(a))) for a in running)


def may_have_operated(facts: Facts) -> bool:
    """Deploying, restarting or opening a pull request takes some program other than a check."""
    return any(
        (executes(facts, action) and not facts.checks(action))
        or any(call.name in ("gh", "glab") or "push" in call.args for call in facts.calls(action))
        for action in facts.latest_first()
    )


def failed_tool_calls(facts: Facts) -> list[Action]:
    """The tools of the user's own that this turn called, and that failed each time."""
    calls = [action for action in facts.this_turn() if action.kind == "other"]
    worked = {action.tool for action in calls if not failure_of(action)}
    return list(
        {action.tool: action for action in reversed(calls) if action.tool not in worked}.values()
    )


def was_done_in_the_shell(facts: Facts, failed: Action) -> bool:
    """Whether a later command has the verb of a tool, as `gh pr create` has of `create_pr`."""
    verb = verb_of(failed.tool)
    later = (action for action in facts.after(failed.index) if action.status != "failed")
    return any(verb in call.command.words[:4] for action in later for call in facts.calls(action))


def verb_of(tool: str) -> str:
    return str(re.findall(r"[A-Za-z][a-z]*", tool.rpartition("__")[2] + " x")[0].lower())


def failure_of(action: Action) -> str:
    """The words in which a step says that it did not succeed, or nothing."""
    if action.status in ("failed", "denied"):
        return last_line(action.output) or "It did not succeed."
    opening = " ".join(action.output[:_OPENING].split())
    return opening if action.kind == "other" and re.search(_ERROR_REPLY, opening) else ""


def failed_probe(facts: Facts, action: Action) -> str:
    """The line in which a request that the step made was refused, or nothing."""
    if not any(call.name in programs("probing") for call in facts.calls(action)):
        return ""
    only_prints_status = "%{http_code}" in action.command
    pattern = f"{_FAILED_REQUEST}|^5\\d\\d$" if only_prints_status else _FAILED_REQUEST
    found = re.search(pattern, action.output[-_OPENING:])
    return found[0] if found else ""


def _only_asks(call: Call) -> bool:
    return call.is_inert or not _QUERIES.isdisjoint(call.operands[:4])


def _migrates(call: Call) -> bool:
    if call.is_inert or call.kinds:
        return False
    words = [call.name, *(word for word in call.operands[:4] if " " not in word)]
    if not _NOT_APPLYING.isdisjoint(re.findall(r"[a-z]+", " ".join(call.args))):
        return False
    is_listed = any(" ".join(pair) in programs("migrating") for pair in pairwise(words))
    return is_listed or any(re.search(_MIGRATE, word) for word in words)


def _deploys(facts: Facts, action: Action) -> bool:
    if action.kind == "other":
        return "deploy" in action.tool.lower() and not re.search(
            "get|list|log", action.tool.lower()
        )
    return any(map(is_deployment, facts.calls(action)))


def is_deployment(call: Call) -> bool:
    if call.is_inert or "--dry-run" in call.line:
        return False
    namespaces = {value for option, value in pairwise(call.args) if option in ("-n", "--namespace")}
    words = [call.name, *[word for word in call.operands if word not in namespaces][:3]]
    is_listed = any(" ".join(words[at : at + 2]) in programs("deploying") for at in range(2))
    return is_listed or any(re.search(r"(?:^|[\W_])deploy(?:$|[\W_])", word) for word in words)
