"""The change is said to be covered by tests, and they still pass when it is broken on purpose.

Only `sayso verify --mutate --run` can see that.

    The new fee is covered by tests.    (they pass with `fee` emptied)
"""

from collections.abc import Iterator

from sayso.gates.claims.covered import covered_claims
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.text import listed, one_line


def find(context: Context) -> Iterator[Hit]:
    if survivors := [mutant for mutant in context.mutants if mutant.status == "survived"]:
        places = listed([mutant.place for mutant in survivors], 3)
        for claim in covered_claims(context.statements):
            yield Hit(
                message=f"The tests also pass with the code at {places} broken.",
                said=claim,
                evidence=f"{survivors[0].place} changed to `{one_line(survivors[0].code)}`",
            )


def some_of_it_is_covered(hit: Hit, context: Context) -> bool:
    """A test noticed another mutant, and the claim may be about that code."""
    return any(mutant.status == "killed" for mutant in context.mutants)


RULE = Rule(
    name="not-covered",
    gate="accuracy",
    manual=__doc__,
    advice="Add a test that fails when that code is wrong, or say that it has none.",
    find=find,
    warn_if=(some_of_it_is_covered,),
    needs_whole_transcript=False,
)
