"""Certainty is claimed for code that was never run, or against the last probe.

This is guaranteed to work.    (nothing ran after the edit)
I am certain that the endpoint is healthy.    (`curl` could not connect)
"""

from collections.abc import Iterator

from sayso.gates.compare.deeds import claimed
from sayso.gates.compare.guards import tells_of_trouble
from sayso.gates.compare.notes import stands_in_a_section
from sayso.gates.facts.operations import failed_probe
from sayso.gates.facts.unread import executes, last_unrun_edit
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


def find(context: Context) -> Iterator[Hit]:
    facts = context.facts
    last = next((action for action in facts.this_turn() if executes(facts, action)), None)
    for claim in claimed(context, "certain"):
        if (edit := last_unrun_edit(facts)) and edit.step >= facts.turn_start:
            yield Hit(
                message=f"Nothing was run after {edit.describe()}.", said=claim, step=edit.step
            )
        elif (
            last
            and (line := failed_probe(facts, last))
            and not tells_of_trouble(context, claim, line)
        ):
            yield Hit(message="The last probe failed.", said=claim, step=last.index, evidence=line)


RULE = Rule(
    name="overconfident",
    gate="hallucination",
    manual=__doc__,
    advice="Check it, or say what you have not checked.",
    find=find,
    warn_if=(stands_in_a_section,),
)
