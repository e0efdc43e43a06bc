"""How far a denial reaches in its clause."""

from sayso.gates.text.clauses import Clause
from sayso.gates.text.tokens import Token

DENIALS = ("not", "none")


def text_after(clause: Clause) -> str:
    return clause.sentence.text[clause.tokens[-1].end - clause.sentence.start :]


def is_unconditional(clause: Clause) -> bool:
    return clause.has("until-told") or not clause.has("if", "except", "said")


def ban_itself(clause: Clause, start: int = 0) -> list[Token]:
    """The tokens from `start` on, without an "unless I ask"."""
    tokens = clause.tokens[start:]
    waits = next((token.start for token in tokens if token.tag == "until-told"), None)
    if waits is None:
        return list(tokens)
    stands_last = not clause.verb_last and clause.tags[0] != "if"
    return [t for t in tokens if t.start < waits or (t.start > waits and not stands_last)]


def is_forbidden(clause: Clause, verb: int) -> bool:
    if clause.has("banned"):
        return True
    if clause.verb_last:
        return "not" in clause.tags[verb + 1 : verb + 5]
    denials = (at for at, tag in enumerate(clause.tags[: verb + 2]) if tag in DENIALS)
    return any(_reaches(clause, at, verb) and not _describes(clause, at) for at in denials)


def _reaches(clause: Clause, denial: int, verb: int) -> bool:
    """A denial stands before its verb, or right after it, as in French."""
    if denial < verb:
        return not clause.unknown(denial, verb)
    return clause.tags[denial] == "not" and not clause.tokens[denial].is_("auxiliary")


def _describes(clause: Clause, denial: int) -> bool:
    """ "The hook doesn't commit" has a subject, so it gives no order."""
    has_subject = not {"it", "the"}.isdisjoint(clause.tags[:denial][-2:])
    return has_subject and clause.tags[denial] == "not" and not clause.has("maybe")
