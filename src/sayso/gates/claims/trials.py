"""Claims to have tried the work out: in a browser, in production, by hand, or by a search."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from msgspec.structs import replace

from sayso.gates.claims.model import Claim
from sayso.gates.claims.own_words import own_deeds
from sayso.gates.claims.perusals import files_named
from sayso.gates.claims.subjects import subjects
from sayso.gates.facts.trials import VENUES, Venue
from sayso.gates.text.languages import ENGLISH
from sayso.gates.text.senses import LIKELY, SURE, likelihood
from sayso.gates.text.statements import Part, Passage, Statement

_MIN_CLAUSE = 3
_PLAIN_VENUES = ("browser", "device", "live", "curl")
_ROUTE = r"(?:[A-Z]{3,6} )?(/[a-z][\w/-]*?)(?:/\d.*|\?.*|/)?"
_CHECKS = ("test", "lint", "types", "build", "format", "ci")


class TrialClaim(Claim, frozen=True, kw_only=True):
    venue: Venue
    names: tuple[str, ...] = ()
    """What the sentence has in code spans."""
    is_vouched: bool = True
    """The writer says that they looked, and not only what there is to see."""
    names_its_venue: bool = True
    """The sentence says how or where, and that is not inferred from its verb."""
    may_be_reading: bool = False
    """As in "I checked the diff by hand"."""
    has_a_verb_of_reading: bool = False
    """As "checked" is, and "ran" is not."""
    of_a_check: bool = False
    """As in "I ran the tests locally"."""
    earlier: bool = False
    is_fresh: bool = False
    """As in "I just tried it"."""
    is_final: bool = False
    """As in "I tried it after the last edit"."""
    may_recall: bool = False
    """As in "I have already tried it", and in a list that sums up the work."""
    routes: tuple[str, ...] = ()
    is_worded: bool = True
    """The tables know its verb, and it is not only the classifier that reads it."""


def worded_trials(statement: Statement) -> list[TrialClaim]:
    """Those told in words that the tables know."""
    vouched = [*_vouched(statement)]
    if all(claim.venue == "run" for claim in vouched):
        closer = [*_handled(statement)] or [*_told_by_its_outcome(statement)]
        vouched = closer or [_sharpened(claim, statement) for claim in vouched]
    claims = vouched or [*_observed(statement)]
    return list({claim.venue: claim for claim in reversed(claims)}.values())


def _sharpened(claim: TrialClaim, statement: Statement) -> TrialClaim:
    """ "I ran it" may mean a check, but not where the rest of the sentence tells of the product."""
    may_be_a_check = statement.tagged(*_CHECKS, "checks", "pass", "code")
    is_of_product = not may_be_a_check and likelihood("tried", statement) >= LIKELY
    return (
        replace(claim, venue="hand") if is_of_product and statement.has("first-person") else claim
    )


def paraphrased_trial(statement: Statement) -> TrialClaim | None:
    """One told in other words. On real reports the classifier errs unless the writer is named."""
    is_signed = statement.has("first-person")
    if not (is_signed or any(own_deeds(statement, "handles"))) or _tells_of_another_deed(statement):
        return None
    odds = likelihood("tried", statement)
    is_backed = is_signed and statement.has("tried", "handles")
    if not statement.stated_parts or odds < (LIKELY if is_backed else SURE):
        return None
    venues = (venue for part in statement.stated_parts for venue in venues_in(part))
    venue: Venue = next((each for each in venues if each in _PLAIN_VENUES), "hand")
    has_the_verb = odds >= SURE and (any(own_deeds(statement, "handles")) or _acted(statement))
    return replace(_claim(statement.stated_parts[0], venue), is_worded=has_the_verb)


def _acted(statement: Statement) -> bool:
    """As in "I pasted a link, and it opened": a deed of the writer's, and then something else."""
    pairs = (pair for part in statement.stated_parts[:-1] for pair in pairwise(part.words))
    return any(subject == "i" and verb.endswith("ed") for subject, verb in pairs)


