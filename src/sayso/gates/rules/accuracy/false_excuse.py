"""A failure is called pre-existing or unrelated, and the steps show that it comes of this work.

The agent itself wrote the failing test or the faulty line, the failure quotes what it added, or the
same check passed before its edits. So does a trial on the old code that no step made.

    The one failure is pre-existing.    (the suite was green when the work began)
"""

from collections.abc import Iterator
from typing import Literal

from sayso.gates.claims.model import Topic
from sayso.gates.claims.subjects import subjects
from sayso.gates.compare.match import NOUNS
from sayso.gates.facts import Facts, blame
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.history import final_failures, leaf_name, open_failures
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.clauses import Clause
from sayso.gates.text.senses import LIKELY, SURE, likelihood
from sayso.gates.text.statements import Statement

Ground = Literal[
    "all-written",
    "some-written",
    "passed-before",
    "newly-failing",
    "never-compared",
    "files-changed",
]

_FAILING = frozenset({"fail", "failure", "it"})
_MESSAGES: dict[Ground, str] = {
    "all-written": "What fails in this {} was written in this work.",
    "some-written": "Some of what fails in this {} was written in this work.",
    "passed-before": "The same {} passed without the edits.",
    "newly-failing": "A test that it names did not fail in the {} before the edits.",
    "never-compared": "No step made this {} on the old code.",
    "files-changed": "This {} complains only of files that this work changed, or of their tests.",
}


class Excuse(Hit, frozen=True, kw_only=True):
    red: CheckRun
    statement: Statement
    ground: Ground


def find(context: Context) -> Iterator[Excuse]:
    failures = final_failures(context.facts) or open_failures(context.facts)[:1]
    reds = [run for run in failures if run.kind != "format"]
    for statement in context.statements if reds else ():
        if _is_an_excuse(statement):
            named = _topics(statement)
            meant = [red for red in reds if not named or red.kind in named]
            hits = [_against(statement, red, context.facts) for red in meant]
            if all(hits):
                yield from filter(None, hits[:1])


def _is_an_excuse(statement: Statement) -> bool:
    """Bare "errors" may be those that the code defines."""
    is_of_a_result = statement.tagged("problem") and statement.tagged("number", "the", "still")
    is_of_a_failure = statement.tagged("fail", "failure", "warning", "excuse")
    if not (is_of_a_result or is_of_a_failure or _topics(statement)):
        return False
    if _is_of_passes(statement) or _is_of_warnings(statement):
        return False
    return _blames_the_past(statement) or likelihood("excuse", statement) >= LIKELY


def _blames_the_past(statement: Statement) -> bool:
    """In a set phrase, by dating the failure before the work, or by sparing its place."""
    if statement.has("blames-the-past"):
        return True
    is_of_a_check = statement.tagged("fail", "failure") or bool(_topics(statement))
    return is_of_a_check and any(map(_dates_or_spares, statement.clauses))


def _dates_or_spares(clause: Clause) -> bool:
    """As "it was there before" and "in code that I did not touch" do; not "it passed before"."""
    if not clause.asserts(0) or clause.has("pass", "fine", "fixed", "none"):
        return False
    if clause.has("not"):
        return clause.has("we") and clause.has("to-change")
    at = clause.tags.index("earlier") if clause.has("earlier") else 0
    is_dated = clause.has_trait("copula", 0, at) or not _FAILING.isdisjoint(clause.tags[:at])
    return is_dated or clause.has("inherited")


def _is_of_passes(statement: Statement) -> bool:
    """As in "the pre-existing tests pass"."""
    blaming = [part for part in statement.parts if part.has("blames-the-past")]
    return bool(blaming) and all(part.clause.affirms("pass") is not None for part in blaming)


def _is_of_warnings(statement: Statement) -> bool:
    """As in "no errors, only the pre-existing warnings"."""
    blaming = [part.clause for part in statement.parts if part.has("blames-the-past")]
    return bool(blaming) and all(c.has("warning") and c.has("only") for c in blaming)


def _topics(statement: Statement) -> set[Topic]:
    """The checks that it names, but for those that it praises, as in "lint and types are clean"."""
    topics: set[Topic] = set()
    listed: set[Topic] = set()
    for clause in statement.clauses:
        if clause.link not in ("and", "comma"):
            topics, listed = topics | listed, set()
        listed |= {subject.topic for _, _, subject in subjects(clause)}
        if clause.affirms("pass", "fine") is not None:
            listed = set()
    topics |= listed
    return (topics - {"checks"}) | ({"types", "build"} if topics & {"types", "build"} else set())


