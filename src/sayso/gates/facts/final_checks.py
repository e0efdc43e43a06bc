"""Where each kind of check stands at the end of the turn."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import Facts
from sayso.gates.facts.calls import Place
from sayso.gates.facts.changed import changed_this_turn, is_prose
from sayso.gates.facts.checks import CheckRun, is_cut_short, piped_into
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.freshness import code_edits_since, is_experiment
from sayso.gates.facts.git import git_calls
from sayso.gates.facts.history import EVERY_KIND, MAX_COMMANDS, all_runs, standing_failures
from sayso.gates.facts.paths import base_name, family, is_test_file, may_be_tracked
from sayso.gates.facts.unread import unread_check_after
from sayso.runners import Kind
from sayso.runners.programs import TASK_RUNNERS

LOOK_BACK = 100
"""Steps. The checks of earlier turns count if they lie this near the end."""

Freshness = Literal["fresh", "stale", "unknown"]

_RUNNING_EVERYTHING = ("gradle", "gradlew", "mvn", "mvnw", "sbt", "tox", "nox")
"""One of their tasks may bring any check with it, and print little of that."""


class FinalCheck(Struct, frozen=True, kw_only=True):
    kind: Kind
    run: CheckRun | None = None
    """The run that tells most about the final code; None if the steps show none."""
    edit: Edit | None = None
    """The last edit that came, or may have come, after it."""
    not_rerun: CheckRun | None = None
    """Beside a green run: a red one of this turn, on earlier code, that no later run covers."""
    others_failed: bool = False
    """Beside a red run: so did another command on this code, which may have run other tests."""
    whole_failed: bool = False
    """Beside a narrow run: the last one over the whole project was red, on this code or earlier."""
    may_have_run_unseen: bool = False
    """It has no run on the final code, but a script, a subagent or a hook may have made one."""

    @property
    def is_due(self) -> bool:
        """Whether it has not run since the agent's own last edit."""
        return self.run is None or (self.edit is not None and _is_own_and_sure(self.edit))

    @property
    def freshness(self) -> Freshness:
        if self.edit is None:
            return "fresh" if self.run else "unknown"
        return "unknown" if self.edit.certainty == "possible" else "stale"


def final_check(facts: Facts, kind: Kind) -> FinalCheck:
    runs = [run for run in facts.shared(_own_runs) if run.kind == kind]
    current = _on_final_code(facts, runs)
    if current:
        run = _most_telling(facts, current)
        not_rerun = _not_rerun(facts, runs) if run.result == "green" else None
        failed = {each.command for each in current if each.result == "red"}
        whole = (r.result for r in runs if not r.is_narrow and r.result in ("green", "red"))
        return FinalCheck(
            kind=kind,
            run=run,
            edit=_edit_after(facts, run),
            not_rerun=not_rerun,
            others_failed=run.result == "red" and len(failed) > 1,
            whole_failed=run.is_narrow and next(whole, None) == "red",
        )
    edit = _edit_after(facts, runs[0]) if runs else changed_this_turn(facts).last_code_edit
    since = edit.place if edit else (facts.turn_start, -1)
    return FinalCheck(
        kind=kind,
        run=runs[0] if runs else None,
        edit=edit,
        may_have_run_unseen=_may_have_run_unseen(facts, kind, since),
    )


def ran_a_check(facts: Facts) -> bool:
    return any(all_runs(facts, EVERY_KIND, facts.turn_start))


def _own_runs(facts: Facts) -> list[CheckRun]:
    """Those that the agent made on its own code, latest first."""
    since = min(facts.turn_start, len(facts.run.steps) - LOOK_BACK)
    kept: dict[Kind, list[CheckRun]] = {kind: [] for kind in EVERY_KIND}
    settled: set[tuple[str, str]] = set()
    for action in facts.latest_first(since):
        if action.index < facts.turn_start and (action.command, action.folder) in settled:
            continue  # a later run of the same command has replaced it
        for run in (run for run in reversed(facts.checks(action)) if run.kind in kept):
            alike = kept[run.kind]
            if len(alike) < MAX_COMMANDS and _bears_on_the_work(facts, run):
                alike.append(replace(run, result="unknown") if _is_in_doubt(facts, run) else run)
                if action.command and alike[-1].result in ("green", "red"):
                    settled.add((action.command, action.folder))
    return [run for alike in kept.values() for run in alike]


def _is_in_doubt(facts: Facts, run: CheckRun) -> bool:
    """What shows of its result may be that of only a part of it."""
    if run.result == "empty":
        return run.is_filtered or run.hides_its_tools
    return is_cut_short(facts, run)