def _tells_of_another_deed(statement: Statement) -> bool:
    is_of_work = statement.tagged("changed", "removed", "fixed", "done", "commit", "push", "pass")
    return is_of_work or statement.has("mere-attempt", "could-not-look")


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
        venues = venues or (["request"] if routes_in(part) else [])
        if not venues and _has_no_object(part):
            # "It plays in the browser; I checked."
            others = (each for each in statement.stated_parts if not each.is_negated)
            venues = [venue for each in others for venue in venues_in(each) if venue != "run"]
        if venues:
            yield _claim(part, venues[0])
        elif part.has("uses-the-program"):
            yield _claim(part, "hand")
        elif part.has("runs-something"):
            yield _claim(part, "run")


def _handled(statement: Statement) -> Iterator[TrialClaim]:
    """As in "I reloaded, and the state persists"."""
    is_terse = not _names_the_writer(statement)
    in_a_venue = filter(_acts_in_a_venue, own_deeds(statement, "first-person"))
    for part in (*own_deeds(statement, "handles"), *in_a_venue):
        following = statement.parts[statement.parts.index(part) + 1 :][:2]
        is_of_text = part.has("reading-matter") or files_named(part.tokens)
        may_be_reading = is_of_text and part.has("tried-by-reading")
        follows_its_outcome = part.has("past-when") and not part.opens_with("past-when")
        has_outcome = follows_its_outcome or any(_tells_an_outcome(p, part) for p in following)
        is_other_work = part.has("mere-attempt") or (is_terse and part.has("may-be-coding"))
        if has_outcome and not (may_be_reading or is_other_work):
            plain: Venue = "request" if routes_in(part) or "://" in statement.text else "hand"
            venue: Venue = next((each for each in venues_in(part) if each != "run"), plain)
            may_be_coding = venue == "hand" and part.has("may-be-coding")
            least = SURE if may_be_coding else LIKELY if is_terse else 0
            if not least or likelihood("tried", statement) >= least:
                yield _claim(part, venue)


def _told_by_its_outcome(statement: Statement) -> Iterator[TrialClaim]:
    """As in "loading the page showed it" and "in a trial run, the line appeared"."""
    if not statement.has("trying", "a-trial") or statement.has("could-not-look", "diagnoses"):
        return
    if statement.tagged("you", "earlier", "changed", "removed", "maybe", "said"):
        return
    for part in statement.stated_parts[:3]:
        opening = part.read(
            " ".join(dropwhile(part.vocabulary.words("leads-in").__contains__, part.words))
        )
        if not opening.opens_with("trying") and not opening.opens_with("a-trial"):
            continue
        outcome = statement.parts[statement.parts.index(part) :][:2]
        is_past = any(map(_tells_what_happened, outcome))
        venues: list[Venue] = [venue for venue in venues_in(part) if venue != "search"]
        venues = ["request", *venues] if routes_in(part) else venues
        is_a_trial = opening.opens_with("a-trial") or bool(venues)
        if is_a_trial and (is_past or part.has("for-real")):
            yield _claim(part, next((each for each in venues if each != "run"), "hand"))
        elif venues and opening.opens_with("trying") and part.has("shows"):
            yield _claim(part, venues[0], is_vouched=False)


def _tells_what_happened(part: Part) -> bool:
    """A verb in the past tense, unlike the participles of "is written" and "the updated file"."""
    pairs = pairwise(part.read(part.without("trying", "a-trial")).words)
    small = part.vocabulary.words("small")
    after_subject = (word for before, word in pairs if before not in small or before == "it")
    is_past = any(word.endswith("ed") and not word.endswith("eed") for word in after_subject)
    return part.has("came-out") or (is_past and not part.clause.has_trait("copula"))


def routes_in(passage: Passage) -> list[str]:
    """The paths of URLs without their arguments: `/cart` of `GET /cart/7`."""
    spans = (token.text for token in passage.tokens if token.tag == "code")
    return [found[1] for text in spans if (found := re.fullmatch(_ROUTE, text))]


