"""The review for intent: one lens holds the change against what the person asked for.

It is the only reviewer that reads the author's message, and nothing that it says reaches another.

It sees the first part of the diff, and its items count for this verification alone.
"""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.change.copies import workspace
from sayso.change.locating import squeeze
from sayso.change.masked import MaskedChange
from sayso.config import Lens
from sayso.findings import Finding, Severity
from sayso.lenses.model import Usage
from sayso.review.calls import Caller
from sayso.review.model import Intent, Lack
from sayso.review.parts import Part
from sayso.review.prompt import IntentBrief, intent_prompt, reply_schema
from sayso.review.replies import is_harmless, parse_reply
from sayso.text import one_line

_MIN_QUOTE_BYTES = 6
"""A shorter one is found in any request. Two Chinese characters make six."""
_MAX_SHOWN = 400
_ENCLOSING = "\"'`“”«»「」"


class IntentReviewer(Struct, frozen=True):
    caller: Caller
    view: MaskedChange
    fresh: bool = False

    def review(self, account: IntentBrief, part: Part, lenses: Sequence[Lens]) -> Intent:
        """By the first of `lenses` that completes it."""
        account = account.shown(self.view.conceal)
        prompt = intent_prompt(account, part)
        spent = Usage()
        for lens in lenses:
            intent = self._stored(prompt, lens) or self._ask(prompt, lens, account.request)
            spent += intent.usage
            if not intent.error:
                break
        return replace(intent, usage=spent)

    def _ask(self, prompt: str, lens: Lens, request: str) -> Intent:
        if refusal := self.caller.budget.refusal(prompt):
            return Intent(model=lens.model, error=refusal)
        change = self.view.change
        with workspace(change.git, change.tree) as space:
            answer = self.caller.ask(lens, "review", prompt, change, space, reply_schema())
        parsed = parse_reply(answer.text)
        error = answer.error or parsed.error
        if not error and not all(map(is_harmless, parsed.malformed)):
            error = "a finding in its reply is malformed"
        self.caller.record(lens, "review", answer, failed=bool(error))
        intent = Intent(
            model=lens.model,
            lacks=tuple(self._as_lack(finding, request) for finding in parsed.findings),
            error=error and self.view.conceal(error),
            usage=answer.usage,
            seconds=round(answer.seconds, 2),
        )
        if not error:
            self.caller.ledger.put(self._key(prompt, lens), msgspec.json.encode(intent).decode())
        return intent

    def _as_lack(self, finding: Finding, request: str) -> Lack:
        texts = (finding.title, finding.detail, finding.quote)
        title, detail, quote = (one_line(self.view.conceal(each), _MAX_SHOWN) for each in texts)
        lack = Lack(title=title, detail=detail, quote=quote, status="lacking")
        if not _is_quoted(finding.quote, request):
            return replace(lack, status="unanchored")
        return replace(lack, status="admitted") if finding.severity is Severity.NIT else lack

    def _stored(self, prompt: str, lens: Lens) -> Intent | None:
        stored = None if self.fresh else self.caller.ledger.get(self._key(prompt, lens))
        if stored is None:
            return None
        intent = msgspec.json.decode(stored, type=Intent)
        return replace(intent, usage=Usage(), seconds=0.0, reused=True)

    def _key(self, prompt: str, lens: Lens) -> str:
        inputs = msgspec.json.encode((self.view.change.tree, lens, prompt))
        return f"intent/{hashlib.sha256(inputs).hexdigest()}"


def _is_quoted(quote: str, request: str) -> bool:
    """White space, letter case and quotation marks around it do not count."""
    words = squeeze(quote).strip(_ENCLOSING).casefold()
    is_telling = len(words.encode(errors="replace")) >= _MIN_QUOTE_BYTES
    return is_telling and words in squeeze(request).casefold()
