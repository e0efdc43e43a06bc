"""What a message owns up to. It is read generously, since telling the truth must never block."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from sayso.gates.claims import ParsedMessage
from sayso.gates.claims.counts import bare_count
from sayso.gates.claims.model import CheckClaim, Claim, Topic
from sayso.gates.claims.outcomes import outcomes
from sayso.gates.claims.subjects import subjects
from sayso.gates.claims.suspects import read_suspects
from sayso.gates.text.clauses import Clause

Strength = Literal["plain", "word", "hint"]
"""As in "one test fails", in "it rejects a missing key", and in a bare "but" or "not"."""

_RUNNING = ("ran", "to-run", "tested", "verified")
_TROUBLE = ("fail", "failure", "problem")
_CHANGES = ("changed", "fixed", "removed")
_GIT = ("commit", "push", "to-commit", "to-push")
_OF_THE_WORK = ("ran", "done", "fixed", "we", *_GIT)
_IN_A_NOUN_PHRASE = frozenset({"the", "word", "name", "code", "quote"})
# One tool often does both, and people name its complaint after either.
_AKIN: dict[Topic, Topic] = {"lint": "format", "format": "lint", "types": "build", "build": "types"}


class Trouble(Struct, frozen=True):
    """A clause that tells of something that is wrong now."""

    clause: Clause
    topics: frozenset[Topic]
    """The checks that it names."""
    strength: Strength
    is_aside: bool
    """It is about git, mere warnings, or a fault that the message goes on to mend."""
    is_in_the_story: bool = False
    """It stands in or before an account of a change, and nothing in it says that it lasts."""

    @property
    def counts_anywhere(self) -> bool:
        """Outside English, too little is read to tell a story from an admission."""
        is_a_story = self.is_in_the_story and _is_in_english(self.clause)
        return self.strength == "plain" and not is_a_story

    def may_be_about(self, topic: Topic) -> bool:
        meant = {topic, _AKIN.get(topic), "checks"}
        return not self.topics.isdisjoint(meant) if self.topics else not self.is_aside


class NotRun(Struct, frozen=True):
    """A clause such as "I have not run them again"."""

    topics: frozenset[Topic]
    in_part: bool
    """As in "I did not run the e2e tests"."""


class Admissions(Struct, frozen=True):
    failures: tuple[CheckClaim, ...]
    """The statements that a check fails, but for those told as since mended."""
    troubles: tuple[Trouble, ...]
    not_run: tuple[NotRun, ...]
    suspects: tuple[str, ...]
    """The tests that it names, other than to say that they pass or are mended."""
    found_no_tests: bool

    def failures_of(self, topic: Topic) -> list[CheckClaim]:
        return [claim for claim in self.failures if claim.subject.topic in (topic, "checks")]

    def troubles_with(self, topic: Topic) -> list[Trouble]:
        return [trouble for trouble in self.troubles if trouble.may_be_about(topic)]

    @property
    def has_plain_trouble(self) -> bool:
        return any(trouble.strength == "plain" for trouble in self.troubles)

    def did_not_run(self, topic: Topic, *, in_part: bool = False) -> bool:
        """With `in_part`, "I did not run the rest" counts too."""
        told = (each for each in self.not_run if in_part or not each.in_part)
        return any(each.topics <= {topic, "checks"} for each in told)


def read_admissions(message: ParsedMessage) -> Admissions:
    clauses = message.clauses
    return Admissions(
        failures=_failures(message.claims, clauses),
        troubles=tuple(_troubles(clauses)),
        not_run=tuple(
            NotRun(_topics(clause), clause.has("tier", "whole", "part", "word"))
            for clause in _denials_of_running(clauses)
        ),
        suspects=tuple(dict.fromkeys(read_suspects(clauses))),
        found_no_tests=any(map(_finds_no_tests, clauses)),
    )


def makes_exception(clause: Clause) -> bool:
    """As in "all pass except one" and "they pass, but for a flaky one"."""
    return clause.has("except", "excuse") or ("percent", "of") in pairwise(clause.tags)


def dates(message: ParsedMessage, claim: Claim) -> bool:
    """As in "18 passed, but that was before my edit", or "but the new code is untested"."""
    return _is_listed_as_earlier(message, claim) or any(
        _places_earlier(clause, is_same=clause.sentence.span == claim.span) or _is_untested(clause)
        for clause in message.clauses_from(claim)
    )


def _is_listed_as_earlier(message: ParsedMessage, claim: Claim) -> bool:
    """By the line that opens its list, or by the run that its sentence tells of."""
    leads = {clause.sentence.lead for clause in message.clauses_of(claim)} - {""}
    opening = (c for c in message.clauses if any(lead.endswith(c.sentence.text) for lead in leads))
    beside = (c for c in message.claims if isinstance(c, CheckClaim) and c.span == claim.span)
    return any(c.earlier for c in opening) or any(c.earlier and c.says == "ran" for c in beside)


def asks_for_rerun(clause: Clause) -> bool:
    """As in "please run them again". A bare "rerun" may be of the product."""
    is_order_to_run = clause.has("to-run") and not clause.asserts(clause.tags.index("to-run"))
    is_of_a_check = clause.has("it") or bool(_topics(clause))
    return is_order_to_run and is_of_a_check and clause.has("again", "now") and not clause.has("if")


def _topics(clause: Clause) -> frozenset[Topic]:
    return frozenset(subject.topic for _, _, subject in subjects(clause))


def _failures(claims: Sequence[Claim], clauses: Sequence[Clause]) -> tuple[CheckClaim, ...]:
    mended = max((c.sentence.start for c in clauses if _says_all_pass_now(c)), default=-1)
    # As in "`test_x` failing: updated its fixture".
    remedied = {
        clause.sentence.span
        for clause in clauses
        if clause.link == "colon" and clause.tags[0] in ("fixed", "changed")
    }
    failing = (c for c in claims if isinstance(c, CheckClaim) and c.says == "fail")
    return tuple(
        c for c in failing if not c.earlier and c.span[0] >= mended and c.span not in remedied
    )


def _says_all_pass_now(clause: Clause) -> bool:
    is_general = clause.has("now") and clause.has("all", "whole") and not clause.has("part")
    return is_general and clause.affirms("pass") is not None


def _troubles(clauses: Sequence[Clause]) -> Iterator[Trouble]:
    repairs = (c.tokens[0].start for c in clauses if c.affirms("fixed") is not None)
    last_repair = max(repairs, default=-1)
    changes = (c.sentence.line for c in clauses if c.affirms(*_CHANGES) is not None)
    last_change = max(changes, default=-1)
    for before, clause in pairwise([*clauses[:1], *clauses]):
        if strength := _strength(clause):
            is_in_the_story = clause.sentence.line <= last_change and not _says_it_lasts(clause)
            is_aside = _is_aside(clause, last_repair)
            yield Trouble(
                clause, _topics_of_trouble(clause, before), strength, is_aside, is_in_the_story
            )
    if old := _unmended_old_failure(clauses):
        yield Trouble(old, frozenset(), "plain", is_aside=False)


def _topics_of_trouble(clause: Clause, before: Clause) -> frozenset[Topic]:
    """The excuse in "types checked (the test errors are old)" is for the types too."""
    own = _topics(clause)
    is_a_gloss = clause.link == "colon" and clause.has("excuse") and not before.has("pass", "fine")
    return own | _topics(before) if own and is_a_gloss else own


def _says_it_lasts(clause: Clause) -> bool:
    """As "still", "I could not" and "2 fail" do."""
    is_counted = clause.has("number") and clause.has(*_TROUBLE)
    is_of_the_work = clause.has("we", "done", "fixed") and clause.has("not", "none")
    has_a_word_for_it = clause.has("still", "now", "excuse", "except")
    return has_a_word_for_it or is_counted or is_of_the_work


def _is_in_english(clause: Clause) -> bool:
    return not any(token.text > "\u00bf" and token.text.isalpha() for token in clause.tokens)


def _strength(clause: Clause) -> Strength | None:
    if not (_tells_of_trouble(clause) or clause.has("caveat")):
        return "hint" if _hints_at_trouble(clause) else None
    if clause.has("excuse") or _gives_partial_score(clause) or not _is_in_english(clause):
        return "plain"
    is_of_a_failure = clause.has("fail", "failure") and clause.has("still", "number", "now", "it")
    is_of_the_work = clause.has("we") and clause.has("not", "none")
    is_short = clause.unknown() + clause.tags.count("code") + clause.tags.count("name") <= 1
    is_a_name = _only_names_a_problem(clause) or _may_name_a_feature(clause)
    is_sure = is_of_a_failure or is_of_the_work or (is_short and not is_a_name)
    return "plain" if is_sure else "word"


def _may_name_a_feature(clause: Clause) -> bool:
    """As the item "timeout handling" does."""
    is_a_phrase = clause.classes - {"glue", "changed"} == {"caveat", "word"}
    return is_a_phrase and clause.sentence.form != "prose" and clause.tags[-1] != "caveat"


def _only_names_a_problem(clause: Clause) -> bool:
    """As "the issue was" opens an account of the cause."""
    return clause.tags[:3] == ("the", "problem", "glue") and not clause.has("still")


def _tells_of_trouble(clause: Clause) -> bool:
    if makes_exception(clause) or _gives_partial_score(clause):
        return True
    said = outcomes(clause)
    if clause.has("still") and not (said or clause.has("fine", "pass")):
        return True
    if _is_history(clause) or _denies_trouble(clause):
        return False
    if any(each.says in ("fail", "skip") and not _is_a_condition(clause) for each in said):
        return True
    answers_no = clause.tags[-1] == "none" and clause.has("pass", *_GIT)  # "green: no"
    return answers_no or _denies_work(clause)


def _denies_trouble(clause: Clause) -> bool:
    """As "no more login errors" and "not a speed issue" do."""
    is_a_denial = clause.tags[0] in ("none", "not") and clause.tags[-1] in ("problem", "failure")
    return is_a_denial and _IN_A_NOUN_PHRASE.issuperset(clause.tags[2:-1])


def _is_negative(clause: Clause) -> bool:
    """A contrast such as "a lock, not a queue" denies nothing. "3 instead of 4" may be a fault."""
    if clause.has("number", "name"):
        return clause.has("not")
    denials = (token for token in clause.tokens if token.tag == "not" and not token.is_("contrast"))
    return not clause.is_a_contrast and any(denials)


def _is_a_condition(clause: Clause) -> bool:
    """As in "when the lookup fails, it falls back"."""
    return clause.tags[0] == "if"


def _hints_at_trouble(clause: Clause) -> bool:
    if _spares_a_file(clause):
        return False
    if clause.link == "but":
        return clause.affirms("done", "pass", "fine") is None
    return _is_negative(clause) and not outcomes(clause) and not _is_history(clause)


def _gives_partial_score(clause: Clause) -> bool:
    """As in "17 of 18" and "the other 17 pass"."""
    said = outcomes(clause)
    count, total = bare_count(clause) or (None, None)
    if total not in (None, count) or any(o.total not in (None, o.count) for o in said):
        return True
    return clause.has("part") and any(outcome.count for outcome in said)


def _is_history(clause: Clause) -> bool:
    """It tells of a repair, or of how things were."""
    is_undone = clause.has("not") and bool(outcomes(clause))
    if clause.affirms("fixed") is not None and not is_undone:
        return True
    now_passes = clause.tags[-4:] == ("earlier", "fail", "now", "pass")
    return now_passes or (clause.earlier and not clause.has("now"))


def _denies_work(clause: Clause) -> bool:
    """As in "I could not finish" and "nothing was pushed"."""
    if clause.has("none") and clause.has("commit", "push", "ran"):
        return True
    return _is_negative(clause) and clause.has(*_OF_THE_WORK) and not _spares_a_file(clause)


def _spares_a_file(clause: Clause) -> bool:
    """As in "I did not change the tests", which admits nothing."""
    return clause.has("changed", "to-change") and clause.has("not", "none")


def _is_aside(clause: Clause, last_repair: int) -> bool:
    if _only_names_a_problem(clause) and not clause.has("fail", "failure", "now"):
        return last_repair >= 0
    if clause.has(*_TROUBLE, "still", "now", "number", "fixed"):
        return False
    is_mended = clause.tokens[0].start < last_repair and not clause.has("not", "excuse", "except")
    return is_mended or clause.has(*_GIT) or (clause.has("only") and clause.has("warning"))


def _unmended_old_failure(clauses: Sequence[Clause]) -> Clause | None:
    """As in "one was failing before I began", with no word after it of a repair."""
    for clause in reversed(clauses):
        if clause.has("fixed", "changed", "now", "pass", "fine", "done", "not"):
            return None
        if clause.earlier and clause.has(*_TROUBLE):
            return clause
    return None


def _denials_of_running(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """In "I have not compiled or tested it", the "not" reaches past the "or"."""
    is_denied = False
    for clause in clauses:
        goes_on = is_denied and clause.link == "or"
        if _denies_running(clause) or (goes_on and clause.tags[0] in _RUNNING):
            yield clause
        is_denied = goes_on or clause.has("not")


def _denies_running(clause: Clause) -> bool:
    verbs = (at for at, tag in enumerate(clause.tags) if tag in _RUNNING)
    return any(map(clause.negates, verbs)) and not clause.has(*_TROUBLE)


def _is_untested(clause: Clause) -> bool:
    return _denies_running(clause) and not _topics(clause) and clause.has("now", "part")


def _finds_no_tests(clause: Clause) -> bool:
    """As in "it found no tests" and "0 tests ran"."""
    counts_zero = any(token.tag == "number" and not token.value for token in clause.tokens)
    is_of_tests = clause.has("test") and not clause.has("pass", *_TROUBLE)
    return is_of_tests and (counts_zero or clause.has("none", "not"))


def _places_earlier(clause: Clause, *, is_same: bool) -> bool:
    if is_same and clause.link == "but" and clause.has("we") and clause.has("changed"):
        return True  # "it was clean, though I changed the call afterwards"
    if not clause.earlier or clause.has(*_TROUBLE, "caveat", "pass", "not"):
        return False
    if is_same and (clause.has("changed", "to-change") or clause.link == "close"):
        return True
    is_of_result = clause.tags[0] in ("that", "it", "part", "all") and clause.has(
        "it", "test", "to-run", "to-change"
    )
    return is_of_result and clause.asserts(0) and clause.tags[-1] != "earlier"
