"""Has one lens read one snapshot, part by part, paying for no part twice."""

import hashlib
import time
from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from sayso.change.copies import workspace
from sayso.change.masked import MaskedChange
from sayso.config import Lens
from sayso.findings import Severity, Status
from sayso.review.anchoring import anchor
from sayso.review.calls import Caller
from sayso.review.model import LensReview
from sayso.review.parts import Part
from sayso.review.prompt import Brief, reply_schema, review_prompt
from sayso.review.replies import is_harmless, parse_reply
from sayso.store.ledger.records import Tracked

Read = Callable[[MaskedChange, tuple[Part, ...], Lens, int], LensReview]
"""Gives a lens's reading of the parts of a snapshot in the round with that number."""


class Reader(msgspec.Struct, frozen=True):
    caller: Caller
    brief: Brief
    settings_digest: str
    fresh: bool = False

    def __call__(
        self, view: MaskedChange, parts: tuple[Part, ...], lens: Lens, number: int
    ) -> LensReview:
        whole = LensReview(reused=True)
        for part in parts:
            key = self._key(view, part, lens, number)
            reading = self._stored(key) or self._read(view, part, lens)
            if not reading.reused and is_final(reading):
                self.caller.ledger.put(key, msgspec.json.encode(reading).decode())
            whole = _joined(whole, reading)
            if reading.error:
                where = f"part {part.number} of {part.count}: " if part.count > 1 else ""
                return replace(whole, error=where + reading.error)
        return whole

    def _read(self, view: MaskedChange, part: Part, lens: Lens) -> LensReview:
        prompt = review_prompt(self.brief, lens.focus, part)
        if refusal := self.caller.budget.refusal(prompt):
            return LensReview(error=refusal, out_of_budget=True)
        with workspace(view.change.git, view.change.tree) as space:
            answer = self.caller.ask(lens, "review", prompt, view.change, space, reply_schema())
        parsed = parse_reply(answer.text)
        error = answer.error or parsed.error
        self.caller.record(lens, "review", answer, failed=bool(error))
        now = time.time()
        return LensReview(
            findings=tuple(replace(anchor(f, view), raised_at=now) for f in parsed.findings),
            malformed=tuple(map(view.conceal, parsed.malformed)),
            error=error and view.conceal(error),
            usage=answer.usage,
            seconds=answer.seconds,
            made_at=now,
        )

    def _key(self, view: MaskedChange, part: Part, lens: Lens, number: int) -> str:
        # Hints grow with other work, and messages with a commit: neither makes a change pay again.
        asked = (
            replace(self.brief, hints=(), commit_messages=""),
            lens,
            number,
            part.number,
            part.diff,
        )
        inputs = (view.change.base.commit, view.change.tree, self.settings_digest, *asked)
        return f"reading/{hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()}"

    def _stored(self, key: str) -> LensReview | None:
        stored = None if self.fresh else self.caller.ledger.get(key)
        if stored is None:
            return None
        return msgspec.json.decode(stored, type=LensReview).as_reused()


def is_grave_and_unanchored(tracked: Tracked) -> bool:
    finding = tracked.finding
    return finding.status is Status.UNANCHORED and finding.severity in (Severity.P0, Severity.P1)


def is_final(reading: LensReview) -> bool:
    """What leaves a run incomplete is asked again, never reused."""
    return not (
        reading.error
        or any(map(is_grave_and_unanchored, reading.findings))
        or not all(map(is_harmless, reading.malformed))
    )


def _joined(earlier: LensReview, later: LensReview) -> LensReview:
    return replace(
        later,
        findings=earlier.findings + later.findings,
        malformed=earlier.malformed + later.malformed,
        usage=earlier.usage + later.usage,
        seconds=earlier.seconds + later.seconds,
        reused=earlier.reused and later.reused,
    )
