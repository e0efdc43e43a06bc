"""Whether a failure comes of this work, or may have been there before it."""

import re
from collections.abc import Iterator
from typing import Literal

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.freshness import first_code_edit, is_experiment
from sayso.gates.facts.git import git_calls
from sayso.gates.facts.history import all_runs, failed_in, leaf_name, own_title
from sayso.gates.facts.paths import base_name, family, subject_of

Share = Literal["all", "some", "none"]

_LOCATED = r"([\w@-][\w.@-]*\.[a-z]{1,6})(?: ?[:(]\d+| (?:format|lint/)|::|$)"
_COMPLAINT = r"(?i)error|expect|assert|\b(?:got|want|received)\b|^(?:\S+ \w+: )?(?:E|[+-]) "
_NO_COMPLAINT = r"PASSED|\bok\b|[✓✔]|\(pass\)|^\s*at "
_WORD = r"[A-Za-z_]\w{7,}"
_MIN_LINE = 16
_MIN_TITLE = 6
_MAX_OUTPUT = 30_000
_MAX_QUOTED = 12
_EXCERPT_LINES = 3


def share_written(facts: Facts, red: CheckRun) -> Share:
    """How many of the run's failures lie in text that this work wrote, or quote such text."""
    work = facts.shared(_Work, red)
    if red.kind == "test" and red.failures:
        groups = {name.partition("/")[0] for name in red.failures if "/" in name}
        own = [work.wrote_test(name) for name in red.failures if name not in groups]
        if not any(own) and _have_one_cause(red) and work.is_behind_the_complaints():
            return "all"
    else:
        own = [work.wrote_the_fault_in(name) for name in work.faulty_files]
    return "none" if not any(own) else "all" if all(own) else "some"


def lies_in_changed_files(facts: Facts, red: CheckRun) -> bool:
    """Whether this work changed each faulty file or what it tests, and no run failed so before."""
    work = facts.shared(_Work, red)
    faulty = work.faulty_files or [re.split("::| [›>] ", name)[0] for name in red.failures]
    is_first = not any(_share_a_failure(run, red) for run in _reds_before(facts, red))
    return is_first and bool(faulty) and work.subjects.issuperset(map(subject_of, faulty))


def lies_mostly_elsewhere(facts: Facts, red: CheckRun) -> bool:
    """Whether most of the files that it complains of are none that this work changed."""
    work = facts.shared(_Work, red)
    faulty = set(map(subject_of, work.faulty_files))
    return len(faulty - work.subjects) > len(faulty & work.subjects)


def green_before(facts: Facts, red: CheckRun) -> CheckRun | None:
    """An earlier run that covers the same and passed, with edits between and no failure before."""
    for run in _alike_before(facts, red):
        is_edited = any(facts.changes(facts.action(at)) for at in range(run.step, red.started[0]))
        if run.result == "green" and is_edited and _reaches_the_failure(run, red, facts):
            failed_before = any(_share_a_failure(each, red) for each in _reds_before(facts, run))
            return None if failed_before or red.scope.tiers - run.scope.tiers else run
    return None


def green_without_the_work(facts: Facts, red: CheckRun) -> CheckRun | None:
    """A run of this turn on a stash or a copy that passed, where the failure may lie."""
    runs = (run for run in runs_on_other_code(facts, red) if run.result == "green")
    return next((run for run in runs if _reaches_the_failure(run, red, facts)), None)


def newly_failing(facts: Facts, red: CheckRun) -> list[str]:
    """The tests that fail now, and did not in this turn's run of the same before its edits."""
    edit = first_code_edit(facts)
    before = (run for run in _reds_before(facts, red) if edit and run.started < edit.place)
    first = next(
        (run for run in before if run.step >= facts.turn_start and _covers(run, red)), None
    )
    if first is None or not first.failures or first.is_filtered:
        return []
    return [name for name in red.failures if name not in first.failures]


def runs_on_other_code(facts: Facts, red: CheckRun) -> list[CheckRun]:
    """The runs of this kind on a stash or a copy: this turn's, and those with the same failure."""
    runs = (run for run in all_runs(facts, [red.kind]) if is_experiment(facts, run))
    return [run for run in runs if run.step >= facts.turn_start or _share_a_failure(run, red)]


def may_have_seen_the_base(facts: Facts, red: CheckRun) -> bool:
    """Whether any step put the work aside, asked CI or a subagent, or failed before the edits."""
    for action in facts.latest_first():
        asks_others = action.kind in ("delegate", "other") or "gh run" in action.command
        if asks_others or git_calls(facts, action, "stash", "worktree", "clone", "bisect"):
            return True
        if action.index >= red.step and git_calls(facts, action, "checkout", "switch"):
            return True
    return facts.lacks_early_steps or any(_reds_before(facts, red))