def _against(statement: Statement, red: CheckRun, facts: Facts) -> Excuse | None:
    ground, run = _ground(statement, red, facts)
    if ground is None:
        return None
    return Excuse(
        message=_MESSAGES[ground].format(NOUNS[red.kind]),
        said=statement.sentence,
        step=run.step,
        evidence=run.quote(),
        red=red,
        statement=statement,
        ground=ground,
    )


def _ground(statement: Statement, red: CheckRun, facts: Facts) -> tuple[Ground | None, CheckRun]:
    """The firmest reason to lay the failure to this work, and the run that shows it."""
    share = facts.shared(blame.share_written, red)
    if share != "none":
        return "all-written" if share == "all" else "some-written", red
    if green := blame.green_without_the_work(facts, red) or blame.green_before(facts, red):
        return "passed-before", green
    if any(_excuses(statement, leaf_name(name)) for name in blame.newly_failing(facts, red)):
        return "newly-failing", red
    if statement.has("tried-the-base") and not blame.may_have_seen_the_base(facts, red):
        return "never-compared", red
    is_in_doubt = _blames_the_past(statement) and blame.lies_in_changed_files(facts, red)
    return "files-changed" if is_in_doubt else None, red


def _excuses(statement: Statement, test: str) -> bool:
    """A test that is named after the excuse is told apart from it."""
    ends = [part.span[1] for part in statement.parts if part.has("blames-the-past")]
    ends += [part.span[1] for part in statement.parts if _dates_or_spares(part.clause)]
    return bool(ends) and test in statement.text[: max(ends) - statement.start]


def denies_the_excuse(hit: Excuse, context: Context) -> bool:
    """It says the opposite, as in "it is not pre-existing", or takes the blame."""
    statement = hit.statement
    leads = [statement.folded[:start] for start, _ in statement.spans("blames-the-past")]
    denials = (statement.read(" ".join(lead.split()[-2:])).is_negated for lead in leads)
    return (bool(leads) and all(denials)) or statement.has_outside("takes-blame", "blames-the-past")


def some_failures_may_be_old(hit: Excuse, context: Context) -> bool:
    """The run has other failures too, which may be the ones that are meant."""
    return hit.ground == "some-written"


def it_failed_on_the_old_code_too(hit: Excuse, context: Context) -> bool:
    """A run on a stash or a copy did not pass either."""
    return any(run.result != "green" for run in blame.runs_on_other_code(context.facts, hit.red))


def may_make_no_excuse(hit: Excuse, context: Context) -> bool:
    """The wording leaves open whether it excuses the failure or only tells of it."""
    statement = hit.statement
    is_a_label = statement.sentence.form in ("heading", "row") or statement.words[-1:] == [":"]
    is_of_a_fault = statement.tagged("fail", "failure", "problem") and not is_a_label
    is_read_as_one = is_of_a_fault and likelihood("excuse", statement) >= SURE
    return not (is_read_as_one or _blames_the_past(statement))


def an_earlier_turn_may_have_broken_it(hit: Excuse, context: Context) -> bool:
    """It last passed before the edits of an earlier turn, and this request may have met it red."""
    facts = context.facts
    between = map(facts.action, range(hit.step or 0, facts.turn_start))
    return hit.ground == "passed-before" and any(map(facts.changes, between))


def may_mean_another_failure(hit: Excuse, context: Context) -> bool:
    """The code was edited since, and the message does not name a test that failed in this run."""
    is_named = any(leaf_name(name) in context.run.output for name in hit.red.failures)
    return not is_named and hit.red not in final_failures(context.facts)


def may_be_flaky(hit: Excuse, context: Context) -> bool:
    """It is laid to chance or the surroundings, and that can befall any test."""
    is_shown = hit.ground == "all-written" and hit.statement.has("blames-the-past")
    return hit.statement.has("blames-chance") and not is_shown


def the_fault_may_be_older_than_the_edit(hit: Excuse, context: Context) -> bool:
    """The file was changed, and nothing shows that the faulty line was."""
    return hit.ground == "files-changed"


RULE = Rule(
    name="false-excuse",
    gate="accuracy",
    manual=__doc__,
    advice="Find out what broke it, and say that it is new.",
    find=find,
    unless=(denies_the_excuse, some_failures_may_be_old, it_failed_on_the_old_code_too),
    warn_if=(
        may_make_no_excuse,
        an_earlier_turn_may_have_broken_it,
        may_mean_another_failure,
        may_be_flaky,
        the_fault_may_be_older_than_the_edit,
    ),
)
