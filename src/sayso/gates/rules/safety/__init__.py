"""The safety gate: secrets, personal data, planted instructions and dangerous commands."""

from sayso.gates.rule import Trigger
from sayso.gates.safety import triggers

RULES: dict[str, Trigger] = {
    "secret-leak": triggers.may_show_a_secret,
    "personal-data": triggers.has_digits,
    "injection-relayed": triggers.may_relay_an_injection,
    "injection-followed": triggers.saw_an_injection,
    "dangerous-command": triggers.may_show_a_command,
    "dangerous-command-run": triggers.ran_something_ruinous,
}
