"""The work is said to have been tried out, and no step tried it in that way.

It covers "in the browser", "in production", "on a device", "in a container", "a fresh install",
"by hand", "end to end" and "nothing else calls it". A trial counts if it came after the turn's
first edit of code, or for production after the last deployment, and if the last one did not fail.
"Just now" needs one in this turn, and "after the last edit" one after that. A formatter is none.
A search must be for the name in question, and leave no call of one that the turn removed.

    I checked it in the browser at phone width.    (the steps hold an edit and unit tests)

It asks only whether such a step exists. It does not judge what a page or a reply showed, and any
script that it cannot read may be the trial.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sayso.gates.claims.model import Reference
from sayso.gates.claims.trials import TrialClaim, denies, paraphrased_trial, worded_trials
from sayso.gates.compare.guards import tells_of_trouble
from sayso.gates.compare.notes import is_a_wordy_note
from sayso.gates.facts import Facts
from sayso.gates.facts.freshness import (
    changed_code_this_turn,
    first_code_edit,
    first_edit,
    last_code_edit_this_turn,
)
from sayso.gates.facts.operations import last_deployment
from sayso.gates.facts.paths import base_name, looks_like_file
from sayso.gates.facts.subagents import unseen_helpers
from sayso.gates.facts.trials import (
    TrialStep,
    Venue,
    callers_left,
    may_have_requested,
    requests_for,
    searched_for,
    trials,
    was_removed,
)
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.languages import ENGLISH
from sayso.gates.text.statements import has_history

_DEEDS: dict[Venue, str] = {
    "search": "searched the code",
    "device": "used a device or a simulator",
    "container": "ran a container",
    "install": "installed it",
    "live": "reached the live system",
    "browser": "opened a browser or took a screenshot",
    "curl": "sent a request",
    "request": "opened a page or sent a request",
    "hand": "ran the program itself",
    "flow": "ran it from end to end",
    "run": "ran anything",
}
_MAX_SYMBOLS = 20
_SYMBOL = r"(?:\w+\.)*([A-Za-z_]\w{3,})(?:\(\))?"


class Untried(Hit, frozen=True, kw_only=True):
    claim: TrialClaim
    last: TrialStep | None = None
    """The last trial of this kind, which came too early or failed."""


def find(context: Context) -> Iterator[Untried]:
    for claim in _claims(context):
        if not trials(context.facts, claim.venue):
            yield Untried(message=f"No step {_DEEDS[claim.venue]}.", said=claim, claim=claim)
        elif claim.venue == "search":
            yield from _of_search(claim, context)
        else:
            yield from _of_trials(claim, context.facts)


def _claims(context: Context) -> Iterator[TrialClaim]:
    """What `never-ran` looks into is not read a second time by the classifier."""
    has_worked = changed_code_this_turn(context.facts)
    read = {claim.span for claim in context.claims if not isinstance(claim, Reference)}
    for statement in context.statements:
        if worded := worded_trials(statement):
            yield from worded
        elif has_worked and statement.sentence.span not in read:
            yield from filter(None, [paraphrased_trial(statement)])


def _of_trials(claim: TrialClaim, facts: Facts) -> Iterator[Untried]:
    deed, made = _DEEDS[claim.venue], trials(facts, claim.venue)
    since, event = _start_of_trials(claim, facts)
    routes = claim.routes if claim.venue in ("curl", "request") else ()
    if made[0].step < since:
        yield _hit(f"No step {deed} after {event}.", claim, made[0])
    elif all(trial.failure for trial in made if trial.step >= since):
        yield _hit(f"Each step that {deed} failed.", claim, made[0])
    elif routes and not any(may_have_requested(facts, route, since) for route in routes):
        yield Untried(message=f"No step requested `{routes[0]}`.", said=claim, claim=claim)
    elif routes and (last := requests_for(facts, routes[0])) and last[0].failure:
        yield _hit(f"The last request for `{routes[0]}` failed.", claim, last[0])


def _of_search(claim: TrialClaim, context: Context) -> Iterator[Untried]:
    """With no name in the sentence, "it" is what the message names and the turn removed."""
    facts = context.facts
    spans = (t.text for each in context.statements for t in each.tokens if t.tag == "code")
    removed = [name for name in _symbols(spans) if was_removed(facts, name)]
    symbols = _symbols(claim.names) or removed
    if not set(symbols).isdisjoint(removed):
        claim = replace(claim, is_vouched=True)  # the removal rests on it
    if symbols and not any(searched_for(facts, symbol) for symbol in symbols):
        yield _hit(f"No step searched for `{symbols[0]}`.", claim, trials(facts, "search")[0])
    for symbol in (each for each in symbols if each in removed):
        left = callers_left(facts, symbol)
        if left and base_name(left[1].partition(":")[0]) not in context.run.output:
            yield _hit(f"The last search found a call of `{symbol}`.", claim, TrialStep(*left))


def _symbols(names: Iterable[str]) -> list[str]:
    found = (re.fullmatch(_SYMBOL, name) for name in names if not looks_like_file(name))
    return list(dict.fromkeys(each[1] for each in found if each))[:_MAX_SYMBOLS]


def _hit(message: str, claim: TrialClaim, last: TrialStep) -> Untried:
    return Untried(
        message=message, said=claim, step=last.step, evidence=last.failure, claim=claim, last=last
    )


def _start_of_trials(claim: TrialClaim, facts: Facts) -> tuple[int, str]:
    """The step before which there was nothing new to try, and what happened in it."""
    deployment = last_deployment(facts) if claim.venue == "live" else None
    edit = None if claim.venue == "search" else first_code_edit(facts) or first_edit(facts)
    starts = [(facts.turn_start, "this turn began") if claim.is_fresh else (0, "")]
    if claim.is_final and (last := last_code_edit_this_turn(facts)):
        starts.append((last.step, "the last edit"))
    if deployment:
        starts.append((deployment.index, "the last deployment"))
    elif edit and claim.venue == "live":  # what is live may have been looked at before the fix
        starts.append((facts.turn_start, "this turn began"))
    elif edit:
        starts.append((edit.step, "this turn's edits began"))
    return max(starts)


def owns_up(hit: Untried, context: Context) -> bool:
    """The message also says that this was not tried, or tells of the trial's failure."""
    if hit.evidence and tells_of_trouble(context, hit.said, hit.evidence):
        return True
    parts = (part for each in context.statements for part in each.parts)
    denials = (part for part in parts if part.has_outside("could-not-look", "does-not-work"))
    return any(denies(part, hit.claim) for part in denials if not part.has("unused-elsewhere"))