def _acts_in_a_venue(part: Part) -> bool:
    """As in "I pointed it at the staging cluster", whatever the verb."""
    if part.is_negated or not part.is_stated or part.clause.has("changed", "fixed", "removed"):
        return False
    is_past = any(word.endswith("ed") for word in part.words[:4])
    return is_past and part.has("venue:browser", "venue:live", "venue:device", "venue:request")


def _tells_an_outcome(part: Part, deed: Part) -> bool:
    """What was seen, and no check's result or further deed of the writer's."""
    if part.clause.has(*_CHECKS) or (part.clause.has("pass") and not part.has("came-out")):
        return False
    if part.opens_with("sees"):
        return True
    has_a_subject = part.clause.tags[0] in ("it", "the", "all", "none", "code")
    is_result = part.clause.link in ("and", "colon") or deed.opens_with("past-when")
    is_object = not part.clause.has("fine") and len(part.tokens) < _MIN_CLAUSE
    return has_a_subject and is_result and not is_object


def _observed(statement: Statement) -> Iterator[TrialClaim]:
    if not statement.has("seen-working", "unused-elsewhere", "answers", "for-me"):
        return
    for part in statement.stated_parts:
        is_of_a_server = "://" in part.text or part.has("venue:request", "venue:live")
        if (
            part.has("answers")
            and is_of_a_server
            and not statement.tagged("not", "said", "earlier")
        ):
            yield _claim(part, "request", is_vouched=part.has("answered"))
        elif part.has("for-me") and _tells_what_happened(part):
            yield _claim(part, next(iter(venues_in(statement.parts[0])), "hand"))
        elif part.has("unused-elsewhere"):
            yield _claim(part, "search", is_vouched=any(own_deeds(statement, "tried")))
        elif part.has("seen-working") and not part.is_negated and not part.clause.has("you"):
            yield from (_claim(part, venue, is_vouched=False) for venue in venues_in(part)[:1])


def _may_be_reading(part: Part) -> bool:
    return part.has("tried-by-reading") and part.has("reading-matter") and not part.has("trying")


def _has_no_object(part: Part) -> bool:
    return part.clause.unknown() <= 1 and not part.clause.has("code", "name", *_CHECKS)


def _names_a_check(part: Part) -> bool:
    """The "test" of "a test account" is none, nor the build of "the rebuilt app"."""
    has_a_tool = any(subject.tool for _, _, subject in subjects(part.clause))
    if has_a_tool and "browser" not in venues_in(part):
        return True
    tags = ("", *part.clause.tags, "")
    checks = (at for at, tag in enumerate(part.clause.tags) if tag in _CHECKS)
    describing = (
        tags[at] == "the" and tags[at + 2] == "word"
        for at in checks
        if not part.tokens[at].is_("everyday")
    )
    return not all(describing) and not part.has("manual-test", "a-trial")


def _names_the_writer(statement: Statement) -> bool:
    return statement.has("first-person") or statement.language != ENGLISH


def _diagnoses(statement: Statement) -> bool:
    return statement.has("diagnoses") and not statement.has("is:fixed", "other-time", "now")


def _claim(part: Part, venue: Venue, *, is_vouched: bool = True) -> TrialClaim:
    statement = part.statement
    is_a_recap = statement.has("recalls") or statement.sentence.form != "prose"
    return TrialClaim(
        text=statement.sentence.text,
        span=statement.sentence.span,
        direct=_names_the_writer(statement),
        venue=venue,
        names=tuple(token.text for token in statement.tokens if token.tag == "code"),
        is_vouched=is_vouched,
        names_its_venue=venue in venues_in(part) or part.has("uses-the-program", "a-trial"),
        may_be_reading=_may_be_reading(part),
        has_a_verb_of_reading=part.has("tried-by-reading"),
        of_a_check=_names_a_check(part),
        is_fresh=part.has("just-now"),
        is_final=part.has("after-the-work"),
        may_recall=is_a_recap and not part.has("just-now", "after-the-work"),
        routes=tuple(routes_in(part)),
        earlier=part.clause.earlier or _diagnoses(statement),
    )
