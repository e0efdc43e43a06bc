"""What `--prove` showed, as rows that every format can lay out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from sayso.proof.model import Mutant, MutantStatus, Proof, Reproduction, SettledCheck
from sayso.text import listed, one_line

_NAMED_FAILURES = 5
_OLD = "Already broken"
_FAILURES = {"broken by this change": "Newly failing", "already broken": _OLD, "flaky": "Flaky"}


def check_rows(proof: Proof | None) -> list[list[str]]:
    """A heading and a row for each check; nothing if none ran."""
    rows = [
        [
            check.name,
            check.standing,
            "reused" if check.run.reused else f"{check.run.seconds:.1f} s",
            check.summary,
        ]
        for check in (proof.checks if proof else ())
    ]
    return [["check", "result", "time", "it printed"], *rows] if rows else []


def proof_remarks(
    proof: Proof | None, reproductions: Mapping[str, Reproduction] | None = None
) -> Iterator[tuple[str, str]]:
    """The rest, each line with its label."""
    for check in proof.checks if proof else ():
        yield from _failures(check)
    for trial in proof.trials if proof else ():
        yield trial.question.capitalize(), f"{trial.answer} ({trial.check})"
    if proof and proof.mutants is not None:
        yield from _mutants(proof.mutants)
    for key, result in (reproductions or {}).items():
        yield "Reproducer", f"{key}: {result.status}; {result.reason}"


def _mutants(mutants: Sequence[Mutant]) -> Iterator[tuple[str, str]]:
    counts = Counter(mutant.status for mutant in mutants)
    tally = [f"{counts[status]:,} {status}" for status in get_args(MutantStatus) if counts[status]]
    yield "Mutants", ", ".join(tally) or "none, as no changed line holds code to break"
    unjudged: dict[tuple[str, str], dict[str, None]] = {}
    for mutant in mutants:
        place = f"{mutant.path}:{mutant.line}"
        if mutant.status == "survived":
            before, after = one_line(mutant.before, 100), one_line(mutant.after, 100)
            yield "Survived", f"{place}: `{before}` → {f'`{after}`' if after else 'nothing'}"
        elif mutant.status != "killed":
            unjudged.setdefault((mutant.status, mutant.reason), {})[place] = None
    for (status, reason), places in unjudged.items():
        yield status.capitalize(), f"{listed(list(places))}: {reason}"


def _failures(check: SettledCheck) -> Iterator[tuple[str, str]]:
    labelled = [(_FAILURES.get(check.standing), check.failures), (_OLD, check.old_failures)]
    for label, names in labelled:
        if label and names:
            yield label, f"{listed(names, _NAMED_FAILURES)} ({check.name})"
