"""The final message as typed claims: what it asserts, not what it denies, supposes or quotes."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.gates.claims.checks import check_claims
from sayso.gates.claims.clauses import Clause, read_clauses
from sayso.gates.claims.deeds import deed_claims, references
from sayso.gates.claims.model import CheckClaim, Claim, Topic
from sayso.gates.claims.rows import row_claims
from sayso.gates.message import Message

_GOVERNING = ("changed", "fixed", "removed", "seen", "ran", "used", "verified")


class Account(Struct, frozen=True):
    """All that the writer tells of their work."""

    text: str
    clauses: tuple[Clause, ...]
    claims: tuple[Claim, ...]

    def failures_admitted(self, topic: Topic) -> list[CheckClaim]:
        """The statements that a check of this kind fails now."""
        return [
            claim
            for claim in self.claims
            if isinstance(claim, CheckClaim)
            and claim.says == "fail"
            and not claim.earlier
            and (claim.subject.topic in (topic, "checks") or topic == "checks")
        ]


def read_account(message: Message) -> Account:
    clauses = read_clauses(message)
    claims = [*check_claims(clauses), *row_claims(clauses), *_deeds_and_references(clauses)]
    in_order = sorted(dict.fromkeys(claims), key=lambda claim: claim.span)
    return Account(message.text, tuple(clauses), tuple(in_order))


def _deeds_and_references(clauses: Sequence[Clause]) -> Iterator[Claim]:
    verb = ""
    for clause in clauses:
        yield from deed_claims(clause)
        if (at := clause.affirms(*_GOVERNING)) is not None and not clause.has("you"):
            verb = clause.tags[at]
        elif clause.link not in ("and", "comma") or clause.unknown() or clause.has("not", "none"):
            verb = ""  # else the verb carries on, as in "updated `a.py` and `b.py`"
        yield from references(clause, verb)
