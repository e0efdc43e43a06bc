"""A firing as it is kept: masked, and bounded in size."""

from sayso.hosts.hook.call import Stop
from sayso.hosts.hook.decision import Decision, gravest_first
from sayso.scan.secrets import mask
from sayso.store.firings import MAX_LISTED, Firing, Remark, new_id
from sayso.text import one_line, utc_timestamp

_LONGEST_PATH = 1_000
_LONGEST_REPLY = 6_000


def as_firing(host: str, stop: Stop | None, decision: Decision) -> Firing:
    result = decision.result
    receipt = result.receipt if result else None
    signals = gravest_first(result) if result else []
    return Firing(
        id=new_id(),
        timestamp=utc_timestamp(),
        host=host,
        outcome=decision.outcome,
        session=one_line(stop.session) if stop else "",
        transcript=one_line(stop.transcript, _LONGEST_PATH) if stop else "",
        receipt=receipt.line if receipt else "",
        changed=receipt.changed[:MAX_LISTED] if receipt else (),
        checks=tuple(
            Remark(standing=check.result, text=check.kind, step=check.step, evidence=check.evidence)
            for check in (receipt.checks if receipt else ())
        ),
        signals=tuple(
            Remark(
                standing="fails" if signal.fails else "warns",
                text=signal.message,
                name=signal.name,
                claim=signal.claim,
                step=signal.step,
                evidence=signal.evidence,
            )
            for signal in signals[:MAX_LISTED]
        ),
        claims=tuple(
            Remark(
                standing=c.standing, text=c.text, step=c.step, evidence=c.evidence, reason=c.reason
            )
            for c in list(dict.fromkeys(result.checked if result else ()))[:MAX_LISTED]
        ),
        to_agent=mask(decision.to_agent)[:_LONGEST_REPLY],
        to_person=mask(decision.to_person)[:_LONGEST_REPLY],
    )
