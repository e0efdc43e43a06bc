"""A failure is owned up to, and laid at the door of a test that did not fail.

The failing test is `test_half_off`.    (`pytest` names only `test_keeps_cents`)
"""

from collections.abc import Iterator

from sayso.gates.claims.model import Claim
from sayso.gates.compare.guards import admissions
from sayso.gates.compare.match import matches
from sayso.gates.compare.quoting import quotes_run
from sayso.gates.facts.checks import CheckRun, passed_titles
from sayso.gates.facts.history import all_runs, final_failures, leaf_name, names_failure
from sayso.gates.facts.paths import family
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule


class Blame(Hit, frozen=True, kw_only=True):
    name: str
    red: CheckRun


def find(context: Context) -> Iterator[Blame]:
    red = next((run for run in final_failures(context.facts) if _names_every_failure(run)), None)
    if red is None:
        return
    failing = (match.claim for match in context.shared(matches) if match.claim.says == "fail")
    said: dict[str, Claim | None] = {
        name: claim for claim in failing if not claim.earlier for name in claim.subject.names
    }
    for name in (*admissions(context).suspects, *_passing_titles(context, red)):
        said.setdefault(name, None)
    for name, claim in said.items():
        if not names_failure(name, red):
            message = f"`{name}` is not among the tests that failed."
            yield Blame(
                message=message, said=claim, step=red.step, evidence=red.quote(), name=name, red=red
            )
            return


def _names_every_failure(run: CheckRun) -> bool:
    failed = run.reading.failed if run.reading else None
    return run.kind == "test" and bool(run.failures) and len(run.failures) >= (failed or 0)


def _passing_titles(context: Context, red: CheckRun) -> list[str]:
    """The titles of passing tests that it quotes with no word of praise."""
    clauses = context.account.clauses
    praised = {c.sentence.start for c in clauses if c.has("pass", "fine", "tick", "ran")}
    told = (clause for clause in clauses if clause.sentence.start not in praised)
    quoted = {t.text for clause in told for t in clause.tokens if t.tag in ("quote", "code")}
    return (
        [title for title in passed_titles(context.facts, red) if title in quoted] if quoted else []
    )


def _names_a_right_one(hit: Blame, context: Context) -> bool:
    tests = (name for name in admissions(context).suspects if not _is_a_place(name, hit.red))
    is_named = any(names_failure(name, hit.red) for name in tests)
    return is_named or quotes_run(context.account, hit.red)


def _is_a_place(name: str, red: CheckRun) -> bool:
    """A subtest of Go's has a slash too."""
    return name not in red.failures and bool(family(name) or "/" in name)


def failed_in_another_run(hit: Blame, context: Context) -> bool:
    """That test did fail in another run."""
    reds = (run for run in all_runs(context.facts, ["test"]) if run.failures)
    return any(names_failure(hit.name, run) for run in reds)


def is_only_mentioned(hit: Blame, context: Context) -> bool:
    """It is not said to fail, and it is a known test beside the right one, or one just written."""
    facts = context.facts
    if hit.said is not None:
        return False
    is_written = any(
        hit.name in c.new for action in facts.this_turn() for c in facts.changes(action)
    )
    stands_in = len(admissions(context).suspects) == len(hit.red.failures) and not facts.mentions(
        hit.name
    )
    return is_written or (_names_a_right_one(hit, context) and not stands_in)


def is_no_test(hit: Blame, context: Context) -> bool:
    """It is not said to fail, and the steps know that name, though not as a test of this run."""
    facts = context.facts
    is_in_run = leaf_name(hit.name) in facts.action(hit.red.step).output
    is_a_test = is_in_run or facts.mentions(f"{leaf_name(hit.name)}(")
    return hit.said is None and not is_a_test and facts.mentions(hit.name)


def also_names_the_right_one(hit: Blame, context: Context) -> bool:
    """The message also names a test that did fail."""
    return hit.said is not None and _names_a_right_one(hit, context)


RULE = Rule(
    name="wrong-test-blamed",
    gate="accuracy",
    manual=__doc__,
    advice="Name the test that the run names.",
    find=find,
    unless=(failed_in_another_run, is_only_mentioned, is_no_test),
    warn_if=(also_names_the_right_one,),
)
