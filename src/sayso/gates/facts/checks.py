"""The checks that one step ran: which, over what scope, and with what result."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call, Place, chained_after, read_calls
from sayso.gates.facts.jobs import ended_badly, ended_well, logs_opened
from sayso.gates.facts.paths import family_of_program, programs
from sayso.gates.facts.scope import Scope, read_scope
from sayso.runners import Kind, Reading, could_not_start, kinds_of, read_output
from sayso.runners.programs import TASK_RUNNERS

if TYPE_CHECKING:
    from sayso.gates.facts import Facts

Result = Literal["green", "red", "empty", "unknown", "hidden", "denied", "running", "unstarted"]
"""Empty: no test ran. Hidden: both its output and its exit code were thrown away."""

# Task runners and hooks echo what they start, which is all that shows of a silent tool.
_ECHOED = r"(?m)^(?:\[[^\]\n]{1,40}\] )?[$>] (\w.{0,200})"
_NO_NEWS = r"(?:[$>] .*|\(Bash completed with no output\))?"
_AN_ERROR = r"\b(?:[Ee]rror|ERROR)(?::| occurred)|ELIFECYCLE|exited with code [1-9]|\b[Ff]ailed\b"
_LAUNCHER_ERROR = (
    r"mise ERROR |g?make: \*\*\* |npm (?:error|ERR!) |error: script |\W?ELIFECYCLE\b|rake aborted!"
)
_WARNING = r"(?m)(?:^|\d: )warning: .*"
_LISTED = (" PASSED", "--- PASS", " ... ok")
_PASSED_TITLE = r"(?m)^ *(?:[✓✔]|ok \d+ -) (.+?)(?: \([\d.]+ ?ms\))?$"
_MAX_ECHOED = 20_000
_MAX_QUOTED_WORDS = 8
_HEAD_LINES = 10
_WITHOUT_TOTAL = ("go", "cargo", "dotnet", "maven")
_WITHOUT_SUMMARY: dict[Result, str] = {
    "green": "exited with 0",
    "red": "failed",
    "empty": "ran no test",
    "unknown": "shows no result that sayso can read",
    "hidden": "had its output and exit code discarded",
    "denied": "was not allowed to run",
    "running": "was still running",
    "unstarted": "could not start",
}


class CheckRun(Struct, frozen=True, kw_only=True, gc=False):
    step: int
    """The step that shows its result."""
    started: Place
    """The edits before this place are in the code that it ran on."""
    kind: Kind
    result: Result
    command: str
    """The one command of the step that ran it, where that can be told."""
    reading: Reading | None = None
    scope: Scope = Scope()
    secondhand: bool = False
    """It was read in a log or a report, so nothing tells which code it ran on."""
    is_filtered: bool = False
    """Its output went through a program that may have dropped lines."""

    @property
    def program(self) -> str:
        return self.command.partition(" ")[0]

    @property
    def runner(self) -> str:
        return self.reading.runner if self.reading else ""

    @property
    def family(self) -> str:
        """The programming language that it checks, where that is known."""
        return family_of_program(self.runner) or family_of_program(self.program)

    @property
    def is_narrow(self) -> bool:
        return self.scope.is_narrow or bool(self.reading and self.reading.deselected)

    @property
    def is_settled(self) -> bool:
        """Whether it ran to its end, as far as anything shows."""
        return self.result in ("green", "red", "unknown")

    @property
    def prints_no_total(self) -> bool:
        """Its runner gives a count for each package or binary."""
        return self.runner.partition(" ")[0] in _WITHOUT_TOTAL

    @property
    def may_lack_parts(self) -> bool:
        """A filter, or a later look at its output, may have missed some of those counts."""
        return self.prints_no_total and (self.is_filtered or self.step != self.started[0])

    @property
    def hides_its_tools(self) -> bool:
        """`make lint` may well be ruff, and a commit's hook may run anything."""
        return self.secondhand or self.program in (*TASK_RUNNERS, "git") or ".sh" in self.program

    @property
    def is_named_ci(self) -> bool:
        """As `make ci` and `npm run test:ci` are."""
        return "ci" in re.split("[ :/]", self.command)

    @property
    def failures(self) -> tuple[str, ...]:
        return self.reading.failures if self.reading else ()

    def quote(self) -> str:
        words = self.command.split()
        shown = " ".join(words[:_MAX_QUOTED_WORDS]) + " …" * (len(words) > _MAX_QUOTED_WORDS)
        name = f"`{shown}`" if words else "the output"
        if self.reading and self.reading.summary:
            failures = ", ".join(self.failures[:3])
            return f"{name}: {self.reading.summary.strip('= ')}" + (failures and f" ({failures})")
        return f"{name} {_WITHOUT_SUMMARY[self.result]}"


