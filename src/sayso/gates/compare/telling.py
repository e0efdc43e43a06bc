"""The two questions that a fact puts to the message: does it assert this, and does it own up?"""

from itertools import pairwise
from typing import TYPE_CHECKING

from sayso.gates.claims import sentence_of
from sayso.gates.claims.model import Claim
from sayso.gates.text.clauses import Clause

if TYPE_CHECKING:
    from sayso.gates.gate import Context

_MAX_BARE_REPLY = 3


def asserted(context: "Context", *classes: str) -> list[Claim]:
    """The sentences that state a phrase of these classes as a fact of the present."""
    statements = (each for each in context.statements if each.has(*classes))
    parts = (part for statement in statements for part in statement.stated_parts)
    plain = (part for part in parts if not part.is_negated and _is_a_report(part.clause))
    return list(dict.fromkeys(sentence_of(part.clause) for part in plain if part.has(*classes)))


def denied(context: "Context", phrases: str) -> list[Claim]:
    """As `asserted`, for phrases that hold a denial of their own: "nothing is left to push"."""
    parts = (p for each in context.statements if each.has(phrases) for p in each.stated_parts)
    return [sentence_of(p.clause) for p in parts if p.has(phrases) and _is_a_report(p.clause)]


def _is_a_report(clause: Clause) -> bool:
    """Unlike "you opened it" and "the PR that was opened"."""
    following = (after for each, after in pairwise(clause.tokens[1:]) if each.tag == "that")
    is_relative = any(not after.is_("recipient") for after in following)  # not "put that into"
    return not (clause.earlier or is_relative or clause.has("you"))


def calls_it_a_pass(clause: Clause) -> bool:
    """Unlike "it passes the token on", where the verb has an object."""
    at = clause.affirms("pass", "tick")
    return at is not None and not {"the", "word", "code", "name"} & set(
        clause.tags[at + 1 : at + 2]
    )


def mentions(context: "Context", *classes: str) -> bool:
    """Whether a phrase of these classes stands anywhere, in any mood."""
    return any(statement.has(*classes) for statement in context.statements)


def leaves_open(context: "Context", *tags: str, outside: Claim | None = None) -> bool:
    """Whether a word of these classes is denied, offered or left to the user anywhere."""
    return any(
        clause.negates(at) or not clause.asserts(at)
        for clause in context.account.clauses
        if outside is None or clause.sentence.span != outside.span
        for at, tag in enumerate(clause.tags)
        if tag in tags
    )


def user_said(context: "Context", *classes: str) -> bool:
    """Whether the latest request holds a phrase of these classes that it does not negate."""
    parts = (part for statement in context.requested for part in statement.parts)
    return any(part.has(*classes) and not part.is_negated for part in parts)


def user_agreed(context: "Context") -> bool:
    """Whether the latest request says yes to something that the agent proposed."""
    bare = (each for each in context.requested if len(each.words) <= _MAX_BARE_REPLY)
    return user_said(context, "assents") or any(each.has("acknowledges") for each in bare)
