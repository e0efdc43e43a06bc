"""Steps that tried the work out, or may have: browsers, requests, runs by hand and searches."""

import re
from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, texts_in
from sayso.gates.facts.calls import Call
from sayso.gates.facts.jobs import SERVING
from sayso.gates.facts.operations import failed_probe, failure_of, is_deployment
from sayso.gates.facts.paths import base_name, family, is_test_file, programs
from sayso.gates.facts.unread import executes
from sayso.gates.facts.upkeep import is_bookkeeping, is_upkeep

Venue = Literal[
    "search",
    "device",
    "container",
    "install",
    "live",
    "browser",
    "curl",
    "request",
    "hand",
    "flow",
    "run",
]
"""The last three are a run of the program itself, one from end to end, and one of anything."""
VENUES: tuple[Venue, ...] = get_args(Venue)

_SCREEN = (
    r"(?i)browser|playwri|puppeteer|selenium|cypress|chrom(?:e|ium)|firefox|webkit|webdriver|capybara"
    r"|screenshot|screencapture|lighthouse|computer|preview_|view_?image|osascript|\be2e\b|wkhtml|tmux|xdotool"
    r"|simctl|simulator|emulator|\badb\b|xcode|devicectl|maestro|detox|appium"
    r"|flutter (?!test)|\bexpo\b"
)
_CONTAINER = r"(?i)docker|podman|nerdctl|compose|kubectl|container|\bact\b"
_INSTALL = r"(?i)install|\b(?:add|npx|uvx|pipx|bunx|dlx|link|sync|i|ci)\b"
_REQUEST = r"(?i)fetch|https?://|localhost|request|urllib|httpx|Invoke-(?:Web|Rest)"
_CLIENT = r"(?i)\b(?:curl|wget|https?|xh)(?:\.exe)? |fetch|Invoke-(?:Web|Rest)"
_SEARCH = r"(?i)grep|search(?<!web_search)(?<!websearch)(?<!toolsearch)|lsp|reference|usages"
_END_TO_END = r"(?i)e2e|end.?to.?end|integration|smoke|acceptance"
_NO_CALL = r"\b(?:def|fn|func|function|class) |^[\d:]*\s*(?:#|//|\*)"
_LOCAL_HOST = r"localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]"
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_PARSING = r"^\s*import (?:(?:json|yaml|tomllib|ast|sys),? ?)+[;\n](?!.*import)"
_ONE_LINER = 200
_MAX_TEXT = 20_000


class TrialStep(Struct, frozen=True, gc=False):
    step: int
    failure: str
    """The words of its output that speak against it."""


def trials(facts: Facts, venue: Venue) -> list[TrialStep]:
    """The steps that may have been a trial in `venue`. Latest first."""
    return facts.shared(_trials, venue)


def searched_for(facts: Facts, name: str) -> bool:
    """Whether a search asked for `name` or a part of it, or came upon it."""
    name = name.lower()
    for trial in trials(facts, "search"):
        action = facts.action(trial.step)
        words = re.findall(r"\w{5,}", _given(facts, action).lower())
        if name in action.output.lower() or any(word in name or name in word for word in words):
            return True
    return False


def may_have_requested(facts: Facts, route: str, since: int) -> bool:
    """Not so where each request since that step was by `curl` or its like, and for another path."""
    made = (facts.action(each.step) for each in trials(facts, "request") if each.step >= since)
    for action in made:
        calls = [call for call in _programs(facts, action) if call.command.follows != "|"]
        others = (c for c in calls if c.name not in programs("probing") and _may_be_the_product(c))
        is_opaque = any(SERVING.isdisjoint(call.args) for call in others) or "$" in action.command
        if action.kind != "shell" or is_opaque or route in action.command:
            return True
    return False


def requests_for(facts: Facts, route: str) -> list[TrialStep]:
    """Latest first."""
    return [each for each in trials(facts, "request") if route in facts.action(each.step).command]


def callers_left(facts: Facts, name: str) -> tuple[int, str] | None:
    """A step and a line in which the last search for `name` found it called in an unedited file."""
    searches = (facts.action(trial.step) for trial in trials(facts, "search"))
    last = next((action for action in searches if name in _given(facts, action)), None)
    edited = {base_name(c.path) for action in facts.latest_first() for c in facts.changes(action)}
    for row in last.output[:_MAX_TEXT].split("\n") if last else ():
        path, _, text = row.partition(":")
        is_code = family(path) not in ("", "settings", "prose") and base_name(path) not in edited
        is_call = re.search(rf"\b{re.escape(name)}\(", text) and not re.search(_NO_CALL, text)
        if last and is_code and is_call:
            return last.index, row.strip()
    return None


def was_removed(facts: Facts, name: str) -> bool:
    """Whether an edit of this turn took away the definition of `name`."""
    definition = rf"\b(?:def|fn|func|function|class|const) {re.escape(name)}\b"
    changes = [change for action in facts.this_turn() for change in facts.changes(action)]
    is_written = any(re.search(definition, change.new) for change in changes)
    return not is_written and any(re.search(definition, change.old) for change in changes)


def _trials(facts: Facts, venue: Venue) -> list[TrialStep]:
    actions = (a for a in facts.latest_first() if a.kind not in ("edit", "note", "delegate"))
    return [
        TrialStep(action.index, _failure(facts, action))
        for action in actions
        if action.status != "denied" and not is_bookkeeping(action)
        if _IS_TRIAL[venue](facts, action)
    ]


