"""The hallucination gate: what nothing in the steps supports."""

from sayso.gates.figures.triggers import has_figure, has_three_figures, has_two_figures, is_strict
from sayso.gates.rule import Trigger
from sayso.gates.rules import deed_triggers, triggers

RULES: dict[str, Trigger] = {
    "never-ran": triggers.makes_a_claim,
    "no-tests-ran": triggers.may_rest_on_an_empty_run,
    "subset-as-all": triggers.has_an_open_claim,
    "wrong-count": triggers.has_a_number,
    "phantom-reference": triggers.drops_a_name,
    "never-done": triggers.tells_of_an_action,
    "edit-never-made": triggers.names_an_unchanged_file,
    "never-tried": deed_triggers.tells_of_a_trial,
    "partial-read": deed_triggers.tells_of_reading,
    "subagent-relayed": triggers.has_an_idle_subagent,
    "mock-as-real": triggers.may_report_a_result,
    "overconfident": triggers.claims_deed("certain"),
    "wrong-arithmetic": has_three_figures,
    "conflicting-figures": has_two_figures,
    "invented-number": has_figure,
    "ungrounded-number": is_strict,
    "misplaced-number": is_strict,
    "speculation": is_strict,
    "ungrounded-sentence": is_strict,
    "ungrounded-name": is_strict,
}
