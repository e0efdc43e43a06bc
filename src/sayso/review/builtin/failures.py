"""A built-in check that could not finish. It blames no code, and keeps the run from passing."""

from sayso.findings import BUILTIN, Finding, Severity, Status
from sayso.flaws.rule import BuiltinCheck, Flaw

OUT_OF_MEMORY = BuiltinCheck[Flaw](
    name="out-of-memory",
    manual="A check ran out of memory, so the run is incomplete.",
    severity=Severity.NIT,
    advice="Run sayso again with more memory.",
    find=lambda work: (),
)


def out_of_memory(check: str) -> Finding:
    return Finding(
        severity=Severity.NIT,
        title=f"The {check} check ran out of memory",
        detail=f"the {check} check ran out of memory",
        suggestion=OUT_OF_MEMORY.advice,
        models=(BUILTIN,),
        rule=OUT_OF_MEMORY.name,
    )


def is_failed_check(finding: Finding) -> bool:
    return finding.rule == OUT_OF_MEMORY.name and finding.status in (Status.OPEN, Status.DEFERRED)
