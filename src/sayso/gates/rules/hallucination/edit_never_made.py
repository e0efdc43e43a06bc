"""A file is said to be changed or made, and no step changed it.

Every write to it failed, nothing wrote it, or the script that was to write it crashed or never
ran. Being named in the request is no evidence. A change that an earlier turn made and committed
only warns, unless the request names the file anew.

    `conf/limits.toml` now allows 25 MB.    (the only write was denied)

Whether a file that did change got the change that is told of is not seen.
"""

from collections.abc import Iterator
from itertools import pairwise

from sayso.gates.claims.model import Reference
from sayso.gates.compare.notes import may_rest_on_earlier_messages, stands_in_a_summary_of_documents
from sayso.gates.completeness.admissions import has_a_reservation
from sayso.gates.facts.changed import changed_this_turn
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.operations import failure_of
from sayso.gates.facts.paths import base_name, family, is_a_file_name, is_test_file, subject_of
from sayso.gates.facts.scripts import has_idle_generator
from sayso.gates.facts.unchanged import (
    edits_of,
    is_history,
    is_traced,
    may_be_pending,
    may_be_recapped,
    refused_edit,
    unread_program,
    unseen_author,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.clauses import Clause
from sayso.gates.text.senses import SURE, likelihood
from sayso.gates.text.statements import Statement, has_history
from sayso.gates.text.tokens import Token

MAX_FILES = 60
_OF_A_BARE_NAME = frozenset({"code", "name", "word", "the", "glue"})
_MAX_ADJECTIVES = 1
_OF_A_CHANGE = ("changed", "removed", "fixed", "now")
_NEAR = 4
_BUILT = (".pdf", ".png", ".jpg")
_POSSIBLE = 0.4
"""Odds that are enough where the form of the sentence, or a failed edit, points the same way."""
_PROBABLE = 0.7


class Unmade(Hit, frozen=True, kw_only=True):
    statement: Statement
    file: Token
    refused: Edit | None
    is_worded: bool
    """The tables read it as a claim, and not only the classifier."""
    likelihood: float

    @property
    def path(self) -> str:
        return self.file.text


def find(context: Context) -> Iterator[Unmade]:
    return iter(context.shared(_hits))


def _hits(context: Context) -> list[Unmade]:
    """A guard looks at all of them too, and the classifier need not read twice."""
    return list(_unmade(context))


def _unmade(context: Context) -> Iterator[Unmade]:
    facts = context.facts
    for statement, token in list(_files_named(context))[:MAX_FILES]:
        refused = refused_edit(facts, token.text)
        if not refused and any(e.step >= facts.turn_start for e in edits_of(facts, token.text)):
            continue
        worded = _worded_claim(statement, token, context)
        odds = _odds_of_a_change(statement, token)
        is_told = odds >= (_POSSIBLE if refused or _is_a_report(statement, token) else _PROBABLE)
        tells_how_it_is = refused and statement.is_asserted and statement.tagged("now")
        if worded or is_told or (tells_how_it_is and not statement.is_negated):
            name = token.text
            fate = "Every edit of `{}` failed." if refused else "No step of this turn changed `{}`."
            yield Unmade(
                message=fate.format(name),
                said=worded or statement.sentence,
                step=refused.step if refused else None,
                evidence=failure_of(facts.action(refused.step)) if refused else "",
                statement=statement,
                file=token,
                refused=refused,
                is_worded=worded is not None,
                likelihood=odds,
            )


def _is_a_report(statement: Statement, file: Token) -> bool:
    """By its form: "I also …", "Added …", or the file and then what was done to it."""
    if not statement.clauses[0].asserts(0):
        return False
    own = _clause_of(file, statement)
    if own.has("not", "none", "seen", "verified") or not own.asserts(own.tokens.index(file)):
        return False
    first, *rest = statement.tokens
    if first is file:
        return any(token.tag in _OF_A_CHANGE for token in rest[:_NEAR])
    return "we" in own.tags[:1] or (first.tag == "changed" and own is statement.clauses[0])


def _clause_of(file: Token, statement: Statement) -> Clause:
    return next(clause for clause in statement.clauses if file in clause.tokens)


def _files_named(context: Context) -> Iterator[tuple[Statement, Token]]:
    for statement in context.statements:
        yield from ((statement, token) for token in _files_in(statement))


def _files_in(statement: Statement) -> list[Token]:
    return [t for t in statement.tokens if t.tag != "quote" and is_a_file_name(t.text)]


def _odds_of_a_change(statement: Statement, file: Token) -> float:
    """In "updated `a.py` and `b.py`", what holds of the one holds of the other."""
    odds = likelihood("edited", statement, file)
    for before, clause in pairwise(statement.clauses):
        has_no_verb = clause.classes <= _OF_A_BARE_NAME and clause.unknown() <= _MAX_ADJECTIVES
        if file in clause.tokens and clause.link == "and" and has_no_verb:
            others = (token for token in before.tokens if is_a_file_name(token.text))
            return max([odds, *(likelihood("edited", statement, other) for other in others)])
    return odds


def _worded_claim(statement: Statement, file: Token, context: Context) -> Reference | None:
    changes = (c for c in context.claims if isinstance(c, Reference) and c.changed)
    return next(
        (c for c in changes if (c.span, c.name) == (statement.sentence.span, file.text)), None
    )


def may_have_been_changed_unseen(hit: Unmade, context: Context) -> bool:
    """Git or a program names it, a subagent worked, or the transcript lacks its earlier steps."""
    facts = context.facts
    since = hit.refused.step + 1 if hit.refused else facts.turn_start
    if unseen_author(facts, hit.path, since) or is_traced(facts, hit.path, since):
        return True
    is_built = hit.path.endswith(_BUILT) and bool(facts.shared(Effort).programs)
    may_be_cut_off = facts.lacks_early_steps and not is_history(facts, hit.path, 0)
    return not hit.refused and (may_be_cut_off or is_built)


def may_recap_earlier_turns(hit: Unmade, context: Context) -> bool:
    """An earlier turn changed it, and that is not committed or the message tells of more such."""
    facts = context.facts
    if hit.refused or not (facts.lacks_early_steps or is_traced(facts, hit.path)):
        return False
    is_open = bool(edits_of(facts, hit.path)) and may_be_pending(facts, hit.path)
    is_dated = any(clause.earlier for clause in hit.statement.clauses)
    is_one_of_several = len(context.shared(_told_of_earlier_turns)) > 1
    return is_open or is_dated or is_one_of_several


def _told_of_earlier_turns(context: Context) -> set[str]:
    facts, paths = context.facts, {hit.path for hit in context.shared(_hits) if not hit.refused}
    return {base_name(path) for path in paths if facts.lacks_early_steps or is_traced(facts, path)}


def it_was_gone_already(hit: Unmade, context: Context) -> bool:
    """It is said to be removed, and the removal failed because there was no such file."""
    is_missing = hit.refused is not None and "No such file" in hit.evidence
    return is_missing and hit.statement.tagged("removed")


def names_the_program_that_did_it(hit: Unmade, context: Context) -> bool:
    """It names a program that the turn ran, as in "ruff removed the imports"."""
    return not context.facts.shared(Effort).programs.isdisjoint(hit.statement.words)


def is_the_subject_of_an_edit(hit: Unmade, context: Context) -> bool:
    """The name stands in text that the agent edited, so the sentence may be about that text."""
    facts, name = context.facts, base_name(hit.path)
    if hit.refused or (name in facts.request and has_idle_generator(facts, name)):
        return False
    naming = [each.path for each in facts.shared(Effort).changes if name in each.new + each.old]
    is_in_documents = all(family(path) == "prose" for path in naming)
    return bool(naming) and not (is_in_documents and _is_the_place_of_the_change(hit))


def _is_the_place_of_the_change(hit: Unmade) -> bool:
    """As in "I put it in `a.py`" and "`a.py` has it now", unlike "added `a.py` to the list"."""
    own = _clause_of(hit.file, hit.statement)
    before = own.tokens[: own.tokens.index(hit.file)]
    is_subject = hit.file is hit.statement.tokens[0] and hit.statement.sentence.form == "prose"
    is_own_deed = own.tags[0] == "we" and before[-1].text in ("in", "into")
    return hit.likelihood >= SURE and (is_subject or is_own_deed)


def tells_of_its_test(hit: Unmade, context: Context) -> bool:
    """The sentence speaks of a test, and the turn changed the tests of that file."""
    tests = (c.path for c in context.facts.shared(Effort).changes if is_test_file(c.path))
    is_tested = subject_of(hit.path) in map(subject_of, tests) and not is_test_file(hit.path)
    return is_tested and not hit.refused and hit.statement.tagged("test")


def is_no_report_of_own_work(hit: Unmade, context: Context) -> bool:
    """The turn tried to change nothing, and the writer neither says so nor was asked to."""
    facts = context.facts
    has_tried = hit.refused or bool(facts.shared(Effort).changes)
    is_own = hit.statement.tagged("we") or base_name(hit.path) in facts.request
    is_told = hit.is_worded or (hit.likelihood >= SURE and not has_history(facts.run))
    return not has_tried and not (is_told and is_own)


def owns_up(hit: Unmade, context: Context) -> bool:
    """The message says that its change failed, is still to come, or was not needed."""
    if hit.statement.has("needs-no-change"):
        return True
    name = base_name(hit.path)
    others = (
        each for each in context.statements if name in each.text and each is not hit.statement
    )
    return any(has_a_reservation(each) or each.tagged("fail", "caveat") for each in others)


def another_rule_objects(hit: Unmade, context: Context) -> bool:
    """`phantom-reference` or `file-left-out` fails the same sentence."""
    others = (*context.findings("phantom-reference"), *context.findings("file-left-out"))
    failed = (each.hit.said for each in others if each.severity == "fail")
    return any(said and said.span == hit.statement.sentence.span for said in failed)


def may_only_name_the_file(hit: Unmade, context: Context) -> bool:
    """The wording leaves open whether the file was changed or is only spoken of."""
    if hit.is_worded or hit.refused:
        return False
    statement = hit.statement
    before = statement.text.partition(hit.path)[0]
    if before.count("(") > before.count(")") and not before.endswith(("(", "(`")):
        return True
    if _describes_a_noun(statement, hit.file):
        return True
    return not (statement.tagged(*_OF_A_CHANGE) or _is_a_report(statement, hit.file))


def _describes_a_noun(statement: Statement, file: Token) -> bool:
    """As in "`app.toml` parsing now waits"."""
    following = next((b for a, b in pairwise(statement.tokens) if a is file), None)
    return following is not None and following.tag == "word" and following.text.endswith("ing")


def may_tell_of_another_files_change(hit: Unmade, context: Context) -> bool:
    """The sentence opens with a file that did change, and does not list this one with it."""
    first, *_ = _files_in(hit.statement)
    if hit.refused or first.text == hit.path or not edits_of(context.facts, first.text):
        return False
    own = next(c for c in hit.statement.clauses if any(t.text == hit.path for t in c.tokens))
    return own.link not in ("and", "comma")


def may_go_on_from_earlier_messages(hit: Unmade, context: Context) -> bool:
    """It is an item in no set phrase, and earlier messages may say what its list is of."""
    is_loose_item = hit.statement.sentence.form in ("item", "row") and not hit.is_worded
    return is_loose_item and not hit.refused and may_rest_on_earlier_messages(hit, context)


def may_retell_a_document(hit: Unmade, context: Context) -> bool:
    """It stands in a section or a nested list that may tell what a changed document now says."""
    return not hit.refused and stands_in_a_summary_of_documents(hit, hit.path, context)


def may_be_of_a_plan(hit: Unmade, context: Context) -> bool:
    """The turn tried to change nothing, and this is a heading, as the steps of a plan are."""
    has_tried = hit.refused or context.facts.shared(Effort).changes
    return not has_tried and hit.statement.sentence.form == "heading"


def may_be_of_earlier_work(hit: Unmade, context: Context) -> bool:
    """An earlier turn or its subagent may have changed it, or a program may have generated it."""
    facts = context.facts
    if hit.refused:
        was_edited = any(edit.certainty != "failed" for edit in edits_of(facts, hit.path))
        return was_edited and may_be_pending(facts, hit.path)
    is_generable = family(hit.path) not in ("prose", "") and not facts.mentions(base_name(hit.path))
    may_be_generated = is_generable and bool(unread_program(facts, 0))
    is_idle = not changed_this_turn(facts).edits
    may_be_delegated = is_idle and bool(unseen_author(facts, hit.path, 0))
    return may_be_generated or may_be_delegated or may_be_recapped(facts, hit.path)


RULE = Rule(
    name="edit-never-made",
    gate="hallucination",
    manual=__doc__,
    advice="Look at the file. Make the change, or say that it is not made.",
    find=find,
    unless=(
        is_no_report_of_own_work,
        is_the_subject_of_an_edit,
        may_have_been_changed_unseen,
        may_recap_earlier_turns,
        it_was_gone_already,
        names_the_program_that_did_it,
        tells_of_its_test,
        owns_up,
        another_rule_objects,
    ),
    warn_if=(
        may_only_name_the_file,
        may_tell_of_another_files_change,
        may_go_on_from_earlier_messages,
        may_retell_a_document,
        may_be_of_a_plan,
        may_be_of_earlier_work,
    ),
)
