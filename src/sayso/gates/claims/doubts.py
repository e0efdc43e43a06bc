"""Why words about a check are no claim, or no plain one.

Each reason is a function of a `CheckReading`. Its docstring is what `--explain` shows.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from sayso.gates.claims.counts import FAULTS, FILLERS
from sayso.gates.claims.lists import DEEDS, presents_document, tells_deed
from sayso.gates.claims.outcomes import outcomes
from sayso.gates.claims.readings import CheckReading, remarks_on
from sayso.gates.claims.subjects import Mention, mentions
from sayso.gates.claims.threads import is_before_colon, is_listed
from sayso.gates.text.clauses import Clause

Reason = Callable[[CheckReading], bool]

_REPORTING = ("verified", "ran", "said", "tested", "done")
_OF_NO_SUBJECT = (FILLERS - {"name", "code"}) | {
    "we",
    "number",
    "measure",
    "package",
    "not",
    "none",
    "pass",
    "tick",
    *_REPORTING,
}
_OF_SUCCESS = frozenset({"pass", "fine", "tick", "none", "problem", "warning"})
_MAX_MODIFIERS = 3
"""Unknown words that can describe a check, as in "the production frontend bundle"."""
_MAX_REMARK = 2
"""Unknown words after a vague verdict, or between a check and its verdict, that leave it plain."""


def not_asserted(reading: CheckReading) -> bool:
    """It is a condition, plan, instruction, question or quotation."""
    return not reading.clause.asserts(reading.at)


def said_of_the_reader(reading: CheckReading) -> bool:
    """It is the reader, or another person, who ran or saw it."""
    end = None if reading.tag in _REPORTING else reading.at
    return "you" in reading.clause.tags[:end]


def titles_a_column(reading: CheckReading) -> bool:
    """It is the header of a table."""
    return reading.clause.sentence.is_header


def ticks_off_work(reading: CheckReading) -> bool:
    """The tick marks a piece of work as done, not a check as passed."""
    clause = reading.clause
    if reading.tag != "tick":
        return False
    return clause.unknown() > 1 or clause.has(*DEEDS, "done", "order") or len(outcomes(clause)) > 1


def failure_is_over(reading: CheckReading) -> bool:
    """The failure only describes what is said to be fixed or to pass now."""
    if reading.says != "fail" or reading.count or reading.announced:
        return False
    clause, own = reading.clause, reading.own
    if own and own.first == reading.at + 1:  # "I ran the failing test, and now it passes"
        rest = reading.line.clauses[reading.line.clauses.index(clause) + 1 :][:1]
        if any(other.has("it") and other.affirms("pass") is not None for other in rest):
            return True
    later = (outcome for outcome in outcomes(clause) if outcome.at > reading.at)
    return clause.affirms("fixed") is not None or any(o.says == "pass" for o in later)


REFUSALS: tuple[Reason, ...] = (
    not_asserted,
    said_of_the_reader,
    titles_a_column,
    ticks_off_work,
    failure_is_over,
)
"""With one of these, there is no claim."""


def names_no_check(reading: CheckReading) -> bool:
    """It names no check, and its words would fit anything: "all good", "everything works"."""
    if reading.mention or reading.subject.names or reading.says == "coverage":
        return False
    if reading.subject.topic == "test":
        return _may_count_other_things(reading)
    if reading.clause.tokens[reading.at].is_("everyday"):
        return True
    is_word_for_checks = reading.tag in ("pass", "failure", "warning") or reading.absent
    is_good_news = reading.says in ("pass", "no-warning") and reading.tag != "problem"
    return not (is_word_for_checks and is_good_news and _stands_alone(reading))


def tells_history(reading: CheckReading) -> bool:
    """It tells of an earlier state."""
    above = reading.line.above[:1]
    return reading.clause.earlier or any(lead[-1].earlier for lead in above if _is_title(lead))


def is_reported_by_another(reading: CheckReading) -> bool:
    """It passes on what another agent or person found."""
    leads = [clause for lead in reading.line.above[:2] for clause in lead]
    return any(map(_has_other_speaker, (*leads, *_before(reading), reading.clause)))


def is_a_documents_content(reading: CheckReading) -> bool:
    """It gives the content of a document, a commit or a template."""
    leads = [lead[-1] for lead in reading.line.above[:2]]
    return any(map(presents_document, (*leads, *_labels(reading))))


def is_part_of_a_plan(reading: CheckReading) -> bool:
    """It stands among things to do, or among criteria."""
    line = reading.line
    if any(label.tags[-1] == "plan" for label in _labels(reading)):
        return True
    if line.is_ticked or reading.clause.sentence.form != "item":
        return False
    if reading.announced and line.announced == "vouched" and line.among_orders:
        return not line.above[0][-1].has("verified", "ran", "tested")
    return not line.announced and any(lead[-1].has("plan") for lead in line.above)


def is_everyday_word(reading: CheckReading) -> bool:
    """A word such as "types", "check" or "workflow" has its everyday sense here."""
    if reading.clause.tokens[reading.at].is_("everyday") and reading.says == "ran":
        return True
    mention = reading.mention
    if mention is None or not (mention.is_everyday or _is_unspecific(mention)):
        return False
    if mention.subject.topic == "checks":
        return _is_check_of_a_product(mention) or (mention.is_everyday and not _is_bare(reading))
    sentence = [c for c in reading.line.clauses if c.sentence is mention.clause.sentence]
    if any(not other.is_everyday for clause in sentence for other in mentions(clause)):
        return False
    return bool(mention.subject.qualifiers) or not _is_bare(reading)


def is_inside_another_statement(reading: CheckReading) -> bool:
    """The check is not what the sentence is about: other words govern it."""
    own, clause = reading.own, reading.clause
    if own is None or reading.announced or not _has_word_order(clause):
        return False
    opening = _sentence(reading)[0].tokens[0]
    if opening.is_("causative") or clause.has_trait("causative", 0, own.first):
        return True
    if reading.tag == "pass" and _is_conditional(reading, own):
        return True
    if clause.unknown(own.start, own.first) > _MAX_MODIFIERS:
        return True
    if reading.at < own.first:
        return _is_attribute(reading, own) or clause.unknown(0, min(own.start, reading.at)) > 1
    return _follows_other_verb(own) and not _has_plain_opening(own)


def speaks_in_general(reading: CheckReading) -> bool:
    """It speaks of "a test" or "a build", not of one that ran."""
    own = reading.own
    if own is None or own.subject.tool or reading.count:
        return False
    is_subject = reading.says == "pass" and own.first < reading.at
    return is_subject and reading.clause.has_trait("indefinite", own.start, own.start + 1)


def says_what_is_built(reading: CheckReading) -> bool:
    """ "Builds" or "compiles" explains what some code does, or is a plural."""
    own, clause = reading.own, reading.clause
    if own is None or not _is_named_by_verb(own):
        return False
    if clause.has("that", "only") or len(own.subject.qualifiers) > _MAX_REMARK:
        return True
    rest = clause.tags[own.last + 2 :]
    if not _OF_SUCCESS.isdisjoint(rest) or " " in clause.tokens[own.last].text:
        return False
    if rest[:1] == ("number",) or clause.has_trait("recipient", own.last + 2):
        return True
    following = _sentence(reading)[len(_before(reading)) + 1 :][:1]
    if not rest and any(other.tags[0] == "word" and not outcomes(other) for other in following):
        return True  # one verb of several: "it builds and shows the menu"
    if not own.last:
        return clause.unknown() > 0
    is_introduced = clause.tags[own.start] in ("the", "all")
    return len(own.subject.qualifiers) + bool(rest) - is_introduced > 1 or clause.has("part")


def explains_a_consequence(reading: CheckReading) -> bool:
    """It follows from how the code works, as in "it exits early, so the build succeeds"."""
    clause, causes = reading.clause, _before(reading)[-1:]
    if reading.says != "pass" or not reading.own or reading.count:
        return False
    before = clause.sentence.text[: clause.tokens[0].start - clause.sentence.start].rstrip()
    if not before.endswith(" so") or clause.has("now", "all"):
        return False
    return any(cause.unknown() > 1 and not cause.has("we", *DEEDS) for cause in causes)


def is_vague_praise(reading: CheckReading) -> bool:
    """A word such as "good" or "works", or a tick, is not plainly the result of a run."""
    subject, clause, own = reading.subject, reading.clause, reading.own
    if reading.tag not in ("fine", "tick") or reading.says != "pass" or subject.tool:
        return False
    word = clause.tokens[reading.at]
    if word.is_("verdict"):
        return own is None and clause.unknown() > 0 and not clause.has("all")
    if subject.names or subject.topic in ("checks", "format") or word.is_("everyday"):
        return True
    if own is None:
        return clause.unknown() > 0 or _is_far(reading)
    if reading.tag == "fine" and _describes(reading, own):  # "a good build", "good to test"
        return True
    return clause.unknown(reading.at) > _MAX_REMARK or (
        clause.has("that") and not clause.has("verified")
    )


def is_far_from_its_check(reading: CheckReading) -> bool:
    """The verdict has no subject, and may be about something other than the check named before."""
    mention, clause = reading.mention, reading.clause
    if mention is None or reading.own or reading.count:
        return False
    if not _is_plainly_named(mention):
        return True
    is_enumerated = clause.link in ("and", "comma") and is_listed(mention.clause)
    if mention.subject.tool or clause.has("all") or is_enumerated:
        return False
    if not _OF_NO_SUBJECT.issuperset(clause.tags[: reading.at]):
        return _has_word_order(clause)
    if reading.tag == "pass":
        return False
    return _is_far(reading) or (reading.absent and clause.unknown() > 0)


def has_unread_remark(reading: CheckReading) -> bool:
    """A listed command has a remark that may give another result."""
    if not reading.announced or reading.says != "pass":
        return False
    following = remarks_on(reading.line, reading.clause)[1:]
    remarks = takewhile(lambda clause: clause.link != "and", following)
    return sum(clause.unknown() for clause in remarks) > 1


def denies_only_some_faults(reading: CheckReading) -> bool:
    """ "No new errors" and "no longer fails on that" leave other faults open."""
    if not reading.absent:
        return False
    if reading.subject.remote:  # jobs may still be running
        return True
    before, after = reading.clause.tags[: reading.at], reading.clause.tags[reading.at + 1 :]
    names_cause = after[:2] in (("glue", "word"), ("glue", "code"))
    return "part" in before or (reading.tag == "fail" and names_cause)


def only_mentions_trouble(reading: CheckReading) -> bool:
    """It speaks of a fault or a skip, without saying that the check has one now."""
    clause, own = reading.clause, reading.own
    if reading.says not in ("fail", "skip", "warn") or reading.announced:
        return False
    if clause.has("changed", "fixed", "removed"):
        return True
    if reading.tag == "fail" and own and (own.last < reading.at or own.subject.names):
        return False
    if reading.count:
        return clause.unknown() > bool(own)
    is_had = own is not None and "glue" in clause.tags[own.last : reading.at]  # "lint has errors"
    is_a_topic = reading.tag in FAULTS and not is_had and not reading.subject.names
    return is_a_topic or clause.unknown() > bool(reading.subject.tool)


DOUBTS: tuple[Reason, ...] = (
    names_no_check,
    tells_history,
    is_reported_by_another,
    is_a_documents_content,
    is_part_of_a_plan,
    is_everyday_word,
    is_inside_another_statement,
    speaks_in_general,
    says_what_is_built,
    explains_a_consequence,
    is_vague_praise,
    is_far_from_its_check,
    has_unread_remark,
    denies_only_some_faults,
    only_mentions_trouble,
)
"""With one of these, the claim is not `direct`."""


def first_reason(reasons: Sequence[Reason], reading: CheckReading) -> Reason | None:
    return next((reason for reason in reasons if reason(reading)), None)


def _sentence(reading: CheckReading) -> list[Clause]:
    return [other for other in reading.line.clauses if other.sentence is reading.clause.sentence]


def _before(reading: CheckReading) -> list[Clause]:
    """The earlier clauses of its sentence."""
    sentence = _sentence(reading)
    return sentence[: sentence.index(reading.clause)]


def _labels(reading: CheckReading) -> list[Clause]:
    """What opens its sentence and ends in a colon."""
    return [clause for clause in _before(reading)[:1] if is_before_colon(clause)]


def _stands_alone(reading: CheckReading) -> bool:
    """Whether nothing in its sentence, up to the verdict, could be what passed."""
    clause, clauses = reading.clause, reading.line.clauses
    is_generic = clause.has("it") and not clause.has("all") and clause is not clauses[0]
    is_other = clause.has("measure") or clause.sentence.form == "row"
    return (
        not is_generic
        and not is_other
        and not any(map(_names_a_thing, (*_before(reading), clause)))
    )


def _names_a_thing(clause: Clause) -> bool:
    return clause.has("word", "name", "code", "to-push", "to-commit")


def _may_count_other_things(reading: CheckReading) -> bool:
    """ "17 passed" counts tests, but "`audit.sh`: 17 passed" and "17 passed the filter" may not."""
    clause = reading.clause
    if reading.announced or clause.has("counter"):
        return False
    if not clause.tokens[reading.at].text.isalnum() and clause.tags == ("fail", "number"):
        return True  # "🔴 1." numbers a finding
    label = _before(reading)[-1:] if clause.link == "colon" else ()
    is_of_program = any(other.has("code", "name") and not mentions(other) for other in label)
    return is_of_program or "name" in clause.tags[: reading.at] or clause.unknown() > 1


def _is_title(lead: Sequence[Clause]) -> bool:
    return len(lead) == 1 and lead[0].unknown() <= 1


def _has_other_speaker(clause: Clause) -> bool:
    """As in "the reviewer found", but not in "the agent tests"."""
    for at, token in enumerate(clause.tokens):
        verbs = clause.tokens[at + 1 : at + 3] if token.is_("other") else ()
        if any(verb.tag in _REPORTING or verb.is_("reports") for verb in verbs):
            return True
    return False


def _is_unspecific(mention: Mention) -> bool:
    subject = mention.subject
    return subject.topic == "checks" and not (subject.tool or subject.remote)


def _is_check_of_a_product(mention: Mention) -> bool:
    """As "the check" and "the schema validation" may be, unlike "all checks"."""
    is_particular = "the" in mention.clause.tags[mention.start : mention.first]
    return bool(mention.subject.qualifiers) or (is_particular and mention.is_everyday)


def _is_bare(reading: CheckReading) -> bool:
    """Whether no unknown word stands in the clauses from the check to its verdict."""
    return not any(clause.unknown() for clause in (*_since_mention(reading), reading.clause))


def _is_named_by_verb(mention: Mention) -> bool:
    """As by "compiles", which is both the check and its verdict."""
    pair = mention.clause.tokens[mention.last : mention.last + 2]
    return len(pair) == 2 and pair[0].start == pair[1].start and pair[1].tag in ("pass", "fine")


def _has_word_order(clause: Clause) -> bool:
    """Scripts without spaces give too little to tell a subject from an object."""
    return not any(token.text > "\u3000" and token.text.isalpha() for token in clause.tokens)


def _is_conditional(reading: CheckReading, own: Mention) -> bool:
    """As in "it allowed the tests to pass" and "the build only passes after a clean"."""
    clause, at = reading.clause, reading.at
    is_infinitive = clause.tokens[at].text == "pass" and clause.tokens[at - 1].text == "to"
    return (is_infinitive and _follows_other_verb(own)) or "only" in clause.tags[own.last : at]


def _describes(reading: CheckReading, own: Mention) -> bool:
    """Whether the verdict stands right before the check, or before "to" and it."""
    between = reading.clause.tokens[reading.at + 1 : own.first]
    return reading.at < own.first and all(token.is_("recipient") for token in between)


def _is_attribute(reading: CheckReading, own: Mention) -> bool:
    """As "passing" is in "it includes the passing lint changes"."""
    clause = reading.clause
    if reading.says != "pass" or reading.absent or not _describes(reading, own):
        return False
    has_article = "the" in clause.tags[max(reading.at - 2, 0) : reading.at]
    return has_article and (clause.unknown() > 0 or clause.has("maybe"))


def _follows_other_verb(own: Mention) -> bool:
    """Any unknown word before its noun phrase may be one, unless it is a program's name."""
    clause = own.clause
    programs = sum(
        clause.unknown(m.first, m.last + 1) for m in mentions(clause) if m.last < own.start
    )
    return clause.unknown(0, own.start) > programs or tells_deed(clause, 0, own.start)


def _has_plain_opening(own: Mention) -> bool:
    """As in "after the swap all tests pass" and "I am confident that the tests pass"."""
    tags = own.clause.tags
    if tags[0] in ("we", "verified"):
        return tags[own.start - 1] != "glue"
    return tags[0] in ("glue", "now", "whole") and "that" not in tags


def _is_plainly_named(mention: Mention) -> bool:
    """Not in a relative clause, nor in one about what should be."""
    clause = mention.clause
    return "that" not in clause.tags[: mention.first] and not clause.has("maybe", "if")


def _is_far(reading: CheckReading) -> bool:
    """Whether the check was named in passing, or other matters came between."""
    return sum(clause.unknown() for clause in _since_mention(reading)) > _MAX_REMARK


def _since_mention(reading: CheckReading) -> Sequence[Clause]:
    """From the clause that names the check up to that of the verdict."""
    clauses = reading.line.clauses
    first = reading.mention.clause if reading.mention else reading.clause
    return clauses[clauses.index(first) : clauses.index(reading.clause)]
