"""Lines in their lists, and what a heading or lead-in says of the checks named under it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from sayso.gates.claims.outcomes import outcomes
from sayso.gates.text.clauses import Clause

DEEDS = ("changed", "removed", "fixed", "seen", "commit", "push", "to-change")

_VOUCHING = ("checks", "verified", "tested", "ran", "test")
_OF_A_LABEL = frozenset(
    {*_VOUCHING, "to-run", "used", "glue", "we", "the", "all", "it", "now", "done", "tick", "that"}
    | {"again", "to-change", "part", "number", "pass"}
)
_RESERVATIONS = ("not", "caveat", "except", "excuse", "maybe", "if", "earlier", "plan")
_AS_ADJECTIVE = (("the", "changed"), ("all", "changed"), ("part", "changed"))
_MAX_LINE = 120
"""Clauses. A longer line is read in pieces, which keeps the time linear."""
_COLONS = (":", "：")

Clauses = tuple[Clause, ...]
Announcement = Literal["pass", "fail", "ran", "vouched"]
"""As by "all green:", "failing:", "I ran" and "Verification:"."""


class Line(Struct, frozen=True, gc=False):
    """A list item, a row, a heading or a line of prose."""

    clauses: Clauses
    above: tuple[Clauses, ...]
    """The last sentence of what introduces it, nearest first: parent item, lead-in, heading."""
    below: Clauses
    """The items nested under it."""
    among_orders: bool
    """An item of its list tells somebody what to do."""

    @property
    def is_ticked(self) -> bool:
        return self.clauses[0].sentence.text.lower().startswith("[x]")

    @property
    def announced(self) -> Announcement | None:
        """What its introduction says of each check that it names."""
        if self.clauses[0].sentence.form != "item" or not self.above:
            return None
        return announced_by(self.above[0])


def lines(clauses: Sequence[Clause]) -> Iterator[Line]:
    whole = (tuple(line) for _, line in groupby(clauses, key=lambda clause: clause.sentence.line))
    grouped = [line[at : at + _MAX_LINE] for line in whole for at in range(0, len(line), _MAX_LINE)]
    lists_of_orders = {_list_of(line) for line in grouped if _gives_order(line)}
    by_text: dict[str, Clauses] = {}
    for number, line in enumerate(grouped):
        sentence = line[0].sentence
        if sentence.form == "item":
            texts = (sentence.parent, sentence.lead, sentence.heading)
            above = tuple(by_text[key] for key in map(_key, texts) if key in by_text)
        else:
            previous = grouped[number - 1] if number else ()
            above = (_last_sentence(previous),) if previous and ends_in_colon(previous) else ()
        key = _key(line[-1].sentence.text)
        following = grouped[number + 1] if number + 1 < len(grouped) else ()
        below = following if following and _key(following[0].sentence.parent) == key else ()
        yield Line(line, above, below, _list_of(line) in lists_of_orders)
        by_text[key] = _last_sentence(line)


def announced_by(lead: Clauses) -> Announcement | None:
    """What a sentence such as "Verified with:" or "These still fail:" says of what follows it."""
    last = lead[-1]
    if last.sentence.form == "prose" and not _is_set_off(last.sentence.text):
        return None
    says = announcement(last)
    return "vouched" if says == "ran" or (is_label_of_checks(last) and not says) else says


def is_label_of_checks(clause: Clause) -> bool:
    """As "Verification", "Tests run" and "I validated it with" are."""
    if not clause.has(*_VOUCHING) or not clause.asserts(len(clause.tags) - 1):
        return False
    is_order = clause.tags[0] == "test" and clause.tags[1:2] in (("it",), ("the",), ("glue",))
    dated = clause.tags.index("now") if "now" in clause.tags[1:] else None  # "after the rebase"
    words = (token for token in clause.tokens[:dated] if token.tag not in _OF_A_LABEL)
    return not is_order and not clause.has("part") and all(t.is_("label") for t in words)


def announcement(clause: Clause) -> Announcement | None:
    """What holds for the checks that are listed next, as after "failing:" or "I ran"."""
    said = outcomes(clause)
    if not said:
        return _announcement_of_run(clause)
    is_plain = clause.unknown() <= 1 and not clause.has(*DEEDS) and not clause.earlier
    if len(said) > 1 or not is_plain or not clause.asserts(said[0].at):
        return None
    if clause.tags[said[0].at] not in ("pass", "fail", "failure"):
        return None
    return "pass" if said[0].says == "pass" else "fail"


def _announcement_of_run(clause: Clause) -> Announcement | None:
    """Work is "verified with `pytest`" only if that passed. "Confirmed the bug with" is not so."""
    verb = clause.affirms("ran", "verified")
    if verb is None or clause.has("you", "that") or clause.tokens[verb].is_("everyday"):
        return None
    if clause.tags[verb] == "ran":
        return "ran"
    return None if clause.unknown() or clause.earlier else "vouched"


def tells_deed(clause: Clause, start: int = 0, end: int | None = None) -> bool:
    """Whether work is told of in that range. "The changed files" tells of none."""
    tags = clause.tags
    places = (at for at in range(len(tags))[start:end] if tags[at] in DEEDS)
    return not all(tags[at - 1 : at + 1] in _AS_ADJECTIVE for at in places)


def presents_document(lead: Clause) -> bool:
    """As "commit message:", "PR description:" and "the README now reads:" do."""
    last = lead.tokens[-1]
    is_title = last.is_("document") and lead.has("to-commit", "label")
    return is_title or (lead.has_trait("document") and last.is_("reports"))


def has_reservation(clauses: Sequence[Clause]) -> bool:
    """Whether anything in them stands against reading a listed command as passed."""
    return any(
        clause.has(*_RESERVATIONS) or any(o.says in ("fail", "skip") for o in outcomes(clause))
        for clause in clauses
    )


def ends_in_colon(line: Clauses) -> bool:
    return line[-1].sentence.text.rstrip("*_ ").endswith(_COLONS)


def _is_set_off(text: str) -> bool:
    """A lead-in ends in a colon, or like a title in no full stop."""
    return not text.rstrip("*_ ").endswith((".", "。"))


def _gives_order(line: Clauses) -> bool:
    if line[0].sentence.form != "item":
        return False
    return line[0].tags[0] in ("order", "to-run") or any(clause.has("duty") for clause in line)


def _list_of(line: Clauses) -> tuple[str, ...]:
    sentence = line[0].sentence
    return sentence.form, sentence.heading, sentence.lead


def _key(text: str) -> str:
    """The last sentence of a statement, by which its clauses are found again."""
    return text[-200:].rpartition(". ")[2].strip()


def _last_sentence(line: Clauses) -> Clauses:
    return tuple(clause for clause in line if clause.sentence is line[-1].sentence)
