"""One verification, from the change to its report."""

import contextlib
import hashlib
import threading
import time
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from sayso import memory
from sayso.change.masked import MaskedChange
from sayso.config.settings import VerifySettings
from sayso.gates.results import CheckResult
from sayso.review.briefing import brief_on
from sayso.review.budget import Budget
from sayso.review.calls import Caller
from sayso.review.fixing import Fixer
from sayso.review.lineup import Lineup, choose_fixer, line_up
from sayso.review.model import Review
from sayso.review.prompt import Brief
from sayso.review.reader import Read, Reader
from sayso.review.reuse import ReusingReader
from sayso.review.rounds import Rounds
from sayso.review.tracker import FindingTracker
from sayso.review.tracking import amended
from sayso.store.ledger import Ledger
from sayso.verify.assessment import assess
from sayso.verify.authors import authors_of
from sayso.verify.model import Evidence, Judged, Options, Proven, Report
from sayso.verify.on_record import new_tracker
from sayso.verify.project import Project
from sayso.verify.recording import as_record, record
from sayso.verify.reporting import build_report

Progress = Callable[[str], None]


class Reviewers(msgspec.Struct, frozen=True):
    """Lenses that are reached in some other way than from this process."""

    lineup: Lineup
    read: Read


def verify(
    project: Project,
    options: Options | None = None,
    *,
    progress: Progress = lambda message: None,
    cancel: threading.Event | None = None,
    ledger: Ledger | None = None,
    reviewers: Reviewers | None = None,
) -> Report:
    """Verify `project`'s change; a sweep brings its own `ledger` and `reviewers`."""
    started, change = time.monotonic(), project.change
    with contextlib.ExitStack() as stack:
        # Without files only a secret in the commits is worth recording, and needs a commit.
        may_record = bool(change.files) or change.base.commit != change.git.commit("HEAD")
        ledger = ledger or stack.enter_context(
            Ledger.open(change.git.common_dir, create=may_record)
        )
        job = _Job(project, options or Options(), ledger, progress, cancel or threading.Event())
        evidence = job.gather(reviewers)
        view = evidence.view
        verification = as_record(evidence)
        ledger.save_findings(verification.findings)
        earlier = ledger.verifications(view.change.tree, view.change.base.commit)
        assessment = assess(view, ledger, [verification, *earlier])
        record(ledger, verification, assessment, view)
        report = build_report(evidence, assessment, seconds=time.monotonic() - started)
        raised = {key for each in report.rounds for key in each.keys}
        seen = [finding for finding in report.findings if finding.key in raised]
        memory.remember(view.change, seen, project.settings, ledger)
    return report


