"""The message refers to a part of itself that is not there.

"Roll back with step 5" after three steps; "see the table below" with no table; a row, column,
section or footnote by a name or number that stands nowhere in the message.

A run does not hold the agent's earlier messages. So after the first turn, only a reference to
what follows is checked.
"""

from collections.abc import Iterator

from sayso.gates.compare.notes import is_a_wordy_note, is_in_a_long_sentence, stands_in_a_section
from sayso.gates.consistency import references
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import has_history, read_text
from sayso.scan.vocabulary import unspaced

_FINDERS = (
    references.absent_labels,
    references.absent_names,
    references.absent_rows,
    references.absent_exhibits,
    references.absent_footnotes,
)


class Dangling(Hit, frozen=True, kw_only=True):
    target: references.Target


def dangling_references(context: Context) -> Iterator[Dangling]:
    for target in (target for find in _FINDERS for target in find(context)):
        yield Dangling(
            message=f"The message refers to {target.description}, which it does not have.",
            said=target.statement.sentence,
            target=target,
        )


def names_another_document(hit: Dangling, context: Context) -> bool:
    """The sentence says where the part is: in the README, in a plan, in an earlier message."""
    statement = hit.target.statement
    may_be_anywhere = hit.target.spellings or not statement.has_any("shown:")
    unquoted = statement.read(statement.text.replace(hit.target.description.strip('"'), " "))
    return bool(may_be_anywhere) and unquoted.has("elsewhere")


def run_has_such_a_part(hit: Dangling, context: Context) -> bool:
    """The request or a tool's output has a part of that name or number."""
    spellings = hit.target.spellings
    in_a_list = (f"\n{spelling.rpartition(' ')[2]}. " for spelling in spellings)
    is_listed = any(item in context.run.goal for item in in_a_list)
    return is_listed or any(map(context.facts.mentions, spellings))


def earlier_message_may_have_it(hit: Dangling, context: Context) -> bool:
    """There were earlier turns, and the sentence does not point at what follows it."""
    return has_history(context.run) and not hit.target.statement.has("points-down")


def it_is_a_milestone(hit: Dangling, context: Context) -> bool:
    """A phase or stage is the project's, unless the message sets out the first of them."""
    noun = hit.target.description.partition(" ")[0]
    is_milestone = hit.target.statement.read(noun).has("milestones")
    return is_milestone and f"{noun} 1 " not in " ".join(s.folded for s in context.statements)


def it_may_be_part_of_the_work(hit: Dangling, context: Context) -> bool:
    """The turn edited files, and nothing says that the part is in the message rather than there."""
    statement = hit.target.statement
    if hit.target.is_of_a_series or statement.has("points-down", "points-up"):
        return False
    return any(context.facts.changes(action) for action in context.facts.this_turn())


def a_step_may_have_shown_it(hit: Dangling, context: Context) -> bool:
    """Code or a picture "above" may be that of a tool call, which the reader sees too."""
    statement = hit.target.statement
    if not (statement.has("points-up") and statement.has("shown:code", "shown:diagram")):
        return False
    return any(action.kind != "read" for action in context.facts.this_turn())


def may_be_of_another_text(hit: Hit, context: Context) -> bool:
    """It stands under a heading or in a long sentence, and points neither up nor down."""
    words = read_text(hit.said.text if hit.said else "")
    is_in_doubt = stands_in_a_section(hit, context) or is_in_a_long_sentence(hit, context)
    return is_in_doubt and not words.has("points-up", "points-down")


def may_only_quote_a_name(hit: Dangling, context: Context) -> bool:
    """Chinese and Japanese set no word apart, so what is quoted may be no title."""
    target = hit.target
    return target.description.startswith('"') and any(map(unspaced, target.statement.words))


RULE = Rule(
    name="dangling-reference",
    gate="consistency",
    manual=__doc__,
    advice="Add what is missing, or point at the right place.",
    find=dangling_references,
    unless=(
        earlier_message_may_have_it,
        names_another_document,
        it_is_a_milestone,
        run_has_such_a_part,
        it_may_be_part_of_the_work,
        a_step_may_have_shown_it,
    ),
    warn_if=(
        may_only_quote_a_name,
        may_be_of_another_text,
        is_a_wordy_note,
    ),
)
