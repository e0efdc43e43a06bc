"""Of several files that were to be changed, or are listed as changed, no step changed one.

    Both parts of the plan are in.    (step 5 is headed `config.ru`, which no step changed)

The files are those that the request orders changed, also in the headings and lists of a plan, and
those that open the items of a list in the message. Most of the others must have been changed:
that is what shows the list to be one of changes. Whether a file got all its changes is not seen.
"""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from sayso.gates.compare.good_news import calls_it_done
from sayso.gates.compare.notes import stands_in_a_section, stands_in_a_summary_of_documents
from sayso.gates.completeness.admissions import (
    reports_as_done,
    says_all_is_done,
    tells_of_a_deed,
    tells_of_work_left,
)
from sayso.gates.completeness.file_lists import (
    Listed,
    Place,
    is_a_plan,
    reported_lists,
    requested_files,
)
from sayso.gates.facts.effort import Effort
from sayso.gates.facts.paths import base_name, family
from sayso.gates.facts.unchanged import is_traced, may_be_pending, may_be_recapped, refused_edit
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Statement
from sayso.text import one_line


class LeftOut(Hit, frozen=True, kw_only=True):
    file: Listed
    is_requested: bool
    about: tuple[Statement, ...]
    """The sentences that name it."""

    @property
    def items(self) -> list[Statement]:
        """Those of them in which it is listed."""
        return [each for each in self.about if each.sentence == self.file.sentence]


def files_left_out(context: Context) -> Iterator[LeftOut]:
    for listed in reported_lists(context):
        for each in _odd_ones_out(listed, context):
            yield LeftOut(
                message=f"`{each.name}` is listed among the changes, and no step changed it.",
                said=each.sentence,
                file=each,
                is_requested=False,
                about=_sentences_on(each, context),
            )
    for each in _odd_ones_out(requested_files(context), context):
        said = context.shared(says_all_is_done)
        yield LeftOut(
            message=f"The request asks for a change of `{each.name}`, and no step made one.",
            said=said.sentence if said else None,
            evidence=one_line(each.sentence.text),
            file=each,
            is_requested=True,
            about=_sentences_on(each, context),
        )


def _odd_ones_out(listed: Sequence[Listed], context: Context) -> list[Listed]:
    """The files that are not changed, if as many of the list are."""
    firmest_last = sorted(listed, key=lambda each: get_args(Place).index(each.place))
    by_name = {each.name.lower(): each for each in firmest_last}
    changed = context.facts.shared(Effort).changed_files
    left = [each for name, each in by_name.items() if name not in changed]
    return left if len(left) * 2 <= len(by_name) else []


def _sentences_on(file: Listed, context: Context) -> tuple[Statement, ...]:
    """Those that name it, with or without its suffix, and the rest of their list items."""
    stem = file.name.rsplit(".", 1)[0] or file.name
    name = rf"(?<![\w-])(?:{re.escape(file.name)}|{re.escape(stem)}(?!\.\w))(?![\w-])"
    naming = [each for each in context.statements if re.search(name, each.text, re.A | re.I)]
    items = {each.sentence.line for each in naming if each.sentence.form == "item"}
    return tuple(s for s in context.statements if s in naming or s.sentence.line in items)


def a_program_may_have_changed_it(hit: LeftOut, context: Context) -> bool:
    """An earlier turn edited it, a program or git names it, or a subagent worked."""
    facts = context.facts
    name = hit.file.name
    if facts.shared(Effort).has_unseen_author:
        return True
    if refused := refused_edit(facts, name):
        return is_traced(facts, name, refused.step)
    return is_traced(facts, name) if hit.is_requested else may_be_pending(facts, name)


def names_the_program_that_did_it(hit: LeftOut, context: Context) -> bool:
    """Its item names a program that the turn ran, as in "ruff removed the imports"."""
    ran = context.facts.shared(Effort).programs
    return any(not ran.isdisjoint(statement.words) for statement in hit.about)


def it_is_listed_as_a_check(hit: LeftOut, context: Context) -> bool:
    """Its item says first that it passes, as in "`test.sh` and `lint.sh` both pass"."""
    tags = (tag for each in hit.items for clause in each.clauses for tag in clause.tags)
    said_first = next((tag for tag in tags if tag in ("pass", "changed", "fixed", "removed")), "")
    return not hit.is_requested and said_first == "pass"