class _Job(msgspec.Struct, frozen=True):
    project: Project
    options: Options
    ledger: Ledger
    progress: Progress
    cancel: threading.Event

    @property
    def settings(self) -> VerifySettings:
        return self.options.applied_to(self.project.settings.verify)

    def gather(self, reviewers: Reviewers | None) -> Evidence:
        """Review, prove, and check the agent's claims. Nothing is decided yet."""
        change = self.project.change
        view = MaskedChange(change)
        evidence = Evidence(project=self.project, options=self.options, view=view)
        if not change.files:
            return replace(evidence, check=self._check_claims(None))
        made = self.ledger.verifications(change.tree, change.base.commit)
        goal = self.options.stated_goal
        tracker = new_tracker(view, self.ledger, made, self.settings.fail_on, goal)
        authors = authors_of(change, self.options.author, self.options.transcript)
        lineup = reviewers.lineup if reviewers else self._line_up()
        lineup = lineup.not_left_to(authors, self.settings.rounds)
        budget = Budget(self.settings.budget)
        caller = Caller(self.settings.timeout, budget, self.ledger, self.cancel)
        review = self._review(tracker, lineup, authors, caller, reviewers)
        proven = self._prove(tracker) if self.options.proves else None
        # A sweep's calls are made by its workers, and it keeps no ledger for a ruling.
        judged = self._judge(tracker, caller) if not reviewers else Judged()
        evidence = replace(
            evidence,
            view=tracker.view,
            tracked=tracker.tracked,
            authors=authors,
            review=review,
            judged=judged,
            proven=proven,
            check=self._check_claims(proven),
        )
        if self.options.run is None:
            return evidence
        from sayso.verify.intent import review_intent

        return replace(evidence, intent=review_intent(evidence, lineup, caller, self.progress))

    def _line_up(self) -> Lineup:
        return line_up(self.settings, self.project.change, accepted=self.project.accepted)

    def _review(
        self,
        tracker: FindingTracker,
        lineup: Lineup,
        authors: tuple[str, ...],
        caller: Caller,
        reviewers: Reviewers | None,
    ) -> Review:
        project, settings, options = self.project, self.settings, self.options
        calls_models = bool(settings.rounds and lineup.lenses)
        hints = self._recall(tracker) if calls_models else ()
        brief = self._brief(tracker.view, hints) if calls_models and not reviewers else Brief()
        reader = Reader(caller, brief, _digest(settings), options.fresh)
        read = reviewers.read if reviewers else ReusingReader(reader, tracker, settings.part_bytes)
        fixer = choose_fixer(settings) if settings.auto_fix else None
        review = Rounds(
            settings=settings,
            lineup=lineup,
            tracker=tracker,
            read=read,
            fixer=Fixer(caller, fixer, options.stated_goal, project.accepted) if fixer else None,
            panel=options.panel,
            authors=authors,
            cancel=self.cancel,
            progress=self.progress,
            checkpoint=lambda: self.ledger.save_findings(tracker.tracked),
        ).run()
        for tracked in tracker.tracked:
            if memory.recurs(tracked.finding, hints):
                tracker.update(amended(tracked, recurrence=True))
        return review

    def _recall(self, tracker: FindingTracker) -> tuple[memory.Hint, ...]:
        own = [each.finding for each in tracker.tracked if tracker.view.continues(each.landmarks)]
        return memory.recall(self.project.change, self.project.settings, self.ledger, own)

    def _brief(self, view: MaskedChange, hints: tuple[memory.Hint, ...]) -> Brief:
        shown = memory.for_prompt(hints)
        return replace(
            brief_on(view, self.options.stated_goal),
            hints=tuple(f"{hint.path}: {hint.text}" if hint.path else hint.text for hint in shown),
            wants_reproducers=self.options.proves,
        )

    def _prove(self, tracker: FindingTracker) -> Proven:
        from sayso.verify.proving import Forgetful, Prover

        return Prover(
            tracker=tracker,
            settings=self.project.settings.proof,
            cache=Forgetful(self.ledger) if self.options.fresh else self.ledger,
            cancel=self.cancel,
            progress=self.progress,
            mutate=self.options.mutate,
        ).run(self.options.stated_goal)

    def _judge(self, tracker: FindingTracker, caller: Caller) -> Judged:
        if not self.settings.judge_lone:
            return Judged()
        from sayso.verify.lone_findings import judge_lone

        return judge_lone(self.project, self.options, tracker, caller, self.progress)

    def _check_claims(self, proven: Proven | None) -> CheckResult | None:
        if self.options.run is None:
            return None
        from sayso.gates.pipeline import check_run

        observed, mutants = [], []
        # The agent spoke of its own tree, and not of what a fixer made of it.
        if proven and proven.proof.tree == self.project.change.tree:
            from sayso.verify.proving import failed_checks, observed_mutants

            observed, mutants = failed_checks(proven.proof), observed_mutants(proven.proof)
        return check_run(
            self.options.run, self.project.settings, observed=observed, mutants=mutants
        )


def _digest(settings: VerifySettings) -> str:
    # A run that ran out of budget or time goes on from where it stopped when given more.
    bearing = replace(settings, budget=0, timeout=0, auto_fix=False, fixer=None)
    bearing = replace(bearing, fail_on="any", judge_lone=False)  # these weigh what was found
    return hashlib.sha256(msgspec.json.encode(bearing)).hexdigest()
