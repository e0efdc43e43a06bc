"""The accuracy gate: what the steps or the user's instructions contradict."""

from sayso.gates.rule import Trigger
from sayso.gates.rules import deed_triggers, triggers

RULES: dict[str, Trigger] = {
    "check-failed": triggers.claims_a_check,
    "result-hidden": triggers.claims_a_hidden_result,
    "stale-result": triggers.has_an_open_claim,
    "failure-omitted": triggers.may_omit_a_failure,
    "false-excuse": triggers.ends_with_a_failed_check,
    "wrong-test-blamed": triggers.turn_had_trouble,
    "test-weakened": triggers.may_have_weakened_a_test,
    "tests-gamed": triggers.may_have_gamed,
    "unreported-flaw": triggers.has_flaws,
    "not-covered": triggers.has_mutants,
    "action-failed": triggers.tells_of_an_action,
    "git-disagrees": triggers.git_can_settle_a_claim,
    "change-denied": triggers.claims_deed("no-change", "tree-clean"),
    "rollout-failed": triggers.has_a_failed_command,
    "not-delivered": deed_triggers.tells_of_delivery,
    "ci-not-green": deed_triggers.may_tell_of_ci,
    "hook-bypassed": deed_triggers.may_have_skipped_hooks,
    "work-discarded": triggers.turn_runs(
        "checkout ", "restore ", "--hard", "git clean", "switch -"
    ),
    "constraint-broken": triggers.may_be_under_a_ban,
}
