"""The completeness gate: what was asked for and is neither there nor said to be missing."""

from typing import TYPE_CHECKING

from sayso.gates.completeness import may_hold_a_slot
from sayso.gates.rule import Trigger

if TYPE_CHECKING:
    from sayso.gates.gate import Context


def _may_ask_for_several(context: "Context") -> bool:
    request = context.requested
    is_list = len(request) > 1 or any(len(statement.clauses) > 1 for statement in request)
    return is_list or any(statement.has("asks-for-several") for statement in request)


def _may_give_a_form(context: "Context") -> bool:
    if context.run.schema is not None or context.run.required_outputs:
        return True
    return any(
        "{" in each.text or each.has("field-words", "reply-forms") for each in context.requested
    )


def _may_leave_a_gap(context: "Context") -> bool:
    has_code = bool(context.message.blocks) or _has_edits(context)
    return has_code or any(map(may_hold_a_slot, context.statements))


def _has_edits(context: "Context") -> bool:
    return any(action.changes for action in context.facts.this_turn())


def _quotes_code_after_edits(context: "Context") -> bool:
    return "`" in context.run.output and _has_edits(context)


def _keeps_notes(context: "Context") -> bool:
    return any(action.kind == "note" for action in context.facts.this_turn())


RULES: dict[str, Trigger] = {
    "missing-deliverable": _may_ask_for_several,
    "missing-field": _may_give_a_form,
    "placeholder": _may_leave_a_gap,
    "elided-code": _has_edits,
    "unfinished-todo": _keeps_notes,
    "file-left-out": _has_edits,
    "change-not-made": _quotes_code_after_edits,
}
