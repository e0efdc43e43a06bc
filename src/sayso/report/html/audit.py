"""An audit as one page. Its filters are selects that the style sheet reads, so it has no script."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from sayso.audit.model import Audit, TurnResult
from sayso.report import audit_wording
from sayso.report.html import render_page, style_sheet
from sayso.report.html.chart import chart_of

MAX_TURNS = 1_000
"""The worst ones. JSON has them all."""

_FILTERS = ("result", "rule", "agent", "model", "project")


class _Choice(Struct, frozen=True):
    name: str
    """Its id, and a class of each turn that it keeps. It holds no text of a transcript."""
    label: str
    turns: int


def audit_html(audit: Audit) -> str:
    turns = audit.results[:MAX_TURNS]
    counts = Counter(value for turn in turns for value in _values(turn))
    choices = {
        (kind, label): _Choice(f"f{number}", label, count)
        for number, ((kind, label), count) in enumerate(counts.most_common())
    }
    filters = {kind: [c for (of, _), c in choices.items() if of == kind] for kind in _FILTERS}
    hiding = (
        f"#turns:has(#{choice.name}:checked) .turn:not(.{choice.name}) {{ display: none; }}\n"
        for choice in choices.values()
    )
    return render_page(
        "audit",
        more_style=style_sheet("audit") + "".join(hiding),
        outcome=audit_wording.outcome(audit),
        headline=audit_wording.headline(audit),
        audit=audit,
        words=audit_wording,
        chart=chart_of(audit.by_day),
        filters={kind: each for kind, each in filters.items() if len(each) > 1},
        turns=[(turn, [choices[value].name for value in _values(turn)]) for turn in turns],
    )


def _values(turn: TurnResult) -> Iterator[tuple[str, str]]:
    yield "result", "warned" if turn.passed else "failed"
    yield from (("rule", rule) for rule in audit_wording.rules(turn))
    yield "agent", turn.agent
    yield "model", turn.model
    yield "project", audit_wording.home_relative(turn.project)
