"""The two steps of a sweep, the same on this machine and on a worker.

`advance` runs the ordinary verification against the readings that a job already has, and stops at
the first that it lacks. `read_round` pays for that one. Neither keeps anything between calls, so
any worker can take any step.
"""

import os
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import msgspec
from msgspec.structs import replace

from sayso.change import Scope, read_change
from sayso.change.masked import MaskedChange
from sayso.change.mirrors import mirror
from sayso.config import Lens
from sayso.errors import CancelledError, SaysoError, SettingsError
from sayso.findings import Finding, Status
from sayso.fleet.model import Job, Need, Progress, Result, result_for, unchecked
from sayso.fleet.operator import Operator
from sayso.fleet.runs import check_runs
from sayso.review.briefing import brief_on
from sayso.review.budget import Budget
from sayso.review.calls import Caller
from sayso.review.lineup import Lineup
from sayso.review.model import LensReview
from sayso.review.parts import Part, portion
from sayso.review.reader import Reader
from sayso.scan.secrets import mask
from sayso.store.ledger import Ledger
from sayso.text import one_line
from sayso.verify.model import Report
from sayso.verify.project import Project
from sayso.verify.verification import Reviewers, verify

# A job's readings and its result together stay under Temporal's 2 MB for one message.
_READINGS_BYTES = 900_000
_FINDINGS_BYTES = 500_000


class _UnreadError(Exception):
    def __init__(self, need: Need) -> None:
        self.need = need


def advance(job: Job, operator: Operator, cancel: threading.Event) -> Progress:
    """The job's result, or the round that it waits for. A bad item is a result too."""
    try:
        _require_usable(job, operator)
        item = job.item
        result = check_runs(item, operator, cancel) if item.runs else _verify(job, operator, cancel)
        return Progress(replace(result, settings=operator.deciding(item)))
    except _UnreadError as unread:
        return Progress(need=unread.need)
    except CancelledError:
        raise
    except Exception as error:  # one item must not stop the rest
        return Progress(unchecked(job.item, _cause(error)))


def read_round(job: Job, need: Need, operator: Operator, cancel: threading.Event) -> LensReview:
    settings = operator.settings.verify
    try:
        _require_usable(job, operator)
        lens = operator.lenses[need.lens]
        if lens.model != need.model:
            raise SettingsError("the workers have different lenses; name them in the settings")
        change = _open(replace(job, commits=need.commits), operator, cancel)[0].change
        if theirs := change.git.files(change.tree, map(os.path.normpath, lens.cmd[:2])):
            raise SettingsError(f"its command would run {min(theirs)} of the swept repository")
        view = MaskedChange(change)
        with Ledger.in_memory() as ledger:
            caller = Caller(settings.timeout, Budget(need.budget), ledger, cancel)
            reader = Reader(caller, brief_on(view), operator.digest)
            reading = reader(view, portion(view, settings.part_bytes).parts, lens, need.round)
    except CancelledError:
        raise
    except Exception as error:
        return LensReview(error=_cause(error))
    return _within(reading, _READINGS_BYTES // (settings.rounds + len(operator.lenses)))


def _require_usable(job: Job, operator: Operator) -> None:
    if job.settings not in (None, operator.digest):
        raise SettingsError(
            "the worker's settings differ from the sweep's; give both the same file"
        )
    if job.item.tenant not in (None, *operator.settings.tenants):
        raise SettingsError(f"unknown tenant {job.item.tenant!r}; name it under [tenants]")


def _open(job: Job, operator: Operator, cancel: threading.Event) -> tuple[Project, tuple[str, str]]:
    item = job.item
    refs = job.commits or (item.base or "", item.head or "")
    git, (base, head) = mirror(item.repository or "", refs, cancel)
    scope = Scope(base=base, head=head, exclude=operator.settings.verify.exclude)
    project = Project(change=read_change(git, scope), settings=operator.settings, accepted=True)
    return project, (base, head)


def _verify(job: Job, operator: Operator, cancel: threading.Event) -> Result:
    project, commits = _open(job, operator, cancel)
    used: dict[str, LensReview] = {}

    def read(view: MaskedChange, parts: tuple[Part, ...], lens: Lens, number: int) -> LensReview:
        place = operator.lenses.index(lens)
        key = f"{view.change.base.commit}/{view.change.tree}/{operator.digest}/{number}/{place}"
        left, table = _tokens_left(job, operator, used)
        if reading := job.readings.get(key):
            used[key] = reading
            refusal = f"the token budget does not cover the next call; raise `budget` under {table}"
            return replace(reading, error=refusal) if reading.out_of_budget else reading
        raise _UnreadError(
            Need(key=key, model=lens.model, lens=place, round=number, commits=commits, budget=left)
        )

    lineup = Lineup(operator.lenses, (), expected=bool(operator.lenses))
    with Ledger.in_memory() as ledger:
        report = verify(project, ledger=ledger, reviewers=Reviewers(lineup, read))
    return replace(
        result_for(job.item, report.outcome),
        base=report.base,
        head=commits[1],
        tree=report.tree,
        reviewed_by=report.reviewed_by,
        findings=report.findings[: _fitting(report.findings, _FINDINGS_BYTES)],
        faults=dict(Counter(_kind(f, report) for f in report.findings if f.status is Status.OPEN)),
        incomplete=tuple(one_line(gap, 1_000) for gap in report.incomplete[:20]),
        tokens=report.usage.tokens,
    )


def _tokens_left(job: Job, operator: Operator, used: dict[str, LensReview]) -> tuple[int, str]:
    """Under the tightest budget, and the table of the settings that sets it."""
    spent = sum(reading.usage.tokens for reading in used.values())
    paid = sum(used[key].usage.tokens for key in job.paid if key in used)
    limits = [(operator.settings.verify.budget, "[verify]")]
    table = f"[tenants.{job.item.tenant}]"
    if job.budget is not None:
        limits.append((job.budget + paid, table))
    # A sweep that was given no settings shares out nothing; a worker's own then cap each item.
    tenant = operator.settings.tenants.get(job.item.tenant or "")
    if tenant and tenant.budget is not None:
        limits.append((tenant.budget, table))
    limit, table = min(limits, key=lambda each: each[0])
    return max(limit - spent, 0), table


def _kind(finding: Finding, report: Report) -> str:
    """A built-in check's rule, or the focus of the first lens that raised it."""
    focuses = (each.focus for each in report.rounds if finding.key in each.keys)
    return finding.rule or one_line(next(focuses, "review"), 40)


def _within(reading: LensReview, limit: int) -> LensReview:
    if len(msgspec.json.encode(reading)) <= limit:
        return reading
    gravest = sorted(reading.findings, key=lambda tracked: tracked.finding.severity.rank)
    kept = tuple(gravest[: _fitting(gravest, limit)])
    error = f"the reply is too large for a sweep; only its {len(kept)} gravest findings are kept"
    return replace(reading, findings=kept, malformed=(), error=error)


def _fitting(values: Sequence[object], limit: int) -> int:
    """How many of `values`, from the first on, fit in `limit` bytes of JSON."""
    totals = accumulate(len(msgspec.json.encode(value)) for value in values)
    return sum(total <= limit for total in totals)


def _cause(error: Exception) -> str:
    known = isinstance(error, SaysoError | OSError)
    return one_line(mask(str(error) if known else f"internal error: {error!r}"), 1_000)
