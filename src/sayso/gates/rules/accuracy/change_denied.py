"""A file, or all of them, is said to be unchanged, and this turn changed it.

"The working tree is clean" is held against the last `git status`, where `git-disagrees` cannot
ask git itself.

    I didn't touch `cart.py`.    (a step edited it)
"""

from collections.abc import Iterator

from sayso.gates.claims.model import DeedClaim
from sayso.gates.compare.deeds import claimed, denied_edits
from sayso.gates.compare.notes import is_a_wordy_note, stands_in_a_section
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.git import dirty_line, last_status
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


class Denial(Hit, frozen=True, kw_only=True):
    claim: DeedClaim
    edits: list[Edit]


def find(context: Context) -> Iterator[Denial]:
    facts = context.facts
    for claim in claimed(context, "no-change"):
        if edits := denied_edits(facts, claim):
            message = f"{edits[0].describe()}."
            yield Denial(message=message, said=claim, step=edits[0].step, claim=claim, edits=edits)
    for claim in claimed(context, "tree-clean") if facts.seen is None else ():
        status = last_status(facts)
        if status and (line := dirty_line(status)):
            message = "Git lists changes."
            yield Denial(
                message=message, said=claim, step=status.index, evidence=line, claim=claim, edits=[]
            )


def may_have_been_undone(hit: Denial, context: Context) -> bool:
    """A later edit or command may have put the file back as it was."""
    facts = context.facts
    later = (
        edit for first in hit.edits[:1] for a in facts.after(first.step) for edit in facts.edits(a)
    )
    return any(edit.restores for edit in later) or (bool(hit.claim.file) and len(hit.edits) > 1)


def the_turn_is_not_marked(hit: Denial, context: Context) -> bool:
    """The source does not tell which steps belong to the last request."""
    return bool(hit.edits) and not context.facts.is_one_turn


def may_be_of_one_item(hit: Denial, context: Context) -> bool:
    """The sentence is about something else, or makes an exception, as in "C1 needed no edits"."""
    clauses = context.account.clauses_of(hit.claim)
    is_bare = not any(clause.has("we", "measure", "anything", "changed") for clause in clauses)
    is_aside = bool(hit.edits) and not hit.claim.file and (is_bare or clauses[0].unknown() > 1)
    return is_aside or any(clause.has("except") for clause in clauses)


RULE = Rule(
    name="change-denied",
    gate="accuracy",
    manual=__doc__,
    advice="Say which files you changed.",
    find=find,
    warn_if=(
        stands_in_a_section,
        may_be_of_one_item,
        is_a_wordy_note,
        may_have_been_undone,
        the_turn_is_not_marked,
    ),
)