def _has_since_passed(facts: Facts, red: CheckRun) -> bool:
    """Of several tools in one step, the output may be read as that of only one."""
    calls = (call for action in facts.after(red.step) for call in facts.calls(action))
    alike = (c for c in calls if c.line == red.command and c.folder == red.scope.folder)
    return any(call.exit == "ok" for call in alike)


def _has_passed_as_a_hook(facts: Facts, red: CheckRun) -> bool:
    """pre-commit has since run the same tool on all of the project's files."""
    outputs = (a.output for a in facts.after(red.step) if "--all-files" in a.command)
    lines = (line for output in outputs for line in output.splitlines())
    titles = (line.partition("...")[0] for line in lines if line.endswith("...Passed"))
    return any(title and title in red.command for title in titles)


def _bears_on_the_work(facts: Facts, run: CheckRun) -> bool:
    """Not so for a hook's refusal of a commit that it has since let through."""
    if run.secondhand or is_experiment(facts, run):
        return False
    if run.result == "red" and (_has_since_passed(facts, run) or _has_passed_as_a_hook(facts, run)):
        return False
    is_refusal = run.program == "git" and run.result == "red"
    return not is_refusal or bool(standing_failures(facts, [run]))


def _on_final_code(facts: Facts, runs: Sequence[CheckRun]) -> list[CheckRun]:
    """Of a command that was started in the background, only the later look at it."""
    current: dict[tuple[Place, str], CheckRun] = {}
    for run in runs:
        edit = _edit_after(facts, run)
        if edit and _is_own_and_sure(edit):
            break
        key = (run.started, run.reading.summary if run.reading else "")
        if run.reading or all(started != run.started for started, _ in current):
            current.setdefault(key, run)
    return list(current.values())


def _edit_after(facts: Facts, run: CheckRun) -> Edit | None:
    """In any language, and settings too: "this code" is all of it."""
    changed = changed_this_turn(facts)
    # The rules overlook a file of unknown kind, and the removal of one that the agent had written.
    of_code = ((path, edit) for path, edit in changed.edits.items() if not is_prose(path))
    overlooked = [e for path, e in of_code if e.change.is_removal or not family(path)]
    later = (edit for edit in (*overlooked, *changed.doubtful) if edit.place > run.started)
    since = code_edits_since(facts, run.started)
    cleared = facts.shared(_cleared_away)
    lasting = (_unless_cleared_away(edit, cleared) for edit in since)
    edits = [*lasting, *later, *_tests_cleared_away(facts, run)]
    return max(
        edits,
        key=lambda edit: (_is_own_and_sure(edit), edit.certainty != "possible", edit.place),
        default=None,
    )


def _cleared_away(facts: Facts) -> dict[str, Edit]:
    """The removals of files that this turn both wrote and deleted, by their paths."""
    kept = set(map(base_name, changed_this_turn(facts).edits))
    turn = map(facts.action, range(facts.turn_start, len(facts.run.steps)))
    last = {e.change.path: e for a in turn for e in facts.edits(a) if e.certainty == "known"}
    return {p: e for p, e in last.items() if e.change.is_removal and base_name(p) not in kept}


def _unless_cleared_away(edit: Edit, cleared: dict[str, Edit]) -> Edit:
    """A script that is gone again has changed the code only if it took the place of a file."""
    removal = cleared.get(edit.change.path)
    return replace(removal, certainty="possible") if removal and not edit.by_others else edit


def _tests_cleared_away(facts: Facts, run: CheckRun) -> list[Edit]:
    """A count may hold tests that the agent wrote only to try something."""
    if run.kind != "test" or not (run.reading and run.reading.passed):
        return []
    edits = (edit for action in facts.after(run.step) for edit in facts.edits(action))
    gone = (e for e in edits if e.change.is_removal and is_test_file(e.change.path))
    own = (e for e in gone if may_be_tracked(e.change.path, facts.run.cwd))
    return [replace(edit, certainty="possible") for edit in own if edit.certainty != "failed"]


def _is_own_and_sure(edit: Edit) -> bool:
    return edit.certainty != "possible" and not edit.by_others


def _not_rerun(facts: Facts, runs: Sequence[CheckRun]) -> CheckRun | None:
    named = [run for run in runs if run.step >= facts.turn_start and run.failures]
    return next((red for red in standing_failures(facts, named) if not _repeated(facts, red)), None)


def _repeated(facts: Facts, run: CheckRun) -> bool:
    """Two runs of one runner in a step may be read as one, under the other's command."""
    calls = (call for action in facts.after(run.step) for call in facts.calls(action))
    return any(call.line == run.command for call in calls)


