"""A bare "yes" claims whatever was asked: "Do the tests pass?" "They do"."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.gates.claims.checks import check_claims
from sayso.gates.claims.clauses import Clause, read_clauses
from sayso.gates.claims.model import CheckClaim
from sayso.gates.message import split_message

_MAX_QUESTION = 200
_MAX_OPENING = 2_000


def asked(request: str) -> list[Clause]:
    """The clauses of a request, as far as its opening goes."""
    return read_clauses(split_message(request[:_MAX_OPENING]))


def answer_claims(request: str, clauses: Sequence[Clause]) -> Iterator[CheckClaim]:
    question = request.strip()
    if not clauses or len(question) > _MAX_QUESTION or not question.endswith(("?", "？")):
        return
    first = clauses[0]
    if first.tags not in (("yes",), ("it", "glue")) or not first.asserts(0):
        return
    posed = asked(question.rstrip("?？"))
    is_open = any(clause.has("that", "not") for clause in posed)  # "why do they pass?"
    for claim in () if is_open else check_claims(posed):
        if claim.says == "pass" and claim.count is None and not claim.earlier:
            yield replace(claim, text=first.sentence.text, span=first.sentence.span)
