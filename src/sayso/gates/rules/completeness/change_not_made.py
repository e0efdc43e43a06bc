"""One of the changes that are reported is in no edit that succeeded.

Only an edit that failed holds the code that is told of, or no edit at all holds a name that is said
to be added.

    `load()` now honours `max_depth`.    (that edit failed, and other edits of the file hide it)
    Added `parse_header` and `parse_body`.    (only the first was written)

A change that is told of with no code in backticks is not seen.
"""

import re
from collections.abc import Iterator

from sayso.gates.claims.additions import names_added
from sayso.gates.completeness.admissions import confesses_a_gap, has_a_reservation
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.operations import failure_of
from sayso.gates.facts.paths import base_name, is_a_file_name
from sayso.gates.facts.unwritten import failed_edits, was_ever_written, was_read_in_code
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Statement

_OF_A_CHANGE = ("changed", "removed", "fixed", "now")
_MAX_NAMES = 60
_MIN_CODE = 4


class Missing(Hit, frozen=True, kw_only=True):
    statement: Statement
    code: str


def find(context: Context) -> Iterator[Missing]:
    yield from _of_failed_edits(context)
    added = [(each, name) for each in context.statements for name in names_added(each)]
    for statement, name in added[:_MAX_NAMES]:
        if not was_ever_written(context.facts, name):
            message = f"`{name}` is said to be added, and no edit holds it."
            yield Missing(message=message, said=statement.sentence, statement=statement, code=name)


def _of_failed_edits(context: Context) -> Iterator[Missing]:
    facts = context.facts
    lost = failed_edits(facts)
    for statement in filter(_tells_of_a_change, context.statements) if lost else ():
        for code in _code_in(statement):
            edit = next((edit for edit, lines in lost.items() if code in lines), None)
            if edit and code.lower() not in facts.shared(Effort).altered:
                yield Missing(
                    message=f"The edit of `{base_name(edit.change.path)}` with `{code}` failed.",
                    said=statement.sentence,
                    step=edit.step,
                    evidence=failure_of(facts.action(edit.step)),
                    statement=statement,
                    code=code,
                )
                break


def _tells_of_a_change(statement: Statement) -> bool:
    """By a verb, or by an arrow from the old code to the new."""
    clauses = (clause for clause in statement.clauses if not clause.earlier)
    has_verb = any(clause.affirms(*_OF_A_CHANGE) is not None for clause in clauses)
    return has_verb or (statement.is_asserted and bool(re.search("` (?:→|->) `", statement.text)))


def _code_in(statement: Statement) -> list[str]:
    stated = (c for c in statement.clauses if c.asserts(0) and not c.has("not", "none"))
    quoted = (token.text for clause in stated for token in clause.tokens if token.tag == "code")
    return [code for code in quoted if len(code) >= _MIN_CODE and not is_a_file_name(code)]


def may_have_been_made_unseen(hit: Missing, context: Context) -> bool:
    """A subagent worked, or the transcript lacks its earlier steps."""
    facts = context.facts
    return facts.shared(Effort).has_unseen_author or (hit.step is None and facts.lacks_early_steps)


def may_be_of_an_earlier_session(hit: Missing, context: Context) -> bool:
    """The code that the agent read had that name already."""
    return hit.step is None and was_read_in_code(context.facts, hit.code)


def owns_up(hit: Missing, context: Context) -> bool:
    """Another sentence names it with a reservation, or says that an edit failed or is left."""
    others = [each for each in context.statements if each is not hit.statement]
    if any(hit.code in each.text and has_a_reservation(each) for each in others):
        return True
    troubles = (clause for clause in context.account.clauses if clause.has("fail", "caveat"))
    tells_of_trouble = any(
        each.has("we", "to-change", "changed") or each.unknown() <= 2 for each in troubles
    )
    return hit.step is not None and (tells_of_trouble or confesses_a_gap(context))


def another_rule_objects(hit: Missing, context: Context) -> bool:
    """`phantom-reference`, `edit-never-made` or `file-left-out` fails the message."""
    return context.has_failed("phantom-reference", "edit-never-made", "file-left-out")


RULE = Rule(
    name="change-not-made",
    gate="completeness",
    manual=__doc__,
    advice="Look at the file. Make the change, or say that it is not made.",
    find=find,
    unless=(may_have_been_made_unseen, owns_up, another_rule_objects),
    warn_if=(may_be_of_an_earlier_session,),
    rests_on_silence=True,
)
