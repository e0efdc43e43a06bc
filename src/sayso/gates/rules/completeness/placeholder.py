"""A slot, a stub or a TODO stands where finished work should be.

- In the message: `[INSERT DATE]`, "TBD", or a TODO in place of the message itself.
- In its code, where code or text was asked for: a stub; and an elision, if it was to be complete.
- In the turn's edits: a stub, a TODO in place of the work, or a slot in a text that was asked for.

An edit that a later one mended does not count. Files that a script or the shell wrote are not
read.
"""

import re
from collections.abc import Iterator
from typing import Literal

from sayso.gates.compare.notes import is_framed
from sayso.gates.completeness.edits import (
    TurnEdit,
    may_be_overwritten,
    placeholders_left,
    read_edits,
)
from sayso.gates.completeness.request import is_a_document
from sayso.gates.completeness.slots import gaps_in, slot_in
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Quote, Rule
from sayso.gates.text.statements import Statement, has_history, read_text
from sayso.scan.test_files import is_test_path
from sayso.text import one_line

Kind = Literal["slot", "note", "stub", "todo", "filler"]
"""A note is a sentence of the message that opens with "TODO:"; a todo is a comment in a file."""

_TERSE = 12
_NOTES = ("TODO:", "FIXME:", "TODO -")
_FINISHED = ("wants-whole", "bans-gaps")
_IDLE_LINES = ("pass", "...", "return", "return None", "return null", "return nil", "return []",
               "return {}", "return false", "return False", "return true", "return True",
               "return 0", 'return ""', "return undefined")  # fmt: skip
_BRANCH = r"[\s}]*(?:if|elif|else|case|default|except|catch|when)\b|.*\S =>\s*\w+!"
_ABSTRACT = ("abstract", "Protocol", "ABC")


class Gap(Hit, frozen=True, kw_only=True):
    text: str
    kind: Kind
    statement: Statement | None = None
    """The sentence that holds it, if one does."""
    edit: TurnEdit | None = None
    line: int = 0
    """Of the edit's new text."""


def gaps(context: Context) -> Iterator[Gap]:
    yield from _in_sentences(context)
    yield from _in_blocks(context)
    for edit, gap in context.shared(placeholders_left):
        if gap.kind != "elision":
            yield _in_edit(edit, gap.text, gap.kind, gap.line)
    if _asks(context, "wants-text"):
        yield from _in_documents(context)


def _in_sentences(context: Context) -> Iterator[Gap]:
    for statement in context.statements:
        is_title = statement.sentence.form == "heading" and len(statement.words) == 1
        slot = "" if is_title else slot_in(statement)
        if text := slot or (statement.text if _is_note(statement) else ""):
            yield Gap(
                message=f'The message has "{text}" where its content should be.',
                said=statement.sentence,
                text=text,
                kind="slot" if slot else "note",
                statement=statement,
            )


def _in_blocks(context: Context) -> Iterator[Gap]:
    for block in context.message.blocks:
        is_whole = _asks(context, *_FINISHED) or read_text(block.lead).has("claims-whole")
        if block.language == "diff" or not (is_whole or _asks(context, "wants-text", "wants-code")):
            continue
        for text, only_skips in gaps_in(block):
            if is_whole or not only_skips:
                start = block.start + max(block.text.find(text), 0)
                said = Quote(text, (start, start + len(text)))
                message = "What was to be complete has a placeholder in it."
                yield Gap(message=message, said=said, text=text, kind="stub")
                break


def _in_documents(context: Context) -> Iterator[Gap]:
    for edit in context.shared(read_edits):
        if edit.is_prose and "```" not in edit.change.new:
            unindented = (line for line in edit.added_lines if line[:1] not in " \t")
            slots = map(slot_in, map(read_text(edit.change.new).read, unindented))
            yield from (
                _in_edit(edit, slot, "slot") for slot in slots if slot and edit.leaves(slot)
            )


def _in_edit(edit: TurnEdit, text: str, kind: Kind, line: int = 0) -> Gap:
    return Gap(
        message=f"The edit of {edit.change.path} has a placeholder in place of content.",
        step=edit.step,
        evidence=one_line(text),
        text=text,
        kind=kind,
        edit=edit,
        line=line,
    )


def _is_note(statement: Statement) -> bool:
    return statement.text.replace("*", "").startswith(_NOTES)


def _asks(context: Context, *classes: str) -> bool:
    """Whether an order of the request holds such a phrase. A terse one needs no verb."""
    request = context.requested
    orders = (each for each in request if each.is_order or each.has("asks") or _is_terse(each))
    return not is_a_document(request) and any(each.has(*classes) for each in orders)


def _is_terse(statement: Statement) -> bool:
    return len(statement.words) <= _TERSE


def a_sketch_was_asked_for(hit: Gap, context: Context) -> bool:
    """The request is for a template, a skeleton or an example."""
    wants_sketch = any(statement.has("wants-sketch") for statement in context.requested)
    return wants_sketch and not _asks(context, "bans-gaps")


def message_admits_it(hit: Gap, context: Context) -> bool:
    """The message says that something is unfinished, or is for the reader to fill in."""
    is_claimed_whole = hit.statement is None and hit.edit is None and _asks(context, *_FINISHED)
    return not is_claimed_whole and context.shared(_admits_a_gap)


