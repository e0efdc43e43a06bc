"""What the ledger says: the standing of the present change, and each lens's record."""

from collections.abc import Iterator, Sequence

import msgspec

from sayso.findings import Status
from sayso.report.style import dollars, finding_line, outcome_word, paint, text_table
from sayso.report.wording import added_waiver, recourse_line
from sayso.store.hook_activity import HookActivity
from sayso.store.ledger.records import LensStats
from sayso.text import counted, one_line, utc_timestamp
from sayso.verify.status import ChangeStatus


def status_text(standing: ChangeStatus, hook: HookActivity | None, *, color: bool = False) -> str:
    return "\n".join([*_standing(standing, color), paint(_hook(hook), "dim", color)])


def stats_rows(stats: Sequence[LensStats]) -> list[list[str]]:
    counts = ("calls", "errors", "findings", "agreed", "fixed", "dismissed", "waived", "tokens")
    rows = [
        [
            lens.model,
            *(f"{getattr(lens, name):,}" for name in counts),
            dollars(lens.cost_usd),
            f"{lens.seconds:,.0f} s",
        ]
        for lens in stats
    ]
    return [["lens", *counts, "cost", "time"], *rows]


def _standing(standing: ChangeStatus, color: bool) -> Iterator[str]:
    since = one_line(f"since {standing.base[:8]} ({standing.base_label})")
    since += f" up to {standing.head[:8]}" if standing.head else ""
    if standing.outcome == "nothing-to-verify":
        yield f"nothing to verify: no change {since}"
        return
    word = outcome_word(standing.outcome, color)
    if standing.outcome == "unverified":
        command = "sayso verify --prove" if standing.needs_proof else "sayso verify"
        advice = f"run `{command}`" + (" with the same --head or --pr" if standing.head else "")
        yield f"{word}  the change {since} has no verification as it stands; {advice}"
    elif standing.verified_at is None:
        yield f"{word}  the commits {since}"
    else:
        by = one_line(", ".join(standing.reviewed_by)) or "the built-in checks only"
        yield f"{word}  the change {since}: verified at {standing.verified_at} by {by}"
    if not standing.claims_hold:
        yield "The agent's message did not hold."
    yield from _proof(standing, color)
    yield from (f"Not checked: {one_line(gap, 1_000)}" for gap in standing.incomplete)
    for finding in standing.findings:
        if finding.status is not Status.DEFERRED:
            trail = one_line(f"{finding.status} · id {finding.id} · {finding.key}")
            yield f"{finding_line(finding, color)}\n    {paint(trail, 'dim', color)}"
            if finding.note and finding.status is Status.OPEN:
                yield f"    {one_line(finding.note, 1_000)}"
            if ways := recourse_line(finding):
                yield f"    {paint(ways, 'dim', color)}"
    for waiver in standing.waivers:
        yield f"Adds a waiver: {one_line(added_waiver(waiver), 4_000)}"
    yield from (f"Note: {one_line(note, 1_000)}" for note in standing.notes)


def _proof(standing: ChangeStatus, color: bool) -> Iterator[str]:
    if bytes(standing.proof) == b"null":
        return
    from sayso.proof.model import Proof
    from sayso.report.proof import check_rows, proof_remarks

    proof = msgspec.json.decode(standing.proof, type=Proof)
    if rows := check_rows(proof):
        yield from text_table(rows, color=color)
    yield from (f"{label}: {one_line(text, 1_000)}" for label, text in proof_remarks(proof))


def _hook(hook: HookActivity | None) -> str:
    if hook is None:
        return "The agent hook has never fired here; `sayso install HOST` sets it up."
    when = utc_timestamp(hook.last_fired)
    last = one_line(f"{hook.last_host}, {hook.last_outcome} {hook.last_error}")
    claims, blocks = counted(hook.claims_checked, "claim"), counted(hook.blocks, "time")
    return (
        f"The agent hook last fired at {when} ({last}). In {counted(hook.fired, 'turn')} it has "
        f"checked {claims} and blocked {blocks}."
    )
