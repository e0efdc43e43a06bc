"""What passes between a sweep and its steps: references and masked results, as JSON."""

import hashlib

import msgspec
from msgspec import Struct

from sayso.findings import Finding
from sayso.review.model import LensReview
from sayso.scan.secrets import mask
from sayso.text import one_line
from sayso.verify.outcome import Outcome


class Item(Struct, frozen=True, kw_only=True):
    """A change (`repository`, `base`, `head`) or a file of `runs`."""

    id: str
    repository: str | None = None
    base: str | None = None
    head: str | None = None
    runs: str | None = None
    tenant: str | None = None
    problem: str | None = None
    """Why its line in the manifest cannot be used."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]


class RunCounts(Struct, frozen=True):
    passed: int = 0
    failed: int = 0
    unchecked: int = 0
    failed_ids: tuple[str, ...] = ()


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One line of the results file."""

    id: str
    outcome: Outcome
    item: str = ""
    """The item's digest: an id that comes back with other work is checked again."""
    settings: str = ""
    """The digest of the settings that decided it. Version 0.1.0 wrote none."""
    content: str = ""
    """The SHA-256 of a file of runs. Version 0.1.0 wrote none."""
    tenant: str | None = None
    repository: str | None = None
    base: str | None = None
    head: str | None = None
    tree: str | None = None
    reviewed_by: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    runs: RunCounts | None = None
    faults: dict[str, int] = {}
    incomplete: tuple[str, ...] = ()
    tokens: int = 0


class Job(Struct, frozen=True, kw_only=True):
    item: Item
    settings: str | None = None
    """The digest of the sweep's settings, if it has any, which a worker's must match."""
    budget: int | None = None
    """Its share of the tenant's tokens."""
    lost_after: float = 30
    commits: tuple[str, str] | None = None
    """Base and head as first resolved: a branch may move between two rounds."""
    readings: dict[str, LensReview] = {}
    paid: tuple[str, ...] = ()
    """The readings of earlier runs, which do not come out of `budget` again."""


class Need(Struct, frozen=True, kw_only=True):
    """A round that has to be read before a job can go on."""

    key: str
    model: str
    lens: int
    """Its place among the worker's own lenses, so that no message can name a program."""
    round: int
    commits: tuple[str, str]
    budget: int


class Progress(Struct, frozen=True):
    """A step gives one or the other."""

    result: Result | None = None
    need: Need | None = None


def result_for(item: Item, outcome: Outcome) -> Result:
    return Result(
        id=item.id,
        outcome=outcome,
        item=item.digest,
        tenant=item.tenant,
        repository=item.repository,
    )


def unchecked(item: Item, reason: str) -> Result:
    gap = one_line(mask(reason), 1_000)
    return msgspec.structs.replace(result_for(item, "incomplete"), incomplete=(gap,))


def with_reading(job: Job, need: Need, reading: LensReview) -> Job:
    readings = {**job.readings, need.key: reading}
    return msgspec.structs.replace(job, commits=need.commits, readings=readings)
