"""Each part of a request, and whether the turn shows that it was delivered."""

from msgspec import Struct

from sayso.gates.completeness.request import Item, asked_items
from sayso.gates.completeness.traces import DOCUMENTS, Marks, Traces, marks_of
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import base_name, family
from sayso.gates.facts.printed import given_text
from sayso.gates.gate import Context
from sayso.gates.text.statements import Passage
from sayso.scan.test_files import is_test_path
from sayso.scan.vocabulary import tokens

MAX_PARTS = 7
"""More make a checklist of how to work, not of what to hand in."""

_BARE_FILES = ("makefile", "dockerfile")
_TEST_CODE = ("assert", "#[test]", "expect(", ">>> ")


class Deliverable(Struct, frozen=True):
    item: Item
    marks: Marks
    """Those that no other part has."""
    is_delivered: bool
    needs_an_edit: bool = False
    """It asks for a new test or for an addition to a file, and no edit of the turn is that."""


def read_deliverables(context: Context) -> list[Deliverable]:
    """None for a request of one part, and none for a plan."""
    items = asked_items(context.requested)
    if not 1 < len(items) <= MAX_PARTS:
        return []
    all_marks = [marks_of(item.text) for item in items]
    deliverables = []
    for at, (item, marks) in enumerate(zip(items, all_marks, strict=True)):
        own = marks.without([*all_marks[:at], *all_marks[at + 1 :]])
        if _lacks_its_edit(item.text, context):
            deliverables.append(Deliverable(item, own, is_delivered=False, needs_an_edit=True))
        elif _may_be_repaired(item, at, own, context) or _has_trace(item, own or marks, context):
            deliverables.append(Deliverable(item, own, is_delivered=True))
        elif own:
            deliverables.append(Deliverable(item, own, is_delivered=False))
    return deliverables


def changes_of_turn(context: Context) -> list[TextChange]:
    facts = context.facts
    return [change for action in facts.this_turn() for change in facts.changes(action)]


def _has_trace(item: Item, marks: Marks, context: Context) -> bool:
    changed = (base_name(change.path) for change in context.shared(changes_of_turn))
    if any(name.lower() in item.text.words for name in changed):
        return True
    traces = context.shared(Traces)
    figures = [word for word in item.text.words if word.replace(".", "").isdigit() and word[1:]]
    for seen in traces.everywhere(with_reads=item.verb.has("looks")):
        if marks.show_in(seen) or any(figure in word for figure in figures for word in seen.words):
            return True
    return not traces.printed_for(marks).isdisjoint(tokens(context.run.output))


def _may_be_repaired(item: Item, place: int, marks: Marks, context: Context) -> bool:
    """An edit does not name the fault that it repairs, so any edit may be the one."""
    is_repair = item.text.has("repairs") or (
        item.verb.has("repairs") and item.text.opens_with("articles")
    )
    has_an_edit = len(context.shared(changes_of_turn)) > place
    return is_repair and has_an_edit and marks.topics.isdisjoint(DOCUMENTS)


def _lacks_its_edit(item: Passage, context: Context) -> bool:
    changes = context.shared(changes_of_turn)
    if not changes or not item.has("adds"):
        return False
    if _wants_a_test(item) and not any(map(_may_be_a_test, changes)):
        return True
    name = _target_file(item)
    given = (given_text(context.facts, action) for action in context.facts.this_turn())
    return bool(name) and not any(name in text.lower() for text in (context.run.output, *given))


def _wants_a_test(item: Passage) -> bool:
    end = min((start for start, _ in item.spans("purpose")), default=len(item.folded))
    return not item.has("runs") and any(start < end for start, _ in item.spans("topic:tests"))


def _may_be_a_test(change: TextChange) -> bool:
    return is_test_path(change.path) or any(mark in change.new for mark in _TEST_CODE)


def _target_file(item: Passage) -> str:
    """The `f` of "add ... to `f`" and of "create `f`"."""
    *before, name = item.words
    is_file = bool(family(name)) or name in _BARE_FILES or f" .{name}" in item.text
    is_target = len(before) == 1 or "to" in before[-2:]
    return base_name(name) if is_file and is_target else ""
