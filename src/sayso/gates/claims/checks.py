"""Claims about tests, linters, type checkers and builds."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from sayso.gates.claims.clauses import Clause
from sayso.gates.claims.model import CheckClaim, Reach, Says, Subject
from sayso.gates.claims.outcomes import Outcome, outcomes
from sayso.gates.claims.subjects import subjects

Placed = tuple[int, int, Subject]

_DEEDS = ("changed", "removed", "fixed", "seen", "commit", "push", "to-change")
_NOT_A_LIST_ITEM = (*_DEEDS, "ran", "we", "not", "none", "that", "you")
_ANYTHING = Subject("checks", implied=True)


def check_claims(clauses: Sequence[Clause]) -> Iterator[CheckClaim]:
    """A clause without a subject takes the one before it, within a line."""
    for _, line in groupby(clauses, key=lambda clause: clause.sentence.line):
        reader = _LineReader()
        for clause in line:
            yield from reader.read(clause)


class _LineReader:
    def __init__(self) -> None:
        self.recent: list[Subject] = []
        """The subjects last spoken of."""
        self.listed: list[Subject] = []
        """Those that still wait for their verb, as in "build, vet and tests pass"."""
        self.reach: Reach = "plain"
        self.running = False

    def read(self, clause: Clause) -> Iterator[CheckClaim]:
        if not clause.link:
            self.recent = [replace(subject, implied=True) for subject in self.recent]
        if clause.link in ("", "so", "but"):
            self.listed, self.running, self.reach = [], False, "plain"
        placed = list(subjects(clause))
        named = [subject for _, _, subject in placed]
        said = outcomes(clause)
        is_item = clause.unknown() <= 1 and not clause.has(*_NOT_A_LIST_ITEM)
        continues = self.running and is_item and not said
        self.running = continues or clause.affirms("ran", "verified", "tested") is not None
        if self.running:
            yield from _ran(clause, placed, listed=continues)
        yield from _coverage(clause)
        for outcome in said:
            if clause.asserts(outcome.at):
                yield from self._claims(clause, outcome, placed, said)
        self._remember(clause, named, is_item=is_item and not said)

    def _remember(self, clause: Clause, named: list[Subject], *, is_item: bool) -> None:
        if named:
            extends = is_item and clause.link in ("comma", "and") and (self.listed or self.running)
            self.recent = [*self.recent[-5:], *named] if extends else named
            self.listed = [*self.listed[-5:], *named] if is_item and not self.running else []
            self.reach = _reach(clause)
        elif not is_item:
            self.listed = []
            if clause.unknown() > 2:
                self.recent = []

    def _claims(
        self, clause: Clause, outcome: Outcome, placed: list[Placed], said: list[Outcome]
    ) -> Iterator[CheckClaim]:
        tag = clause.tags[outcome.at]
        if _only_describes(clause, outcome, said):
            return
        own = _own_subjects(clause, outcome, placed)
        about = [*self.listed, *own] if own and clause.link in ("and", "comma") else own
        reach = _reach(clause)
        if not own:
            about = self._implied(clause, outcome, has_other=bool(placed))
            reach = self.reach if reach in ("plain", "all") and self.reach != "plain" else reach
        if outcome.total is not None and outcome.total != outcome.count:
            reach = "part"
        for subject in about:
            counted = len(about) == 1 or (subject.topic == "test" and subject is about[-1])
            yield _claim(
                clause,
                subject,
                outcome.says,
                reach=reach,
                count=outcome.count if counted else None,
                total=outcome.total if counted else None,
                loose=tag in ("fine", "tick") or (outcome.absent and not own),
            )

    def _implied(self, clause: Clause, outcome: Outcome, *, has_other: bool) -> list[Subject]:
        tag = clause.tags[outcome.at]
        quoted = tuple(token.text for token in clause.tokens if token.tag == "quote")
        if quoted and tag in ("pass", "fail", "failure") and clause.unknown() <= 1:
            return [Subject("test", names=quoted, implied=True)]
        counts_tests = outcome.count is not None and tag in ("pass", "fail", "failure", "skip")
        stray = clause.unknown(0, outcome.at) + clause.tags[: outcome.at].count("code")
        if has_other or stray > counts_tests or clause.has("that", "you"):
            return []
        if counts_tests:
            tests = [subject for subject in self.recent if subject.topic == "test"]
            return tests if len(tests) == 1 else [Subject("test", implied=True)]
        if clause.unknown() > 1 or clause.has(*_DEEDS):
            return []
        if self.recent and (clause.link or tag != "fine" or clause.has("all", "it")):
            return self.recent
        is_general = clause.has("all", "it") and not clause.unknown()
        return [_ANYTHING] if is_general and tag in ("pass", "fine", "fail") else []


def _only_describes(clause: Clause, outcome: Outcome, said: list[Outcome]) -> bool:
    """As "failing" does in "the failing test passes", and the tick in "✅ added tests"."""
    if clause.tags[outcome.at] == "tick":
        return len(said) > 1 or clause.unknown() > 1 or clause.has(*_DEEDS, "done")
    if outcome.says != "fail":
        return False
    if clause.affirms("fixed") is not None:
        return outcome.count is None
    return outcome.count is None and any(o.says == "pass" and o.at > outcome.at for o in said)


def _own_subjects(clause: Clause, outcome: Outcome, placed: list[Placed]) -> list[Subject]:
    tag = clause.tags[outcome.at]
    allowed = 1 if tag in ("fine", "problem", "warning", "tick") and not outcome.absent else 3
    for _, last, subject in reversed(placed):
        if last < outcome.at:
            between = clause.tags[last + 1 : outcome.at]
            if between.count("word") <= allowed and not {"that", "we", *_DEEDS} & set(between):
                return [subject]
            break
    for first, _, subject in placed:
        if first > outcome.at and clause.unknown(outcome.at, first) <= (tag != "fine"):
            # "A clean test repo" and "a good test" praise; they report nothing.
            praises = tag == "fine" and subject.topic == "test" and first == outcome.at + 1
            return [] if praises or "that" in clause.tags[outcome.at : first] else [subject]
    return []


def _reach(clause: Clause) -> Reach:
    if clause.has("part", "except"):
        return "part"
    if clause.has("whole"):
        return "whole"
    return "all" if clause.has("all") else "plain"


def _ran(clause: Clause, placed: list[Placed], *, listed: bool) -> Iterator[CheckClaim]:
    verb = 0 if listed else clause.affirms("ran", "verified", "tested") or 0
    if clause.has("you", "that"):
        return
    for first, last, subject in placed:
        gap = clause.unknown(min(last, verb), max(first, verb))
        if gap <= 1 and (clause.has("ran") or subject.tool) and not subject.names:
            yield _claim(clause, subject, "ran", reach=_reach(clause))


def _coverage(clause: Clause) -> Iterator[CheckClaim]:
    if (at := clause.affirms("coverage")) is None:
        return
    for place in range(max(at - 4, 0), min(at + 8, len(clause.tags) - 1)):
        if clause.tags[place : place + 2] == ("number", "percent") and clause.asserts(place):
            yield _claim(clause, Subject("test"), "coverage", count=clause.tokens[place].value)


def _claim(
    clause: Clause,
    subject: Subject,
    says: Says,
    *,
    reach: Reach = "plain",
    count: int | None = None,
    total: int | None = None,
    loose: bool = False,
) -> CheckClaim:
    return CheckClaim(
        text=clause.sentence.text,
        span=clause.sentence.span,
        subject=subject,
        says=says,
        reach=reach,
        count=count,
        total=total,
        earlier=clause.earlier,
        loose=loose,
    )
