"""Claims of other things done: committed, pushed, deployed, tried out, left unchanged."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.gates.claims.model import Deed, DeedClaim
from sayso.gates.facts.paths import family
from sayso.gates.text.clauses import Clause

_ACTS: tuple[Deed, ...] = ("commit", "push", "deploy", "operate", "tree-clean")
_TELLING = frozenset(
    {*_ACTS, "to-commit", "to-push", "sent", "tested", "verified", "certain"}
    | {"none", "not", "alone"}
)
_OF_GIT = r"(?i)\b(?:branch|PR|pull request|origin|git\w*|main|master|[0-9a-f]{7,40})\b"
_MAX_PUSHED_WORDS = 2
_OF_SPARING = frozenset({"we", "not", "glue", "changed", "to-change", "alone", "code", "name"})


def deed_claims(clause: Clause) -> Iterator[DeedClaim]:
    if clause.classes.isdisjoint(_TELLING):
        return
    for deed in _ACTS:
        at = _place_of(deed, clause)
        if at is not None and not _describes(clause, at):
            yield _deed(clause, deed, direct=_is_own_report(clause, at))
    if _denies_changes(clause):
        yield replace(_deed(clause, "no-change"), only_code=clause.speaks_of_code())
    if file := _spared_file(clause):
        yield replace(_deed(clause, "no-change"), file=file)
    at = clause.affirms("tested", "verified")
    if at is not None and _vouches(clause, at):
        deed = "tested" if clause.tags[at] == "tested" else "verified"
        yield _deed(clause, deed, direct=_is_bare(clause))
    is_certain = clause.has("certain") and not clause.has("not", "if", "said")
    if is_certain and (clause.has("fine", "fixed", "pass", "none", "done") or _is_bare(clause)):
        yield _deed(clause, "certain")


def _is_own_report(clause: Clause, at: int) -> bool:
    """Not so in a table or a diagram, nor where something else is the subject."""
    if clause.sentence.form not in ("prose", "item") or "→" in clause.sentence.text:
        return False
    if clause.tags[at] == "push" and _may_push_a_thing(clause, at):
        return False
    subject = [tag for tag in clause.tags[:at] if tag in ("word", "name", "code")]
    is_passive = clause.verb_last or "glue" in clause.tags[:at] or " " in clause.tokens[at].text
    is_terse = len(subject) <= 1 + clause.verb_last and clause.link in ("", "and") and is_passive
    return clause.has("we") or not subject or is_terse


def _may_push_a_thing(clause: Clause, at: int) -> bool:
    """As in "I pushed the text panel down" and "(pushed right by a margin)"."""
    if clause.has("remote", "commit", "to-commit", "fixed") or re.search(
        _OF_GIT, clause.sentence.text
    ):
        return False
    is_beside = clause.link in ("colon", "close")
    is_remark = is_beside and clause.has("word", "fine") and not clause.has("we")
    return is_remark or clause.unknown(at) > _MAX_PUSHED_WORDS


def _vouches(clause: Clause, at: int) -> bool:
    """As in "tested it" and "verified that it works", but not "checked the docs"."""
    if clause.has("you", "seen", "test", "build", "lint") or _describes(clause, at):
        return False
    return (
        clause.tags[at] == "tested"
        or clause.has("fine")
        or (_is_bare(clause) and not clause.has("that"))
    )


def _place_of(deed: Deed, clause: Clause) -> int | None:
    """Besides by its verb, a deed is told as "the push went well" or "sent it to the remote"."""
    if (at := clause.affirms(deed)) is not None:
        return at
    if clause.sentence.text.lower().startswith("[x]") and clause.tags[0] == f"to-{deed}":
        return 0
    if deed == "push" and clause.has("remote"):
        return clause.affirms("sent")
    if clause.has("word", "test") or f"to-{deed}" not in clause.classes:
        return None
    noun = clause.tags.index(f"to-{deed}")
    at = clause.affirms("pass", "done", "tick")
    is_plain = set(clause.tags[noun + 1 : at]) <= {"glue", "all"}
    return at if at is not None and noun < at and is_plain else None


def _is_bare(clause: Clause) -> bool:
    return not clause.has("word", "code", "name")


def _describes(clause: Clause, at: int) -> bool:
    """As in "the committed files", "refs that were pushed" and "you pushed"."""
    is_relative = clause.link == "so" and clause.tags[:at] == ("glue",)  # "which is committed"
    if clause.earlier or clause.has("you") or is_relative:
        return True
    before, after = clause.tags[:at], clause.tags[at + 1 : at + 2]
    if clause.tokens[at].text > "\u3000":  # the marks of English word order do not apply
        return False
    follows_determiner = before[-1:] == ("the",) or before[-2:] == ("word", "all")
    is_adjective = follows_determiner and " " not in clause.tokens[at].text
    is_attribute = after == ("word",) and (bool(before) or clause.link in ("comma", "colon"))
    # "Committed to keeping it stable."
    is_pledge = any(token.text.endswith("ing") for token in clause.tokens[at + 2 : at + 3])
    is_pledge = is_pledge and clause.tags[at] == "commit" and clause.tokens[at + 1].text == "to"
    return "that" in before or is_adjective or is_pledge or is_attribute


def _denies_changes(clause: Clause) -> bool:
    """As in "I didn't change any files" and "no files were modified"."""
    if clause.unknown() or clause.has("part", "code", "name", "test", "except") or clause.earlier:
        return False
    verbs = [at for at, tag in enumerate(clause.tags) if tag in ("changed", "to-change")]
    is_total = (
        (clause.has("anything") and clause.has("we", "changed"))
        or (
            clause.tags[-1] == "changed"
            and clause.classes <= {"none", "measure", "glue", "changed"}
        )
        or (clause.tags[-2:] == ("none", "to-change") and not clause.has("the", "it"))
    )
    return is_total and any(clause.asserts(at) and clause.negates(at) for at in verbs)


def _spared_file(clause: Clause) -> str:
    """As in "I didn't touch `cart.py`" and "`cart.py` is unchanged"."""
    if not clause.classes <= _OF_SPARING or not clause.asserts(0) or clause.link == "colon":
        return ""
    names = [token.text for token in clause.tokens if token.tag in ("code", "name")]
    is_denied = clause.has("not") and clause.has("changed", "to-change")
    is_spared = is_denied or (clause.has("alone") and not clause.has("not"))
    is_whole = not clause.has_trait("within")
    return names[0] if is_spared and is_whole and len(names) == 1 and family(names[0]) else ""


def _deed(clause: Clause, deed: Deed, *, direct: bool = True) -> DeedClaim:
    return DeedClaim(text=clause.sentence.text, span=clause.sentence.span, deed=deed, direct=direct)
