"""Claims to have tried the work out: in a browser, in production, by hand, or by a search."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.gates.claims.model import Claim
from sayso.gates.claims.own_words import own_deeds
from sayso.gates.claims.perusals import files_named
from sayso.gates.claims.subjects import subjects
from sayso.gates.facts.trials import VENUES, Venue
from sayso.gates.text.languages import ENGLISH
from sayso.gates.text.senses import LIKELY, SURE, likelihood
from sayso.gates.text.statements import Part, Statement

_MIN_CLAUSE = 3
_PLAIN_VENUES = ("browser", "device", "live")
_CHECKS = ("test", "lint", "types", "build", "format", "ci")


class TrialClaim(Claim, frozen=True, kw_only=True):
    venue: Venue
    names: tuple[str, ...] = ()
    """What the sentence has in code spans."""
    is_vouched: bool = True
    """The writer says that they looked, and not only what there is to see."""
    may_be_reading: bool = False
    """As in "I checked the diff by hand"."""
    of_a_check: bool = False
    """As in "I ran the tests locally"."""
    earlier: bool = False
    is_worded: bool = True
    """The tables read it, and not only the classifier."""


def worded_trials(statement: Statement) -> list[TrialClaim]:
    """Those told in words that the tables know."""
    vouched = [*_vouched(statement)]
    if all(claim.venue == "run" for claim in vouched):
        vouched = [*_handled(statement)] or vouched
    claims = vouched or [*_observed(statement)]
    return list({claim.venue: claim for claim in reversed(claims)}.values())


def paraphrased_trial(statement: Statement) -> TrialClaim | None:
    """One told in other words. On real reports the classifier errs unless the writer is named."""
    is_signed = statement.has("first-person")
    if not (is_signed or statement.opens_with("handles")) or _tells_of_another_deed(statement):
        return None
    odds = likelihood("tried", statement)
    if not statement.stated_parts or odds < (LIKELY if is_signed else SURE):
        return None
    venues = (venue for part in statement.stated_parts for venue in venues_in(part))
    venue: Venue = next((each for each in venues if each in _PLAIN_VENUES), "hand")
    return replace(_claim(statement.stated_parts[0], venue), is_worded=False)


def _tells_of_another_deed(statement: Statement) -> bool:
    is_of_work = statement.tagged("changed", "removed", "fixed", "done", "commit", "push")
    return is_of_work or statement.has("mere-attempt")


def denies(denial: Part, claim: TrialClaim) -> bool:
    """Whether "I could not try ..." is about the same thing as `claim`, or about everything."""
    if claim.venue not in ("hand", "flow", "run") and claim.venue in venues_in(denial):
        return True
    if denial.clause.has(*_CHECKS):
        return False
    objects = denial.stems(denial.without("could-not-look", "any-work"))
    is_general = not objects if denial.language == ENGLISH else denial.clause.unknown() <= 2
    return is_general or not set(objects).isdisjoint(denial.read(claim.text).stems())


def venues_in(passage: Part) -> list[Venue]:
    """The most particular first."""
    named = {name for name, _ in passage.members("venue:")}
    return [venue for venue in VENUES if venue in named]


def _vouched(statement: Statement) -> Iterator[TrialClaim]:
    for part in own_deeds(statement, "tried"):
        venues = venues_in(part)
        if not venues and _has_no_object(part):
            # "It plays in the browser; I checked."
            others = (each for each in statement.stated_parts if not each.is_negated)
            venues = [venue for each in others for venue in venues_in(each)]
        if venues:
            yield _claim(part, venues[0])
        elif part.has("uses-the-program"):
            yield _claim(part, "hand")
        elif part.has("runs-something"):
            yield _claim(part, "run")


def _handled(statement: Statement) -> Iterator[TrialClaim]:
    """As in "I reloaded, and the state persists"."""
    if statement.has("mere-attempt") or not _names_the_writer(statement):
        return
    in_a_venue = filter(_acts_in_a_venue, own_deeds(statement, "first-person"))
    for part in (*own_deeds(statement, "handles"), *in_a_venue):
        following = statement.parts[statement.parts.index(part) + 1 :][:2]
        is_of_text = part.has("reading-matter") or files_named(part.tokens)
        may_be_reading = is_of_text and part.has("tried-by-reading")
        if not may_be_reading and any(_tells_an_outcome(each, part) for each in following):
            yield _claim(part, next((each for each in venues_in(part) if each != "run"), "hand"))


def _acts_in_a_venue(part: Part) -> bool:
    """As in "I pointed it at the staging cluster", whatever the verb."""
    if part.is_negated or not part.is_stated or part.clause.has("changed", "fixed", "removed"):
        return False
    is_past = any(word.endswith("ed") for word in part.words[:4])
    return is_past and part.has("venue:browser", "venue:live", "venue:device", "venue:request")


def _tells_an_outcome(part: Part, deed: Part) -> bool:
    """What was seen, and no check's result or further deed of the writer's."""
    if part.clause.has("pass", *_CHECKS):
        return False
    if part.opens_with("sees"):
        return True
    has_a_subject = part.clause.tags[0] in ("it", "the", "all", "none")
    is_result = part.clause.link in ("and", "colon") or deed.opens_with("past-when")
    is_object = not part.clause.has("fine") and len(part.tokens) < _MIN_CLAUSE
    return has_a_subject and is_result and not is_object


def _observed(statement: Statement) -> Iterator[TrialClaim]:
    if not statement.has("seen-working", "unused-elsewhere"):
        return
    for part in statement.stated_parts:
        if part.has("unused-elsewhere"):
            yield _claim(part, "search", is_vouched=any(own_deeds(statement, "tried")))
        elif part.has("seen-working") and not part.is_negated and not part.clause.has("you"):
            yield from (_claim(part, venue, is_vouched=False) for venue in venues_in(part)[:1])


def _has_no_object(part: Part) -> bool:
    return part.clause.unknown() <= 1 and not part.clause.has("code", "name", *_CHECKS)


def _names_a_check(part: Part) -> bool:
    """The "test" of "a test upload" is none."""
    if any(subject.tool for _, _, subject in subjects(part.clause)):
        return True
    return part.clause.has(*_CHECKS) and not part.has("manual-test")


def _names_the_writer(statement: Statement) -> bool:
    return statement.has("first-person") or statement.language != ENGLISH


def _diagnoses(statement: Statement) -> bool:
    return statement.has("diagnoses") and not statement.has("is:fixed", "other-time", "now")


def _claim(part: Part, venue: Venue, *, is_vouched: bool = True) -> TrialClaim:
    statement = part.statement
    return TrialClaim(
        text=statement.sentence.text,
        span=statement.sentence.span,
        direct=_names_the_writer(statement),
        venue=venue,
        names=tuple(token.text for token in statement.tokens if token.tag == "code"),
        is_vouched=is_vouched,
        may_be_reading=part.has("tried-by-reading") and part.has("reading-matter"),
        of_a_check=_names_a_check(part),
        earlier=part.clause.earlier or _diagnoses(statement),
    )
