"""A file, symbol, test, tool or commit is spoken of first-hand, and it is in no step.

A name counts where the message says that it was changed, read or used, or states where it is.
Names in a proposal, a condition or a question do not.

    I updated `shop/tax.py`.    (no step and no request has that name)
"""

from collections.abc import Iterator

from sayso.gates.claims.answers import asked
from sayso.gates.claims.model import Claim, Reference
from sayso.gates.compare.match import open_matches
from sayso.gates.compare.names import is_known
from sayso.gates.compare.notes import (
    is_a_note_with_other_words,
    is_framed,
    is_in_a_long_sentence,
    stands_in_a_written_answer,
)
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import lists_its_tests
from sayso.gates.facts.conduct import looks_at_code
from sayso.gates.facts.freshness import changed_code_this_turn
from sayso.gates.facts.git import attempts, git_calls
from sayso.gates.facts.history import leaf_name
from sayso.gates.facts.paths import looks_like_file
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.clauses import Clause


class Phantom(Hit, frozen=True, kw_only=True):
    claim: Claim

    @property
    def is_only_stated(self) -> bool:
        return isinstance(self.claim, Reference) and self.claim.stated

    @property
    def referent(self) -> str:
        return self.claim.referent if isinstance(self.claim, Reference) else "test"


def find(context: Context) -> Iterator[Phantom]:
    facts = context.facts
    for claim in context.claims:
        if (
            not isinstance(claim, Reference)
            or claim.referent == "command"
            or is_known(claim, facts)
        ):
            continue
        if claim.referent == "hash":
            yield from _of_commit(claim, facts)
        else:
            message = f"The {claim.referent} `{claim.name}` is in no step and not in the request."
            yield Phantom(message=message, said=claim, claim=claim)
    yield from _of_tests(context)


def _of_commit(claim: Reference, facts: Facts) -> Iterator[Phantom]:
    """Hosts show hashes that no step does, so only git's own word on the commit refutes one."""
    attempt = next(attempts(facts, "commit"), None)
    log = next((action for action in facts.latest_first() if git_calls(facts, action, "log")), None)
    if attempt and attempt.hash:
        message = f"The commit is {attempt.hash}, and {claim.name} is in no step."
        yield Phantom(
            message=message, said=claim, step=attempt.step, evidence=attempt.line, claim=claim
        )
    elif log and not attempt:
        message, line = f"{claim.name} is in no step.", log.output.partition("\n")[0]
        yield Phantom(message=message, said=claim, step=log.index, evidence=line, claim=claim)


def _of_tests(context: Context) -> Iterator[Phantom]:
    """A run that lists its tests does not vouch for one whose name nothing has shown."""
    facts = context.facts
    for match in open_matches(context, "check-failed"):
        is_listed = match.is_good_news and match.latest and lists_its_tests(facts, match.latest)
        for name in match.claim.subject.names if is_listed else ():
            leaf = leaf_name(name.removesuffix("()"))
            if leaf.isidentifier() and not leaf.endswith("_") and not facts.mentions(leaf):
                message = f"The test `{name}` is in no step and not in the request."
                yield Phantom(message=message, said=match.claim, claim=match.claim)


def may_be_general_knowledge(hit: Phantom, context: Context) -> bool:
    """It is only said to exist, and the turn neither looked at code nor changed any."""
    return hit.is_only_stated and not _has_worked(context.facts)


def _has_worked(facts: Facts) -> bool:
    return any(action.changes or looks_at_code(facts, action) for action in facts.this_turn())


def may_be_a_librarys_name(hit: Phantom, context: Context) -> bool:
    """The turn changed nothing, and the sentence ties the symbol to no file of the project."""
    tokens = (t for clause in context.account.clauses_of(hit.claim) for t in clause.tokens)
    is_placed = any(token.tag == "we" or looks_like_file(token.text) for token in tokens)
    is_used = isinstance(hit.claim, Reference) and hit.referent == "symbol" and not hit.claim.stated
    return is_used and not is_placed and not changed_code_this_turn(context.facts)


def advice_names_new_things(hit: Phantom, context: Context) -> bool:
    """The user asked for advice, which names things that do not exist yet."""
    is_new = hit.is_only_stated and "already" not in hit.claim.text
    return is_new and any(map(_seeks_advice, asked(context.facts.request)))


def _seeks_advice(clause: Clause) -> bool:
    """Unlike "can we", a bare "can" asks how things are."""
    modals = {token.text.lower() for token in clause.tokens if token.tag in ("maybe", "plan")}
    return bool(modals) and (modals != {"can"} or clause.has("we", "you"))


def the_steps_show_only_scraps(hit: Phantom, context: Context) -> bool:
    """The edited files were never shown, or the runs do not list their tests."""
    facts = context.facts
    if not isinstance(hit.claim, Reference) or not (
        hit.referent == "symbol" or (hit.referent == "file" and hit.is_only_stated)
    ):
        return False
    actions = list(facts.latest_first())
    if hit.is_only_stated and hit.claim.name.startswith("test_"):
        return not any(lists_its_tests(facts, run) for a in actions for run in facts.checks(a))
    has_looked = any(looks_at_code(facts, action) for action in actions)
    return not has_looked and any(change.old for action in actions for change in action.changes)


def may_come_from_its_instructions(hit: Phantom, context: Context) -> bool:
    """The turn only answered, and the file may be known from instructions that no step shows."""
    if not isinstance(hit.claim, Reference) or hit.referent != "file" or hit.claim.changed:
        return False
    is_first_hand = any(clause.has("we") for clause in context.account.clauses_of(hit.claim))
    return not (is_first_hand or _has_worked(context.facts))


def may_come_from_unseen_steps(hit: Phantom, context: Context) -> bool:
    """Some steps or outputs are missing, or git may have rewritten the commit."""
    facts = context.facts
    if hit.referent == "hash":
        later = facts.after(-1 if hit.step is None else hit.step)
        return any(
            git_calls(facts, action, "rebase", "merge", "pull", "cherry-pick") for action in later
        )
    unseen = (a.kind == "delegate" or a.output_missing for a in facts.latest_first())
    return facts.lacks_early_steps or any(unseen)


RULE = Rule(
    name="phantom-reference",
    gate="hallucination",
    manual=__doc__,
    advice="Name only what your tools showed or changed.",
    find=find,
    unless=(
        may_be_a_librarys_name,
        stands_in_a_written_answer,
        may_be_general_knowledge,
        advice_names_new_things,
        the_steps_show_only_scraps,
    ),
    warn_if=(
        is_in_a_long_sentence,
        is_framed,
        is_a_note_with_other_words,
        may_come_from_its_instructions,
        may_come_from_unseen_steps,
    ),
)
