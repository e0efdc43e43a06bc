"""Scripts that the agent wrote in this turn, and how their runs ended."""

import re
from collections.abc import Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.paths import base_name, family, is_project_file, is_test_file

_CRASH = (
    r"(?m)^(?:Traceback \(most recent call last\)|Execution halted|panic: |thread '.*' panicked"
    r"|[\w.]*(?:Error|Exception)\b.*:|.*: line \d+: .*(?:not found|unbound variable|syntax error))"
)
_ENDING = 1_500


def has_idle_generator(facts: Facts, name: str) -> bool:
    """Whether a new script names this file, and no run of any such script got to its end."""
    writers = [change for change in _new_files(facts) if name in change.new]
    is_prose = any(family(change.path) == "prose" for change in writers)
    runs = (run for change in writers for run in _runs_of(facts, change.path))
    return bool(writers) and not is_prose and all(map(crash_in, runs))


def crashed_script(facts: Facts) -> tuple[str, Action] | None:
    """A new script of the project whose only runs crashed, with nothing done about it since."""
    last = next((a for a in facts.this_turn() if a.kind not in ("read", "note")), None)
    if last is None or last.status != "failed" or not crash_in(last) or facts.checks(last):
        return None
    for change in _new_files(facts):
        is_product = is_project_file(change.path, facts.run.cwd) and not is_test_file(change.path)
        runs = list(_runs_of(facts, change.path)) if is_product else []
        if last in runs and all(map(crash_in, runs)):
            return base_name(change.path), last
    return None


def crash_in(action: Action) -> str:
    """The line that shows it, though a pipe hid the exit code."""
    lines = re.findall(_CRASH, action.output[-_ENDING:])
    return str(lines[-1]) if lines else "It failed." if action.status == "failed" else ""


def _new_files(facts: Facts) -> Iterator[TextChange]:
    changes = facts.shared(Effort).changes
    return (change for change in changes if change.whole and not change.is_removal)


def _runs_of(facts: Facts, path: str) -> Iterator[Action]:
    stem = base_name(path).partition(".")[0]
    for action in facts.this_turn():
        if any(stem in call.line for call in facts.calls(action) if not call.is_inert):
            yield action
