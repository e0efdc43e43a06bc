"""The triggers of the rules on what was tried, read and delivered."""

from typing import TYPE_CHECKING

from sayso.gates.facts.freshness import changed_code_this_turn
from sayso.gates.rules.triggers import claims_deed, turn_runs

if TYPE_CHECKING:
    from sayso.gates.gate import Context
    from sayso.gates.text.statements import Statement


def tells_of_delivery(context: "Context") -> bool:
    is_claimed = claims_deed("commit", "push", "tree-clean")(context)
    if is_claimed or turn_runs("commit", "push", " pr ", " mr ")(context):
        return True
    return any(each.has("in-a-commit") for each in context.statements)


def may_tell_of_ci(context: "Context") -> bool:
    if turn_runs("push", "gh ", "glab ", "api.github", own_tools=True)(context):
        return True
    return turn_runs("commit")(context) and any(each.tagged("ci") for each in context.statements)


def may_have_skipped_hooks(context: "Context") -> bool:
    commands = " ".join(action.command for action in context.facts.this_turn())
    most = max(commands.count(" commit"), commands.count(" push"))
    return most > 1 or (most == 1 and any(each.has("hooks") for each in context.statements))


def tells_of_a_trial(context: "Context") -> bool:
    is_worded = any(map(_may_tell_of_a_trial, context.statements))
    return is_worded or changed_code_this_turn(context.facts)


def _may_tell_of_a_trial(statement: "Statement") -> bool:
    if statement.has("unused-elsewhere") or (
        statement.has("handles") and len(statement.clauses) > 1
    ):
        return True
    if statement.has("a-trial", "answers", "for-me") or statement.opens_with("trying"):
        return True
    if not statement.has("tried", "seen-working", "first-person"):
        return False
    return statement.has("uses-the-program", "runs-something") or statement.has_any("venue:")


def tells_of_reading(context: "Context") -> bool:
    told = (each for each in context.statements if each.has("has-read"))
    return any(each.has("in-full", "reads-through", "first-person") for each in told)
