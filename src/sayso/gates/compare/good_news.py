"""The sentence in which a message calls the work done, or speaks well of a check."""

from sayso.gates.claims import ParsedMessage, sentence_of
from sayso.gates.claims.model import CheckClaim, Claim
from sayso.gates.text.clauses import Clause

_MAX_OTHER_WORDS = 2


def good_news(message: ParsedMessage) -> Claim | None:
    passing = (c for c in message.claims if isinstance(c, CheckClaim) and c.says == "pass")
    general = next((claim for claim in passing if claim.subject.topic == "checks"), None)
    done = (sentence_of(clause) for clause in message.clauses if _is_good_news(clause))
    return general or next(done, None)


def calls_it_done(message: ParsedMessage) -> bool:
    """In so many words, and not only by telling how things are now."""
    return any(map(_calls_done, message.clauses))


def calls_it_fixed(message: ParsedMessage) -> bool:
    """The work itself, and not only a check."""
    return any(clause.affirms("done", "fixed") is not None for clause in message.clauses)


def plain_report(message: ParsedMessage) -> Claim | None:
    """The opening of a message that asks, supposes and proposes nothing."""
    clauses = message.clauses
    is_plain = bool(clauses) and all(c.unreal_from == len(c.tags) for c in clauses)
    return sentence_of(clauses[0]) if is_plain else None


def _is_good_news(clause: Clause) -> bool:
    return _calls_done(clause) or clause.affirms("now") is not None


def _calls_done(clause: Clause) -> bool:
    """A word such as "clean" may describe anything, so it must stand nearly alone."""
    is_praise = clause.affirms("fine") is not None and clause.unknown() <= _MAX_OTHER_WORDS
    return is_praise or clause.affirms("done", "fixed", "yes", "tick", "pass") is not None
