"""What is on record, as `sayso log` and `sayso show` print it."""

import shlex
from collections.abc import Iterator, Sequence

from sayso.findings import Reproducer
from sayso.report import wording
from sayso.report.style import finding_line, paint
from sayso.store.firings import MAX_LISTED, Firing, Remark
from sayso.store.ledger.records import Entry, Tracked
from sayso.text import listed, one_line, printable

_OUTCOME_SHADES = {"passed": "green", "blocked": "red", "gave-up": "red"}


def log_lines(entries: Sequence[Entry], firings: Sequence[Firing]) -> list[str]:
    """Oldest first."""
    timed = [(entry.timestamp, entry.line) for entry in entries]
    timed += ((firing.timestamp, firing_line(firing)) for firing in firings)
    return [line for _, line in sorted(timed, key=lambda each: each[0])]


def firing_line(firing: Firing) -> str:
    names = ",".join(dict.fromkeys(signal.name for signal in firing.signals))
    parts = (
        f"[HOOK] id={firing.id} host={firing.host} outcome={firing.outcome}",
        names and f"signals={names}",
        f"timestamp={firing.timestamp}",
        one_line(firing.receipt or ("" if names else firing.to_person), 400),
    )
    return " ".join(filter(None, parts))


def firing_text(firing: Firing, *, color: bool = False) -> str:
    outcome = paint(firing.outcome.upper(), _OUTCOME_SHADES.get(firing.outcome, "yellow"), color)
    changed = listed(firing.changed, MAX_LISTED)
    receipt = [firing.receipt, changed and f"changed: {changed}"]
    sections = {
        "Receipt": [*filter(None, receipt), *_remarks(firing.checks)],
        "Signals": list(_remarks(firing.signals)),
        "Claims": list(_remarks(firing.claims)),
        "The agent was told": firing.to_agent.splitlines(),
        "You were told": firing.to_person.splitlines(),
        "Transcript": firing.transcript.splitlines(),
    }
    heading = f"{outcome}  {printable(f'{firing.id} · {firing.host} · {firing.timestamp}')}"
    return "\n".join([heading, *_sections(sections, color)])


def finding_text(tracked: Tracked, history: Sequence[Entry], *, color: bool = False) -> str:
    finding = tracked.finding
    facts = (finding.status, wording.sources(finding), f"id {finding.id}", finding.key)
    about = " · ".join(filter(None, facts))
    sections = {
        "Detail": finding.detail.splitlines(),
        "Code": (tracked.code or finding.quote).splitlines(),
        "Fix": finding.suggestion.splitlines(),
        "Note": finding.note.splitlines(),
        "Reproducer": list(_reproducer(finding.reproducer)) if finding.reproducer else [],
        "It printed": tracked.reproduction.splitlines(),
        "Rulings": [entry.line for entry in history],
        "Next": [f"{way}: {command}" for way, command in wording.recourse(finding)],
    }
    return "\n".join([finding_line(finding, color), printable(about), *_sections(sections, color)])


def _reproducer(reproducer: Reproducer) -> Iterator[str]:
    for path, text in reproducer.files.items():
        yield from (f"{path}:", *(f"  {line}" for line in text.splitlines()))
    yield from (f"$ {shlex.join(reproducer.cmd)}", f"expected: {reproducer.expect}")


def _sections(sections: dict[str, list[str]], color: bool) -> Iterator[str]:
    for title, lines in sections.items():
        if lines:
            yield f"\n{paint(title, 'bold', color)}"
            yield from (f"  {printable(line)}".replace("\n", "\n  ").rstrip() for line in lines)


def _remarks(remarks: Sequence[Remark]) -> Iterator[str]:
    for remark in remarks:
        yield f"{remark.standing}: {remark.text}" + (remark.name and f" [{remark.name}]")
        step = "evidence" if remark.step is None else f"step {remark.step + 1}"
        details = (("claim", remark.claim), (step, remark.evidence), ("because", remark.reason))
        yield from (f"  {label}: {text}" for label, text in details if text)
