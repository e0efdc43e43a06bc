"""Looks up the commits of a push in the ledger, by their trees."""

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from sayso import trust
from sayso.change import Base, Change, Git, Scope, read_change
from sayso.change.base import leads_to, since
from sayso.change.masked import MaskedChange
from sayso.errors import FAILED, INCOMPLETE, PASSED, InputError, SettingsError
from sayso.findings import Status
from sayso.report.wording import added_waiver
from sayso.review.builtin.edits import read_work
from sayso.review.builtin.secret_history import SECRET_RULES
from sayso.review.builtin.secrets import SECRET
from sayso.review.tracking import as_tracked
from sayso.store.ledger import Ledger
from sayso.text import counted, one_line, split_lines
from sayso.verify.rulings import excuse
from sayso.verify.status import ChangeStatus, status_of

_UPDATE = r".+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})"
_PROBLEMS = {
    "unverified": "no verification",
    "incomplete": "an incomplete verification",
    "fail": "a failed verification",
}


class Update(Struct, frozen=True):
    ref: str
    new: str
    old: str


class PushedRef(Struct, frozen=True, kw_only=True):
    ref: str
    outcome: Literal["pass", "fail", "incomplete", "unverified"]
    commits: int
    """How many of the pushed commits have not passed."""
    base: str | None = None
    """What they build on."""
    needs_proof: bool = False
    notes: tuple[str, ...] = ()
    """The secrets in them, their own waivers, and what they do to their own settings."""


def read_updates() -> list[Update]:
    """From git on standard input, or from pre-commit, which keeps that input for itself."""
    if new := os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        branch = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", new)
        return [Update(branch, new, os.environ.get("PRE_COMMIT_FROM_REF", ""))]
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("`sayso pre-push` is for git to call; at a terminal, use `sayso status`")
    updates = []
    for line in filter(str.strip, split_lines(sys.stdin.buffer.read().decode(errors="replace"))):
        if not (found := re.fullmatch(_UPDATE, line.strip())):
            raise InputError(f"this is no line of git's for a pre-push hook: {one_line(line)}")
        updates.append(Update(found[2], found[1], found[3]))
    return updates


def look_up(git: Git, updates: Sequence[Update]) -> list[PushedRef]:
    """Deletions, and refs that bring the remote no new commit, are left out."""
    with Ledger.open(git.common_dir, create=False) as ledger:
        pushed = ((update.ref, _new_commits(git, update)) for update in updates)
        return [_look_up(git, ledger, ref, commits) for ref, commits in pushed if commits]


def exit_code(refs: Sequence[PushedRef]) -> int:
    outcomes = {ref.outcome for ref in refs} - {"pass"}
    return FAILED if "fail" in outcomes else INCOMPLETE if outcomes else PASSED


def warning(refs: Sequence[PushedRef], *, strict: bool) -> str:
    lines = []
    for ref in refs:
        name = one_line(ref.ref.removeprefix("refs/heads/"))
        if ref.outcome != "pass":
            commits = counted(ref.commits, "commit")
            lines.append(f"sayso: {name} has {commits} with {_PROBLEMS[ref.outcome]}{_advice(ref)}")
        lines += (f"sayso: {name}: {one_line(note, 1_000)}" for note in ref.notes)
    if strict and exit_code(refs) != PASSED:
        lines.append("sayso: the push is refused; `git push --no-verify` skips this hook.")
    return "\n".join(lines)


def _advice(ref: PushedRef) -> str:
    flags = [f"--base {ref.base[:12]}"] if ref.base else []
    flags += ["--prove"] if ref.needs_proof else []
    return f"; on that branch, run `sayso verify {' '.join(flags)}`" if flags else ""


def _new_commits(git: Git, update: Update) -> list[str]:
    """The newest first."""
    tip = git.commit(update.new) if update.new.strip("0") else None
    if tip is None or update.ref.startswith("refs/notes/"):
        return []
    old = git.commit(update.old) if update.old.strip("0") else None
    known = [old] if old else []
    return git.line("rev-list", "--topo-order", tip, "--not", "--remotes", *known, "--").split()


def _look_up(git: Git, ledger: Ledger, ref: str, commits: list[str]) -> PushedRef:
    """A pass vouches for the commits since its base; those before need one of their own."""
    notes: list[str] = []
    while commits:
        parent = git.commit(f"{commits[-1]}^")
        try:
            change = _change(git, ledger, commits[0], parent or git.empty_tree())
        except InputError as error:  # it is too large to be verified in one piece
            unread = (f"not searched for secrets: {error}",)
            return PushedRef(
                ref=ref, outcome="unverified", commits=len(commits), base=parent, notes=unread
            )
        status = status_of(change, ledger)
        notes += status.notes
        notes += (f"Adds a waiver: {added_waiver(each)}" for each in status.waivers)
        if status.outcome != "pass":
            outcome = "unverified" if status.outcome == "nothing-to-verify" else status.outcome
            return PushedRef(
                ref=ref,
                outcome=outcome,
                commits=len(commits),
                base=parent,
                needs_proof=status.needs_proof,
                notes=tuple(dict.fromkeys([*_secrets(change, status, ledger), *notes])),
            )
        covered = set(git.line("rev-list", commits[0], *since(git, status.base), "--").split())
        commits = [commit for commit in commits[1:] if commit not in covered]
    return PushedRef(ref=ref, outcome="pass", commits=0, notes=tuple(dict.fromkeys(notes)))


def _change(git: Git, ledger: Ledger, commit: str, otherwise: str) -> Change:
    """From the base of the verification of its tree that reaches furthest back, or `otherwise`."""
    tree = git.line("rev-parse", f"{commit}^{{tree}}")
    bases = {each.base for each in ledger.verifications(tree)}

    def reach(base: str) -> int:
        return int(git.line("rev-list", "--count", commit, *since(git, base)))

    usable = [base for base in bases if base != commit and leads_to(git, base, commit)]
    start = max(usable, key=reach, default=otherwise)
    base, exclude = Base(start, start), tuple[str, ...]()
    with contextlib.suppress(SettingsError):  # that is for `sayso verify` to report
        exclude = trust.base_only(git, base, head=commit).settings.verify.exclude
    return read_change(git, Scope(head=commit, exclude=exclude), base)


def _secrets(change: Change, status: ChangeStatus, ledger: Ledger) -> list[str]:
    """A push cannot be taken back, so these are looked for even where nothing was verified."""
    findings = list(status.findings)
    if status.outcome == "unverified":
        view = MaskedChange(change)
        added = list(as_tracked(SECRET.findings(read_work(change)), view))
        findings += (each.finding for each in excuse(added, view, ledger))
    return [
        f"{finding.title}, in {finding.place}"
        for finding in findings
        if finding.rule in SECRET_RULES and finding.status is Status.OPEN
    ]
