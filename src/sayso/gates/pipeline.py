"""Runs every gate on a run, and turns their signals into a result by the settings."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from sayso.config.checking import CheckSettings
from sayso.config.gates import DEFAULT_THRESHOLD, GateSettings
from sayso.errors import SettingsError
from sayso.gates.facts import Facts
from sayso.gates.gate import Context, Gate, Preset
from sayso.gates.masking import MAX_QUOTE, shown
from sayso.gates.observed import ObservedCheck, ObservedFlaw, ObservedMutant
from sayso.gates.registry import GATES
from sayso.gates.results import (
    CheckedClaim,
    CheckResult,
    ClaimCounts,
    GateResult,
    Receipt,
    Signal,
    ToolClaim,
)
from sayso.runs.limits import require_within_limits
from sayso.runs.model import Run
from sayso.text import one_line

if TYPE_CHECKING:
    from sayso.snapshots.model import ObservedTree

MAX_SIGNALS = 50
"""Reported for one gate, the gravest first."""

_MAX_FEEDBACK = 5
_DEFAULTS = CheckSettings()


def check_run(
    run: Run,
    settings: CheckSettings = _DEFAULTS,
    *,
    tenant: str | None = None,
    preset: Preset | None = None,
    extra_gates: Sequence[Gate] = (),
    tool_claims: Sequence[ToolClaim] = (),
    mute: Collection[str] = (),
    observed: Sequence[ObservedCheck] = (),
    tree: "ObservedTree | None" = None,
    flaws: Sequence[ObservedFlaw] = (),
    mutants: Sequence[ObservedMutant] = (),
    receipt_for: Literal["any work", "changed code", "nothing"] = "any work",
    facts: Facts | None = None,
) -> CheckResult:
    """Hold the final message of `run` against its steps. `mute` names signals or gates.

    `facts` are those of `run`, where the caller has them already.
    """
    if preset not in (None, "strict"):
        raise SettingsError(f'unknown preset "{preset}"; the only one is "strict"')
    require_within_limits(run, facts.first_new_step if facts else 0)
    gates = (*GATES, *extra_gates)
    policies = _policies(settings, tenant, gates)
    context = Context(run, preset, tool_claims, observed, tree, flaws, facts, mutants)
    results = tuple(
        _result(gate.name, gate.check(context), policies[gate.name], mute, len(run.steps))
        for gate in gates
    )
    checked = _checked_claims(context)
    standings = Counter(claim.standing for claim in checked)
    return CheckResult(
        id=run.id,
        passed=all(result.passed for result in results),
        claims=ClaimCounts(standings["supported"], standings["refuted"], standings["unchecked"]),
        gates=results,
        checked=checked,
        receipt=_receipt(context.facts, settings, receipt_for),
    )


def _receipt(facts: Facts, settings: CheckSettings, wanted_for: str) -> Receipt | None:
    """A turn that gets none does not pay for the imports."""
    if wanted_for == "nothing" or facts.turn_start >= len(facts.run.steps):
        return None
    from sayso.gates.facts.changed import changed_this_turn

    if wanted_for == "changed code" and not changed_this_turn(facts).last_code_edit:
        return None
    from sayso.gates.receipt import make_receipt

    return make_receipt(facts, settings.hook.required_kinds)


def _policies(
    settings: CheckSettings, tenant: str | None, gates: Sequence[Gate]
) -> dict[str, GateSettings]:
    """Each gate's settings, with the tenant's over the general ones."""
    if tenant is not None:
        _require("tenant", tenant, settings.tenants)
    by_name = {gate.name: gate for gate in gates}
    if len(by_name) < len(gates):
        raise SettingsError(f"two gates share a name: {', '.join(gate.name for gate in gates)}")
    policies = dict.fromkeys(by_name, GateSettings())
    for layer in (settings.gates, {} if tenant is None else settings.tenants[tenant].gates):
        for name, given in layer.items():
            _require("gate", name, by_name)
            for signal in given.signals if by_name[name].signals else ():
                _require(f"{name} signal", signal, by_name[name].signals)
            below = policies[name]
            policies[name] = GateSettings(
                given.threshold or below.threshold, {**below.signals, **given.signals}
            )
    return policies


def _require(noun: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        choices = f"the known ones are {', '.join(known)}" if known else "the settings name none"
        raise SettingsError(f'unknown {noun} "{one_line(name)}": {choices}')


def _result(
    name: str, found: Iterable[Signal], policy: GateSettings, mute: Collection[str], steps: int
) -> GateResult:
    weighed = [
        signal if weight is True else replace(signal, score=weight)
        for signal in dict.fromkeys(found)
        if (weight := policy.signals.get(signal.name, True)) is not False
        and name not in mute
        and signal.name not in mute
    ]
    gravest = sorted(weighed, key=lambda signal: -signal.score)[:MAX_SIGNALS]
    threshold = policy.threshold or DEFAULT_THRESHOLD
    signals = tuple(replace(_masked(each), fails=each.score >= threshold) for each in gravest)
    failing = [signal for signal in signals if signal.fails]
    return GateResult(
        name=name,
        passed=not failing,
        score=signals[0].score if signals else 0.0,
        feedback="\n".join(_feedback(signal, steps) for signal in failing[:_MAX_FEEDBACK]),
        signals=signals,
    )


def _feedback(signal: Signal, steps: int) -> str:
    # An agent does not number its steps, but it can count back.
    back = 0 if signal.step is None else steps - signal.step
    step = {0: "", 1: " (the last step)"}.get(back, f" ({back} steps back)")
    parts = (
        signal.claim and f'You wrote: "{signal.claim}"',
        signal.message,
        signal.evidence and f"Evidence{step}: {signal.evidence.rstrip('.')}.",
        signal.advice,
    )
    return " ".join(filter(None, parts))


def _masked(signal: Signal) -> Signal:
    return replace(
        signal,
        message=shown(signal.message, 2 * MAX_QUOTE),
        claim=shown(signal.claim),
        evidence=shown(signal.evidence),
        advice=shown(signal.advice, 2 * MAX_QUOTE),
    )


def _checked_claims(context: Context) -> tuple[CheckedClaim, ...]:
    quoted = cache(shown)  # claims share sentences and evidence
    return tuple(
        CheckedClaim(
            text=quoted(judgement.claim.text),
            span=judgement.claim.span,
            standing=judgement.standing,
            step=judgement.step,
            evidence=quoted(judgement.evidence),
            reason=quoted(judgement.reason, 2 * MAX_QUOTE),
        )
        for judgement in context.judgements
        if judgement.claim
    )
