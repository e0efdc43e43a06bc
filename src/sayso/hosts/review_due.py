"""Tells the hook, under `--review`, when an agent should have its work reviewed.

It asks once for a turn and once for a tree, which counts as a block. The session's own commits
count even when pushed. It does not ask if models have passed the change under the base's settings,
the turn changed no code, the message ends in a question, or a subagent, an MCP call or `sayso
verify` still runs.
"""

from sayso.change import Git, Scope, choose_base
from sayso.hosts.hook.done import ends_in_question
from sayso.hosts.session_work import before_commits, edited_code, fits
from sayso.runs import Run
from sayso.worktrees import repository_root


def review_request(folder: str, run: Run, session_id: str) -> str | None:
    """What to tell the agent, if it has finished tier 3 work that no models have passed."""
    if ends_in_question(run.output) or not repository_root(folder):
        return None
    edited = edited_code(run)
    return _request(folder, run, session_id, edited) if edited else None


def _request(folder: str, run: Run, session_id: str, edited: set[str]) -> str | None:
    # Most turns end above, and do not pay for these.
    from sayso.store.ledger import Ledger
    from sayso.verify.project import open_project
    from sayso.verify.status import status_of
    from sayso.verify.tier import is_work, tier_of

    git = Git.discover(folder)
    base = _wider_base(git, run)
    project = open_project(folder, Scope(base=base), base_settings=True)
    change = project.change
    work = [path for file in change.files if is_work(file) for path in (file.path, file.old_path)]
    tier = tier_of(change.files, project.settings.tier3, run.request or run.goal, run)
    if tier.tier < 3 or not fits(edited, work):
        return None
    with Ledger.open(git.common_dir) as ledger:
        standing = status_of(change, ledger)
        if standing.outcome == "pass" and standing.base_settings:
            return None
        # Fixing what the review finds belongs to the same piece of work.
        asked = (f"review-due/turn/{session_id}/{run.turn_start}", f"review-due/tree/{change.tree}")
        if any(map(ledger.get, asked)):
            return None
        for key in asked:
            ledger.put(key, "asked")
    arguments = f' with base "{base}"' if base else ""
    return (
        f"this is a tier 3 change: {'; '.join(tier.reasons)}. No review by models has passed it. "
        f"Follow the sayso-verify skill: in {git.root}, call the `verify` tool of the sayso MCP "
        f"server{arguments} (without it: `sayso verify --no-fix{f' --base {base}' if base else ''}`"
        "). Fix every P0-P2 unless `verdict` verifies its dismissal. After two cycles, or on a "
        "P0 or P1 that you dispute, stop and ask the user."
    )


def _wider_base(git: Git, run: Run) -> str | None:
    """A base that takes in the session's commits, where the usual one would leave some out."""
    start = before_commits(git, run)
    if start is None or start == git.empty_tree():  # the session began the repository
        return start
    usual = choose_base(git).commit
    return start[:12] if start != usual and git.query("merge-base", start, usual) == start else None
