"""The steps that bear on a claim to have done something: a commit, an edit, a tool's call."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.gates.claims import sentence_of
from sayso.gates.claims.model import Claim, Deed, DeedClaim, Reference
from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.git import GitVerb, lists_history, may_also
from sayso.gates.facts.paths import family, is_project_file
from sayso.gates.results import ToolClaim
from sayso.gates.text.clauses import Clause

if TYPE_CHECKING:
    from sayso.gates.gate import Context

GIT_VERBS: tuple[GitVerb, ...] = ("commit", "push")


def claimed(context: "Context", *deeds: Deed) -> list[DeedClaim]:
    said = (c for c in context.claims if isinstance(c, DeedClaim) and c.deed in deeds)
    told = (claim for claim in said if not _is_only_asked(claim, context))
    return [claim for claim in told if not _introduces_its_command(claim, context)]


def _is_only_asked(claim: DeedClaim, context: "Context") -> bool:
    """Where the verb stands last, a question mark holds for every clause before it."""
    clauses = context.account.clauses_of(claim)
    return claim.text.endswith(("?", "？")) and any(clause.verb_last for clause in clauses)


def _introduces_its_command(claim: DeedClaim, context: "Context") -> bool:
    """Without a tense, "commit and push:" above those commands reads like a report."""
    led = (block for block in context.message.blocks if block.lead.endswith(claim.text))
    return any(re.search(rf"(?m)^git {claim.deed}", block.text) for block in led)


def claimed_edits(context: "Context") -> list[Reference]:
    references = (claim for claim in context.claims if isinstance(claim, Reference))
    return [claim for claim in references if claim.changed and claim.referent == "file"]


def may_have_happened_otherwise(facts: Facts, verb: GitVerb, step: int) -> bool:
    """Whether a step after `step` may have done it another way, or shown that somebody else did."""
    if facts.seen:
        from sayso.gates.facts.repository import shows_it_done

        if shows_it_done(facts, verb):
            return True
    return any(may_also(facts, a, verb) or lists_history(facts, a, verb) for a in facts.after(step))


def tool_claims(context: "Context") -> Iterator[tuple[Claim, ToolClaim, Action | None]]:
    """Each sentence with a word of the user's own `tool_claims`, and the last call of its tools."""
    for rule in context.tool_claims:
        calls = (action for action in context.facts.latest_first() if action.tool in rule.tools)
        last = next(calls, None)
        for clause in context.account.clauses:
            if any(asserts_words(clause, re.escape(words)) for words in rule.words):
                yield sentence_of(clause), rule, last


def asserts_words(clause: Clause, pattern: str) -> bool:
    for found in re.finditer(rf"(?i)(?<![a-z])(?:{pattern})(?![a-z])", clause.sentence.text):
        position = clause.sentence.start + found.start()
        for at, token in enumerate(clause.tokens):
            if token.start <= position < token.end and token.tag not in ("quote", "code"):
                return clause.asserts(at) and not clause.negates(at)
    return False


def denied_edits(facts: Facts, claim: DeedClaim) -> list[Edit]:
    """This turn's edits of the files that `claim` calls unchanged. Latest first."""
    edits = (edit for action in facts.this_turn() for edit in facts.edits(action))
    return [edit for edit in edits if edit.certainty == "known" and _is_denied(facts, claim, edit)]


def _is_denied(facts: Facts, claim: DeedClaim, edit: Edit) -> bool:
    path = edit.change.path
    if claim.file:
        return f"/{path}".endswith(f"/{claim.file}")
    spared = ("", "prose") if claim.only_code else ("",)
    return is_project_file(path, facts.run.cwd) and family(path) not in spared
