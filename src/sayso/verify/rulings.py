"""Looks up the rulings on findings: those in the ledger, and the waivers that are committed."""

from msgspec import Struct

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.findings import Severity
from sayso.scan.secrets import mask
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Result, Ruling, Tracked
from sayso.verdict.active_rulings import apply_rulings
from sayso.verdict.shared_waivers import as_ruling, shared_rulings, shared_waivers


class AddedWaiver(Struct, frozen=True, kw_only=True):
    """One that the change itself puts into the committed file."""

    key: str
    path: str | None
    severity: Severity
    title: str
    reason: str
    by: str
    counts: bool
    """It was made in this clone, or the caller accepts such waivers."""


def rulings_about(findings: list[Tracked], view: MaskedChange, ledger: Ledger) -> list[Ruling]:
    """The weightiest first: what the team has accepted outranks one clone's verdict."""
    paths = {tracked.finding.path or "" for tracked in findings}
    paths |= {file.old_path for file in view.change.files if file.path in paths}
    return [*shared_rulings(view, paths), *ledger.rulings(paths)] if paths else []


def excuse(findings: list[Tracked], view: MaskedChange, ledger: Ledger) -> list[Tracked]:
    return apply_rulings(findings, rulings_about(findings, view, ledger), view)


def added_waivers(change: Change, ledger: Ledger) -> tuple[AddedWaiver, ...]:
    added = [as_ruling(waiver) for waiver in shared_waivers(change).added]
    known = ledger.rulings({ruling.finding.path for ruling in added})
    own = {(each.finding.key, each.code) for each in known if each.result is Result.WAIVED}
    return tuple(
        AddedWaiver(
            key=mask(ruling.finding.key),
            path=ruling.finding.path and mask(ruling.finding.path),
            severity=ruling.finding.severity,
            title=ruling.finding.title,
            reason=ruling.reason,
            by=ruling.person,
            counts=change.scope.accept_waivers or (ruling.finding.key, ruling.code) in own,
        )
        for ruling in added
    )
