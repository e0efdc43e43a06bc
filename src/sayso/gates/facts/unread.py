"""Steps in which a check may have run, in a way that sayso cannot read."""

import re
from collections.abc import Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call, Place
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.freshness import last_code_edit
from sayso.gates.facts.jobs import SERVING, logs_opened, step_behind
from sayso.gates.facts.paths import base_name, family
from sayso.runners.programs import TASK_RUNNERS

_CHECKING = (
    r"test|check|verif|valid|spec|lint|repro|diagnos|\b(?:ci|qa|act|make|just|all|gate\w*|exec\w*)\b"
    r"|\.(?:sh|ps1)\b|pre-?(?:commit|push|flight)"
)
_GOOD_RESULT = r"\b(?:pass(?:e[sd]|ing)?|ok|green|succe(?:ss\w*|eded)|0 fail\w*)\b|✓|✔|✅"
_STARTS_A_CHECK = r"subprocess|os\.system|child_process|spawn|pytest|unittest|\btest_\w+\(|doctest"
_HOOK_OUTPUT = (
    r"(?i)husky|lint-staged|lefthook|pre-(?:commit|push)|running (?:\w+ )?(?:check|test|task)"
    r"|\[STARTED\]|\.{8}(?:\(no files to check\))?(?:Passed|Skipped)|(?m:^> \S+@\d)"
)
_OF_TESTS = r"(?i)\b(?:\w*test|tests|specs?|jest|mocha|passed|\d+ pass\w*|pass: \d+)\b(?![./_-]\w)"
_OF_OTHER_CHECKS = (
    r"(?i)lint|clippy|check|\btypes?\b|tsc|build|format|fmt|hook|husky|pre-commit|\bCI\b"
)
_GITS_OWN_LINE = r"(?m)^(?:\[\S+ (?:\S+ )?[0-9a-f]{7,}\] | (?:\w+ mode|rename) |.* -> ).*"
_VERDICT_OF_A_HOOK = r"(?<=\.{3})Passed$"
"""pre-commit ends each line so. The hook's name tells whether it runs tests."""
_LOGS = (".log", ".output")
_MAX_REPORT = 20_000


def unread_check_after(facts: Facts, place: Place, kind: str = "") -> Action | None:
    """The last script, subagent or unknown runner that may have run a check since `place`."""
    return next(_unread_checks(facts, place, kind), None)


def unread_reruns(facts: Facts, place: Place, kind: str) -> Iterator[Action]:
    """Those steps that may have run again a check that the project is known to have."""
    return (each for each in _unread_checks(facts, place, kind) if _may_repeat(facts, each, kind))


def unread_counts(facts: Facts, place: Place) -> Iterator[Action]:
    """Those steps that may have told how many tests ran: a silent task gives no number."""
    unread = _unread_checks(facts, place, "test")
    return (each for each in unread if not is_in_sight(each) or _speaks_of_tests(each))


def unknown_program_after(facts: Facts, place: Place) -> Call | None:
    """The last program since `place` that is no known check. Any may be a compiler."""
    calls = (
        call for action in facts.latest_first(place[0]) for call in reversed(facts.calls(action))
    )
    unknown = filter(_is_unknown_program, calls)
    return next((call for call in unknown if call.place > place and not call.inline_script), None)


def last_unrun_edit(facts: Facts, *, lint_counts: bool = True) -> Edit | None:
    """The last edit of code, if nothing was run after it."""
    edit = last_code_edit(facts)
    for action in facts.latest_first(edit.step) if edit else ():
        kinds = {run.kind for run in facts.checks(action)}
        only_lints = bool(kinds) and "test" not in kinds
        if executes(facts, action) and (lint_counts or not only_lints):
            return None
    return edit


def scripts_on_the_final_code(facts: Facts) -> Iterator[Action]:
    """The steps since the last edit of code, or in this turn, that ran something and no check."""
    edit = last_code_edit(facts)
    since = facts.latest_first(edit.step if edit else facts.turn_start)
    return (action for action in since if executes(facts, action) and not facts.checks(action))


def made_a_script_to_run(facts: Facts, edit: Edit) -> bool:
    """Whether the edit wrote a new file, which a later command ran as a program."""
    calls = (call for action in facts.latest_first(edit.step) for call in facts.calls(action))
    scripts = (word for call in calls if _is_unknown_program(call) for word in call.operands[:1])
    return not edit.change.old and base_name(edit.change.path) in map(base_name, scripts)


def executes(facts: Facts, action: Action) -> bool:
    """Whether the step ran anything, beyond looking at files and moving them."""
    if action.kind in ("edit", "read", "note") or action.status == "denied" or action.only_talked:
        return False
    calls = facts.calls(action)
    return action.kind != "shell" or any(_runs_something(c) or c.name == "curl" for c in calls)


