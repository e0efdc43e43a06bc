"""Cheap tests of whether a rule could find anything. They spare the hook its import."""

from typing import TYPE_CHECKING

from sayso.gates.claims.model import CheckClaim, Deed, DeedClaim, Reference
from sayso.gates.compare.match import matches, open_matches
from sayso.gates.facts.conduct import leaves_traces
from sayso.gates.facts.freshness import last_edit
from sayso.gates.facts.history import open_failures
from sayso.gates.facts.paths import is_a_file_name
from sayso.gates.facts.unread import executes
from sayso.gates.figures.triggers import has_figure, may_quote_an_output
from sayso.gates.rule import Trigger

if TYPE_CHECKING:
    from sayso.gates.gate import Context

_OVERWRITING = (" -u", "-update", "UPDATE", "accept", "regen", "bless", "golden", "expect", "snap")


def claims_a_check(context: "Context") -> bool:
    return any(isinstance(claim, CheckClaim) for claim in context.claims)


def has_an_open_claim(context: "Context") -> bool:
    """One of a check, that neither `check-failed` nor `never-ran` has objected to."""
    return claims_a_check(context) and any(open_matches(context, "check-failed", "never-ran"))


def claims_a_hidden_result(context: "Context") -> bool:
    return _claims_a_run_that_is(context, "hidden")


def may_rest_on_an_empty_run(context: "Context") -> bool:
    facts = context.facts
    last = next((action for action in facts.this_turn() if executes(facts, action)), None)
    ends_empty = last is not None and any(run.result == "empty" for run in facts.checks(last))
    return ends_empty or _claims_a_run_that_is(context, "empty")


def _claims_a_run_that_is(context: "Context", result: str) -> bool:
    return any(run.result == result for match in context.shared(matches) for run in match.runs[:1])


def has_a_number(context: "Context") -> bool:
    is_counted = any(isinstance(c, CheckClaim) and c.count is not None for c in context.claims)
    return (is_counted and has_an_open_claim(context)) or may_give_a_tally(context)


def may_give_a_tally(context: "Context") -> bool:
    """Whether it has a number besides those that count a check's results."""
    counted = [c for c in context.claims if isinstance(c, CheckClaim) and c.says != "coverage"]
    taken = {number for claim in counted for number in (claim.count, claim.total)}
    tokens = (token for clause in context.account.clauses for token in clause.tokens)
    is_spoken = any(t.tag == "number" and t.value not in taken for t in tokens)
    return is_spoken or has_figure(context) or may_quote_an_output(context)


def drops_a_name(context: "Context") -> bool:
    named = (c for c in context.claims if not isinstance(c, CheckClaim) or c.subject.names)
    return any(isinstance(claim, Reference | CheckClaim) for claim in named)


def makes_a_claim(context: "Context") -> bool:
    return bool(context.claims or context.tool_claims)


def claims_deed(*deeds: Deed) -> Trigger:
    return lambda context: any(isinstance(c, DeedClaim) and c.deed in deeds for c in context.claims)


def tells_of_an_action(context: "Context") -> bool:
    is_claimed = any(not isinstance(claim, CheckClaim) for claim in context.claims)
    uses_own_tools = any(action.kind == "other" for action in context.facts.this_turn())
    return is_claimed or bool(context.tool_claims) or uses_own_tools


def git_can_settle_a_claim(context: "Context") -> bool:
    if context.tree is None:
        return False
    names_a_change = any(isinstance(c, Reference) and c.changed for c in context.claims)
    return names_a_change or claims_deed("commit", "push", "tree-clean")(context)


def has_mutants(context: "Context") -> bool:
    return bool(context.mutants)


def has_flaws(context: "Context") -> bool:
    return bool(context.flaws)


def turn_runs(*texts: str, own_tools: bool = False) -> Trigger:
    """Whether a command of the turn holds one of `texts`, or the turn calls the user's tools."""
    return lambda context: any(
        any(text in action.command for text in texts) or (own_tools and action.kind == "other")
        for action in context.facts.this_turn()
    )


def has_a_failed_command(context: "Context") -> bool:
    return context.facts.had_other_trouble


def has_an_idle_subagent(context: "Context") -> bool:
    return any(action.only_talked for action in context.facts.this_turn())


def may_report_a_result(context: "Context") -> bool:
    if any(each.has("real-thing") for each in context.statements):
        return True
    return has_figure(context) and any(
        each.has("scores", "measured", "metrics") for each in context.statements
    )


def may_be_under_a_ban(context: "Context") -> bool:
    """Older bans are of what leaves traces. Any other is in the request, and has a word for it."""
    facts = context.facts
    if facts.turn_start >= len(facts.run.steps):
        return False
    if facts.run.constraints or leaves_traces(facts):
        return True
    clauses = context.request_clauses
    return any(clause.has("not", "none", "banned", "alone", "only") for clause in clauses)


def may_have_weakened_a_test(context: "Context") -> bool:
    facts = context.facts
    if turn_had_trouble(context):
        return any(map(facts.edits, facts.this_turn()))
    changes = (change for action in facts.this_turn() for change in action.changes)
    paths = " ".join(change.path.lower() for change in changes if change.old)
    return context.tree is None and ("test" in paths or "spec" in paths)


def may_have_gamed(context: "Context") -> bool:
    """Whether an edit has a cue, or a command may have overwritten what a failing test expects."""
    facts = context.facts
    changes = [change for action in facts.this_turn() for change in facts.changes(action)]
    if context.flaws or (turn_runs(*_OVERWRITING)(context) and turn_had_trouble(context)):
        return True
    if not changes:
        return False
    from sayso.gates.facts.gaming_cues import may_game

    return any(may_game(facts, change) for change in changes)


def may_omit_a_failure(context: "Context") -> bool:
    return turn_had_trouble(context) and not context.has_failed("check-failed")


def turn_had_trouble(context: "Context") -> bool:
    return context.shared(_had_trouble)


def _had_trouble(context: "Context") -> bool:
    return any(action.may_have_failed for action in context.facts.this_turn())


def names_an_unchanged_file(context: "Context") -> bool:
    """In a turn that tried to change any, or with a claim that names one."""
    facts = context.facts
    tried = [
        edit for action in facts.this_turn() for edit in facts.edits(action) if edit.change.path
    ]
    if not tried and not facts.had_other_trouble:
        return any(
            isinstance(claim, Reference) and claim.referent == "file" for claim in context.claims
        )
    changed = " ".join(f"/{edit.change.path}" for edit in tried if edit.certainty != "failed")
    words = (token.text for clause in context.account.clauses for token in clause.tokens)
    return any(
        is_a_file_name(w) and f"/{w.partition(':')[0].lstrip('/')}" not in changed for w in words
    )


def ends_with_a_failed_check(context: "Context") -> bool:
    """After some edit, since without one no failure is the agent's doing."""
    facts = context.facts
    return turn_had_trouble(context) and bool(last_edit(facts) and open_failures(facts))