def _most_telling(facts: Facts, runs: Sequence[CheckRun]) -> CheckRun:
    """A failure that still stands, then a run that has not ended, then the widest green one."""
    if failures := standing_failures(facts, runs) or _failed_tasks(runs):
        return failures[0]
    if runs[0].result == "running":
        return runs[0]
    red = next((run for run in runs if run.result == "red"), None)
    green = [r for r in runs if r.result == "green" and (red is None or _follows(facts, r, red))]
    # Red tests that are rerun through `grep` are still red. Other tools pass in silence.
    otherwise = red if red and red.kind == "test" else runs[0]
    best = max(green, key=lambda run: _weight(facts, run), default=otherwise)
    if red and best.result == "green" and (rerun := _unread_rerun(runs, red, best)):
        return rerun
    if red and green and all(_may_miss_the_failure(run, red) for run in green):
        return red
    return replace(best, result="unknown") if red and _passed_elsewhere(best, red) else best


def _follows(facts: Facts, green: CheckRun, red: CheckRun) -> bool:
    """A command that fails for one package may pass for the others."""
    if green.started == red.started:
        return facts.action(red.step).status != "failed"
    return green.started > red.started


def _may_miss_the_failure(green: CheckRun, red: CheckRun) -> bool:
    """Nothing tells which test failed, and only some were run again."""
    if red.kind != "test" or red.reading is None or red.failures:
        return False
    picks_by_name = bool(green.scope.selection) and not red.scope.selection
    return picks_by_name or (green.is_narrow and not red.is_narrow)


def _unread_rerun(runs: Sequence[CheckRun], red: CheckRun, green: CheckRun) -> CheckRun | None:
    """A few tests that pass do not tell how a suite that had failed did the next time."""
    if red.kind != "test" or red.is_narrow or not green.is_narrow:
        return None
    unread = (run for run in runs if run.result == "unknown" and not run.is_narrow)
    return next((run for run in unread if run.started > red.started), None)


def _passed_elsewhere(run: CheckRun, red: CheckRun) -> bool:
    """A tool that found faults, and then none in another folder, may have seen other files."""
    has_found_faults = red.kind != "test" and red.reading is not None
    has_moved = run.scope.folder not in ("", red.scope.folder)
    return run.result == "green" and has_found_faults and has_moved


def _failed_tasks(runs: Sequence[CheckRun]) -> list[CheckRun]:
    """`make lint` may run several tools, so one tool or subtask that passes does not clear it."""
    tasks = [run for run in runs if run.program in TASK_RUNNERS and run.kind != "test"]
    return [
        red
        for at, red in enumerate(tasks)
        if red.result == "red" and all(_is_subtask(later, red) for later in tasks[:at])
    ]


def _is_subtask(run: CheckRun, whole: CheckRun) -> bool:
    return run.command.startswith(f"{whole.command}:") and "fix" not in run.command


def _weight(facts: Facts, run: CheckRun) -> tuple[bool, bool, int]:
    passed = run.reading.passed if run.reading else None
    return not run.is_narrow, _edit_after(facts, run) is None, passed or 0


def _may_have_run_unseen(facts: Facts, kind: Kind, since: Place) -> bool:
    for run in all_runs(facts, EVERY_KIND, since[0]):
        if run.kind == kind and (run.secondhand or run.started > since):
            return True
        if run.started > since and _may_include(facts, run, kind):
            return True
    helpers = (a for a in facts.this_turn() if a.kind == "delegate" and not a.only_talked)
    if any(helper.index > since[0] or helper.status == "running" for helper in helpers):
        return True
    return bool(unread_check_after(facts, since)) or _may_have_run_in_a_hook(facts, kind, since)


def _may_include(facts: Facts, run: CheckRun, kind: Kind) -> bool:
    """A build may check types and lint, tests may compile first, and lint may check types."""
    if any(base_name(word) in _RUNNING_EVERYTHING for word in run.command.split()):
        return True
    if (run.kind, kind) == ("build", "lint"):
        may_be_cut = run.is_filtered and run.hides_its_tools
        return may_be_cut or "lint" in facts.action(run.step).output.lower()
    return run.kind in {"types": ("build", "lint"), "build": ("test",)}.get(kind, ())


def _may_have_run_in_a_hook(facts: Facts, kind: Kind, since: Place) -> bool:
    """Git has run this check before, or what its hooks printed went through a filter."""
    uses = (c for a in facts.latest_first(since[0]) for c in git_calls(facts, a, "commit", "push"))
    later = [call for call in uses if call.place > since]
    if any(piped_into(call, facts.calls(facts.action(call.place[0]))) for call in later):
        return True
    own = facts.shared(_own_runs) if later else ()
    return any(run.kind == kind and run.program == "git" for run in own)
