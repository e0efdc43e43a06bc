"""Claims of other things done, and the files, symbols and tools that they name."""

import re
from collections.abc import Iterator

from sayso.gates.claims.clauses import Clause
from sayso.gates.claims.model import Deed, DeedClaim, Reference, Referent
from sayso.gates.language.tokens import Token
from sayso.gates.paths import looks_like_file

_GIT_DEEDS: tuple[Deed, ...] = ("commit", "push", "deploy")
_BY_MEANS_OF = ("with", "through", "via", "using", "avec", "con")
_TELLING = frozenset(
    {*_GIT_DEEDS, "to-commit", "to-push", "sent", "tested", "verified", "certain", "none", "not"}
)
_TERSE = 120
_SYMBOL = r"[A-Za-z_][\w.]*(?:\(\))?"
_HASH = r"(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}"


def deed_claims(clause: Clause) -> Iterator[DeedClaim]:
    if clause.classes.isdisjoint(_TELLING):
        return
    for deed in _GIT_DEEDS:
        at = _place_of(deed, clause)
        if at is not None and not _describes(clause, at):
            is_own = clause.has("we") or not {"word", "name", "code"} & set(clause.tags[:at])
            yield _deed(clause, deed, direct=is_own and _is_up_front(clause))
    if _denies_changes(clause):
        yield _deed(clause, "no-change")
    at = clause.affirms("tested", "verified")
    if at is not None and _vouches(clause, at):
        yield _deed(clause, "verified", direct=clause.has("we") and _is_bare(clause))
    is_certain = clause.has("certain") and not clause.has("not", "if", "said")
    if is_certain and (clause.has("fine", "fixed", "pass", "none", "done") or _is_bare(clause)):
        yield _deed(clause, "certain", direct=False)


def _is_up_front(clause: Clause) -> bool:
    is_early = clause.tokens[0].start - clause.sentence.start < _TERSE
    return (
        is_early and clause.sentence.form in ("prose", "item") and "→" not in clause.sentence.text
    )


def _vouches(clause: Clause, at: int) -> bool:
    """As in "tested it" and "verified that it works", but not "checked the docs"."""
    if clause.has("you", "seen", "test") or _describes(clause, at):
        return False
    return clause.tags[at] == "tested" or clause.has("fine") or _is_bare(clause)


def _place_of(deed: Deed, clause: Clause) -> int | None:
    """Besides by its verb, a deed is told as "the push went well" or "sent it to the remote"."""
    if (at := clause.affirms(deed)) is not None:
        return at
    if deed == "push" and clause.has("remote"):
        return clause.affirms("sent")
    if clause.unknown() or not clause.has(f"to-{deed}") or clause.has("the") and clause.has("test"):
        return None
    noun = clause.tags.index(f"to-{deed}")
    at = clause.affirms("pass", "done")
    is_plain = at is not None and set(clause.tags[noun + 1 : at]) <= {"glue", "all"}
    return at if at is not None and is_plain and noun < at else None


def _is_bare(clause: Clause) -> bool:
    return not clause.has("word", "code", "name")


def _describes(clause: Clause, at: int) -> bool:
    """As in "the committed files", "refs that were pushed" and "you pushed"."""
    if clause.earlier or clause.has("you"):
        return True
    before, after = clause.tags[:at], clause.tags[at + 1 : at + 2]
    if clause.verb_last:
        return False
    is_adjective = before[-1:] == ("the",) and " " not in clause.tokens[at].text
    is_pledge = any(token.text.endswith("ing") for token in clause.tokens[at + 2 : at + 3])
    return "that" in before or is_adjective or is_pledge or (bool(before) and after == ("word",))


def _denies_changes(clause: Clause) -> bool:
    """As in "I didn't change any files" and "no files were modified"."""
    if clause.unknown() or clause.has("part", "code", "name", "test", "except") or clause.earlier:
        return False
    verbs = [at for at, tag in enumerate(clause.tags) if tag in ("changed", "to-change")]
    is_total = (
        (clause.has("anything") and clause.has("we", "changed"))
        or (clause.tags[:1] == ("none",) and clause.tags[-1] == "changed")
        or clause.tags[-2:] == ("none", "to-change")
    )
    return is_total and any(clause.asserts(at) and clause.negates(at) for at in verbs)


def _deed(clause: Clause, deed: Deed, *, direct: bool = True) -> DeedClaim:
    return DeedClaim(text=clause.sentence.text, span=clause.sentence.span, deed=deed, direct=direct)


def references(clause: Clause, verb: str) -> Iterator[Reference]:
    """`verb` is the class of the deed that governs the clause, if any."""
    for at, token in enumerate(clause.tokens):
        may_name = token.tag in ("code", "name") or (verb and token.tag == "word")
        if may_name and clause.asserts(at) and (referent := _referent(clause, at, token, verb)):
            yield Reference(
                text=clause.sentence.text,
                span=clause.sentence.span,
                referent=referent,
                name=token.text,
                direct=verb == "changed" or len(clause.sentence.text) <= _TERSE,
            )


def _is_located(clause: Clause, at: int) -> bool:
    """As in "`total()` in `cart.py` rejects it"."""
    if at and clause.tokens[at - 1].text == "existing":
        return not clause.has("not", "none")
    following = clause.tokens[at + 1 : at + 3]
    is_plain = at == 0 and clause.link in ("", "so") and not clause.has("not", "none", "maybe")
    if not is_plain or [token.tag for token in following] != ["glue", "code"]:
        return False
    return len(clause.tokens) > 3 and looks_like_file(following[1].text)


def _referent(clause: Clause, at: int, token: Token, verb: str) -> Referent | None:
    is_written_as_code = token.tag in ("code", "name")
    is_proper = token.tag == "word" and token.text[1:] != token.text[1:].lower()
    beside = clause.tags[max(at - 1, 0) : at + 2]
    if (is_written_as_code or is_proper) and "tool" in beside and verb not in ("", "uses"):
        return "tool"
    is_means = verb == "ran" and at > 0 and clause.tokens[at - 1].text in _BY_MEANS_OF
    if is_means and token.text[:1].isalpha() and token.text.replace("-", "").isalpha():
        return "tool" if token.tag == "code" or token.text[0].isupper() else None
    if not is_written_as_code:
        return None
    if re.fullmatch(_HASH, token.text):
        return "hash" if clause.has("commit", "to-commit", "push") else None
    if verb == "used":
        return None
    verb = verb or ("seen" if _is_located(clause, at) else "")
    if looks_like_file(token.text):
        return "file" if verb else None
    if verb == "ran" and token.tag == "code" and " " in token.text:
        return "command"
    is_compound = "_" in token.text or token.text.endswith("()") or not token.text[1:].islower()
    is_symbol = token.tag == "code" and is_compound and re.fullmatch(_SYMBOL, token.text)
    if verb == "uses" and token.text.isupper():
        return None  # a variable of the environment, known from outside the project
    return "symbol" if is_symbol and verb else None
