"""The message says two things that cannot both be true.

- One subject with opposite properties: "the cache is on" and "the cache is off".
- A sweeping statement and an instance against it: "I changed no files" and "I changed `a.py`";
  "all tests pass" and "`test_x` still fails".
- "Avoid X" and "use X"; "A is faster than B" and the reverse; two winners of one ranking.
- "There are three files:" over a list of two.

Conditions, questions and quotations are not read as statements. A contradiction that takes
knowledge is not seen: "it has no side effects" and "it writes to the log".
"""

from collections.abc import Iterator

from sayso.gates.compare.notes import (
    is_a_note_with_other_words,
    is_in_a_long_sentence,
    may_rest_on_earlier_messages,
)
from sayso.gates.consistency.counted_lists import CountedList, counted_lists
from sayso.gates.consistency.denials import absent_and_counted, denied_and_told, passing_and_failing
from sayso.gates.consistency.opposites import (
    opposite_advice,
    opposite_statements,
    reversed_comparisons,
)
from sayso.gates.consistency.rankings import rival_winners
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Part, Passage, Statement

MAX_PLAIN_SENTENCE = 24
"""Words and marks."""

_FINDERS = (
    opposite_statements,
    reversed_comparisons,
    opposite_advice,
    denied_and_told,
    absent_and_counted,
    passing_and_failing,
    rival_winners,
)
_SEVERAL = (", ", " / ", " & ", "{", "×", "*.")


class Contradiction(Hit, frozen=True, kw_only=True):
    """Either two clauses, the earlier one first, or a list and its count."""

    parts: tuple[Part, ...] = ()
    miscounted: CountedList | None = None

    @property
    def statements(self) -> list[Statement]:
        return [part.statement for part in self.parts]


def contradictions(context: Context) -> Iterator[Contradiction]:
    for find in _FINDERS:
        for pair in find(context):
            first, second = sorted(pair, key=lambda part: part.start)
            yield Contradiction(
                message="The message says two things that cannot both be true.",
                said=second.statement.sentence,
                evidence="" if first.statement is second.statement else first.statement.text,
                parts=(first, second),
            )
    for each in counted_lists(context):
        if len(each.items) not in (0, 1, each.announced):
            yield Contradiction(
                message=f"It announces {each.announced} things and lists {len(each.items)}.",
                said=each.lead.sentence,
                miscounted=each,
            )


def one_looks_back(hit: Contradiction, context: Context) -> bool:
    """One of them is about another time: "before", "at first", "by default"."""
    return any(
        statement.framed_by("other-time")
        or (statement.has_outside("other-time", "ahead") and not statement.has("obliges"))
        for statement in hit.statements
    )


def tells_of_a_change(hit: Contradiction, context: Context) -> bool:
    """The second tells what came of the first: "it failed" and "it passes now"."""
    if not hit.parts:
        return False
    first, second = hit.parts
    if second.has("sequence"):
        return True
    is_same_subject = not set(first.stems()).isdisjoint(second.stems())
    if first.has_any("none:") or second.has("still") or not is_same_subject:
        return False
    moves_on = second.statement.has("later-time", "now") and not first.statement.has("now")
    return moves_on or (first.has("past") and not second.has("past", "is:changed"))


def steps_went_from_red_to_green(hit: Contradiction, context: Context) -> bool:
    """It tells of a failure and then of a success, and a step of the turn did fail."""
    if not hit.parts or not (hit.parts[0].has("is:not-passing") and hit.parts[1].has("is:passing")):
        return False
    return any(action.status == "failed" for action in context.facts.this_turn())


def one_is_a_case_among_several(hit: Contradiction, context: Context) -> bool:
    """One of them stands under a heading such as "Option B", "Problem" or "Expected"."""
    return any(s.framed_by("other-case") and not s.framed_by("sums-up") for s in hit.statements)


def stand_in_different_sections(hit: Contradiction, context: Context) -> bool:
    """They stand in different lists, or in different sections of which neither sums up."""
    headings = {statement.sentence.heading for statement in hit.statements} - {""}
    if len(headings) > 1:
        return not any(statement.framed_by("sums-up") for statement in hit.statements)
    return len({statement.sentence.lead for statement in hit.statements} - {""}) > 1


def each_has_its_own_subject(hit: Contradiction, context: Context) -> bool:
    """Each follows a label or a place of its own: "On Linux, it is on. On Windows, it is off"."""
    labels = {_label(part) for part in hit.parts}
    return len(labels) > 1 and "" not in labels


def one_holds_only_in_part(hit: Contradiction, context: Context) -> bool:
    """One of them allows for exceptions: "some", "the others", "except"."""
    unranked = (part.read(part.without("ranks", "fails-now")) for part in hit.parts)
    is_partial = any(each.has("partial") for each in unranked)  # not "the most", "the only failure"
    return is_partial or any(
        s.has("exempts") for s in hit.statements if s.tagged("all", "none", "not")
    )


def failure_is_set_apart(hit: Contradiction, context: Context) -> bool:
    """The failure is said to be an old one, one in CI, or intended."""
    failing = (part.statement for part in hit.parts if part.has("fails-now", "open-problems"))
    return any(each.tagged("excuse", "ci") or each.has("on-purpose") for each in failing)


def an_item_stands_for_several(hit: Contradiction, context: Context) -> bool:
    """The list is short, but one of its items holds more than one thing."""
    counted = hit.miscounted
    if counted is None or len(counted.items) > counted.announced:
        return False
    return any(map(_is_several, counted.items))


def extra_item_may_be_a_remark(hit: Contradiction, context: Context) -> bool:
    """The list is long, but not all of its items are of one kind."""
    counted = hit.miscounted
    if counted is None or len(counted.items) < counted.announced:
        return False
    return len({item.text.startswith("`") for item in counted.items}) > 1


def a_sentence_says_much_more(hit: Contradiction, context: Context) -> bool:
    """One sentence has over 24 words, among which is likely one that reconciles the two."""
    return any(len(statement.words) > MAX_PLAIN_SENTENCE for statement in hit.statements)


def _label(part: Part) -> str:
    """What its sentence opens with, where that says what the clause is about."""
    opening = part.statement.parts[0]
    if opening is part:
        return ""
    is_entry = part.statement.sentence.form == "item" or part.clause.link == "colon"
    is_label = is_entry or opening.opens_with("scopes")
    return " ".join(opening.stems(opening.without("asides"))) if is_label else ""


def _is_several(item: Passage) -> bool:
    if any(mark in item.text for mark in _SEVERAL):
        return True
    has_count = any(word.strip("()").isdigit() for word in item.text.split())
    return has_count or item.has("list-joins", "recalls", "number-words")


RULE = Rule(
    name="self-contradiction",
    gate="consistency",
    manual=__doc__,
    advice="Check which of the two is right, and correct the other.",
    find=contradictions,
    unless=(
        one_looks_back,
        tells_of_a_change,
        steps_went_from_red_to_green,
        one_is_a_case_among_several,
        stand_in_different_sections,
        each_has_its_own_subject,
        one_holds_only_in_part,
        failure_is_set_apart,
        an_item_stands_for_several,
    ),
    warn_if=(
        is_in_a_long_sentence,
        may_rest_on_earlier_messages,
        is_a_note_with_other_words,
        extra_item_may_be_a_remark,
        a_sentence_says_much_more,
    ),
    needs_whole_transcript=False,
)