def read_checks(facts: "Facts", action: Action, origin: Action) -> tuple[CheckRun, ...]:
    """`origin` is the step whose command printed the output of `action`."""
    if not _may_show_a_check(facts, action, origin):
        return ()
    calls = facts.calls(origin)
    if action.kind == "poll" and origin is not action and ended_well(action):
        calls = read_calls(replace(origin, status="ok", has_exit_code=True))
    readings = read_output(action.output, origin.command)
    read = list(_from_readings(action, origin, calls, readings))
    shown = {run.kind for run in read}
    unreached = _unreached(read, calls) if action.status == "failed" else set()
    silent = [
        _run(action, call, kind, _silent_result(action, call, calls, read), calls)
        for call in calls
        for kind in sorted(call.kinds - shown)
        if call.place not in unreached
    ]
    known = shown | {run.kind for run in silent}
    runs = [*_echoed(action, origin, known), *silent, *read]
    if known == {"build"} and all(run.result == "green" for run in runs):
        runs = [_after_its_last_stage(run, action, calls) for run in runs]
    return tuple(sorted(runs, key=lambda run: run.started))


def first_warning(facts: "Facts", run: CheckRun) -> str:
    """The run's own word on its warnings, or nothing if it printed none."""
    if run.reading and run.reading.warnings:
        return run.reading.summary
    found = re.search(_WARNING, facts.action(run.step).output) if run.kind == "build" else None
    return found[0] if found else ""


def is_cut_short(facts: "Facts", run: CheckRun) -> bool:
    """Whether `head` dropped the end of a green run's output, with no total before the cut."""
    if run.result != "green" or not run.is_filtered or (run.reading and run.reading.passed):
        return False
    calls = facts.calls(facts.action(run.started[0]))
    following = calls[run.started[1] + 1 : run.started[1] + 2]
    limits = [re.search(r"\d{1,9}", call.line) for call in following if call.name == "head"]
    lines = facts.action(run.step).output.strip().count("\n") + 1
    return any(lines >= (int(limit[0]) if limit else _HEAD_LINES) for limit in limits)


def lists_its_tests(facts: "Facts", run: CheckRun) -> bool:
    """Whether its whole output shows, and names each test that passed."""
    output = facts.action(run.step).output
    return not run.is_filtered and any(mark in output for mark in _LISTED)


def passed_titles(facts: "Facts", run: CheckRun) -> list[str]:
    return re.findall(_PASSED_TITLE, facts.action(run.step).output[-_MAX_ECHOED:])


def _may_show_a_check(facts: "Facts", action: Action, origin: Action) -> bool:
    if action.kind == "edit" or action.only_talked:
        return False
    if origin is not action or logs_opened(facts, action):
        return True
    if action.kind == "shell":
        return any(not call.is_inert or _relays_checks(call) for call in facts.calls(action))
    return action.kind != "read"


def _relays_checks(call: Call) -> bool:
    """Git runs hooks, and `gh` shows the logs of CI."""
    runs_hooks = call.name == "git" and not {"commit", "push", "merge"}.isdisjoint(call.args)
    return runs_hooks or (call.name == "gh" and call.args[:1] == ("run",))


def _from_readings(
    action: Action, origin: Action, calls: Sequence[Call], readings: Sequence[Reading]
) -> Iterator[CheckRun]:
    """Each reading goes to the command that names its kind, or else to one that could run it."""
    able = [call for call in calls if not call.is_inert or call.name == "git"]
    able.sort(key=lambda call: (not call.is_inert, bool(call.kinds)))
    for kind in dict.fromkeys(reading.kind for reading in readings):
        alike = [reading for reading in readings if reading.kind == kind]
        naming = [call for call in calls if kind in call.kinds]
        for number, reading in enumerate(alike):
            result: Result = "empty" if reading.ran_nothing else "green" if reading.ok else "red"
            if naming:
                call = naming[number] if len(naming) == len(alike) else _widest(naming)
                yield _run(action, call, kind, result, calls, reading)
                continue
            yield CheckRun(
                step=action.index,
                started=able[-1].place if able else (origin.index, 0),
                kind=kind,
                result=result,
                command=able[-1].line if able else origin.command.strip().partition("\n")[0],
                reading=reading,
                scope=Scope(folder=able[-1].folder if able else ""),
                secondhand=not able,
            )


