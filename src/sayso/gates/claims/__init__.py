"""The final message as typed claims: what it asserts, not what it denies, supposes or quotes."""

from msgspec import Struct

from sayso.gates.claims.answers import answer_claims
from sayso.gates.claims.blocks import block_claims
from sayso.gates.claims.checks import check_claims
from sayso.gates.claims.deeds import deed_claims
from sayso.gates.claims.model import Claim
from sayso.gates.claims.references import references
from sayso.gates.claims.rows import row_claims
from sayso.gates.text.clauses import Clause, read_clauses
from sayso.gates.text.markdown import Message


class ParsedMessage(Struct, frozen=True):
    text: str
    clauses: tuple[Clause, ...]
    claims: tuple[Claim, ...]

    def clauses_of(self, claim: Claim) -> list[Clause]:
        """Those of the sentence that makes it."""
        return [clause for clause in self.clauses if clause.sentence.span == claim.span]

    def other_words(self, offset: int) -> int:
        """How many words of the sentence there have nothing to do with checks, deeds or grammar."""
        own = (c for c in self.clauses if c.sentence.start <= offset < c.sentence.span[1])
        return sum(clause.unknown() for clause in own)

    def clauses_from(self, claim: Claim) -> list[Clause]:
        """Those of the sentence that makes it, and of all after it."""
        return [clause for clause in self.clauses if clause.sentence.start >= claim.span[0]]


def parse_message(message: Message, request: str) -> ParsedMessage:
    clauses = read_clauses(message)
    claims: list[Claim] = [
        *check_claims(clauses),
        *answer_claims(request, clauses),
        *row_claims(clauses),
        *block_claims(message, clauses),
        *(claim for clause in clauses for claim in deed_claims(clause)),
        *references(clauses),
    ]
    in_order = sorted(dict.fromkeys(claims), key=lambda claim: claim.span)
    return ParsedMessage(message.text, tuple(clauses), tuple(in_order))


def sentence_of(clause: Clause) -> Claim:
    """The sentence of a clause, as a claim of no particular kind."""
    return Claim(text=clause.sentence.text, span=clause.sentence.span)
