"""`sayso log` for a person: what happened on each day, a line each."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby

from msgspec import Struct

from sayso.findings import short_id
from sayso.report.rulings import RESULT_WORDS
from sayso.report.style import LONGEST_LINE, paint
from sayso.store.firings import Firing
from sayso.store.ledger.records import Entry
from sayso.text import one_line

_SHADES = {
    **dict.fromkeys(("passed", "dismissed"), "green"),
    **dict.fromkeys(("failed", "blocked", "gave up", "fix required"), "red"),
}
_OUTCOME_WORDS = {"pass": "passed", "fail": "failed", "nothing-to-verify": "no change"}


class _Event(Struct, frozen=True):
    timestamp: str
    source: str
    outcome: str
    id: str
    detail: str

    @property
    def local_time(self) -> datetime:
        return datetime.fromisoformat(self.timestamp).astimezone()


def timeline_text(
    entries: Sequence[Entry], firings: Sequence[Firing], *, limit: int | None, color: bool
) -> str:
    """The last `limit` events, oldest first. Empty if there are none."""
    events = [*map(_of_entry, entries), *map(_of_firing, firings)]
    events = sorted(events, key=lambda event: event.timestamp)[-limit if limit else None :]
    hint = "`sayso show ID` gives one in full." if any(event.id for event in events) else ""
    return "\n\n".join(filter(None, [*_days(events, color), paint(hint, "dim", color)]))


def _days(events: Sequence[_Event], color: bool) -> Iterator[str]:
    width = max((len(event.outcome) for event in events), default=0)
    for day, alike in groupby(events, key=lambda event: event.local_time.date()):
        lines = [paint(f"{day:%A, %Y-%m-%d}", "bold", color)]
        for event in alike:
            cells = (
                paint(f"{event.local_time:%H:%M}", "dim", color),
                f"{one_line(event.source):<7}",
                paint(event.outcome.ljust(width), _SHADES.get(event.outcome, "yellow"), color),
                paint(f"{one_line(event.id):<8}", "cyan", color),
                one_line(event.detail, LONGEST_LINE),
            )
            lines.append(f"  {'  '.join(cells)}".rstrip())
        yield "\n".join(lines)


def _of_firing(firing: Firing) -> _Event:
    detail = firing.receipt or firing.to_person
    if firing.signals:
        first = firing.signals[0]
        detail = f'said "{one_line(first.claim, 80)}": {first.text}' if first.claim else first.text
    outcome = firing.outcome.replace("-", " ")
    return _Event(firing.timestamp, firing.host, outcome, firing.id, detail)


def _of_entry(entry: Entry) -> _Event:
    """The ledger keeps the line itself: `[TAG] name=value | name=value`."""
    rest = entry.line.partition("] ")[2]
    fields = dict(field.partition("=")[::2] for field in rest.split(" | "))
    about = f"{fields.get('severity')} {entry.key}"
    match entry.kind:
        case "verification":
            source, outcome = "verify", _OUTCOME_WORDS.get(fields["outcome"], fields["outcome"])
            models = fields["models"].replace(",", ", ")
            reviewers = "no model" if models == "none" else models
            detail = f"{fields['open']} open, reviewed by {reviewers}"
        case "verdict":
            source, outcome = "judge", RESULT_WORDS[fields["verdict"]]
            detail = f"{about}, at confidence {fields['confidence']}"
        case "waiver":
            source, outcome, detail = "person", "waived", f"{about}: {fields['reason']}"
        case "withdrawal":
            source, outcome, detail = "person", "unwaived", about
        case _:
            source, outcome, detail = "judge", entry.kind, rest
    finding_id = short_id(entry.key) if entry.key else ""
    return _Event(entry.timestamp, source, outcome, finding_id, detail)
