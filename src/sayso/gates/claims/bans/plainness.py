"""Whether a ban is plain enough to be held to in later turns."""

from collections.abc import Sequence

from sayso.gates.claims.bans.acts import MAX_UNKNOWN, QUOTED_COMMANDS
from sayso.gates.claims.bans.denials import ban_itself, is_unconditional
from sayso.gates.claims.bans.model import OF_GIT, Act, Ban
from sayso.gates.claims.bans.paths import TEST_FILES
from sayso.gates.text.clauses import Clause
from sayso.gates.text.tokens import Token

_AFTER_A_PLAIN_GIT_VERB = frozenset(
    {"glue", "the", "anything", "remote", "to-change", "banned", "not"}
)
_NARROWING = frozenset(
    {"word", "name", "code", "quote", "if", "except", "part", "earlier", "now", "said", "test"}
    | {"fail", "pass", "only", "that", "number"}
)
_HARMLESS = frozenset({"own-accord", "ban-filler", "test-files", "force-push", "code"})


def is_plain(ban: Ban, clause: Clause, sentence: Sequence[Clause]) -> bool:
    """As "never push to main", unlike "never push broken code" or "… without running the tests"."""
    if ban.inverted or not all(map(is_unconditional, sentence)):
        return False
    tokens = ban_itself(clause)
    if not clause.verb_last and any(token.tag == "none" for token in tokens[2:]):
        return False
    others = [token for token in tokens if _narrows(token, ban)]
    if clause.sentence.text.isascii():
        if ban.act in (Act.COMMIT, Act.PUSH) and _may_have_object(ban, clause, sentence):
            return False
        return not others
    # The tables of the other languages know fewer of the small words.
    return len(others) <= MAX_UNKNOWN and all(token.tag == "word" for token in others)


def _may_have_object(ban: Ban, clause: Clause, sentence: Sequence[Clause]) -> bool:
    """As in "never commit them" and "never commit: keys, dumps"."""
    verbs = (at for at, tag in enumerate(clause.tags) if tag in OF_GIT)
    rest = ban_itself(clause, next(verbs, len(clause.tags)))[1:]
    named = (t for t in rest if t.text not in ban.targets and _HARMLESS.isdisjoint(t.traits))
    if any(token.tag not in _AFTER_A_PLAIN_GIT_VERB for token in named):
        return True
    following = sentence[sentence.index(clause) + 1 :][:1]
    opens_list = any(c.link == "colon" and not c.has("we", "maybe", "you") for c in following)
    return (
        clause.tags[-1] == "the" or (not rest and opens_list) or ban.text.rstrip("*").endswith(":")
    )


def _narrows(token: Token, ban: Ban) -> bool:
    is_named = any(token.text in (target, *target.split("/")) for target in ban.targets)
    is_target = is_named or (token.tag == "test" and TEST_FILES in ban.targets)
    is_harmless = token.text in QUOTED_COMMANDS or not _HARMLESS.isdisjoint(token.traits)
    return token.tag in _NARROWING and not (is_target or is_harmless)
