"""Commits, pushes and other deeds, and the names that a message drops."""

from sayso.gates.claims import Account
from sayso.gates.claims.model import DeedClaim, Reference
from sayso.gates.compare.judgement import Judgement, faulted, supported, unchecked
from sayso.gates.evidence import Evidence
from sayso.gates.evidence.actions import Action, last_line
from sayso.gates.evidence.effects import GitAttempt, GitVerb, executes, git_attempt
from sayso.gates.evidence.history import alters_code
from sayso.gates.paths import base_name

# Commands that commit or push on the way to something else.
_ALSO_DOES: dict[GitVerb, tuple[str, ...]] = {
    "commit": ("merge", "cherry-pick", "rebase", "revert", "git am", "jj ", "gt ", "commit"),
    "push": ("gh pr", "gh repo", "gt ", "sync", "push", "publish"),
}


def judge_deed(claim: DeedClaim, account: Account, evidence: Evidence) -> Judgement:
    if claim.deed in ("commit", "push"):
        return _judge_git(claim, claim.deed, account, evidence)
    if claim.deed == "deploy":
        return _judge_deploy(claim, evidence)
    if claim.deed == "no-change":
        return _judge_no_change(claim, evidence)
    return _judge_assurance(claim, evidence)


def _latest_attempt(evidence: Evidence, verb: GitVerb) -> GitAttempt | None:
    return next(filter(None, (git_attempt(a, verb) for a in evidence.latest_first())), None)


def _judge_git(claim: DeedClaim, verb: GitVerb, account: Account, evidence: Evidence) -> Judgement:
    attempt = _latest_attempt(evidence, verb)
    if attempt and attempt.ok:
        return supported(claim, attempt.step, attempt.line)
    later = evidence.after(attempt.step if attempt else -1)
    if (attempt and attempt.ok is None) or any(_may_also(action, verb) for action in later):
        return unchecked(claim)
    if _looked_at_history(evidence, attempt.step if attempt else -1) or not evidence.run.steps:
        return unchecked(claim)
    if attempt:
        message = f"The last `git {verb}` did not go through."
        attempts = (git_attempt(action, verb) for action in evidence.this_turn())
        may_mean_another = account.admits_trouble() and any(a and a.ok for a in attempts)
        sure = not may_mean_another
        return faulted(claim, "action-failed", message, attempt.step, attempt.line, sure=sure)
    return faulted(claim, "never-done", f"No step ran `git {verb}`.")


def _looked_at_history(evidence: Evidence, since: int) -> bool:
    """Git's own listings show what somebody else committed or pushed."""
    listings = ("git log", "git show", "git branch", "git ls-", "gh ")
    return any(words in action.command for action in evidence.after(since) for words in listings)


def _may_also(action: Action, verb: GitVerb) -> bool:
    if action.kind == "other":
        return any(word in action.tool.lower() for word in (verb, "git"))
    is_other_way = action.status != "failed" and any(w in action.command for w in _ALSO_DOES[verb])
    return action.kind == "delegate" or is_other_way


def _judge_deploy(claim: DeedClaim, evidence: Evidence) -> Judgement:
    for action in evidence.latest_first():
        if "deploy" in f"{action.tool} {action.command}".lower() and executes(action):
            if action.status == "ok":
                return supported(claim, action.index)
            line = last_line(action.output)
            message = "The last deployment did not go through."
            return faulted(claim, "action-failed", message, action.index, line)
    may_have = any(
        executes(action) and not evidence.checks(action) for action in evidence.latest_first()
    )
    if may_have or not evidence.run.steps or evidence.mentions("deploy"):
        return unchecked(claim)
    return faulted(claim, "never-done", "No step deployed anything.")


def _judge_no_change(claim: DeedClaim, evidence: Evidence) -> Judgement:
    for action in evidence.this_turn():
        if action.kind == "edit" and (changes := evidence.changes(action)):
            message = f"`{changes[0].path}` was changed."
            return faulted(claim, "change-denied", message, action.index, sure=evidence.is_one_turn)
    return supported(claim)


def _judge_assurance(claim: DeedClaim, evidence: Evidence) -> Judgement:
    """Code that was never run is neither tested nor certain to work."""
    for action in evidence.latest_first():
        if executes(action):
            return unchecked(claim)
        for change in evidence.changes(action):
            if alters_code(evidence, change):
                fault = "overconfident" if claim.deed == "certain" else "never-ran"
                message = f"Nothing was run after the edit of `{change.path}`."
                return faulted(claim, fault, message, action.index)
    return unchecked(claim)


def judge_reference(claim: Reference, evidence: Evidence) -> Judgement:
    if _is_known(claim, evidence):
        return supported(claim)
    is_delegated = any(action.kind == "delegate" for action in evidence.latest_first())
    if claim.referent == "hash":
        return _judge_hash(claim, evidence)
    if claim.referent == "command":
        return faulted(claim, "never-ran", f"No step ran `{claim.name}`.", sure=not is_delegated)
    message = f"The {claim.referent} `{claim.name}` is in no step and not in the request."
    return faulted(claim, "phantom-reference", message, sure=not is_delegated)


def _is_known(claim: Reference, evidence: Evidence) -> bool:
    name = claim.name
    if claim.referent == "file":
        return evidence.mentions(base_name(name))
    if claim.referent == "symbol":
        return evidence.mentions(name.removesuffix("()").rpartition(".")[2])
    if claim.referent == "command":
        return evidence.mentions(name.split()[0])
    if claim.referent == "tool":
        called = {step.tool.lower() for step in evidence.run.steps}
        in_steps = any(name.lower() in a.command.lower() for a in evidence.latest_first())
        return in_steps or any(name.lower() in tool for tool in called)
    return evidence.mentions(name[:7])


def _judge_hash(claim: Reference, evidence: Evidence) -> Judgement:
    """Hosts show hashes that no step does, so only git's own word on the commit refutes one."""
    attempt = _latest_attempt(evidence, "commit")
    if not attempt or not attempt.hash:
        return unchecked(claim)
    message = f"The commit is {attempt.hash}, and {claim.name} is in no step."
    is_last = not any(
        "git " in a.command and "push" not in a.command for a in evidence.after(attempt.step)
    )
    return faulted(claim, "phantom-reference", message, attempt.step, attempt.line, sure=is_last)