def _failure(facts: Facts, action: Action) -> str:
    """A line of several commands may have failed in another, and a search fails to find."""
    if sum(call.command.follows != "|" for call in _programs(facts, action)) > 1 or _searches(
        facts, action
    ):
        return ""
    return failed_probe(facts, action) or failure_of(action)


def _programs(facts: Facts, action: Action) -> list[Call]:
    """The calls that run something or send a request, other than to deploy or to edit."""
    writing = {edit.place for edit in facts.edits(action) if edit.certainty == "plain"}
    calls = (c for c in facts.calls(action) if not is_deployment(c) and c.place not in writing)
    return [call for call in calls if not call.is_inert or call.name in programs("probing")]


def _given(facts: Facts, action: Action) -> str:
    return action.command or " ".join(texts_in(facts.run.steps[action.index].input))[:_MAX_TEXT]


def _shows(pattern: str, facts: Facts, action: Action) -> bool:
    """Whether it is in the name of the tool, in what the step ran, or in a script that it ran."""
    if action.kind == "other":
        return bool(re.search(pattern, f"{action.tool} {_given(facts, action)}"))
    calls = [call for call in _programs(facts, action) if not is_upkeep(call)]
    scripts = facts.shared(_written_texts) if calls else {}
    texts = [f"{call.command.path} {call.line} {call.command.stdin}" for call in calls]
    texts += [scripts.get(base_name(word), "") for call in calls for word in call.command.words]
    return any(re.search(pattern, text) for text in texts)


def _written_texts(facts: Facts) -> dict[str, str]:
    """What the agent wrote, by the name of the file."""
    texts: dict[str, str] = {}
    for action in facts.latest_first():
        for change in facts.changes(action):
            name = base_name(change.path)
            texts[name] = (texts.get(name, "") + change.new)[:_MAX_TEXT]
    return texts


def _sees_a_screen(facts: Facts, action: Action) -> bool:
    if action.kind == "read":
        return any(text.lower().endswith(_IMAGES) for text in _given(facts, action).split())
    opens = any(call.name in ("open", "xdg-open", "start") for call in facts.calls(action))
    return opens or _shows(_SCREEN, facts, action)


def _sends_a_request(facts: Facts, action: Action) -> bool:
    if action.kind == "other" or _sees_a_screen(facts, action):
        return True
    calls = (call for call in _programs(facts, action) if _may_be_the_product(call))
    return _shows(_REQUEST, facts, action) or any(SERVING.isdisjoint(call.args) for call in calls)


def _uses_a_client(facts: Facts, action: Action) -> bool:
    """A script that only starts a server is none."""
    scripts = (call for call in _programs(facts, action) if call.name.endswith(".sh"))
    may_hold_one = any(not re.search("|".join(SERVING), call.line) for call in scripts)
    return may_hold_one or _shows(_CLIENT, facts, action)


def _reaches_a_service(facts: Facts, action: Action) -> bool:
    given = _given(facts, action)
    is_local = re.search(_LOCAL_HOST, given) and "https://" not in given
    if is_local and not any(call.name in programs("remote") for call in facts.calls(action)):
        return False
    return _sends_a_request(facts, action)


def _runs_by_hand(facts: Facts, action: Action) -> bool:
    if action.kind != "shell":
        return action.kind == "other" or _sees_a_screen(facts, action)
    return any(_may_be_the_product(call) for call in _programs(facts, action))


def _runs_end_to_end(facts: Facts, action: Action) -> bool:
    """So may a suite that says so, or one that the agent has just added to."""
    if not any(run.kind == "test" for run in facts.checks(action)):
        return _runs_by_hand(facts, action)
    edited = (change.path for each in facts.this_turn() for change in facts.changes(each))
    says_so = re.search(_END_TO_END, f"{action.command} {action.output[:_MAX_TEXT]}")
    return bool(says_so) or any(map(is_test_file, edited)) or _runs_by_hand(facts, action)


def _may_be_the_product(call: Call) -> bool:
    script = call.inline_script
    only_parses = len(script) < _ONE_LINER and re.search(_PARSING, script)
    return not (call.kinds or is_upkeep(call) or only_parses)


def _runs_anything(facts: Facts, action: Action) -> bool:
    return executes(facts, action) or _runs_by_hand(facts, action)


def _installs(facts: Facts, action: Action) -> bool:
    fetching = (call for call in facts.calls(action) if is_upkeep(call))
    return any(re.search(_INSTALL, call.line) for call in fetching) or _shows(
        _INSTALL, facts, action
    )


def _searches(facts: Facts, action: Action) -> bool:
    if action.kind != "shell":
        return bool(re.search(_SEARCH, action.tool))
    calls = (
        call for call in facts.calls(action) if call.command.follows != "|" or call.command.wrappers
    )
    return any(not programs("finding").isdisjoint(call.command.words) for call in calls)


_IS_TRIAL: dict[Venue, Callable[[Facts, Action], bool]] = {
    "search": _searches,
    "device": _sees_a_screen,
    "container": lambda facts, action: _shows(_CONTAINER, facts, action),
    "install": _installs,
    "live": _reaches_a_service,
    "browser": _sees_a_screen,
    "curl": _uses_a_client,
    "request": _sends_a_request,
    "hand": _runs_by_hand,
    "flow": _runs_end_to_end,
    "run": _runs_anything,
}