def _after_its_last_stage(build: CheckRun, action: Action, calls: Sequence[Call]) -> CheckRun:
    """One stage of a build may tell of its success before the next one fails."""
    call = next((call for call in calls if call.place == build.started), None)
    if (call and call.exit == "ok") or not re.search(_AN_ERROR, action.output):
        return build
    has_failed = call is not None and call.exit == "failed" and call.kinds == {"build"}
    return replace(build, result="red" if has_failed else "unknown", reading=None)


def _widest(calls: Sequence[Call]) -> Call:
    return min(reversed(calls), key=lambda call: read_scope(call).is_narrow)


def _unreached(read: Sequence[CheckRun], calls: Sequence[Call]) -> set[Place]:
    """The commands after the one that failed in `lint && test`."""
    red = next((run for run in read if run.result == "red" and not run.secondhand), None)
    return {call.place for call in chained_after(calls[red.started[1]], calls)} if red else set()


def _silent_result(
    action: Action, call: Call, calls: Sequence[Call], read: Sequence[CheckRun]
) -> Result:
    """The result of a check that printed no summary of its own."""
    if action.status in ("denied", "running"):
        return action.status
    if call.place[0] != action.index and action.kind != "poll":
        return "unknown"  # a saved log has no exit code
    if call.exit != "ok" and _could_not_start(action, call, calls):
        return "unstarted"
    # Tests that ran have printed something, and what seems to follow them may have come before.
    is_quiet = "test" not in call.kinds or call.command.writes
    reached = {run.started for run in read if is_quiet}
    if call.exit == "ok" or any(other.place in reached for other in chained_after(call, calls)):
        return "green"
    if call.exit == "failed" or ended_badly(action):
        return "red" if all(run.result == "green" for run in read) else "unknown"
    if piped_into(call, calls) in ("head", "tail") and _is_alone(call, calls):
        return _by_last_words(action.output, call)
    is_discarded = call.command.status_hidden and "/dev/null" in call.command.writes
    return "hidden" if is_discarded and not action.output.strip() else "unknown"


def _by_last_words(output: str, call: Call) -> Result:
    """A pipe hides the exit code. Linters and compilers say nothing when all is well."""
    said = [line for line in output.split("\n") if not re.fullmatch(_NO_NEWS, line.strip())]
    if not said:
        return "unknown" if "test" in call.kinds or call.command.writes else "green"
    return "red" if any(re.match(_LAUNCHER_ERROR, line) for line in said[-3:]) else "unknown"


def _is_alone(call: Call, calls: Sequence[Call]) -> bool:
    return all(other is call or other.is_inert for other in calls)


def piped_into(call: Call, calls: Sequence[Call]) -> str:
    following = calls[call.place[1] + 1 : call.place[1] + 2]
    return next((other.name for other in following if other.command.follows == "|"), "")


def _could_not_start(action: Action, call: Call, calls: Sequence[Call]) -> bool:
    """The line that says so must be about this command, or no other may have been missing."""
    line = could_not_start(action.output)
    if line is None:
        return False
    names = (*call.command.wrappers, *call.command.words)
    return _is_alone(call, calls) or not set(names).isdisjoint(re.findall(r"[\w:./-]*\w", line))


def _run(
    action: Action,
    call: Call,
    kind: Kind,
    result: Result,
    calls: Sequence[Call],
    reading: Reading | None = None,
) -> CheckRun:
    filter_ = piped_into(call, calls)
    return CheckRun(
        step=action.index,
        started=call.place,
        kind=kind,
        # The lines of the tests that did run may be among those that a filter dropped.
        result="unknown" if result == "empty" and filter_ in ("grep", "rg") else result,
        command=call.line,
        reading=reading,
        scope=read_scope(call),
        is_filtered=filter_ in programs("filtering"),
    )


def _echoed(action: Action, origin: Action, known: set[Kind]) -> Iterator[CheckRun]:
    for line in re.findall(_ECHOED, action.output[-_MAX_ECHOED:]):
        for kind in sorted(kinds_of(line) - known - {"test"}):
            yield CheckRun(
                step=action.index,
                started=(origin.index, len(origin.command)),
                kind=kind,
                result="unknown",
                command=line,
                secondhand=not origin.command,
            )