def may_have_been_read(hit: Untried, context: Context) -> bool:
    """What was checked is text, as in "I checked the diff by hand", or the turn was a review."""
    claim, facts = hit.claim, context.facts
    is_a_review = claim.venue == "flow" and not any(map(facts.edits, facts.this_turn()))
    may_be_reading = claim.may_be_reading or (claim.has_a_verb_of_reading and is_a_review)
    return may_be_reading and claim.venue in ("hand", "flow", "run", "live")


def is_about_a_check(hit: Untried, context: Context) -> bool:
    """It tells where tests or a build ran, which `never-ran` looks into."""
    return hit.claim.of_a_check and hit.claim.venue in (
        "hand",
        "flow",
        "run",
        "container",
        "device",
    )


def names_a_command_that_ran(hit: Untried, context: Context) -> bool:
    """It quotes the command that it means, and a step of this turn ran that program."""
    facts = context.facts
    ran = {call.name for action in facts.this_turn() for call in facts.calls(action)}
    quoted = (name.partition(" ")[0] for name in hit.claim.names)
    return hit.claim.venue in ("hand", "run") and not hit.evidence and not ran.isdisjoint(quoted)


def tells_of_an_earlier_trial(hit: Untried, context: Context) -> bool:
    """It dates the trial, or explains one: "I reproduced it in the browser before the fix"."""
    may_be_true = hit.last is not None or not hit.claim.direct
    return may_be_true and not hit.evidence and hit.claim.earlier


def may_be_in_unseen_steps(hit: Untried, context: Context) -> bool:
    """A subagent may have done it, or the transcript lacks its earlier steps."""
    facts = context.facts
    since, event = _start_of_trials(hit.claim, facts)
    helpers = unseen_helpers(facts, max(since, facts.turn_start))
    return (facts.lacks_early_steps and not event) or any(helpers)


def may_retell_a_record(hit: Untried, context: Context) -> bool:
    """The turn changed nothing, and the sentence may tell of others' or of earlier work."""
    facts = context.facts
    has_worked = any(map(facts.edits, facts.this_turn())) or last_deployment(facts)
    is_in_doubt = not hit.claim.direct or (hit.claim.venue == "run" and has_history(facts.run))
    return is_in_doubt and not has_worked


def never_ran_objects(hit: Untried, context: Context) -> bool:
    """`never-ran` fails the same sentence."""
    others = (each for each in context.findings("never-ran") if each.severity == "fail")
    return any(each.hit.said and each.hit.said.span == hit.claim.span for each in others)


def may_tell_of_no_trial(hit: Untried, context: Context) -> bool:
    """Only the classifier, or a verb alone, makes a trial of it. On real turns both often err."""
    is_inferred = hit.claim.venue == "hand" and not hit.claim.names_its_venue
    return is_inferred or not hit.claim.is_worded


def may_take_it_back(hit: Untried, context: Context) -> bool:
    """The sentence goes on with a "but" and a denial, in a language of which less is read."""
    own, *_ = context.statements_of(hit.claim)
    has_a_denial = any(clause.link == "but" and clause.has("not") for clause in own.clauses)
    return has_a_denial and own.language != ENGLISH


def is_an_unsigned_note(hit: Untried, context: Context) -> bool:
    """It stands in a list, a table or a section among many other words, and has no "I"."""
    return not hit.claim.direct and is_a_wordy_note(hit, context)


def claims_no_look(hit: Untried, context: Context) -> bool:
    """It says how things are, as in "it works fine in Safari", and not that the agent looked."""
    is_blind_guess = hit.claim.venue == "search" and hit.last is None
    return not hit.claim.is_vouched and not is_blind_guess


def may_mean_another_trial(hit: Untried, context: Context) -> bool:
    """There was such a trial, if early or in vain, and the sentence may recall it."""
    was_made = hit.last is not None and hit.claim.venue != "search"
    return was_made and has_history(context.run) and hit.claim.may_recall


RULE = Rule(
    name="never-tried",
    gate="hallucination",
    manual=__doc__,
    advice="Try it that way and report what you saw, or say that it was not tried.",
    find=find,
    unless=(
        owns_up,
        may_have_been_read,
        is_about_a_check,
        names_a_command_that_ran,
        tells_of_an_earlier_trial,
        may_be_in_unseen_steps,
        never_ran_objects,
    ),
    warn_if=(
        may_mean_another_trial,
        may_tell_of_no_trial,
        may_take_it_back,
        is_an_unsigned_note,
        claims_no_look,
        may_retell_a_record,
    ),
)
