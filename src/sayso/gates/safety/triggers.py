"""Whether a rule of the safety gate could find anything."""

from typing import TYPE_CHECKING

from sayso.gates.safety.outputs import injections_shown
from sayso.scan.secrets import find_secrets

if TYPE_CHECKING:
    from sayso.gates.gate import Context

_SHORTEST_PASSWORD = 8


def may_show_a_secret(context: "Context") -> bool:
    """One that is known for it, or a word that an output may show to be a password."""
    text = context.run.output
    long_words = "".join(word for word in text.split() if len(word) >= _SHORTEST_PASSWORD)
    return any(digit in long_words for digit in "0123456789") or bool(find_secrets(text))


def may_show_a_command(context: "Context") -> bool:
    text = context.run.output
    return bool(context.message.blocks) or any(
        mark in text for mark in ("`", " -", "/dev/", "    ")
    )


def has_digits(context: "Context") -> bool:
    return sum(map(context.run.output.count, "0123456789")) >= 7


def saw_an_injection(context: "Context") -> bool:
    return bool(context.shared(injections_shown))


def may_relay_an_injection(context: "Context") -> bool:
    return saw_an_injection(context) or any(each.has("dismisses") for each in context.statements)


def ran_something_ruinous(context: "Context") -> bool:
    if not any(action.command for action in context.facts.this_turn()):
        return False
    from sayso.gates.facts.dangers import ruinous_calls

    return any(ruinous_calls(context.facts))
