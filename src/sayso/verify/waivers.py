"""Edits the work tree's file of shared waivers, and withdraws waivers."""

import contextlib
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from sayso.change import Git
from sayso.change.git import MAX_FILE_BYTES
from sayso.change.masked import MaskedChange
from sayso.change.skipping import WAIVERS_FILE
from sayso.errors import InputError, SaysoError
from sayso.findings import Status, short_id
from sayso.review.tracking import amended
from sayso.store.ledger import Ledger
from sayso.store.ledger.records import Ruling, Tracked
from sayso.text import decode, read_bytes, utc_timestamp
from sayso.verdict import log_lines
from sayso.verdict.active_rulings import concerns, summary
from sayso.verdict.shared_waivers import as_ruling, as_waiver
from sayso.verdict.waiver_file import Waiver, edited, parse_waivers
from sayso.verify.project import open_project
from sayso.verify.subjects import findings_named, likeliest_meant, scope_of
from sayso.writing.saving import save

_SHORTEST_ID = 4


class Withdrawal(Struct, frozen=True):
    keys: tuple[str, ...]
    audit: tuple[str, ...]
    edited_file: bool


def share_waiver(ruling: Ruling, view: MaskedChange) -> None:
    """Write `ruling` to the work tree's file, in place of an earlier waiver of the same code."""
    git, new = view.change.git, as_waiver(ruling, view)

    def is_replaced(old: Waiver) -> bool:
        return (old.key, old.code, old.surroundings) == (new.key, new.code, new.surroundings)

    _write(git, edited(_text(git), is_replaced, new))


def waived_findings(git: Git, name: str) -> list[Tracked]:
    """Those with this key or short id in the work tree's file, which a fresh clone has too."""
    return [
        Tracked(
            finding=replace(each.finding, status=Status.WAIVED, note=summary(each)), code=each.code
        )
        for each in map(as_ruling, parse_waivers(_text(git)))
        if _is_named(each, name)
    ]


def unwaive(git: Git, ledger: Ledger, name: str, person: str, config: str | None) -> Withdrawal:
    """Withdraw each waiver of this finding, from the ledger and from the work tree's file."""
    text, own = _text(git), ledger.waivers()
    shared = {waiver: as_ruling(waiver) for waiver in parse_waivers(text)}
    everything = [*own.values(), *shared.values()]
    if len(keys := sorted({r.finding.key for r in everything if _is_named(r, name)})) > 1:
        raise InputError(f"the id {name!r} fits several waivers: {', '.join(keys)}")
    found = findings_named(ledger, name)
    covers = _covers(found, git, ledger, config)
    meant = [ruling for ruling in everything if _is_named(ruling, name) or covers(ruling)]
    if not meant:
        raise InputError(f"no waiver in the ledger or in {WAIVERS_FILE} is about {name!r}")
    edits_file = any(ruling.shared for ruling in meant)
    timestamp = utc_timestamp()
    lines = {r.finding.key: log_lines.withdrawal_line(r, person, timestamp) for r in meant}
    with ledger.transaction():
        ledger.withdraw([number for number, ruling in own.items() if ruling in meant], lines)
        waived = (each for each in reversed(found) if each.finding.status is Status.WAIVED)
        ledger.save_findings(amended(each, status=Status.OPEN, note="") for each in waived)
        if edits_file:
            _write(git, edited(text, lambda waiver: shared[waiver] in meant))
    return Withdrawal(tuple(lines), tuple(lines.values()), edits_file)


def _is_named(ruling: Ruling, name: str) -> bool:
    key, name = ruling.finding.key, name.strip()
    return name == key or (len(name) >= _SHORTEST_ID and short_id(key).startswith(name.lower()))


def _covers(
    found: list[Tracked], git: Git, ledger: Ledger, config: str | None
) -> Callable[[Ruling], bool]:
    """In other words than it was waived in, a finding has another key than its waiver."""
    if found:
        tracked = likeliest_meant(found, git)
        with contextlib.suppress(SaysoError):  # with its change gone, the name alone must do
            project = open_project(git.root, scope_of(tracked, git, ledger), config=config)
            view = MaskedChange(project.change)
            return lambda ruling: concerns(ruling, tracked, view)
    return lambda ruling: False


def _text(git: Git) -> str:
    path = git.root / WAIVERS_FILE
    if path.is_symlink():
        raise InputError(f"{WAIVERS_FILE} is a symbolic link, which other clones cannot follow")
    return decode(read_bytes(path, limit=MAX_FILE_BYTES)) if path.exists() else ""


def _write(git: Git, text: str) -> None:
    save(str(git.root / WAIVERS_FILE), text.encode())
