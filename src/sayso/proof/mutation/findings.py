"""The findings that surviving mutants lead to."""

from sayso.findings import BUILTIN, Finding, Severity
from sayso.proof.model import Mutant
from sayso.text import listed, one_line

SURVIVOR = "proof/surviving-mutant"
UNNOTICED = "proof/unnoticed-change"

_HOW = {
    "function emptied": "with this function emptied",
    "edit undone": "with this edit undone",
    "statement dropped": "without this statement",
    "entry dropped": "without this entry",
}


def survivor_finding(mutant: Mutant) -> Finding:
    sides = (("-", mutant.before), ("+", mutant.after))
    shown = [f"{sign} {line.strip()}" for sign, code in sides for line in code.splitlines()]
    how = _HOW.get(mutant.operator, f"with this line changed to `{one_line(mutant.after, 100)}`")
    return Finding(
        path=mutant.path,
        line=mutant.line,
        severity=Severity.NIT,
        title=f"The tests also pass {how}",
        detail="\n".join([f"No test notices this mutant ({mutant.operator}):", *shown]),
        suggestion="Add a test that fails for it, or take out the code if it makes no difference.",
        models=(BUILTIN,),
        rule=SURVIVOR,
    )


def unnoticed_finding(survivors: list[Mutant]) -> Finding:
    """For a change of which no mutant was killed."""
    first = survivors[0]
    places = listed([f"{mutant.path}:{mutant.line}" for mutant in survivors])
    return Finding(
        path=first.path,
        line=first.line,
        severity=Severity.P2,
        title="No test notices when this change is broken",
        detail=f"Every mutant that was tried survives, at {places}. So the passing tests say "
        "nothing about this change.",
        suggestion="Add a test that runs the changed code and checks its result.",
        models=(BUILTIN,),
        rule=UNNOTICED,
    )
