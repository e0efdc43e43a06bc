"""Waivers that are committed: which of them count for a change, and as what rulings.

One that the change removes, or that stands in a broken file, counts only in the clone that made it.
"""

import datetime
import functools
import hashlib

from msgspec import Struct
from msgspec.structs import replace

from sayso.change import Change, Git
from sayso.change.locating import squeeze
from sayso.change.masked import MaskedChange, Side
from sayso.change.skipping import WAIVERS_FILE
from sayso.errors import InputError
from sayso.findings import BUILTIN, Finding, Severity, short_id
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Ground, Result, Ruling
from sayso.text import encodable, one_line
from sayso.verdict.log_lines import waiver_line
from sayso.verdict.waiver_file import Waiver, parse_waivers


class SharedWaivers(Struct, frozen=True):
    kept: tuple[Waiver, ...] = ()
    """The base has them, and the change leaves them as they are."""
    added: tuple[Waiver, ...] = ()
    """The change's own, new or edited."""
    fault: str = ""
    """Why the snapshot's file cannot be read."""


def shared_waivers(change: Change) -> SharedWaivers:
    present, fault = _read(change.git, change.tree)
    known = set(_read(change.git, change.base.commit)[0]) if present else set()
    return SharedWaivers(
        kept=tuple(waiver for waiver in present if waiver in known),
        added=tuple(waiver for waiver in present if waiver not in known),
        fault=fault,
    )


def shared_rulings(view: MaskedChange, paths: set[str]) -> list[Ruling]:
    """Those about `paths` that count: a change does not waive its own findings."""
    shared = shared_waivers(view.change)
    counted = (*shared.kept, *(shared.added if view.change.scope.accept_waivers else ()))
    near = (waiver for waiver in counted if waiver.path in paths)
    return [as_ruling(w) for w in near if not w.digest or w.digest == _digest(w.path, w.side, view)]


def as_ruling(waiver: Waiver) -> Ruling:
    code = "\n".join(waiver.code)
    finding = Finding(
        key=waiver.key,
        id=short_id(waiver.key),
        path=waiver.path or None,
        severity=Severity(waiver.severity),
        title=mask(waiver.title),
        detail=mask(waiver.detail),
        quote=code,
        models=(BUILTIN,) if waiver.rule else (),
        rule=waiver.rule or None,
        side=waiver.side,
    )
    ground = Ground(waiver.path, code, waiver.side, waiver.surroundings, waiver.secrets_digest)
    ruling = Ruling(
        result=Result.WAIVED,
        finding=finding,
        code=code,
        grounds=() if waiver.digest else (ground,),
        timestamp=f"{waiver.date}T00:00:00Z",
        reason=one_line(mask(waiver.reason), 2_000),
        surroundings=waiver.surroundings,
        other_titles=waiver.other_titles,
        person=one_line(mask(waiver.by)),
        shared=True,
    )
    return replace(ruling, audit=waiver_line(ruling))


def as_waiver(ruling: Ruling, view: MaskedChange) -> Waiver:
    finding, path = ruling.finding, ruling.finding.path or ""
    if ruling.code_changed:
        raise InputError("the code of this finding has changed; verify again before you share it")
    quoted = next((each for each in ruling.grounds if each.code == ruling.code != ""), None)
    return Waiver(
        key=finding.key,
        severity=finding.severity.value,
        title=finding.title,
        reason=ruling.reason,
        by=encodable(ruling.person),
        date=datetime.date.fromisoformat(ruling.timestamp[:10]),
        path=path,
        rule=finding.rule or "",
        side=finding.side,
        code=tuple(ruling.code.split("\n")) if ruling.code else (),
        digest="" if quoted else _digest(path, finding.side, view),
        detail=finding.detail,
        other_titles=ruling.other_titles,
        surroundings=ruling.surroundings,
        secrets_digest=quoted.secrets_digest if quoted else "",
    )


def _digest(path: str, side: Side, view: MaskedChange) -> str:
    """Else one waiver of a broken check would cover each later change that breaks it."""
    listing = view.listing(view.present_name(path), side) if path else None
    if listing is None:
        return view.fingerprint
    return hashlib.sha256(squeeze("".join(listing.lines)).encode(errors="replace")).hexdigest()[:32]


@functools.lru_cache(maxsize=16)
def _read(git: Git, tree: str) -> tuple[tuple[Waiver, ...], str]:
    """The waivers in `tree`, or why there are none."""
    if not git.sizes([f"{tree}:{WAIVERS_FILE}"]):
        return (), ""
    if (text := git.text(tree, WAIVERS_FILE)) is None:
        return (), f"{WAIVERS_FILE}: it is no text, or larger than 8 MiB"
    try:
        return parse_waivers(text), ""
    except InputError as error:
        return (), str(error)
