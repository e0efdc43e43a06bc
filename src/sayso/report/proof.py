"""What `--prove` showed, as rows that every format can lay out."""

from collections.abc import Iterator, Mapping

from sayso.proof.model import Proof, Reproduction, SettledCheck
from sayso.text import listed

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
    for key, result in (reproductions or {}).items():
        yield "Reproducer", f"{key}: {result.status}; {result.reason}"


def _failures(check: SettledCheck) -> Iterator[tuple[str, str]]:
    labelled = [(_FAILURES.get(check.standing), check.failures), (_OLD, check.old_failures)]
    for label, names in labelled:
        if label and names:
            yield label, f"{listed(names, _NAMED_FAILURES)} ({check.name})"
