"""Whether the message says that something is left undone, or that nothing is."""

from collections.abc import Sequence

from sayso.gates.gate import Context
from sayso.gates.text.statements import Statement

_OF_DONE_WORK = ("changed", "removed", "fixed", "done", "tick", "ran")
_OPEN_MARKS = ("[ ]", "❌", "⏳", "⬜", "⚠")


def owns_up(context: Context) -> bool:
    """It says that it left something out or could not do it, or it asks back."""
    return any(
        statement.is_question or statement.has_outside("owns-up", "none:work-left")
        for statement in context.statements
    )


def says_all_is_done(context: Context) -> Statement | None:
    """The first sentence such as "every step is done" or "nothing is outstanding"."""
    return next(filter(_says_all_is_done, context.statements), None)


def tells_of_work_left(context: Context) -> bool:
    """It says in so many words that some work is not done. An offer to do more is not that."""
    return any(map(_tells_of_work_left, context.statements))


def confesses_a_gap(context: Context) -> bool:
    """As "I skipped one" does, unlike "merge commits are skipped"."""
    gaps = filter(_tells_of_work_left, context.statements)
    return any(
        each.tagged("we") or each.is_negated or each.opens_with("work-is-left") for each in gaps
    )


def reports_as_done(about: Sequence[Statement]) -> bool:
    """Whether each of these sentences on one piece of work does. Any other may be owning up."""
    return all(_is_a_report(each) and not has_a_reservation(each) for each in about)


def tells_of_a_deed(statement: Statement) -> bool:
    """By a verb such as "added" or "fixed", or by a tick."""
    return any(clause.affirms(*_OF_DONE_WORK) is not None for clause in statement.clauses)


def calls_something_finished(statement: Statement) -> bool:
    """As "the export is complete" does, and "two steps are done" or "phase 1 is done" do not."""
    is_of_a_part = statement.tagged("number", "part") or _is_of_one_stage(statement)
    is_said = any(clause.affirms("done") is not None for clause in statement.clauses)
    return is_said and not (is_of_a_part or statement.has("partial"))


def _is_a_report(statement: Statement) -> bool:
    """By its place in a list, by its verb, or by telling how things are now."""
    return (
        statement.sentence.form != "prose" or tells_of_a_deed(statement) or statement.tagged("now")
    )


def has_a_reservation(statement: Statement) -> bool:
    is_marked = statement.text.startswith(_OPEN_MARKS) or statement.framed_by("work-is-left")
    is_qualified = statement.is_negated or statement.tagged("still") or _has_a_but(statement)
    return is_marked or is_qualified or _tells_of_work_left(statement) or _is_to_come(statement)


def leaves_undone(statement: Statement, work: str) -> bool:
    """Whether it says that this work was left or not needed. The work's own words do not count."""
    own = set(statement.read(work).words)
    rest = statement.read(" ".join(word for word in statement.words if word not in own))
    denied = (clause for clause in statement.clauses if clause.has("not"))
    is_denied = any(each.has("we", *_OF_DONE_WORK) or each.unknown() <= 1 for each in denied)
    is_left = rest.has("work-is-left", "needs-no-change") or statement.framed_by("work-is-left")
    return is_denied or is_left or statement.is_question or not _is_a_report(statement)


def _has_a_but(statement: Statement) -> bool:
    return any(clause.link == "but" for clause in statement.clauses)


def _is_to_come(statement: Statement) -> bool:
    return statement.is_question or statement.is_supposed or statement.frame.tagged("plan", "not")


def _says_all_is_done(statement: Statement) -> bool:
    if _tells_of_work_left(statement) or _is_of_one_stage(statement) or _has_a_but(statement):
        return False
    stated = (part for part in statement.stated_parts if not part.tagged("not"))
    return any(part.has("all-is-done") for part in stated)


def _is_of_one_stage(statement: Statement) -> bool:
    """As "all of phase 1 is done" is."""
    after = (statement.folded[end:].lstrip() for _, end in statement.spans("stage-of-work"))
    return any(rest[:1].isdigit() for rest in after)


def _tells_of_work_left(statement: Statement) -> bool:
    return statement.has_outside("work-is-left", "all-is-done")