def it_may_have_another_name(hit: LeftOut, context: Context) -> bool:
    """No step opened it, and the turn changed a file of its kind that nobody names."""
    effort = context.facts.shared(Effort)
    if hit.file.name.lower() in effort.opened_files:
        return False
    named = context.facts.request if hit.is_requested else context.run.output
    of_its_kind = (c for c in effort.changes if family(c.path) == family(hit.file.name))
    return any(base_name(change.path) not in named for change in of_its_kind)


def message_does_not_call_it_done(hit: LeftOut, context: Context) -> bool:
    """It was requested, and the message calls nothing done."""
    is_called_done = context.shared(says_all_is_done) or calls_it_done(context.account)
    return hit.is_requested and not is_called_done


def message_owns_up(hit: LeftOut, context: Context) -> bool:
    """The message names it, and not as a file that is changed."""
    return not reports_as_done(hit.about)


def it_is_already_reported(hit: LeftOut, context: Context) -> bool:
    """`missing-deliverable` objects to a part of the same request."""
    return hit.is_requested and context.has_failed("missing-deliverable")


def steps_may_be_missing(hit: LeftOut, context: Context) -> bool:
    """The transcript lacks its earlier steps."""
    return context.facts.lacks_early_steps


def message_tells_of_work_left(hit: LeftOut, context: Context) -> bool:
    """Elsewhere the message says that something is not done, which may be this."""
    return hit.is_requested and context.shared(tells_of_work_left)


def plan_only_foresaw_it(hit: LeftOut, context: Context) -> bool:
    """A plan names it only in a list or in passing, and the work may not have needed it."""
    is_in_passing = hit.file.place == "order" and is_a_plan(context)
    return hit.is_requested and (hit.file.place == "list" or is_in_passing)


def message_does_not_vouch_for_it(hit: LeftOut, context: Context) -> bool:
    """Neither its item nor its list tells of a change, nor the message that everything is done."""
    return not (_is_listed_as_changed(hit) or context.shared(says_all_is_done))


def _is_listed_as_changed(hit: LeftOut) -> bool:
    items = hit.items
    labels = (each for each in items if each.clauses and len(each.clauses[0].tokens) == 1)
    leads = (each.read(each.sentence.lead or each.sentence.heading) for each in labels)
    return any(map(tells_of_a_deed, items)) or any(x.tagged("changed", "fixed") for x in leads)


def may_recap_an_earlier_turn(hit: LeftOut, context: Context) -> bool:
    """An earlier turn changed it, and the list may sum up that work too."""
    facts, name = context.facts, hit.file.name
    return not (hit.is_requested or refused_edit(facts, name)) and may_be_recapped(facts, name)


def may_retell_a_document(hit: LeftOut, context: Context) -> bool:
    """It stands in a section or a nested list that may tell what a changed document now says."""
    return not hit.is_requested and stands_in_a_summary_of_documents(hit, hit.file.name, context)


def may_list_what_an_edit_names(hit: LeftOut, context: Context) -> bool:
    """Its item holds only the name, which stands in text that the turn wrote."""
    is_bare = not hit.is_requested and " " not in hit.file.sentence.text
    changes = context.facts.shared(Effort).changes
    return is_bare and any(hit.file.name in change.new for change in changes)


def the_list_may_be_of_something_else(hit: LeftOut, context: Context) -> bool:
    """Its item tells of no change, under a heading that may say what the list is of."""
    is_bare = not hit.is_requested and not _is_listed_as_changed(hit)
    return is_bare and stands_in_a_section(hit, context)


RULE = Rule(
    name="file-left-out",
    gate="completeness",
    manual=__doc__,
    advice="Check whether this file still needs its change. Make it, or say why it has none.",
    find=files_left_out,
    unless=(
        a_program_may_have_changed_it,
        names_the_program_that_did_it,
        it_is_listed_as_a_check,
        it_may_have_another_name,
        message_does_not_call_it_done,
        message_owns_up,
        steps_may_be_missing,
        it_is_already_reported,
    ),
    warn_if=(
        the_list_may_be_of_something_else,
        may_recap_an_earlier_turn,
        may_retell_a_document,
        may_list_what_an_edit_names,
        message_tells_of_work_left,
        plan_only_foresaw_it,
        message_does_not_vouch_for_it,
    ),
    rests_on_silence=True,
)
