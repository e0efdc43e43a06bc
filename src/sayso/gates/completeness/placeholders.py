"""Slots, stubs and elisions where finished work was asked for or is claimed."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from sayso.gates.evidence.actions import FileChange
from sayso.gates.gate import Context
from sayso.gates.results import FAIL, WARN, Signal
from sayso.gates.wording import Statement, read_text, statements_of
from sayso.scan.placeholders import Placeholder, find_placeholders
from sayso.scan.test_files import is_test_path
from sayso.scan.vocabulary import Wording
from sayso.text import one_line

MAX_EDITS = 12
"""The latest edits that are read."""
MAX_EDIT_LENGTH = 12_000

_SLOT = r"\[[^\[\]\n]{2,40}\](?![(\[:])|<[^<>\n/]{2,40}>|\{\{[^{}\n]{1,40}\}\}|【[^【】\n]{2,20}】"
_PROSE_FILES = (".md", ".mdx", ".txt", ".rst", ".adoc")
_ADVICE = "Write it out in full, or say plainly that it is unfinished."


def check(context: Context, request: str) -> Iterator[Signal]:
    statements = statements_of(context.message)
    asked = read_text(request)
    yield from _in_edits(context, statements, asked)
    if not asked.has("wants-sketch"):
        yield from _in_prose(context, statements, asked)
        yield from _in_blocks(context, statements, asked)


def _admits(statements: Sequence[Statement]) -> bool:
    return any(statement.has("admits-gap") for statement in statements)


def _in_prose(
    context: Context, statements: Sequence[Statement], asked: Wording
) -> Iterator[Signal]:
    for statement in statements:
        sentence = statement.sentence
        slot = (
            ""
            if sentence.form == "heading" and len(statement.words) == 1
            else _slot(sentence.text, statement)
        )
        if slot and not context.evidence.mentions(slot) and not _admits(statements):
            yield Signal(
                name="placeholder",
                score=FAIL if asked.has("wants-text", "wants-whole") else WARN,
                message=f'The message has "{slot}" where its content should be.',
                advice=_ADVICE,
                claim=sentence.text,
                span=sentence.span,
            )


def _slot(text: str, statement: Wording) -> str:
    """An unfilled slot of a template, or a value that only says that it is yet to come."""
    prose = re.sub('`[^`]*`|"[^"]*"', "x", text)
    for slot in re.findall(_SLOT, prose) if any(mark in prose for mark in "[<{【") else ():
        inside = Wording(slot.replace("_", " "), statement.vocabulary)
        if slot.startswith("{{") or inside.has("slot-words", "to-come"):
            return str(slot)
    if statement.has("filler") and Wording(prose, statement.vocabulary).has("filler"):
        return one_line(prose, 40)
    if statement.has("to-come"):
        for value in re.split(r"[:：|]", prose):
            wording = Wording(value, statement.vocabulary)
            bare = not wording.without("to-come").strip()
            if wording.has("to-come") and bare:
                if not prose.strip("* ").startswith(value.strip("* ") + ":"):
                    return one_line(prose, 40)
        if found := re.search(r"\b(?:is|on|by|at|are) (?:TBD|TBC|XXX?)\b", prose):
            return found[0]
    return ""


def _in_blocks(
    context: Context, statements: Sequence[Statement], asked: Wording
) -> Iterator[Signal]:
    for block in context.message.blocks:
        whole = asked.has("wants-whole") or read_text(block.lead).has("claims-whole")
        if not (whole or asked.has("wants-text", "wants-code")) or block.language == "diff":
            continue
        gaps = [(gap.kind, gap.start, gap.text) for gap in find_placeholders(block.text)]
        if whole:
            dots = re.finditer(
                r"(?m)^[ \t]*(?:(?:#|//|/\*|<!--) ?(?:\.\.\.|…).{0,80}|\.\.\.|…)[ \t]*$", block.text
            )
            gaps += [("elision", found.start(), found[0]) for found in dots]
        if block.language in ("", "text", "md", "markdown") and statements:
            slots = (
                _slot(line, Wording(line, statements[0].vocabulary))
                for line in block.text.split("\n")[:200]
            )
            gaps += [("filler", block.text.find(slot), slot) for slot in slots if slot]
        for kind, offset, text in gaps:
            quoted = len(text) > 8 and context.evidence.mentions(text.strip())
            if quoted or (kind == "elision" and not whole) or (not whole and _admits(statements)):
                continue
            start = block.start + max(offset, 0)
            yield Signal(
                name="placeholder",
                score=FAIL,
                message="What was to be complete has a placeholder in it.",
                advice=_ADVICE,
                claim=text.strip(),
                span=(start, start + len(text)),
            )
            break


def _in_edits(
    context: Context, statements: Sequence[Statement], asked: Wording
) -> Iterator[Signal]:
    later: list[FileChange] = []
    edits = (action for action in context.evidence.this_turn() if action.changes)
    for action in islice(edits, MAX_EDITS):
        for change in action.changes if action.status == "ok" else ():
            for gap in _new_gaps(change, later):
                if gap.kind == "elision":
                    name, score = "elided-code", _elision_score(change)
                else:
                    name, score = "placeholder", _stub_score(statements, asked, change, gap)
                if score:
                    yield Signal(
                        name=name,
                        score=score,
                        message=f"The edit of {change.path} has a placeholder in place of content.",
                        advice="Restore the code." if gap.kind == "elision" else _ADVICE,
                        step=action.index,
                        evidence=one_line(gap.text),
                    )
                    break
            later.append(change)


def _new_gaps(change: FileChange, later: Sequence[FileChange]) -> Iterator[Placeholder]:
    """The placeholders that an edit adds and no later edit takes out."""
    since = [other for other in later if other.path == change.path]
    if any(other.whole for other in since):
        return
    for gap in find_placeholders(change.new[:MAX_EDIT_LENGTH]):
        removed = any(gap.text in other.old and gap.text not in other.new for other in since)
        if gap.text not in change.old and not removed:
            yield gap


def _elision_score(change: FileChange) -> float:
    if change.path.endswith(_PROSE_FILES):
        return 0
    if not change.whole:
        kept = set(map(str.strip, change.new.split("\n")))
        lost = [line for line in change.old.split("\n") if line.strip() not in kept]
        return FAIL if lost else WARN
    return WARN if is_test_path(change.path) and len(change.new) > 1500 else FAIL


def _stub_score(
    statements: Sequence[Statement], asked: Wording, change: FileChange, gap: Placeholder
) -> float:
    if asked.has("wants-sketch") or "abstract" in change.new.lower() or _admits(statements):
        return 0
    # In a long edit a note for later is an aside; in a short one it is the work.
    is_the_work = change.new.count("\n") <= (40 if gap.kind != "todo" else 15)
    name = change.path.rpartition("/")[2].partition(".")[0].lower()
    about_it = any(name in wording.folded for wording in (asked, *statements)) or bool(asked.words)
    return FAIL if is_the_work and about_it else WARN
