"""Claims that tests cover the change."""

from collections.abc import Iterable, Iterator

from sayso.gates.claims.model import Claim
from sayso.gates.text.statements import Statement


def covered_claims(statements: Iterable[Statement]) -> Iterator[Claim]:
    for statement in statements:
        for part in statement.stated_parts:
            if part.has("says-covered") and not part.is_negated:
                yield Claim(text=part.text, span=part.span)