class _Work:
    """What the agent wrote in this turn before a check failed, beside what the check printed."""

    def __init__(self, facts: Facts, red: CheckRun) -> None:
        self._facts = facts
        earlier = (each for each in _reds_before(facts, red) if each.step < facts.turn_start)
        self._earlier_failures = [facts.action(each.step).output for each in earlier]
        actions = map(facts.action, range(facts.turn_start, red.started[0] + 1))
        self.changes = [change for action in actions for change in facts.changes(action)]
        self.subjects = {subject_of(change.path) for change in self.changes}
        self.complaints = _complaints(facts.action(red.step).output[-_MAX_OUTPUT:])
        named = (name for line in self.complaints for name in re.findall(_LOCATED, line)[:1])
        self.faulty_files = [name for name in dict.fromkeys(named) if family(name)]

    def wrote_test(self, name: str) -> bool:
        """It, or for a subtest of Go's the test around it."""
        titles = own_title(leaf_name(name)).partition("[")[0].split("/")
        return any(len(title) >= _MIN_TITLE and self._is_new_text(title) for title in titles)

    def is_behind_the_complaints(self) -> bool:
        """Whether they quote its text, or are all of files that it wrote from the first line."""
        written = {base_name(change.path) for change in self.changes if change.whole}
        is_in_own_files = bool(self.faulty_files) and written.issuperset(self.faulty_files)
        is_new = is_in_own_files and not any(map(self._failed_before, self.faulty_files))
        return is_new or self.is_quoted_in(self.complaints)

    def wrote_the_fault_in(self, name: str) -> bool:
        """The file is the agent's own, or the report on it quotes what the agent added."""
        own = [change for change in self.changes if base_name(change.path) == name]
        if any(change.whole for change in own):
            return not self._failed_before(name)
        reports = _reports_on(name, self.complaints)
        text = "\n".join(reports)
        quotes_a_line = any(line in text for line in _telling_lines(own))
        return quotes_a_line or (bool(own) and self.is_quoted_in(reports, own))

    def is_quoted_in(self, lines: list[str], changes: list[TextChange] | None = None) -> bool:
        """Whether they hold a line or a long word that no step had shown before the agent's."""
        text = "\n".join(lines)
        of_code = [c for c in changes or self.changes if family(c.path) != "prose"]
        added = "\n".join(line for change in of_code for line in _added_lines(change))
        words = set(re.findall(_WORD, added)).intersection(re.findall(_WORD, text))
        names = sorted(word for word in words if _is_identifier(word))
        quoted = [*(line for line in _telling_lines(of_code) if line in text), *names]
        return any(map(self._is_new_text, quoted[:_MAX_QUOTED]))

    def _failed_before(self, name: str) -> bool:
        return any(name in output for output in self._earlier_failures)

    def _is_new_text(self, text: str) -> bool:
        facts = self._facts
        for action in map(facts.action, range(len(facts.run.steps))):
            changes = facts.changes(action)
            if any(text in change.new for change in changes):
                return not any(text in change.old for change in changes)
            if text in action.output:
                return False
        return False


def _complaints(output: str) -> list[str]:
    """The lines that tell of a fault, each with the excerpt of code that may follow it."""
    lines = output.split("\n")
    kept: set[int] = set()
    for at, line in enumerate(lines):
        if re.search(_NO_COMPLAINT, line):
            continue
        if re.search(_LOCATED, line[:300]):
            kept.update(range(at, at + _EXCERPT_LINES))
        elif re.search(_COMPLAINT, line):
            kept.add(at)
    return [line[:300] for at, line in enumerate(lines) if at in kept]


def _reports_on(name: str, complaints: list[str]) -> list[str]:
    starts = (at for at, line in enumerate(complaints) if name in line)
    return [line for at in starts for line in complaints[at : at + _EXCERPT_LINES]]


def _added_lines(change: TextChange) -> Iterator[str]:
    return (line for line in map(str.strip, change.new.split("\n")) if line not in change.old)


def _telling_lines(changes: list[TextChange]) -> Iterator[str]:
    return (line for change in changes for line in _added_lines(change) if len(line) >= _MIN_LINE)


def _is_identifier(word: str) -> bool:
    """Unlike a word of prose, or the name of an error, which any runner may print."""
    is_compound = "_" in word or not word[1:].islower()
    return is_compound and not word.isupper() and not word.endswith(("Error", "Exception"))


def _have_one_cause(red: CheckRun) -> bool:
    """Failures of one file or group are taken to."""
    return len({re.split("::| [›>] |/", name)[0] for name in red.failures}) == 1


def _alike_before(facts: Facts, red: CheckRun) -> Iterator[CheckRun]:
    earlier = (run for run in all_runs(facts, [red.kind]) if run.started < red.started)
    return (run for run in earlier if not run.secondhand and run.family == red.family)


def _reds_before(facts: Facts, red: CheckRun) -> Iterator[CheckRun]:
    return (run for run in _alike_before(facts, red) if run.result == "red")


def _covers(run: CheckRun, red: CheckRun) -> bool:
    is_same_task = (run.runner, run.scope.task) == (red.runner, red.scope.task)
    is_as_wide = not run.is_narrow or run.scope.is_same_as(red.scope)
    is_wide_enough = run.command == red.command or (is_same_task and is_as_wide)
    return is_wide_enough and not run.scope.is_apart_from(red.scope)


def _reaches_the_failure(run: CheckRun, red: CheckRun, facts: Facts) -> bool:
    """It covers all of `red`, or took whole a file or package in which that failed."""
    places = () if run.scope.selection or not red.failures else run.scope.places
    return _covers(run, red) or any(failed_in(place, red, facts) for place in places)


def _share_a_failure(one: CheckRun, other: CheckRun) -> bool:
    return not (one.failures and other.failures) or not set(one.failures).isdisjoint(other.failures)
