"""The manual of the rules, for a terminal and as the Markdown of `docs/rules.md`."""

from collections.abc import Sequence
from itertools import groupby

from sayso.findings import BUILTIN
from sayso.gates.track_record import TURNS, Record
from sayso.report.rule_entries import RuleEntry
from sayso.report.style import paint, text_table

_PREFACE = f"""# Rules

`sayso rules --format markdown` writes this page from the rules' own text. A rule of the
gates raises the signal of its name. Its figures count turns among {TURNS:,} real ones;
[Gates](gates.md#real-work) gives the method. A [built-in check](builtin-checks.md) reads a diff,
and its name is the `rule` of its findings."""


def rules_text(entries: Sequence[RuleEntry], *, color: bool = False) -> str:
    rows = [(each.name, each.gate, _effect(each), each.summary) for each in entries]
    table = text_table([("rule", "gate", "it", "when"), *rows], color=color)
    return "\n".join([*table, "", "`sayso rules NAME` shows one in full."])


def entry_text(entry: RuleEntry, *, color: bool = False) -> str:
    group = "built-in check" if entry.gate == BUILTIN else f"{entry.gate} gate"
    title = f"{paint(entry.name, 'bold', color)} ({group}, {_effect(entry)})"
    return "\n\n".join([title, *_paragraphs(entry)])


def entry_markdown(entry: RuleEntry) -> str:
    return "\n\n".join([f"### {entry.name}", *_paragraphs(entry)])


def rules_markdown(entries: Sequence[RuleEntry]) -> str:
    parts = [_PREFACE]
    for gate, grouped in groupby(entries, key=lambda each: each.gate):
        heading = "Built-in checks" if gate == BUILTIN else gate.capitalize()
        parts += [f"## {heading}", *map(entry_markdown, grouped)]
    return "\n\n".join(parts)


def _effect(entry: RuleEntry) -> str:
    if entry.blocks:
        return "blocks"
    return "notes" if entry.gate == BUILTIN else "warns"


def _paragraphs(entry: RuleEntry) -> list[str]:
    softened = "It only warns if:" if entry.record else "It is only a Nit if:"
    guards = {"It is silent if:": entry.silent_if, softened: entry.warns_if}
    lists = (
        "\n".join([title, "", *(f"- {guard.reason} (`{guard.name}`)" for guard in listed)])
        for title, listed in guards.items()
        if listed
    )
    if entry.record:
        ending = [f"The agent is told: {entry.advice}", _record(entry.record, blocks=entry.blocks)]
    else:
        ending = [
            f"Severity: {'up to ' * entry.blocks}{entry.severity}. It suggests: {entry.advice}"
        ]
    return [*filter(None, (entry.summary, entry.description)), *lists, *ending]


def _record(record: Record, *, blocks: bool) -> str:
    if not (record.right or record.wrong or record.warned):
        return "On real turns: it never fired."
    if not (record.right or record.wrong):
        return f"On real turns: it blocked none, and warned on {record.warned}."
    blocked = f"{record.right} rightly and {record.wrong} wrongly"
    if blocks:
        return f"On real turns: it blocked {blocked}, and warned on {record.warned}."
    return f"On real turns: it would have blocked {blocked}, so it only warns."
