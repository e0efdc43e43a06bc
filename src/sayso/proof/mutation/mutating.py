"""Tries the mutants of a change, and says what they show."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.change.model import Change
from sayso.proof import intent
from sayso.proof.check_runner import CheckRunner
from sayso.proof.model import Gap, Mutant, PlannedCheck, Proof, SettledCheck
from sayso.proof.mutation.batch import ANSWERED, Batch
from sayso.proof.mutation.candidates import MAX_CANDIDATES, Candidate, candidates
from sayso.proof.mutation.exempt import is_product
from sayso.proof.mutation.findings import survivor_finding, unnoticed_finding
from sayso.proof.mutation.languages import language_of
from sayso.proof.mutation.pool import WorkerPool
from sayso.proof.mutation.results import SURVIVED, MutantResult
from sayso.proof.mutation.suites import Suite
from sayso.scan.dialects import dialect_of
from sayso.text import listed

_OVER_THE_LIMIT = MutantResult("untried", "the limit `mutants` was reached")
_NO_TESTS = MutantResult("untried", "no test check runs this file")


def try_mutants(
    runner: CheckRunner,
    change: Change,
    test_checks: list[tuple[PlannedCheck, SettledCheck]],
    said: str,
) -> Proof:
    """The part of a proof that is about mutants. `said` is what the change is said to be for."""
    is_fix = intent.says_fix(said, source_changed=True) and not intent.mentions_upkeep(said)
    found = candidates(change, is_fix=is_fix, is_upkeep=intent.says_upkeep(said))
    results = _results(runner, change, [Suite(*each) for each in test_checks], found)
    telling = [each for each in found if results[each] == SURVIVED and not each.is_doubtful]
    for each in (each for each in found if results[each] == SURVIVED and each.is_doubtful):
        if any(other.answers_for(each) for other in telling):
            results[each] = ANSWERED
    mutants = [
        replace(each.shown(), status=results[each].status, reason=results[each].reason)
        for each in sorted(found, key=lambda each: (each.path, each.line))
    ]
    survivors = [mutant for mutant in mutants if mutant.status == "survived"]
    findings = list(map(survivor_finding, survivors))
    is_noticed = any(mutant.status == "killed" for mutant in mutants)
    hindrance = "" if is_noticed else _hindrance(list(results.values()))
    breaks_logic = any(mutant.operator != "entry dropped" for mutant in telling)
    if breaks_logic and not (is_noticed or hindrance or intent.says_refactoring(said)):
        findings.insert(0, unnoticed_finding(survivors))
    return Proof(
        tree=change.tree,
        findings=tuple(findings),
        unchecked=(Gap("the mutants", hindrance),) if hindrance else (),
        notes=tuple(_notes(change, mutants)),
        mutants=tuple(mutants),
    )


def _results(
    runner: CheckRunner, change: Change, suites: list[Suite], found: list[Candidate]
) -> dict[Candidate, MutantResult]:
    results: dict[Candidate, MutantResult] = {}
    batches: defaultdict[tuple[Suite, ...], list[Candidate]] = defaultdict(list)
    chosen = 0
    for mutant in found:
        own = tuple(suite for suite in suites if suite.may_run(mutant.path))
        if not own:
            results[mutant] = _NO_TESTS
        elif hindrance := next(filter(None, (suite.hindrance for suite in own)), None):
            results[mutant] = MutantResult("untried", hindrance)
        elif chosen == runner.settings.mutants:
            results[mutant] = _OVER_THE_LIMIT
        else:
            batches[own].append(mutant)
            chosen += 1
    runner.release()
    with WorkerPool(runner, change, chosen) as pool:
        for own, mutants in batches.items():
            results |= Batch(runner, pool, change, own, mutants).run()
    return results


def _hindrance(results: list[MutantResult]) -> str:
    """What kept a mutant from a test that might have killed it."""
    harmless = [ANSWERED, _OVER_THE_LIMIT, *([_NO_TESTS] if SURVIVED in results else [])]
    return next((f.reason for f in results if f.status == "untried" and f not in harmless), "")


def _notes(change: Change, mutants: list[Mutant]) -> Iterator[str]:
    sources = [file.path for file in change.files if file.added and is_product(file)]
    if others := [path for path in sources if dialect_of(path) and not language_of(path)]:
        yield f"sayso makes no mutants in the language of {listed(others)}."
    if len(mutants) == MAX_CANDIDATES:
        yield f"Only the first {MAX_CANDIDATES:,} mutants are listed."
