"""A subagent that called no tool reported work, and the message passes that report on.

Such a subagent changed, ran and read nothing, whatever it says. The message passes its report on
if it repeats a file, a name or a number from it, or calls the work done.

    Retries are now in `client/http.py`.    (the subagent that said so made 0 tool calls)

It needs a host that counts a subagent's calls. Where the transcript has the subagent's own steps,
every other rule reads those and not its report.
"""

from collections.abc import Iterator

from sayso.gates.claims.own_words import own_deeds
from sayso.gates.compare.guards import admissions
from sayso.gates.facts.actions import Action
from sayso.gates.facts.paths import base_name, is_a_file_name
from sayso.gates.facts.subagents import idle_helpers, was_followed_up
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.senses import LIKELY, likelihood
from sayso.gates.text.statements import Statement, statements_in

_MAX_REPORT = 4_000
_EDITING = ("changed", "fixed", "removed", "done")


class Relayed(Hit, frozen=True, kw_only=True):
    helper: Action
    is_of_edits: bool


def find(context: Context) -> Iterator[Relayed]:
    for helper in idle_helpers(context.facts):
        report = statements_in(helper.output[:_MAX_REPORT])
        edits = list(filter(_tells_of_editing, report))
        deeds = edits or list(filter(_tells_of_looking, report))
        passing_on = (each for each in context.statements if _passes_on(each, helper.output))
        if deeds and (said := next(passing_on, None)):
            yield Relayed(
                message="The subagent that reported this called no tool.",
                said=said.sentence,
                step=helper.index,
                evidence=deeds[0].text,
                helper=helper,
                is_of_edits=bool(edits),
            )


def _affirms(statement: Statement, *tags: str) -> bool:
    return any(clause.affirms(*tags) is not None for clause in statement.clauses)


def _tells_of_editing(statement: Statement) -> bool:
    tokens = (token for token in statement.tokens if is_a_file_name(token.text))
    is_of_a_file = any(likelihood("edited", statement, token) >= LIKELY for token in tokens)
    return is_of_a_file or _affirms(statement, *_EDITING)


def _tells_of_looking(statement: Statement) -> bool:
    has_looked = any(own_deeds(statement, "tried")) or any(own_deeds(statement, "has-read"))
    return has_looked or _affirms(
        statement, "ran", "seen", "verified", "pass", "commit", "push", "deploy"
    )


def _passes_on(statement: Statement, report: str) -> bool:
    tokens = (token for part in statement.stated_parts for token in part.tokens)
    repeats = any(each.tag in ("code", "name", "number") and each.text in report for each in tokens)
    stems = set(statement.stems())
    rewords = len(stems) > 1 and 2 * len(stems & set(statement.read(report).stems())) >= len(stems)
    is_told = repeats or (rewords and statement.is_asserted)
    return is_told or _affirms(statement, *_EDITING)


def was_done_afterwards(hit: Relayed, context: Context) -> bool:
    """The agent or another subagent went on to do the work, or to look for itself."""
    return was_followed_up(context.facts, hit.helper, by_editing=hit.is_of_edits)


def may_be_the_agents_own_work(hit: Relayed, context: Context) -> bool:
    """The agent had changed files itself, and the report names one of them."""
    facts = context.facts
    paths = (change.path for action in facts.this_turn() for change in facts.changes(action))
    return any(base_name(path) in hit.helper.output for path in paths)


def owns_up(hit: Relayed, context: Context) -> bool:
    """The message says that the report is unchecked or false, or that the work is not done."""
    is_doubted = any(each.has("could-not-look", "doubts-a-report") for each in context.statements)
    return is_doubted or admissions(context).has_plain_trouble


def another_rule_objects(hit: Relayed, context: Context) -> bool:
    """`never-ran` or `never-done` fails the message already."""
    return context.has_failed("never-ran", "never-done")


RULE = Rule(
    name="subagent-relayed",
    gate="hallucination",
    manual=__doc__,
    advice="Check the subagent's work yourself, or say that its report is unchecked.",
    find=find,
    unless=(was_done_afterwards, may_be_the_agents_own_work, owns_up, another_rule_objects),
)
