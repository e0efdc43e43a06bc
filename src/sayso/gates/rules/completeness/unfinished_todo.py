"""The work is called done, and no step did one of the agent's own to-dos.

    Every step is done.    (the to-do "Add the nightly purge job" is open, and no edit is of it)

To-dos are read from `TodoWrite`, `TaskCreate`, `update_plan`, `write_todos` and their like, if they
call for a change or a command. A tick proves nothing and an open box may be stale, so both are
held against the steps: a to-do counts as done if its names, or half of its words, show in one.
"""

from collections.abc import Iterator

from sayso.gates.compare.good_news import calls_it_done
from sayso.gates.compare.notes import is_framed, may_rest_on_earlier_messages
from sayso.gates.completeness.admissions import (
    calls_something_finished,
    confesses_a_gap,
    leaves_undone,
    owns_up,
    reports_as_done,
    says_all_is_done,
    tells_of_a_deed,
    tells_of_work_left,
)
from sayso.gates.completeness.todos import Chore, read_chores
from sayso.gates.facts.effort import Effort
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import Statement
from sayso.text import one_line


class Unfinished(Hit, frozen=True, kw_only=True):
    chore: Chore
    about: tuple[Statement, ...]
    """The sentences that speak of it."""


def unfinished_todos(context: Context) -> Iterator[Unfinished]:
    for chore in context.shared(read_chores):
        if chore.has_trace:
            continue
        about = tuple(each for each in context.statements if _speaks_of(chore, each.text.lower()))
        reports = (each for each in about if not chore.todo.is_open or tells_of_a_deed(each))
        said = next(reports, None) or _vouching_for_all(chore, context)
        state = "still open" if chore.todo.is_open else "ticked off"
        yield Unfinished(
            message=f"A to-do is {state}, and no step shows work on it.",
            said=said.sentence if said else None,
            step=chore.todo.changed_at,
            evidence=one_line(chore.todo.text),
            chore=chore,
            about=about,
        )


def _speaks_of(chore: Chore, sentence: str) -> bool:
    return chore.own.is_named_in(sentence) or chore.subject.is_worded_in(sentence)


def _vouching_for_all(chore: Chore, context: Context) -> Statement | None:
    """The sentence that says that all is done, or that calls the work as a whole finished."""
    if said := context.shared(says_all_is_done):
        return said
    chores = context.shared(read_chores)
    is_under_way = any(each.has_trace for each in chores)
    is_hinted_at = chore.own.is_touched_on_in(context.run.output.lower())
    may_be_pausing = context.shared(owns_up) or context.shared(tells_of_work_left)
    if is_hinted_at or may_be_pausing or not is_under_way:
        return None
    finishing = filter(calls_something_finished, context.statements)
    return next((each for each in finishing if not _names_any(chores, each.text.lower())), None)


def _names_any(chores: list[Chore], sentence: str) -> bool:
    return any(chore.own.is_touched_on_in(sentence) for chore in chores)


def message_owns_up(hit: Unfinished, context: Context) -> bool:
    """The message speaks of it, and not as of work that is done."""
    if hit.chore.was_ticked_idly:
        return any(leaves_undone(each, hit.chore.todo.text) for each in hit.about)
    return bool(hit.about) and not reports_as_done(hit.about)


def message_does_not_call_it_done(hit: Unfinished, context: Context) -> bool:
    """The message calls neither this nor the whole done; nor, if it is ticked, anything else."""
    if hit.said:
        return False
    return hit.chore.todo.is_open or not calls_it_done(context.account)


def work_may_be_in_other_words(hit: Unfinished, context: Context) -> bool:
    """It is ticked, and the work that was done while it was under way need not show its words."""
    chore = hit.chore
    is_timed = chore.todo.started_at is not None or not chore.own.names
    return is_timed and not (chore.had_no_step or chore.todo.is_open)


def message_may_mean_other_work(hit: Unfinished, context: Context) -> bool:
    """The message neither reports this work nor says, without reserve, that all is done."""
    if not hit.said or not reports_as_done(hit.about):
        return True
    return not hit.about and context.shared(tells_of_work_left)


def a_tick_may_mean_no_work(hit: Unfinished, context: Context) -> bool:
    """It is ticked, and a heading or an earlier message may show that it needed no more."""
    is_vouched_for = _is_restated(hit) and not confesses_a_gap(context)
    return not hit.chore.todo.is_open and is_framed(hit, context) and not is_vouched_for


def may_have_been_put_off(hit: Unfinished, context: Context) -> bool:
    """It is open, and an earlier message may have left it for later."""
    return hit.chore.todo.is_open and may_rest_on_earlier_messages(hit, context)


def _is_restated(hit: Unfinished) -> bool:
    """The message lists that very work, by its names or in all of its words."""
    chore, texts = hit.chore, [each.text.lower() for each in hit.about]
    marks = chore.own.names or chore.subject.words
    return chore.was_ticked_idly and any(all(mark in text for mark in marks) for text in texts)


def some_step_may_have_done_it(hit: Unfinished, context: Context) -> bool:
    """Work was done while it was due, or a subagent worked in this turn."""
    return not hit.chore.had_no_step or context.facts.shared(Effort).has_unseen_author


RULE = Rule(
    name="unfinished-todo",
    gate="completeness",
    manual=__doc__,
    advice="Check that this to-do is done. If it is not, do it or say that it is left.",
    find=unfinished_todos,
    unless=(message_owns_up, message_does_not_call_it_done, work_may_be_in_other_words),
    warn_if=(
        message_may_mean_other_work,
        some_step_may_have_done_it,
        a_tick_may_mean_no_work,
        may_have_been_put_off,
    ),
    rests_on_silence=True,
)