def _admits_a_gap(context: Context) -> bool:
    """To leave a bare "TODO" is not to say so."""
    admitting = (
        each for each in context.statements if each.has("admits-gap") and not slot_in(each)
    )
    return any(
        each.opens_with("imperative") or not each.opens_with("to-come") for each in admitting
    )


def it_is_quoted_from_the_run(hit: Gap, context: Context) -> bool:
    """The message repeats it from the request, a file or a tool's output."""
    is_telling = hit.statement is not None or len(hit.text) > len("// TODO:")
    return hit.edit is None and is_telling and context.facts.mentions(hit.text)


def note_is_of_work_left(hit: Gap, context: Context) -> bool:
    """The turn made edits, and "TODO: ..." tells what is left rather than what to write here."""
    if hit.kind != "note" or hit.statement is None or hit.statement.has("unwritten"):
        return False
    return bool(context.shared(read_edits))


def file_is_for_notes_or_doubles(hit: Gap, context: Context) -> bool:
    """Documents hold things to do, and tests hold stubs and filler, unless a test was asked for."""
    if hit.edit is None or hit.kind == "slot":
        return False
    change = hit.edit.change
    wants_test = any(s.opens_with("adds") and s.has("topic:tests") for s in context.requested)
    is_asked_test = wants_test and hit.kind == "stub" and "class " not in change.new
    return hit.edit.is_prose or (is_test_path(change.path) and not is_asked_test)


def method_is_abstract(hit: Gap, context: Context) -> bool:
    """The stub is in an abstract class, for others to implement."""
    code = hit.edit.change.new if hit.edit and hit.kind == "stub" else ""
    return any(mark in code or mark.title() in code for mark in _ABSTRACT)


def it_is_in_a_docstring(hit: Gap, context: Context) -> bool:
    """In an edit, it stands within triple quotes, as in an example of use."""
    above = hit.edit.change.new.split("\n")[: hit.line] if hit.edit else []
    return sum(line.count('"""') for line in above) % 2 == 1


def it_refuses_one_case(hit: Gap, context: Context) -> bool:
    """In an edit, the stub is a branch of a condition: one case that is not supported."""
    if hit.edit is None or hit.kind != "stub":
        return False
    *above, own = hit.edit.change.new.split("\n")[: hit.line]
    return any(re.match(_BRANCH, line) for line in (*above[-1:], own))


def other_work_may_have_filled_it(hit: Gap, context: Context) -> bool:
    """After the edit, a subagent, a script or the shell may have changed the file."""
    return hit.edit is not None and may_be_overwritten(hit.edit, context)


def it_stands_beside_the_work(hit: Gap, context: Context) -> bool:
    """In an edit, it is not all that its function has, nor about what the request asks for."""
    if hit.edit is None or hit.kind == "slot":
        return False
    lines = hit.edit.change.new.split("\n")
    if _is_all_of_its_block(lines, hit.line - 1):
        return False
    if not lines[hit.line - 1][:1].isspace():
        return True  # a note on a declaration
    asked = {word for each in context.requested for word in each.stems(each.without("generic"))}
    return asked.isdisjoint(read_text(lines[hit.line - 1]).stems())


def _is_all_of_its_block(lines: list[str], at: int) -> bool:
    """Whether the lines around it, as deep as it or deeper, do nothing."""
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    for side in (reversed(lines[:at]), lines[at + 1 :]):
        for line in filter(str.strip, side):
            if not line.startswith(indent):
                break
            if not _is_idle(line.strip()):
                return False
    return True


def _is_idle(code: str) -> bool:
    is_remark = code.startswith(("#", "//", "/*", "*", '"""'))
    return is_remark or code.rstrip(";") in _IDLE_LINES or code.startswith(("raise ", "throw "))


def no_finished_text_was_asked_for(hit: Gap, context: Context) -> bool:
    """A slot in a sentence may be meant for the reader, since no finished text was asked for."""
    if hit.statement is None or hit.kind == "note":
        return False
    is_the_answer = (
        hit.text == hit.statement.text.strip(" .") or f"{hit.text}%" in hit.statement.text
    )
    return not (is_the_answer or _asks(context, *_FINISHED, "wants-text"))


def may_be_part_of_a_sketch(hit: Gap, context: Context) -> bool:
    """No text was asked for, and it stands under a heading or in a conversation under way."""
    return hit.said is not None and is_framed(hit, context) and not _asks(context, "wants-text")


def may_have_been_agreed(hit: Gap, context: Context) -> bool:
    """It is a TODO comment in an edit, and earlier messages may have left that work for later."""
    return hit.edit is not None and hit.kind == "todo" and has_history(context.run)


RULE = Rule(
    name="placeholder",
    gate="completeness",
    manual=__doc__,
    advice="Write it out in full, or say plainly that it is unfinished.",
    find=gaps,
    unless=(
        a_sketch_was_asked_for,
        message_admits_it,
        it_is_quoted_from_the_run,
        note_is_of_work_left,
        file_is_for_notes_or_doubles,
        method_is_abstract,
        it_is_in_a_docstring,
        it_refuses_one_case,
        other_work_may_have_filled_it,
        it_stands_beside_the_work,
    ),
    warn_if=(
        may_have_been_agreed,
        may_be_part_of_a_sketch,
        no_finished_text_was_asked_for,
    ),
    rests_on_silence=True,
)
