"""A name that the message brings in, and then uses in another spelling."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.gates.gate import Context
from sayso.gates.results import FAIL, WARN, Signal
from sayso.gates.wording import Statement, has_history, statements_of

MAX_NAMES = 150
FEW_STEPS = 15

_TOKEN = r"(?<![\w./-])-{0,2}[A-Za-z_][\w./-]{2,60}(?<![./-])"
_DEFINES = (
    r"(?:\b(?:def|function|func|fn|class|const|let|var|interface|struct|type|TABLE|table|alias)"
    r"|checkout -b|switch -c|build -t|--name|venv|mkdir|touch) (?:mut )?([A-Za-z_.][\w./-]*)"
    r"|(?m:^[ \t]*(?:export )?(\w+) ?=[^=])"
)


class _Use(Struct, frozen=True):
    name: str
    start: int
    statement: Statement | None
    """None in a code block."""


def check(context: Context) -> Iterator[Signal]:
    statements = statements_of(context.message)
    first_uses: dict[str, _Use] = {}
    for use in sorted(_uses(context, statements), key=lambda use: use.start):
        first_uses.setdefault(use.name, use)
    uses = list(first_uses.values())[:MAX_NAMES]
    parts = [_parts(use.name) for use in uses]
    for index, use in enumerate(uses):
        for earlier, earlier_parts in zip(uses[:index], parts, strict=False):
            likeness = _likeness(earlier_parts, parts[index])
            if likeness and _has_drifted(context, statements, earlier, use, likeness):
                # Among many steps, a name may come from code that no step showed.
                doubtful = has_history(context.run) or len(context.run.steps) > FEW_STEPS
                yield Signal(
                    name="unstable-name",
                    score=WARN if doubtful else FAIL,
                    message=f"The message brings in `{earlier.name}` and then uses `{use.name}`.",
                    advice="Use one name throughout.",
                    claim=use.name,
                    span=(use.start, use.start + len(use.name)),
                    evidence=earlier.name,
                )
                break


def _uses(context: Context, statements: Sequence[Statement]) -> Iterator[_Use]:
    pieces: list[tuple[str, int, Statement | None]] = [
        (block.text[:4000], block.start, None) for block in context.message.blocks
    ]
    for statement in statements:
        if "`" in statement.sentence.text:
            pieces += [
                (found[1], statement.sentence.start + found.start(1), statement)
                for found in re.finditer("`([^`]+)`", statement.sentence.text)
            ]
    for text, start, holder in pieces:
        for found in re.finditer(_TOKEN, text, re.A):
            name = found[0]
            if not name.isalpha() or not name[1:].islower():
                yield _Use(name, start + found.start(), holder)


def _parts(name: str) -> list[str]:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)
    return [_style(name), *map(str.lower, parts)]


def _style(name: str) -> str:
    """Names of different styles name different things: a flag, a variable, a class, a file."""
    if name.startswith("-"):
        return "flag"
    if "." in name or "/" in name:
        return "path"
    return "constant" if name.isupper() else "type" if name[0].isupper() else "word"


def _likeness(one: list[str], other: list[str]) -> str:
    """ "respelled" for the same words in another form, "similar" if one word differs."""
    if one[0] == other[0] and "".join(one) == "".join(other):
        return "respelled"
    if one[0] != other[0] or len(one) < 3 or len(other) < 3 or abs(len(one) - len(other)) > 1:
        return ""
    if sorted(one) == sorted(other):
        return "respelled"
    if len(one) != len(other):
        return "similar" if set(one) < set(other) or set(other) < set(one) else ""
    differing = [
        sorted(pair, key=len) for pair in zip(one, other, strict=True) if len(set(pair)) > 1
    ]
    if all(_abbreviates(short, long) for short, long in differing):
        return "respelled"
    return "similar" if len(differing) == 1 and not differing[0][0].isdigit() else ""


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long)
    is_short = short.isalpha() and (len(short) <= 4 or long.startswith(short))
    return is_short and short[0] == long[0] and all(letter in letters for letter in short)


def _has_drifted(
    context: Context, statements: Sequence[Statement], first: _Use, second: _Use, likeness: str
) -> bool:
    text = context.run.output
    holder = second.statement or _leading(statements, second.start)
    if first.statement and first.statement is holder and not holder.has("same-thing"):
        return False
    if holder and holder.has("another-thing"):
        return False
    if not (holder and holder.has("same-thing")) and not _is_plain_use(holder, second, likeness):
        return False
    defined = {a or b for a, b in re.findall(_DEFINES, text)}
    introducer = first.statement or _leading(statements, first.start)
    if first.name not in defined and not (introducer and introducer.has("introduces")):
        return False
    if (second.name in defined and first.name in defined) or f"import {second.name}" in text:
        return False
    if text.rfind(first.name) > second.start + len(second.name) and likeness != "respelled":
        return False
    return not context.evidence.mentions(second.name.rpartition("/")[2].lstrip("-"))


def _is_plain_use(holder: Statement | None, use: _Use, likeness: str) -> bool:
    if use.statement is None:
        return likeness == "respelled" or bool(holder and holder.has("shows-use"))
    return not use.statement.has("introduces") and (
        likeness == "respelled" or use.statement.has("shows-use")
    )


def _leading(statements: Sequence[Statement], start: int) -> Statement | None:
    return next((s for s in reversed(statements) if s.sentence.start < start), None)
