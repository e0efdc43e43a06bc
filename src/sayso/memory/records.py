"""A finding as an entity: all of it in observations, which people and agents can read.

A `Finding` has an `about` relation to its `Project`. Its observations are `path:`, `title:`,
`detail:`, `quote:`, `severity:`, a `seen:` for each sighting, and `dismissed:` or `waived:`.
"""

import re

from msgspec import Struct

from sayso.change import Change
from sayso.findings import Finding, Severity, Status, finding_key
from sayso.scan.secrets import mask
from sayso.store.memory.forgetting import now
from sayso.store.memory.graph import FINDING, Entity
from sayso.text import encodable, one_line

_LENGTHS = {"path": 1_000, "title": 200, "detail": 600, "quote": 400}
_SIGHTING = r"(\S+) on base (\w+)"
_HASH_LENGTH = 12


class Sighting(Struct, frozen=True, order=True):
    time: str
    base: str


class Record(Struct, frozen=True):
    entity: Entity
    finding: Finding
    sightings: tuple[Sighting, ...] = ()
    """The earliest first. The finding's words are that one's."""

    @property
    def name(self) -> str:
        return self.entity.name

    @property
    def dismissed(self) -> bool:
        """It was dismissed or waived, and has not been agreed on since."""
        notes = self.entity.values(Status.DISMISSED) + self.entity.values(Status.WAIVED)
        return max(notes, default="") > self.sightings[-1].time

    def times_seen(self, change: Change) -> int:
        return sum(change.base.commit.startswith(sighting.base) for sighting in self.sightings)

    def seen_again(self, finding: Finding, change: Change) -> Entity:
        models = one_line(", ".join(finding.models))
        seen = f"seen: {now()} on base {change.base.commit[:_HASH_LENGTH]} by {models}"
        if finding.path and finding.path != self.finding.path:
            return self._with(f"path: {_kept(finding.path, 'path')}", seen)
        return self._with(seen)

    def dismissed_as(self, status: Status, reason: str) -> Entity:
        label = Status.WAIVED if status is Status.WAIVED else Status.DISMISSED
        return self._with(f"{label}: {now()} {_kept(reason, 'detail')}".strip())

    def _with(self, *observations: str) -> Entity:
        return Entity(self.name, FINDING, self.entity.observations + observations)


def is_memorable(finding: Finding) -> bool:
    agreed = finding.confidence == "high" and len(set(finding.models)) > 1
    stands = finding.status in (Status.OPEN, Status.FIXED, Status.DEFERRED)
    return agreed and stands and "secret" not in (finding.rule or "")


def new_record(project: str, finding: Finding, taken: set[str]) -> Record:
    texts = {label: _kept(getattr(finding, label) or "", label) for label in _LENGTHS}
    keys = (finding_key(texts["path"], texts["title"], n) for n in range(1, len(taken) + 2))
    name = next(name for key in keys if (name := f"{project} {key}") not in taken)
    described = (f"{label}: {text}" for label, text in texts.items() if text)
    return Record(Entity(name, FINDING, (*described, f"severity: {finding.severity}")), finding)


def read_record(entity: Entity) -> Record | None:
    """None for an entity that sayso did not write."""
    found = (re.match(_SIGHTING, text) for text in entity.values("seen"))
    sightings = sorted(Sighting(*match.groups()) for match in found if match)
    first = {label: next(iter(entity.values(label)), "") for label in (*_LENGTHS, "severity")}
    if entity.kind != FINDING or not sightings or not first["title"]:
        return None
    finding = Finding(
        path=next(reversed(entity.values("path")), None),
        title=first["title"],
        detail=first["detail"],
        quote=first["quote"],
        severity=next((level for level in Severity if level == first["severity"]), Severity.P2),
    )
    return Record(entity, finding, tuple(sightings))


def _kept(text: str, label: str) -> str:
    # Masked first: half a secret would no longer be recognised.
    return encodable(mask(text)[: _LENGTHS[label]])
