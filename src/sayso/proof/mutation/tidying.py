"""Tells the edits that only rename, extract or inline, which no test can notice."""

from collections import Counter

from sayso.proof.mutation.edits import Edit
from sayso.proof.mutation.tokens import names_bound_in, names_in, texts

_PLUMBING = frozenset({"", "=", ":=", "=>", ".", "return", "def", "fn", "func", "function"})


def only_tidies(group: list[Edit], added: dict[str, Edit]) -> bool:
    """Names come or go, and nothing else does. `added` holds the new definitions by name."""
    edits = _with_what_they_use(group, added)
    before = [token for edit in edits for token in edit.before]
    after = [token for edit in edits for token in edit.after]
    old, new = set(texts(before)), set(texts(after))
    gone = {name for edit in edits for name in names_bound_in(edit.old)} & (old - new)
    come = {name for edit in edits for name in names_bound_in(edit.new)} & (new - old)
    if not (gone or come) or any(edit.differs_in("parameters", by=_count) for edit in edits):
        return False
    # Code that several places shared gets rarer when it is extracted, so only growth counts.
    grown = Counter(token.text for token in after if token.kind == "fixed") - Counter(texts(before))
    return (old ^ new).union(grown) <= gone | come | _PLUMBING


def _with_what_they_use(group: list[Edit], added: dict[str, Edit]) -> list[Edit]:
    found = list(group)
    seen: set[str] = set()
    for edit in found:
        names = (names_in(edit.new) & added.keys()) - seen
        seen |= names
        found += (added[name] for name in names)
    return found


def _count(parameters: str) -> int:
    return sum(bool(each.strip()) for each in parameters.strip("()").split(","))
