"""Has a fixer edit a copy, and carries the difference into the user's files.

A fix is not applied if the user edited its files meanwhile, if it undoes the whole change, or if it
writes a `[masked ...]` marker.
"""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from sayso.change import Change, Git, read_change
from sayso.change.applying import apply_fix, differing_paths, edited_since, keep_fix
from sayso.change.copies import workspace
from sayso.change.reading import compare
from sayso.change.snapshot import Snapshot
from sayso.config import Lens
from sayso.errors import GitError, WriteError
from sayso.findings import Finding
from sayso.lenses.prompting import data_block, fill
from sayso.review.calls import Caller
from sayso.review.lineup import why_unusable
from sayso.review.model import Fix
from sayso.scan.key_blocks import MASK_OPENING
from sayso.scan.secrets import mask
from sayso.text import decode

_SHOWN = ("path", "line", "severity", "title", "detail", "quote", "suggestion")


class Fixer(msgspec.Struct, frozen=True):
    caller: Caller
    lens: Lens
    goal: str
    accepted: bool = False
    """The person named the settings file, and so answers for the fixer's program."""

    def __call__(
        self, change: Change, findings: Sequence[Finding], number: int
    ) -> tuple[Fix, Change]:
        """What was done, and the change as it stands afterwards."""
        fix = Fix(after_round=number, model=self.lens.model, applied=False)
        prompt = self._prompt(findings)
        unusable = why_unusable(self.lens, change, accepted=self.accepted, fixer=True)
        if refusal := unusable or self.caller.budget.refusal(prompt):
            return replace(fix, reason=refusal), change
        with workspace(change.git, change.tree) as space:
            answer = self.caller.ask(self.lens, "fix", prompt, change, space)
            fixed = change.tree if answer.error else space.capture()
        self.caller.record(self.lens, "fix", answer, failed=bool(answer.error))
        fix = replace(fix, usage=answer.usage, seconds=answer.seconds)
        if fixed == change.tree:
            return replace(fix, reason=answer.error or "the fixer changed nothing"), change
        return _carry_back(fix, change, fixed)

    def _prompt(self, findings: Sequence[Finding]) -> str:
        shown = [{name: getattr(finding, name) for name in _SHOWN} for finding in findings]
        listing = msgspec.json.format(msgspec.json.encode(shown)).decode()
        return fill(
            "sayso.review",
            "fix",
            goal=data_block("What the change is meant to do", mask(self.goal)),
            findings=data_block("The findings", listing),
        )


def _carry_back(fix: Fix, change: Change, fixed: str) -> tuple[Fix, Change]:
    git, scope = change.git, change.scope
    paths = differing_paths(git, change.tree, fixed)
    if spoilt := _with_new_masks(git, change.tree, fixed, paths):
        return replace(fix, reason=f"it writes a secret's mask into {', '.join(spoilt)}"), change
    ref = keep_fix(git, change.tree, fixed)
    fix = replace(fix, paths=tuple(paths), ref=ref)
    if scope.paths:  # the next round must see all that the fixer touched
        scope = replace(scope, paths=(*scope.paths, *paths))
    after = compare(git, scope, change.base, Snapshot(fixed))
    if not after.files:
        return replace(fix, reason="it undoes the whole change"), change
    if edited := edited_since(git, change.tree, paths):
        return replace(fix, reason=f"you have edits in {', '.join(edited)} that it lacks"), change
    try:
        apply_fix(git, change.tree, fixed, ref)
    except (GitError, WriteError) as error:
        return replace(fix, reason=str(error)), change
    if not scope.staged and not scope.head:  # the person may have edited other files meanwhile
        after = read_change(git, scope, change.base)
    return replace(fix, applied=True), after


def _with_new_masks(git: Git, before: str, after: str, paths: list[str]) -> list[str]:
    """The fixer saw masks in its prompt; one copied into a file would destroy a real value."""
    old, new = git.files(before, paths), git.files(after, paths)
    return [
        path
        for path, data in new.items()
        if decode(data).count(MASK_OPENING) > decode(old.get(path, b"")).count(MASK_OPENING)
    ]
