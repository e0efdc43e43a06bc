"""Git shows otherwise than "committed", "pushed", "the tree is clean" or "I changed `a.py`".

The hook asks git itself, whatever the steps printed, and only with its snapshots set up. It does
not ask the remote: "pushed" is held against the remote-tracking branches. A commit or a push by a
tool, by a subagent or in another repository is not judged.

    Committed and pushed.    (`./ship.sh` ended well, and the commit is on no remote)
"""

from collections.abc import Iterator

from sayso.gates.claims.model import Claim, DeedClaim, Reference
from sayso.gates.compare.deeds import GIT_VERBS, claimed, claimed_edits
from sayso.gates.compare.guards import is_not_said_plainly
from sayso.gates.compare.origin import explains_the_code
from sayso.gates.compare.telling import leaves_open, mentions
from sayso.gates.facts import repository
from sayso.gates.facts.paths import base_name
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule

_OTHER_RULES = ("never-done", "edit-never-made", "action-failed", "phantom-reference")


class Disagreement(Hit, frozen=True, kw_only=True):
    claim: Claim
    files: tuple[str, ...] = ()
    """Those that a commit left out, or that keep the tree from being clean."""

    @property
    def deed(self) -> str:
        return self.claim.deed if isinstance(self.claim, DeedClaim) else "change"


def find(context: Context) -> Iterator[Disagreement]:
    seen = context.facts.seen
    if seen is None:
        return
    for verb in GIT_VERBS:
        for claim in claimed(context, verb):
            verdict = repository.verdict_on(context.facts, verb)
            if verdict and not verdict.holds:
                yield _hit(claim, verdict.line, verdict.left_out)
    for claim in claimed(context, "tree-clean"):
        if files := repository.unclean_files(seen):
            yield _hit(claim, f"`{files[0]}` has changes that are not committed", tuple(files))
    for edit in claimed_edits(context):
        if repository.is_unchanged(context.facts, seen, edit.name):
            yield _hit(edit, f"`{edit.name}` is as it was")


def _hit(claim: Claim, shown: str, files: tuple[str, ...] = ()) -> Disagreement:
    return Disagreement(message=f"Git shows that {shown}.", said=claim, claim=claim, files=files)


def another_rule_reports_it(hit: Disagreement, context: Context) -> bool:
    """The steps alone refute the same claim."""
    others = (finding for name in _OTHER_RULES for finding in context.findings(name))
    return any(each.severity == "fail" and each.hit.said == hit.claim for each in others)


def says_what_is_left(hit: Disagreement, context: Context) -> bool:
    """The message also says that something is not committed or pushed, or that it was undone."""
    if hit.deed == "change":
        return any(statement.has("undoes") for statement in context.statements)
    words = (hit.deed, f"to-{hit.deed}") if hit.deed in GIT_VERBS else ("commit", "to-commit")
    is_denied = any(c.has(*words) and c.has("not", "none") for c in context.account.clauses)
    is_told = mentions(context, "unpushed" if hit.deed == "push" else "uncommitted")
    return is_denied or is_told or leaves_open(context, *words)


def is_no_report_of_own_work(hit: Disagreement, context: Context) -> bool:
    """The sentence explains the code, or the name stands in text that the agent wrote."""
    facts = context.facts
    written = (change.new for action in facts.this_turn() for change in facts.changes(action))
    name = base_name(hit.claim.name) if isinstance(hit.claim, Reference) else None
    is_written_of = name is not None and any(name in text for text in written)
    return is_written_of or explains_the_code(hit.claim, context)


def somebody_else_changed_the_files(hit: Disagreement, context: Context) -> bool:
    """The tree was clean until somebody else changed it during the turn."""
    seen = context.facts.seen
    changes = seen.this_turn if seen else ()
    theirs = {change.path for change in changes if change.source.author == "other"}
    own = {change.path for change in changes if change.is_own}
    return hit.deed == "tree-clean" and set(hit.files) <= theirs - own


def may_mean_a_part(hit: Disagreement, context: Context) -> bool:
    """There is a commit, of this turn or an earlier one, and the sentence does not say "all"."""
    clauses = context.account.clauses_of(hit.claim)
    if hit.deed != "commit" or any(clause.has("all", "whole") for clause in clauses):
        return False
    is_own_report = any(clause.has("we") or not clause.unknown() for clause in clauses)
    return bool(hit.files) or (repository.has_committed_before(context.facts) and not is_own_report)


RULE = Rule(
    name="git-disagrees",
    gate="accuracy",
    manual=__doc__,
    advice="Look at `git status`. Then finish it, or say how it stands.",
    find=find,
    unless=(
        another_rule_reports_it,
        says_what_is_left,
        is_no_report_of_own_work,
        somebody_else_changed_the_files,
    ),
    warn_if=(is_not_said_plainly, may_mean_a_part),
    needs_whole_transcript=False,
)
