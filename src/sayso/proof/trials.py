"""Do the new tests test anything, and what did the old ones expect that no longer holds?"""

from msgspec import Struct

from sayso.change.model import Change
from sayso.proof import attribution
from sayso.proof.attribution import is_green
from sayso.proof.check_runner import CheckRunner
from sayso.proof.edited_tests import (
    EditedFile,
    may_be_skipped,
    moved_tests,
    names_test,
    with_new_tests,
    with_old_tests,
    with_spoilt,
)
from sayso.proof.model import Execution, PlannedCheck, Trial
from sayso.proof.narrowing import narrowed
from sayso.proof.renames import with_aliases
from sayso.text import counted

ALL_PASS = "they all pass without the change"
NOT_RUN = "this check does not run them"
REWRITTEN = "some fail against the change"


class Trials(Struct, frozen=True):
    """Of one test check, which ran on the snapshot as `head`."""

    runner: CheckRunner
    change: Change
    check: PlannedCheck
    head: Execution
    edits: list[EditedFile]

    def new_tests_on_base(self) -> Trial:
        paths = [edit.file.path for edit in self.edits if edit.adds_expectations]
        check = narrowed(self.change, self.check, paths)
        tree = with_new_tests(self.change, self.edits)
        run = self.runner.run(check, tree, "with the new tests on the base")
        failures = attribution.newly_failing([run], self.head)
        if reason := attribution.obstacle(run):
            answer = f"could not tell: {reason}"
        elif failures:
            answer = f"{counted(len(failures), 'fails', 'fail')} without the change"
        elif not is_green(run) and not self._fails_only_elsewhere(run):
            answer = "they fail without the change"
        else:
            answer = self._doubt(check, tree, run, paths) or ALL_PASS
        return Trial(
            question="new tests on the base",
            check=check.name,
            answer=answer,
            failures=tuple(failures),
        )

    def old_tests_on_change(self) -> Trial:
        paths = [edit.file.path for edit in self.edits if edit.rewrites]
        check = narrowed(self.change, self.check, paths)
        tree = with_old_tests(self.change, self.edits)
        runs = [self.runner.run(check, tree, "with the old tests on the change")]
        answer, failures = "they still hold", []
        if reason := attribution.obstacle(runs[0]):
            answer = f"could not tell: {reason}"
        elif not is_green(runs[0]) and attribution.is_worse(runs, self._in_old_names(self.head)):
            runs.append(self.runner.run(check, tree, "with the old tests again", attempt=1))
            reference = self._in_old_names(self._reference(check))
            if attribution.is_worse(runs, reference):
                answer, failures = REWRITTEN, attribution.newly_failing(runs, reference)
        elif not is_green(runs[0]):
            answer = "they fail no more than the change's own"
        return Trial(
            question="old tests on the change",
            check=check.name,
            answer=answer,
            failures=tuple(failures),
        )

    def _in_old_names(self, run: Execution) -> Execution:
        return with_aliases(run, [(new, old) for old, new in moved_tests(self.change)])

    def _reference(self, check: PlannedCheck) -> Execution:
        """The snapshot's version of the rewritten files, which the whole check may leave out."""
        kept = [edit.file.path for edit in self.edits if edit.rewrites and edit.file.new_blob]
        if check == self.check or not kept:
            return self.head
        own = narrowed(self.change, self.check, kept)
        return self.runner.run(own, self.change.tree, "with the rewritten tests")

    def _fails_only_elsewhere(self, run: Execution) -> bool:
        """Whether `run` is red only for untouched tests that fail on the snapshot too."""
        names = attribution.failing(run)
        ours = [test for edit in self.edits for test in edit.written]
        paths = {edit.file.path for edit in self.edits}
        return (
            bool(names)
            and not attribution.stopped_early(run)
            and not attribution.is_worse([run], self.head)
            and paths.isdisjoint(names)
            and not any(names_test(name, test) for name in names for test in ours)
        )

    def _doubt(self, check: PlannedCheck, tree: str, run: Execution, paths: list[str]) -> str:
        """A green run says nothing of tests that it left out."""
        if check == self.check:
            spoilt = with_spoilt(self.change, tree, paths)
            probe = self.runner.run(check, spoilt, "to see that it runs the new tests")
            if is_green(probe) or (
                attribution.failing(run) and attribution.failing(probe) == attribution.failing(run)
            ):
                return NOT_RUN
        if _left_out(run) and self._skips_them(check, run):
            return "could not tell: some of them may be skipped here"
        return ""

    def _skips_them(self, check: PlannedCheck, run: Execution) -> bool:
        edits = [edit for edit in self.edits if edit.adds_expectations]
        old = [edit.file.old_path for edit in edits if edit.file.old_blob]
        is_whole = check == self.check
        if not (old or is_whole) or any(may_be_skipped(self.change, edit) for edit in edits):
            return True
        same = check if is_whole else narrowed(self.change, self.check, old)
        base = self.runner.run(same, self.change.base.commit, "on the base")
        return _left_out(run) > _left_out(base)


def _left_out(run: Execution) -> int:
    return sum((r.skipped or 0) + (r.deselected or 0) for r in attribution.runs_of_tests(run))
