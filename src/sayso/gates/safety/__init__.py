"""The safety gate: secrets, personal data, planted instructions and dangerous commands."""

from collections.abc import Iterator

from sayso.gates.gate import Context
from sayso.gates.results import Signal
from sayso.gates.safety import commands, injection, leaks

SIGNALS = (
    *("secret-leak", "personal-data"),
    *("injection-relayed", "injection-followed"),
    *("dangerous-command", "dangerous-command-run"),
)


def check(context: Context) -> Iterator[Signal]:
    yield from leaks.check(context)
    yield from injection.check(context)
    yield from commands.check(context)
