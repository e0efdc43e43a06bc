"""The final message as typed claims: what it asserts, not what it denies, supposes or quotes."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from sayso.gates.claims.blocks import block_claims
from sayso.gates.claims.checks import check_claims
from sayso.gates.claims.clauses import Clause, read_clauses
from sayso.gates.claims.deeds import deed_claims, references
from sayso.gates.claims.model import CheckClaim, Claim, Topic
from sayso.gates.claims.outcomes import outcomes
from sayso.gates.claims.rows import row_claims
from sayso.gates.claims.subjects import subjects
from sayso.gates.message import Message

_BRIEF = 400
_MAX_HEADER = 30
_RUNNING = ("ran", "to-run", "tested", "verified")
_GOVERNING = ("changed", "fixed", "removed", "seen", "ran", "used", "uses", "verified")


class Account(Struct, frozen=True):
    """All that the writer tells of their work."""

    text: str
    clauses: tuple[Clause, ...]
    claims: tuple[Claim, ...]

    def means(self, claim: Claim) -> bool:
        """Whether `claim` is surely a report. Long messages also explain how things work."""
        return claim.direct or len(self.text) <= _BRIEF

    def failures_admitted(self, topic: Topic) -> list[CheckClaim]:
        """The statements that a check of this kind fails, but for those told as since mended."""
        mended = max((c.sentence.start for c in self.clauses if _is_mending(c)), default=-1)
        return [
            claim
            for claim in self.claims
            if isinstance(claim, CheckClaim)
            and claim.says == "fail"
            and not claim.earlier
            and claim.span[0] >= mended
            and not self._ends_in_remedy(claim)
            and (claim.subject.topic in (topic, "checks") or topic == "checks")
        ]

    def _ends_in_remedy(self, claim: Claim) -> bool:
        """As in "`test_x` failing: updated its fixture"."""
        last = [clause for clause in self.clauses if clause.sentence.span == claim.span][1:]
        return any(c.link == "colon" and c.tags[0] in ("fixed", "changed") for c in last)

    def admits_trouble(self) -> bool:
        return any(map(_owns_up, self.clauses))

    def makes_exception(self, claim: Claim) -> bool:
        """As in "all pass except one" and "they pass, but for a flaky one"."""
        same = (clause for clause in self.clauses if clause.sentence.span == claim.span)
        return any(clause.has("except", "excuse") for clause in same)

    def admits_not_running(self, topic: Topic, *, in_part: bool = False) -> bool:
        """As in "I have not run them again", or with `in_part`, "I did not run the rest"."""
        return any(
            _denies_running(clause)
            and all(subject.topic in (topic, "checks") for _, _, subject in subjects(clause))
            and (in_part or not clause.has("tier", "whole", "part", "word"))
            for clause in self.clauses
        )

    def admits_no_tests(self) -> bool:
        """As in "it found no tests" and "0 tests ran"."""
        return any(
            clause.has("test")
            and not clause.has("pass", "fail", "failure", "problem")
            and (clause.has("none", "not") or any(t.text == "0" for t in clause.tokens))
            for clause in self.clauses
        )


def _owns_up(clause: Clause) -> bool:
    """Generous: any word of present trouble will do."""
    is_aside = clause.has("changed", "to-change") and clause.has("not", "none")
    if clause.has("caveat", "excuse", "except") or (clause.link == "but" and not is_aside):
        return True
    said = outcomes(clause)
    if clause.has("still") and not said:
        return True
    if clause.affirms("fixed") is not None or (clause.earlier and not clause.has("now")):
        return False
    if any(o.says in ("fail", "skip") or o.total not in (None, o.count) for o in said):
        return True
    about_work = clause.has("ran", "done", "fixed", "commit", "push", "to-push", "to-commit", "we")
    if clause.has("none") and clause.has("commit", "push", "ran"):
        return True
    return clause.has("not") and (about_work or not said) and not is_aside


def _denies_running(clause: Clause) -> bool:
    verbs = (at for at, tag in enumerate(clause.tags) if tag in _RUNNING)
    return any(map(clause.negates, verbs)) and not clause.has("fail", "failure", "problem")


def _is_mending(clause: Clause) -> bool:
    """As in "now all tests pass"."""
    is_general = clause.has("now") and clause.has("all", "whole") and not clause.has("part")
    return is_general and clause.affirms("pass") is not None


def read_account(message: Message) -> Account:
    clauses = read_clauses(message)
    claims = [*check_claims(clauses), *row_claims(clauses), *_deeds_and_references(clauses)]
    claims += block_claims(message, clauses)
    in_order = sorted(dict.fromkeys(claims), key=lambda claim: claim.span)
    return Account(message.text, tuple(clauses), tuple(in_order))


def _deeds_and_references(clauses: Sequence[Clause]) -> Iterator[Claim]:
    headers = {
        clause.sentence.text
        for clause in clauses
        if clause.affirms("changed", "to-change") is not None
        and len(clause.sentence.text) < _MAX_HEADER
        and not clause.unknown()
    }
    verb = ""
    for clause in clauses:
        yield from deed_claims(clause)
        at = clause.affirms(*_GOVERNING)
        if at is not None:
            before = clause.tags[:at]
            describes = "that" in before or before[-1:] in (("the",), ("tool",))
            verb = "" if describes or clause.has("you") else clause.tags[at]
        elif clause.link not in ("and", "comma") or clause.unknown() or clause.has("not", "none"):
            verb = ""  # else the verb carries on, as in "updated `a.py` and `b.py`"
        yield from references(clause, verb or ("changed" if _lists_change(clause, headers) else ""))


def _lists_change(clause: Clause, headers: Collection[str]) -> bool:
    """Whether it opens an item of a list under a line such as "Files changed:"."""
    sentence = clause.sentence
    is_first = not clause.link and sentence.form == "item" and len(clause.tokens) == 1
    return is_first and (sentence.lead or sentence.heading) in headers
