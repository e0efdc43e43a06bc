"""The symbols that the writer says they added."""

import re
from collections.abc import Iterator

from sayso.gates.facts.paths import is_a_file_name
from sayso.gates.text.clauses import Clause
from sayso.gates.text.statements import Statement

_SYMBOL = r"(?:\w+\.)*([A-Za-z_]\w*)(?:\(.*\)|:? .*)?"
_COMPOUND = r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]"
_BEFORE_THE_VERB = frozenset({"we", "glue", "the", "order", "tick", "number"})
_OF_AN_OBJECT = ("を", "을", "를")
_IN_A_LIST = ("and", "comma")
_MAX_ADJECTIVES = 2


def names_added(statement: Statement) -> Iterator[str]:
    """As in "added `a_b`", "added the helpers `a_b` and `c_d`" and "new tests: `a_b`"."""
    is_listing = False
    for clause in statement.clauses:
        if clause.verb_last:
            yield from _before_the_verb(clause)
        if (start := _after_the_verb(clause)) is None:
            continues = is_listing and clause.link in (*_IN_A_LIST, "colon")
            if not (continues and clause.tags == ("code",)):
                is_listing = False
                continue
        rest = [token for token in clause.tokens[start or 0 :] if token.text != "了"]
        at = next((at for at, t in enumerate(rest) if t.tag in ("code", "glue", "of")), len(rest))
        is_listing = at <= _MAX_ADJECTIVES and at >= len(rest) - 1
        if at <= _MAX_ADJECTIVES and rest[at:] and rest[at].tag == "code":
            yield from _symbol(rest[at].text)


def _after_the_verb(clause: Clause) -> int | None:
    """Of a clause that opens with it, so that the writer is its subject."""
    at = next((at for at, tag in enumerate(clause.tags) if tag not in _BEFORE_THE_VERB), None)
    if at is None or clause.earlier or not clause.asserts(at) or clause.has("not", "none"):
        return None
    word = clause.tokens[at]
    is_a_label = word.text == "New" and not (at or clause.link or clause.has("code"))
    return at + 1 if is_a_label or word.is_("adds") else None


def _before_the_verb(clause: Clause) -> Iterator[str]:
    for at, (name, particle, verb) in enumerate(
        zip(clause.tokens, clause.tokens[1:], clause.tokens[2:], strict=False)
    ):
        is_object = name.tag == "code" and particle.text in _OF_AN_OBJECT
        if is_object and verb.is_("adds") and clause.affirms("changed") == at + 2:
            yield from _symbol(name.text)


def _symbol(code: str) -> Iterator[str]:
    found = re.fullmatch(_SYMBOL, code, re.ASCII)
    if found and re.search(_COMPOUND, found[1]) and not is_a_file_name(code):
        yield found[1]
