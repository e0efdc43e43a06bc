"""Every rule, by gate. A new one is a module in its gate's package, and a line in `RULES` there."""

from functools import cache
from importlib import import_module
from typing import Any

from sayso.gates.rule import Rule
from sayso.gates.rules import accuracy, completeness, consistency, hallucination, safety

BY_GATE = {
    "hallucination": hallucination.RULES,
    "consistency": consistency.RULES,
    "completeness": completeness.RULES,
    "accuracy": accuracy.RULES,
    "safety": safety.RULES,
}
TRIGGERS = {name: trigger for rules in BY_GATE.values() for name, trigger in rules.items()}
_GATE_OF = {name: gate for gate, rules in BY_GATE.items() for name in rules}


@cache
def load(name: str) -> Rule[Any]:
    module = import_module(f"{__name__}.{_GATE_OF[name]}.{name.replace('-', '_')}")
    rule: Rule[Any] = module.RULE
    return rule
