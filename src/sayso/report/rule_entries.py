"""The entry of each rule of the gates and each built-in check, from its module's own text."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from sayso.errors import InputError
from sayso.findings import BUILTIN, Severity
from sayso.flaws.rule import BuiltinCheck
from sayso.gates import rules
from sayso.gates.rule import Rule
from sayso.gates.severity import reason_of
from sayso.gates.track_record import RECORDS, Record, has_earned_blocking
from sayso.review.builtin import CHECKS
from sayso.review.builtin.failures import OUT_OF_MEMORY
from sayso.review.builtin.secret_history import SECRET_IN_HISTORY
from sayso.text import one_line


class GuardEntry(Struct, frozen=True):
    name: str
    reason: str


class RuleEntry(Struct, frozen=True):
    name: str
    gate: str
    """For a built-in check, "builtin"."""
    summary: str
    blocks: bool
    """False if it only ever warns."""
    description: str
    advice: str
    silent_if: tuple[GuardEntry, ...]
    warns_if: tuple[GuardEntry, ...]
    record: Record | None = None
    """A rule of the gates has one."""
    severity: Severity | None = None
    """The gravest that a built-in check gives."""


def entries() -> list[RuleEntry]:
    checks = (*CHECKS, SECRET_IN_HISTORY, OUT_OF_MEMORY)
    return [*(_of_rule(rules.load(name)) for name in rules.TRIGGERS), *map(_of_check, checks)]


def named(name: str) -> list[RuleEntry]:
    """A rule of the gates and a built-in check may share a name."""
    wanted, known = name.strip().lower().replace("_", "-"), entries()
    if found := [entry for entry in known if entry.name == wanted]:
        return found
    close = get_close_matches(wanted, [entry.name for entry in known], n=1, cutoff=0.5)
    hint = f'Did you mean "{close[0]}"?' if close else "`sayso rules` lists them."
    raise InputError(f'there is no rule "{one_line(name)}". {hint}')


def _of_rule(rule: Rule[Any]) -> RuleEntry:
    summary, _, description = rule.manual.partition("\n")
    return RuleEntry(
        name=rule.name,
        gate=rule.gate,
        summary=summary,
        blocks=rule.may_block and has_earned_blocking(rule.name),
        description=description.strip("\n"),
        advice=rule.advice,
        silent_if=_guards(rule.unless),
        warns_if=_guards(rule.warn_if),
        record=RECORDS.get(rule.name, Record()),
    )


def _of_check(check: BuiltinCheck[Any]) -> RuleEntry:
    summary, _, description = check.manual.partition("\n")
    return RuleEntry(
        name=check.name,
        gate=BUILTIN,
        summary=summary,
        blocks=check.severity is not Severity.NIT,
        description=description.strip("\n"),
        advice=check.advice,
        silent_if=_guards(check.unless),
        warns_if=_guards(check.nit_if),
        severity=check.severity,
    )


def _guards(guards: Iterable[Callable[..., bool]]) -> tuple[GuardEntry, ...]:
    return tuple(GuardEntry(guard.__name__, reason_of(guard)) for guard in guards)
