"""Everything that a line may be saying of a check. `doubts.py` then sorts out what is a claim."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.claims.counts import FAULTS, Count, bare_count, count_of_tests, counts
from sayso.gates.claims.lists import (
    DEEDS,
    Announcement,
    Line,
    announcement,
    has_reservation,
    tells_deed,
)
from sayso.gates.claims.model import Reach, Says, Subject
from sayso.gates.claims.outcomes import Outcome, outcomes
from sayso.gates.claims.subjects import Mention, mentions, reach_of
from sayso.gates.claims.threads import Thread, is_before_colon, is_in_brackets, is_listed, threaded
from sayso.gates.facts.paths import looks_like_file
from sayso.gates.text.clauses import Clause
from sayso.runners import kinds_of

_VERDICTS = ("pass", "fail", "failure", "not")
_SCORE = ("number", "of", "number")
_TITLE = r"[a-z]+(?: [a-z]+)+"
_SOME_TESTS = Subject("test", implied=True)
_ANYTHING = Subject("checks", implied=True)
_MAX_COMPLEMENT = 3
"""Unknown words between a check and its verdict, as in "the tests for the tax module pass"."""
_MAX_REMARKS = 8
"""Clauses after a listed check that can still be about it."""
_COVERAGE_REACH = (4, 8)
"""Tokens before and after "coverage" in which its percentage stands."""


class CheckReading(Struct, frozen=True, gc=False):
    line: Line
    clause: Clause
    at: int
    """The token that gives the verdict, or names a listed check."""
    says: Says
    subject: Subject
    mention: Mention | None = None
    """Where the check is named, in this clause or an earlier one."""
    reach: Reach = "plain"
    count: Count | None = None
    absent: bool = False
    """It passes by the absence of something."""
    announced: bool = False
    """Its verdict stands in a lead-in, or is a ticked box."""

    @property
    def tag(self) -> str:
        return self.clause.tags[self.at]

    @property
    def own(self) -> Mention | None:
        """The mention, if it stands in the clause of the verdict."""
        return self.mention if self.mention and self.mention.clause is self.clause else None


def readings(line: Line) -> list[CheckReading]:
    """A check that has a verdict of its own takes none from a lead-in."""
    found = list(_readings(line))
    judged = {r.mention for r in found if r.says in ("pass", "fail") and not r.announced}
    return [r for r in found if not (r.announced and r.mention and r.mention in judged)]


def _readings(line: Line) -> Iterator[CheckReading]:
    for clause, thread in threaded(line):
        said = outcomes(clause)
        if not said:
            yield from _listed(line, clause, thread)
            yield from _scored(line, clause, thread)
        yield from _runs(line, clause, thread)
        yield from _coverage(line, clause)
        for outcome in said:
            yield from _of_outcome(line, clause, thread, outcome)


def _of(line: Line, mention: Mention, says: Says, at: int | None = None) -> CheckReading:
    at = mention.first if at is None else at
    return CheckReading(line, mention.clause, at, says, mention.subject, mention, mention.reach(at))


def _listed(line: Line, clause: Clause, thread: Thread) -> Iterator[CheckReading]:
    """The checks after "Verified:", "I ran" or "failing:", and one in a ticked box."""
    named, announced = mentions(clause), thread.announced
    if line.is_ticked and not clause.link and named and named[0].subject.tool:
        announced = "vouched"
    elif announced is None or not is_listed(clause) or announcement(clause):
        return
    says: Says = "pass" if announced == "vouched" else announced
    if says == "pass" and has_reservation(remarks_on(line, clause)):
        return
    for mention in named:
        if _is_meant(mention, announced, thread):
            yield replace(_of(line, mention, says), announced=True)
    is_aside = clause.link == "colon" and clause.sentence.form != "row"
    if announced == "pass" and is_aside and bare_count(clause):
        yield from _counted_aside(line, clause, thread)


def remarks_on(line: Line, clause: Clause) -> list[Clause]:
    """What follows it up to the next check: the rest of its item, and the item below."""
    remarks = []
    rest = (*line.clauses[line.clauses.index(clause) + 1 :], *line.below)
    for other in rest[:_MAX_REMARKS]:
        if any(mention.subject.tool for mention in mentions(other)) and other.link != "colon":
            break
        remarks.append(other)
    return [clause, *remarks]


def _is_meant(mention: Mention, announced: Announcement, thread: Thread) -> bool:
    """A command always is. A noun is in "I ran lint and tests" and "all green (lint, tests)"."""
    subject, clause = mention.subject, mention.clause
    if subject.tool:
        return True
    if announced == "fail":
        return bool(subject.names)
    if announced == "ran":
        return clause.link in ("and", "comma")
    is_bare = not (subject.names or subject.implied or clause.unknown() or is_before_colon(clause))
    spells_out = is_in_brackets(clause) or clause.link == "colon" or bool(thread.waiting)
    return announced == "pass" and is_bare and spells_out


def _counted_aside(line: Line, clause: Clause, thread: Thread) -> Iterator[CheckReading]:
    """As in "all green (27 tests)"."""
    count = next(counts(clause), None)
    if count and [mention.subject.topic for mention in thread.recent] in ([], ["test"]):
        mention = thread.recent[0] if thread.recent else None
        subject = replace(mention.subject, implied=True) if mention else _SOME_TESTS
        yield CheckReading(line, clause, count.first, "pass", subject, count=count, announced=True)


def _scored(line: Line, clause: Clause, thread: Thread) -> Iterator[CheckReading]:
    """As in "Jest: 4/4" and "Jest is 4 for 4"."""
    count = next(counts(clause), None)
    if count is None or count.value != count.total or thread.announced in ("pass", "fail"):
        return
    if clause.tags[count.first : count.first + 4] not in (_SCORE, (*_SCORE, "glue")):
        return
    about = thread.recent[-1:] if not count.first and clause.link == "colon" else ()
    for mention in mentions(clause):
        if mention.last < count.first and _only(clause, mention.last, count.first, "glue", "now"):
            about = (mention,)
    if about and about[0].subject.topic == "test":
        yield CheckReading(
            line, clause, count.first, "pass", about[0].subject, about[0], count=count
        )


def _only(clause: Clause, start: int, end: int, *tags: str) -> bool:
    """Whether nothing else stands between two tokens."""
    return set(clause.tags[start + 1 : end]) <= set(tags)


def _runs(line: Line, clause: Clause, thread: Thread) -> Iterator[CheckReading]:
    """As in "I ran the tests" and "verified with `pytest`"."""
    verb = clause.affirms("ran", "verified", "tested")
    if verb is None or "that" in clause.tags[:verb]:
        return
    is_vouched = clause.has("verified") and clause.affirms("fine") is not None
    if clause.has("that") and not is_vouched:
        return
    named, reach = mentions(clause), reach_of(clause, verb, len(clause.tags))
    if not named and clause.tags[verb] == "tested" and reach in ("whole", "project"):
        yield CheckReading(line, clause, verb, "ran", _SOME_TESTS, reach=reach)
    if not named and clause.tags[verb : verb + 2] == ("ran", "it"):  # "I added tests and ran them"
        yield from (
            _about(CheckReading(line, clause, verb, "ran", _ANYTHING), each)
            for each in thread.recent
        )
    for mention in named:
        if _is_object_of(verb, mention):
            passes = is_vouched or _is_proof(line, mention)
            yield _of(line, mention, "pass" if passes else "ran", verb)


def _is_object_of(verb: int, mention: Mention) -> bool:
    clause, subject = mention.clause, mention.subject
    gap = clause.unknown(min(mention.last, verb), max(mention.first, verb))
    if gap > (0 if subject.remote else 1) or subject.names:
        return False
    is_means = not gap and "glue" in clause.tags[verb : mention.first]  # "verified by the tests"
    return clause.has("ran") or bool(subject.tool) or is_means


def _is_proof(line: Line, mention: Mention) -> bool:
    """As in "verified with `pytest`"."""
    clause = mention.clause
    if announcement(clause) != "vouched" or not mention.subject.tool:
        return False
    return not has_reservation(remarks_on(line, clause))


def _coverage(line: Line, clause: Clause) -> Iterator[CheckReading]:
    if (at := clause.affirms("coverage")) is None:
        return
    files = tuple(token.text for token in clause.tokens if looks_like_file(token.text))
    before, after = _COVERAGE_REACH
    for place in range(max(at - before, 0), at + after):
        if clause.tags[place : place + 2] == ("number", "percent"):
            count = Count(clause.tokens[place].value, None, "tests", False, place, place)
            yield CheckReading(
                line, clause, place, "coverage", Subject("test", names=files), count=count
            )


def _of_outcome(
    line: Line, clause: Clause, thread: Thread, outcome: Outcome
) -> Iterator[CheckReading]:
    bare = CheckReading(
        line,
        clause,
        outcome.at,
        outcome.says,
        _ANYTHING,
        reach=reach_of(clause, 0, outcome.at + 1),
        count=outcome.counted,
        absent=outcome.absent,
    )
    if outcome.absent and clause.has("ran"):  # "ran 20 tests without a failure"
        bare = replace(bare, count=count_of_tests(clause))
    own = _own_mentions(clause, outcome)
    if _counts_parts_of_another_check(clause, own, thread):
        yield from _about_each(replace(bare, count=None), thread.waiting)
        return
    waiting = thread.waiting if clause.link in ("and", "comma") else ()
    if own or (waiting and _ends_enumeration(clause, outcome)):
        yield from _about_each(bare, [*waiting, *own])
    elif not mentions(clause) and not _has_other_subject(bare):
        yield from _without_subject(bare, thread)


def _counts_parts_of_another_check(clause: Clause, own: Sequence[Mention], thread: Thread) -> bool:
    """As in "typecheck: all 8 packages pass", which is not about their tests."""
    labels = {mention.subject.topic for mention in thread.waiting if clause.link == "colon"}
    names_no_check = all(m.subject == Subject("test") for m in own) and not clause.has("test")
    return names_no_check and clause.has("package") and bool(labels - {"test", "checks"})


def _about_each(bare: CheckReading, named: Sequence[Mention]) -> Iterator[CheckReading]:
    """In "lint and tests all pass", "all" means both checks. A count goes with the last."""
    *others, last = [mention for mention in named if not _is_heading(mention)] or named
    if not others:
        yield _about(bare, last)
        return
    shared = reach_of(bare.clause, bare.at, bare.at)
    for mention in (*others, last):
        reading = _about(bare if mention is last else replace(bare, count=None), mention)
        yield replace(reading, reach=shared if mention.reach() == "plain" else mention.reach())


def _is_heading(mention: Mention) -> bool:
    """As "Verification" is in "Verification: build and lint pass"."""
    return mention.subject == Subject("checks") and not mention.clause.link


def _about(bare: CheckReading, mention: Mention) -> CheckReading:
    subject, clause = mention.subject, bare.clause
    is_own = mention.clause is clause
    reach, count = mention.reach(bare.at if is_own else None), bare.count
    if mention.clause.sentence is not clause.sentence:
        subject = replace(subject, implied=True)
    if is_own and _names_failure_by_title(bare, subject):
        subject = replace(subject, names=_titles(clause))
    if not is_own and mention.subject.topic == "test" and _is_new(mention):
        reach = "part"
    if is_own and bare.absent and reach == "plain":  # "no failure anywhere in the suite"
        reach = reach_of(clause, bare.at, mention.last + 1)
    if not is_own and _decides_reach(bare, reach):
        reach = bare.reach
    if not is_own and count is None and _takes_earlier_count(bare, mention):
        count = count_of_tests(mention.clause)
    is_countable = subject.topic == "test" or bare.says != "pass"
    count = count if is_countable else None
    return replace(bare, subject=subject, mention=mention, reach=reach, count=count)


def _is_new(mention: Mention) -> bool:
    """As in "I added tests, and they all pass"."""
    return "changed" in mention.clause.tags[: mention.first]


def _decides_reach(bare: CheckReading, earlier: Reach) -> bool:
    """As "the rest pass" does, and "410 pass in total" after "13 new tests"."""
    if earlier == "part" and bare.count:
        return bare.clause.has("counter")
    return earlier == "plain" or bare.reach not in ("plain", "all")


def _takes_earlier_count(bare: CheckReading, mention: Mention) -> bool:
    """As "all pass" does after "the suite has 25 tests"."""
    clause = mention.clause
    if clause.sentence is not bare.clause.sentence or bare.clause.link in ("so", "but"):
        return False
    is_of_all = "part" not in (bare.reach, mention.reach())
    return bare.says == "pass" and is_of_all and not outcomes(clause)


def _own_mentions(clause: Clause, outcome: Outcome) -> list[Mention]:
    """The check before the verdict, or else the one after it."""
    named = mentions(clause)
    before = [mention for mention in named if mention.last < outcome.at][-1:]
    after = [mention for mention in named if mention.first > outcome.at][:1]
    chosen = [m for m in before if _is_subject(m, outcome)]
    chosen = chosen or [m for m in after if _is_object(m, outcome)]
    return [mention for mention in named if chosen and mention.first == chosen[0].first]


def _is_subject(mention: Mention, outcome: Outcome) -> bool:
    clause = mention.clause
    between = clause.tags[mention.last + 1 : outcome.at]
    is_vague = clause.tags[outcome.at] in ("fine", "problem", "warning", "tick")
    allowed = 1 if is_vague and not outcome.absent else _MAX_COMPLEMENT
    # "`test_x` is the one that fails" is no aside, as "a test that fails" is.
    is_cleft = bool(mention.subject.names) and "glue" in between
    has_own_verb = "we" in between or tells_deed(clause, mention.last, outcome.at)
    is_relative = "that" in between and not is_cleft
    return between.count("word") <= allowed and not has_own_verb and not is_relative


def _is_object(mention: Mention, outcome: Outcome) -> bool:
    clause, at = mention.clause, outcome.at
    if "that" in clause.tags[at : mention.first]:
        return False
    if clause.tags[at] != "fine":
        return clause.unknown(at, mention.first) <= 1
    praises = mention.subject.topic == "test" and mention.first == at + 1  # "a good test"
    return not praises and not clause.unknown(at, mention.first)


def _ends_enumeration(clause: Clause, outcome: Outcome) -> bool:
    """As the last clause of "build, lint and a live replay all pass" does."""
    if mentions(clause) or clause.has("that", "you", "we", *DEEDS) or outcome.says != "pass":
        return False
    is_joint = "all" in clause.tags[1 : outcome.at] or clause.tags[0] == "code"
    is_last = clause.link == "and" and clause.tags[outcome.at :] == ("pass",)
    return (is_joint or is_last) and clause.unknown(0, outcome.at) <= _MAX_COMPLEMENT


def _has_other_subject(bare: CheckReading) -> bool:
    """Whether words before the verdict name something that is no check."""
    clause = bare.clause
    words = clause.unknown(0, bare.at) + clause.tags[: bare.at].count("code")
    verbs = 1 if bare.absent or (bare.count and bare.tag in _VERDICTS) else 0
    return words > verbs or clause.has("that", "you")


def _without_subject(bare: CheckReading, thread: Thread) -> Iterator[CheckReading]:
    """A verdict alone is about the checks last spoken of, or else about checks in general."""
    clause = bare.clause
    if bare.tag in _VERDICTS and clause.has("counter") and (titles := _titles(clause)):
        yield replace(bare, subject=replace(_SOME_TESTS, names=titles))
    elif _counts_tests(bare, thread):
        tests = [mention for mention in thread.recent if mention.subject.topic == "test"]
        yield (_about(bare, tests[0]) if len(tests) == 1 else replace(bare, subject=_SOME_TESTS))
    elif thread.recent and _looks_back(bare, thread):
        yield from _about_each(bare, thread.recent)
    elif _is_of_every_test(bare):
        yield replace(bare, subject=_SOME_TESTS)
    elif _is_general(bare):
        yield replace(bare, count=None if bare.says == "pass" else bare.count)


def _counts_tests(bare: CheckReading, thread: Thread) -> bool:
    """As "17 passed" does. "3 skipped" does so only where tests are spoken of."""
    if bare.count is None or bare.absent:
        return False
    if bare.tag != "skip":
        return bare.tag in _VERDICTS
    if bare.count.first == bare.at:  # "not skipped" gives no number
        return False
    is_answer = "glue" in bare.clause.tags[: bare.at]  # "3 are skipped"
    return bool(thread.announced or thread.recent or is_answer) and not bare.clause.unknown()


def _looks_back(bare: CheckReading, thread: Thread) -> bool:
    clause = bare.clause
    follows_label = clause.link == "colon" and not bare.at and bool(thread.waiting)
    if follows_label and bare.tag == "pass":  # "pytest: green with both changes"
        return True
    if _is_wordy(bare):
        return False
    return bool(clause.link) or bare.tag != "fine" or clause.has("all", "it")


def _is_of_every_test(bare: CheckReading) -> bool:
    """As "no failures anywhere in the repo" and "the whole workspace passes" are."""
    is_of_tests = bare.tag == "pass" or (bare.absent and bare.tag in ("fail", "failure"))
    return is_of_tests and bare.reach == "project" and not _is_wordy(bare)


def _is_general(bare: CheckReading) -> bool:
    """As "all green", "no warnings" and "it reports 3 errors" are."""
    clause = bare.clause
    if _is_wordy(bare):
        return False
    if bare.count and bare.tag in FAULTS:
        return True
    if bare.tag == "pass":
        return clause.has("all", "it", "whole")
    if bare.absent and bare.tag == "failure" and clause.has("now"):
        return True
    is_telling = bare.says == "no-warning" or bare.tag in ("fail", "failure")
    return _is_said_of_them(bare) or (
        not clause.unknown() and (is_telling or clause.has("all", "it"))
    )


def _is_wordy(bare: CheckReading) -> bool:
    """Whether it says too much else for a verdict with no subject."""
    clause = bare.clause
    return not _is_said_of_them(bare) and (clause.unknown() > 1 or clause.has(*DEEDS))


def _is_said_of_them(bare: CheckReading) -> bool:
    """As in "they fail on the missing import"."""
    return bare.clause.tags[: bare.at + 1] == ("it", "fail") and bare.clause.tokens[0].is_("plural")


def _names_failure_by_title(bare: CheckReading, subject: Subject) -> bool:
    return bare.says == "fail" and subject.topic == "test" and not (subject.names or subject.tool)


def _titles(clause: Clause) -> tuple[str, ...]:
    """Tests that are named in prose, as in: the failing test is "formats cents"."""
    return tuple(
        token.text
        for before, token in pairwise(clause.tokens)
        if token.tag == "quote" or (token.tag == "code" and re.fullmatch(_TITLE, token.text))
        if before.tag in ("test", "counter") or before.is_("copula")
        if not kinds_of(token.text)
    )
