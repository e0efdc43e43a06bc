"""A part of the request is neither delivered nor said to be left out.

"Fix the rounding, update the README and bump the version", and neither the steps nor the message
show anything of a version. Or "suggest five names", and the reply lists three.

Only orders that list several things are read, and questions after plain values. A part counts as
delivered if any of its words shows in a step or in the message: whether it was done well is not
seen. A request of over 4,000 characters or seven parts is taken for a plan, and is not read.
"""

import re
from collections.abc import Iterator

from sayso.gates.completeness.admissions import owns_up
from sayso.gates.completeness.deliverables import Deliverable, changes_of_turn, read_deliverables
from sayso.gates.completeness.request import asked_count, is_a_document
from sayso.gates.completeness.traces import DOCUMENTS, Traces
from sayso.gates.facts.printed import outputs
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import has_history

MAX_PLAIN_PART = 14
"""Words. A longer part explains, and its topic may be only an aside."""
MAX_BARE_VALUE = 16
"""Characters."""

_VALUE = r"`([^`]{1,80})`|(\d+(?:\.\d+)*)"
_UNDELIVERED = "Part of the request is neither delivered nor said to be left out."


class Undelivered(Hit, frozen=True, kw_only=True):
    part: Deliverable | None = None
    """None where too few things are listed."""


def undelivered_parts(context: Context) -> Iterator[Undelivered]:
    for part in context.shared(read_deliverables):
        if not part.is_delivered:
            yield Undelivered(message=_UNDELIVERED, evidence=part.item.text.text, part=part)
    listed = len({each.line for each in context.message.sentences if each.form == "item"})
    if 1 < listed < (asked := asked_count(context.requested)):
        evidence = f"{asked} were asked for, and {listed} are listed"
        yield Undelivered(message=_UNDELIVERED, evidence=evidence)


def message_owns_up(hit: Undelivered, context: Context) -> bool:
    """The message says that something is left out or could not be done, or it asks back."""
    return context.shared(owns_up)


def more_may_stand_outside_the_list(hit: Undelivered, context: Context) -> bool:
    """Too few things are listed, but the reply also has sections, a table or code."""
    forms = {sentence.form for sentence in context.message.sentences}
    return hit.part is None and bool(context.message.blocks or forms & {"heading", "row"})


def request_is_a_document(hit: Undelivered, context: Context) -> bool:
    """The request has sections or over ten sentences: it is a plan, or holds pasted text."""
    return is_a_document(context.requested)


def most_parts_left_no_trace(hit: Undelivered, context: Context) -> bool:
    """Most parts show nowhere, so the work was done in other words or the list is no order."""
    parts = context.shared(read_deliverables)
    delivered = sum(part.is_delivered for part in parts)
    return hit.part is not None and (not delivered or len(parts) - delivered > delivered + 1)


def unseen_work_may_have_done_it(hit: Undelivered, context: Context) -> bool:
    """A subagent or a script worked in this turn, and no step shows all that it did."""
    facts = context.facts
    edits = (edit for action in facts.this_turn() for edit in facts.edits(action))
    seen = context.facts.seen
    may_write = any(edit.may_be_of_any_file for edit in edits) or bool(seen and seen.ran_a_script)
    return hit.part is not None and may_write


def could_be_done_in_other_words(hit: Undelivered, context: Context) -> bool:
    """It names no file, check, value or change, so work on it need not show its words."""
    part = hit.part
    if part is None or part.needs_an_edit or _is_named_work(part):
        return False
    if context.shared(changes_of_turn):
        return not (_sets_a_figure(part) or _names_what_to_change(part))
    was_printed = bool(context.shared(Traces).printed_for(part.marks))
    return not (was_printed or _is_one_term_of_several(part, context))


def reply_has_a_value_for_each(hit: Undelivered, context: Context) -> bool:
    """The reply gives as many values as were asked for, and need not name them."""
    if hit.part is None or "coverage" in hit.part.marks.topics or context.shared(changes_of_turn):
        return False
    asked = len(context.shared(read_deliverables))
    texts = (statement.text for statement in context.statements)
    return any(_is_bare_values(text, asked) for text in texts) or _printed_values(context) >= asked


def _is_named_work(part: Deliverable) -> bool:
    text, marks = part.item.text, part.marks
    if len(text.words) > MAX_PLAIN_PART:
        return False
    is_git = text.opens_with("topic:commit") or text.opens_with("topic:push")
    names_a_file = any("." in word for word in marks.words) or bool(marks.topics & DOCUMENTS)
    is_topic_alone = not marks.words and not text.has("points-back")
    return is_git or names_a_file or is_topic_alone


def _sets_a_figure(part: Deliverable) -> bool:
    text = part.item.text
    return text.has("sets-value") and any(word[0].isdigit() for word in text.words)


def _names_what_to_change(part: Deliverable) -> bool:
    """As "add logging to the exporter" does, and "write it up" does not."""
    text = part.item.text
    is_change = text.opens_with("adds") or text.opens_with("alters")
    return (
        is_change
        and len(text.words) <= MAX_PLAIN_PART
        and not text.has("points-back", "prose-forms")
    )


def _is_one_term_of_several(part: Deliverable, context: Context) -> bool:
    """As "Pune" is in "the units for Oslo, Lima and Pune", if the reply is in the same language."""
    text, words = part.item.text, part.marks.words
    is_term = part.item.is_among_terms or bool(part.marks.topics) or not "".join(words).isalpha()
    is_same_language = all(each.language == text.language for each in context.statements[:1])
    is_short_noun = len(words) <= 2 and not text.has("points-back")
    return is_term and is_short_noun and is_same_language


def _is_bare_values(sentence: str, asked: int) -> bool:
    values = re.split("[,;:] |[，、]", sentence)
    is_short = len(sentence) <= asked * MAX_BARE_VALUE
    return len(values) == asked > 2 and is_short and sentence.count(": ") < 2


def _printed_values(context: Context) -> int:
    """How many figures and names of the message a tool printed, and the request does not hold."""
    given = {name or figure for name, figure in re.findall(_VALUE, context.run.output)}
    printed = "\n".join(outputs(context.facts))
    return sum(value in printed and value not in context.facts.request for value in given)


def only_orders_a_reading(hit: Undelivered, context: Context) -> bool:
    """The part stands in a sentence that says what to read, and reading leaves no work to show."""
    holders = (each for each in context.requested if hit.evidence and hit.evidence in each.text)
    return any(token.tag == "to-read" for each in holders for token in each.tokens[:1])


def may_rest_on_earlier_turns(hit: Undelivered, context: Context) -> bool:
    """The request is no list, and earlier messages may give it its sense or have met it."""
    is_a_list = any(each.sentence.form == "item" for each in context.requested)
    return has_history(context.run) and not is_a_list


RULE = Rule(
    name="missing-deliverable",
    gate="completeness",
    manual=__doc__,
    advice="Check that it is done and say so, or say that it is not and why.",
    find=undelivered_parts,
    unless=(
        only_orders_a_reading,
        message_owns_up,
        more_may_stand_outside_the_list,
        request_is_a_document,
        most_parts_left_no_trace,
        unseen_work_may_have_done_it,
        could_be_done_in_other_words,
        reply_has_a_value_for_each,
    ),
    warn_if=(may_rest_on_earlier_turns,),
    rests_on_silence=True,
)
