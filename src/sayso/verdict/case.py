"""What a judge is shown."""

import json
from typing import Any

from msgspec import Struct

from sayso.change.locating import Span
from sayso.change.masked import MaskedChange, file_header, hunk_text
from sayso.lenses.prompting import data_block, fill, prompt_file
from sayso.scan.secrets import mask
from sayso.store.ledger.records import Tracked
from sayso.text import printable

_PACKAGE = "sayso.verdict"
_DIFF_CHARACTERS = 60_000
_CONTEXT_LINES = 20


class Case(Struct, frozen=True, kw_only=True):
    """It has no field for the author's opinion, the wish to dismiss, or an earlier verdict."""

    place: str
    severity: str
    title: str
    detail: str
    quote: str
    code: str
    diff: str
    run: str


def package(tracked: Tracked, view: MaskedChange) -> Case:
    finding = tracked.finding
    span = Span(finding.line or 1, finding.line or 1)
    lines = view.excerpt(finding.path or "", finding.side, span, _CONTEXT_LINES)
    return Case(
        place=finding.place + (" (removed code)" if finding.side == "old" else ""),
        severity=finding.severity,
        title=finding.title,
        detail=finding.detail,
        quote=finding.quote,
        code="\n".join(f"{line.number:>5} {line.sign} {line.text[:500]}" for line in lines),
        diff=_relevant_diff(tracked, view),
        run=tracked.reproduction,
    )


def first_prompt(case: Case) -> str:
    fields = ("place", "severity", "title", "detail", "quote")
    statement = "\n".join(f"{name}: {text}" for name in fields if (text := getattr(case, name)))
    return fill(
        _PACKAGE,
        "verdict",
        statement=data_block("The statement", mask(statement)),
        code=data_block("The code at that place now", case.code),
        diff=data_block("The change", case.diff),
        run=data_block("A test written for the statement, and what it printed", case.run),
        reply=fill(_PACKAGE, "reply"),
    )


def rebuttal_prompt(rebuttal: str) -> str:
    argument = data_block("The argument", printable(mask(rebuttal)))
    return fill(_PACKAGE, "rebuttal", argument=argument, reply=fill(_PACKAGE, "reply"))


def reply_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(prompt_file(_PACKAGE, "reply.schema.json"))
    return schema


def _relevant_diff(tracked: Tracked, view: MaskedChange) -> str:
    """The hunks nearest the finding first, then the other files', while there is room."""
    finding = tracked.finding
    readable = [file for file in view.change.files if not file.skipped]
    pieces, room = [], _DIFF_CHARACTERS
    for file in sorted(readable, key=lambda file: file.path != finding.path):
        chosen = []
        for hunk in sorted(view.hunks(file), key=lambda h: abs(h.new_start - (finding.line or 0))):
            if len(text := hunk_text(hunk)) <= room:
                chosen.append((hunk.new_start, text))
                room -= len(text)
        if chosen:
            pieces += [file_header(file), *(text for _, text in sorted(chosen))]
    return "".join(pieces)
