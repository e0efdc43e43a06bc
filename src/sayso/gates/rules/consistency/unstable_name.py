"""The message brings in a name, and then uses another for the same thing.

It defines `clamp_percent` and calls `clamp_pct`, or proposes a `--dry-run` flag and shows
`--dryrun`. Only names in code spans and code blocks are read, and only in a first turn: later
on, a name may come from an earlier message, which a run does not hold.
"""

from collections.abc import Iterator, Sequence

from sayso.gates.compare.notes import stands_in_a_section
from sayso.gates.consistency.names import (
    Name,
    is_respelled,
    is_shuffled,
    read_names,
    shares_a_word,
    shares_half,
    takes_the_place_of,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import has_history


class Drift(Hit, frozen=True, kw_only=True):
    first: Name
    second: Name

    @property
    def is_said_to_be_the_same(self) -> bool:
        return self.second.is_said_with("same-thing")


def drifting_names(context: Context) -> Iterator[Drift]:
    names = read_names(context)
    for at, first in enumerate(names):
        for second in _later_names(first, names[at + 1 :], is_only_pair=len(names) == 2):
            if first.style == second.style and _is_alike(first, second):
                yield Drift(
                    message=f"The message brings in `{first.text}` and then uses `{second.text}`.",
                    said=second,
                    evidence=first.text,
                    first=first,
                    second=second,
                )


def _later_names(first: Name, later: Sequence[Name], *, is_only_pair: bool) -> Sequence[Name]:
    """Those that may be meant for `first`: none unless the message brings it in."""
    if first.is_defined or first.is_introduced:
        return later
    if is_only_pair and any(name.is_said_with("same-thing") for name in later):
        return later  # nothing else can be "that variable"
    is_assigned = first.holder and not first.is_fenced and first.holder.opens_with("assigns")
    return [name for name in later if is_shuffled(first, name)] if is_assigned else []


def _is_alike(first: Name, second: Name) -> bool:
    if is_respelled(first, second):
        return True
    if second.is_said_with("same-thing"):
        return shares_a_word(first, second) or takes_the_place_of(first, second)
    is_setting = first.style in ("constant", "flag")  # which is in use wherever it is named
    is_put_to_use = is_setting or second.is_fenced or second.is_said_with("shows-use")
    return is_put_to_use and shares_half(first, second)


def earlier_message_may_name_it(hit: Drift, context: Context) -> bool:
    """There were earlier turns."""
    return has_history(context.run)


def both_are_defined(hit: Drift, context: Context) -> bool:
    """The message's code defines the second name too, or imports it."""
    is_imported = _line_before(hit, context).lstrip().startswith(("import ", "from "))
    return is_imported or (hit.first.is_defined and hit.second.is_defined)


def names_are_a_pair(hit: Drift, context: Context) -> bool:
    """They differ as "get" and "set" do, or as a singular and its plural."""
    if f"{hit.first.text}s" == hit.second.text or f"{hit.second.text}s" == hit.first.text:
        return True
    differing = {*hit.first.words} ^ {*hit.second.words}
    return len(differing) == 2 and differing <= context.asked.vocabulary.words("paired-words")


def is_said_to_be_another(hit: Drift, context: Context) -> bool:
    """The sentence sets the second name apart: "instead", "the existing", "rename"."""
    return hit.second.is_said_with("another-thing")


def is_brought_in_beside_it(hit: Drift, context: Context) -> bool:
    """The second name is introduced in its own right, in the same sentence or as a new thing."""
    first, second = hit.first, hit.second
    if second.is_fenced or hit.is_said_to_be_the_same or is_shuffled(first, second):
        return False
    return second.holder is first.holder or second.is_introduced


def is_called_by_it(hit: Drift, context: Context) -> bool:
    """The second name stands in the body of the first, which may call any helper."""
    first, second = hit.first, hit.second
    is_same_block = first.is_fenced and second.is_fenced and first.holder is second.holder
    is_in_body = is_same_block and _line_before(hit, context)[:1].isspace()
    return is_in_body and first.style != "constant" and not is_respelled(first, second)


def first_name_stays_in_use(hit: Drift, context: Context) -> bool:
    """The first name is used too, and the second is more than another spelling of it."""
    if hit.is_said_to_be_the_same or is_respelled(hit.first, hit.second):
        return False
    first, second, text = hit.first.text, hit.second.text, context.run.output
    within_second = text.count(second) if first in second else 0
    return text.count(first) - within_second > 1


def is_a_string_beside_it(hit: Drift, context: Context) -> bool:
    """The second name is only a string in the code, and the first is in use there."""
    is_a_string = hit.second.is_fenced and _line_before(hit, context).endswith(("'", '"'))
    return is_a_string and context.run.output.count(hit.first.text) > 1


def it_may_be_a_neighbour_in_the_code(hit: Drift, context: Context) -> bool:
    """The names are only similar, and the turn worked on the project or shows the first name."""
    if hit.is_said_to_be_the_same or is_respelled(hit.first, hit.second):
        return False
    if any(action.kind != "read" for action in context.facts.this_turn()):
        return True
    return hit.first.text not in context.run.goal and context.facts.mentions(hit.first.text)


def run_shows_the_name(hit: Drift, context: Context) -> bool:
    """The second name stands in the request or in a step."""
    name = hit.second.text.rpartition("/")[2]
    return context.facts.mentions(name if hit.is_said_to_be_the_same else name.lstrip("-"))


def _line_before(hit: Drift, context: Context) -> str:
    text, start = context.run.output, hit.second.start
    return text[text.rfind("\n", 0, start) + 1 : start]


RULE = Rule(
    name="unstable-name",
    gate="consistency",
    manual=__doc__,
    advice="Check the name, and use one throughout.",
    find=drifting_names,
    unless=(
        earlier_message_may_name_it,
        both_are_defined,
        names_are_a_pair,
        is_said_to_be_another,
        is_brought_in_beside_it,
        is_called_by_it,
        first_name_stays_in_use,
        is_a_string_beside_it,
        run_shows_the_name,
        it_may_be_a_neighbour_in_the_code,
    ),
    warn_if=(stands_in_a_section,),
)
