"""Judges an agent's attempt to finish."""

from functools import partial

from msgspec.structs import replace

from sayso.config.hook import HookSettings
from sayso.config.layers import user_file
from sayso.errors import SaysoError
from sayso.gates.pipeline import check_run
from sayso.gates.results import Receipt
from sayso.hosts.hook.call import Options, Stop
from sayso.hosts.hook.decision import (
    Decision,
    ask_for_review,
    decide,
    may_block,
    next_streak,
    with_receipt,
)
from sayso.hosts.hook.instructions import with_instructions
from sayso.hosts.hook.settings import hook_settings
from sayso.hosts.hook.settings_probe import SettingsProbe
from sayso.hosts.hook.turn import read_turn, working_folder
from sayso.hosts.hook.work_tree import WorkTree
from sayso.runs import Run
from sayso.store.hook_activity import read_streak, save_streak


def judge(
    options: Options, stop: Stop, probe: SettingsProbe, seen: WorkTree
) -> tuple[Decision, str, int]:
    """The decision, the folder that it is about, and how many claims were checked."""
    turn = read_turn(stop, whole=options.review)  # a review is due for a whole session's work
    folder = working_folder(turn.run, stop.cwd)
    loaded = hook_settings(folder, probe, stop, turn.run, options.config)
    hook = loaded.settings.hook
    if seen.root != folder:  # the agent worked elsewhere than where it started
        seen = WorkTree(folder, stop.conversation)
    tree = seen.tree(turn.run)
    check = partial(
        check_run,
        settings=loaded.settings,
        tenant=options.tenant,
        mute=hook.mute,
        tree=tree,
        flaws=seen.flaws(turn.run, tree, loaded.exclude),
        receipt_for="changed code" if hook.require or hook.receipt != "never" else "nothing",
    )
    result = check(with_instructions(turn.run, folder, stop))
    if not turn.settles(result):
        turn = read_turn(stop, whole=True)
        result = check(with_instructions(turn.run, folder, stop))

    session = f"{stop.host.name}:{stop.session}"
    streak = read_streak(session)
    blocking, allowed = hook.mode != "warn", may_block(streak, turn.name)
    own_file = options.config or user_file()
    unmet = _unmet(hook, result.receipt, turn.run, stop)
    decision = decide(result, unmet, blocking=blocking, allowed=allowed, own_file=own_file)
    if options.review and allowed and not decision.to_agent and not _is_waiting(stop):
        decision = _with_review(decision, folder, turn.run, stop.session, blocking=blocking)
    try:
        if (after := next_streak(streak, turn.name, decision.outcome)) != streak:
            save_streak(session, after)
    except OSError as error:  # without a count, nothing would end the blocks
        decision = decide(result, unmet, blocking=False, allowed=False, own_file=own_file)
        decision = decision.noting(f"It cannot count its blocks, so it only warns: {error}")
    claims = result.claims.supported + result.claims.refuted
    if hook.receipt != "never":
        decision = with_receipt(decision, result.receipt, only_concerns=hook.receipt == "concerns")
    decision = decision.noting(*turn.unread, *loaded.notes, *seen.notes)
    return replace(decision, result=result), folder, claims


def _unmet(hook: HookSettings, receipt: Receipt | None, run: Run, stop: Stop) -> list[str]:
    if receipt is None or not hook.require:
        return []
    from sayso.hosts.hook.done import is_paused, unmet

    is_done = not is_paused(run.output, receipt, stop.background)
    return unmet(receipt, hook.required_kinds) if is_done else []


def _is_waiting(stop: Stop) -> bool:
    """The host will wake the agent for a subagent, an MCP call or a review that still runs."""
    return any(
        not task.is_command or "sayso verify" in task.description for task in stop.background
    )


def _with_review(
    decision: Decision, folder: str, run: Run, session: str, *, blocking: bool
) -> Decision:
    try:
        from sayso.hosts.review_due import review_request

        request = review_request(folder, run, session)
    except (SaysoError, OSError, ImportError) as error:
        return decision.noting(f"Could not tell whether a review is due: {error}")
    return ask_for_review(request, blocking=blocking, beside=decision) if request else decision