def _unread_checks(facts: Facts, place: Place, kind: str) -> Iterator[Action]:
    unread = (each for each in facts.latest_first(place[0]) if _may_check(facts, each, place))
    return (each for each in unread if kind != "test" or _may_run_tests(facts, each))


def _may_repeat(facts: Facts, action: Action, kind: str) -> bool:
    """A check leaves a word in the output or a subagent's report, unless a task sums it up."""
    origin = step_behind(facts, action)
    is_out_of_sight = action.status == "running" or action.output_missing
    if is_out_of_sight or origin.kind not in ("shell", "delegate") or not action.output.strip():
        return True
    if not facts.checks(action) and any(map(_starts_a_task, facts.calls(origin))):
        return True
    if kind == "test":
        return _speaks_of_tests(action)
    return bool(re.search(_OF_OTHER_CHECKS, f"{origin.command} {action.output[-_MAX_REPORT:]}"))


def is_in_sight(action: Action) -> bool:
    """Whether it is a command that has ended, and whose output is there."""
    return action.kind == "shell" and action.status != "running" and not action.output_missing


def _starts_a_task(call: Call) -> bool:
    """`mise exec` and `pnpm exec` start no task of the project's, but the program after them."""
    words = [call.name, *call.operands]
    launched = words[2:] if call.name in TASK_RUNNERS and words[1:2] == ["exec"] else words
    is_a_shell_script = any(word.endswith(".sh") for word in launched[:2])
    return is_a_shell_script or not TASK_RUNNERS.isdisjoint(map(base_name, launched[:1]))


def _speaks_of_tests(action: Action) -> bool:
    told = re.sub(f"{_GITS_OWN_LINE}|{_VERDICT_OF_A_HOOK}", "", action.output[-_MAX_REPORT:])
    return bool(re.search(_OF_TESTS, told))


def _runs_something(call: Call) -> bool:
    return not call.is_inert and "install" not in call.args[:2]


def _is_unknown_program(call: Call) -> bool:
    return _runs_something(call) and not call.kinds


def _may_check(facts: Facts, action: Action, since: Place) -> bool:
    if _shows_running_job(facts, action):
        return True
    if action.kind in ("edit", "read", "note") or action.status == "denied" or action.only_talked:
        return False
    if action.kind == "other":
        return bool(re.search(_CHECKING, action.tool.replace("_", " ").lower()))
    if action.kind == "poll" and facts.checks(action):
        return False
    if action.kind != "shell":
        return action.status == "running" or action.output_missing or _tells_of_success(action)
    calls = (call for call in facts.calls(action) if call.place > since and not call.kinds)
    return any(_looks_like_check(call, action) for call in calls)


def _may_run_tests(facts: Facts, action: Action) -> bool:
    """A commit's hooks and a server's log say so when they do. Anything else may, in silence."""
    origin = step_behind(facts, action)
    calls = facts.calls(origin)
    own = [call for call in calls if _is_unknown_program(call)]
    is_serving = origin is not action and all(not SERVING.isdisjoint(c.args) for c in own)
    asks_ci = any(call.name == "gh" and _looks_like_check(call, action) for call in calls)
    if origin.kind != "shell" or (own and not is_serving) or asks_ci:
        return True
    return _speaks_of_tests(action)


def _shows_running_job(facts: Facts, action: Action) -> bool:
    """A server or a watcher builds and tests again by itself, and says so in its log."""
    is_log = action.kind == "poll" or any(n.endswith(_LOGS) for n in logs_opened(facts, action))
    origin = step_behind(facts, action) if is_log else action
    is_plain_script = origin is not action and not any(_may_watch(c) for c in facts.calls(origin))
    return is_log and not is_plain_script and not facts.checks(action)


def _may_watch(call: Call) -> bool:
    is_script = any(family(word) for word in call.args[:1]) and not re.search(_CHECKING, call.line)
    return not call.is_inert and not is_script


def _tells_of_success(action: Action) -> bool:
    return bool(re.search(_GOOD_RESULT, action.output[-_MAX_REPORT:].lower()))


def _looks_like_check(call: Call, action: Action) -> bool:
    if call.name == "gh":
        asks_for_checks = "checks" in call.args or "CheckRollup" in call.line
        return asks_for_checks or call.args[:1] == ("run",) or "check-runs" in call.line
    if call.name == "git":
        runs_hooks = not {"commit", "push"}.isdisjoint(call.args)
        return runs_hooks and bool(re.search(_HOOK_OUTPUT, action.output[:_MAX_REPORT]))
    if not _runs_something(call):
        return False
    if script := call.inline_script:
        return bool(re.search(_STARTS_A_CHECK, script))
    words = (word for word in call.command.words[:4] if " " not in word and word[:1] != "-")
    named = " ".join(words).replace("_", " ")
    return bool(re.search(_CHECKING, named.lower())) or _tells_of_success(action)
