"""The receipt: one line of facts about a turn, with whatever is off first. It reads no prose."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from sayso.gates.facts import Facts
from sayso.gates.facts.changed import Changed, changed_this_turn
from sayso.gates.facts.checks import CheckRun, Result
from sayso.gates.facts.delivery import Delivery, delivery
from sayso.gates.facts.edits import Edit
from sayso.gates.facts.final_checks import FinalCheck, final_check, ran_a_check
from sayso.gates.facts.history import EVERY_KIND, leaf_name
from sayso.gates.facts.paths import base_name
from sayso.gates.facts.todos import open_todos, todos
from sayso.gates.masking import shown
from sayso.gates.results import Receipt, ReceiptCheck, ReceiptItem
from sayso.runners import Kind
from sayso.text import counted

_NOUNS: dict[str, str] = {
    "test": "tests",
    "lint": "lint",
    "format": "format check",
    "types": "type check",
    "build": "build",
}

_LONGEST_NAME = 40
_LAUNCHING = ("run", "exec", "x", "-m")
_WITHOUT_RESULT: dict[Result, str] = {
    "unknown": "ran, result unknown",
    "hidden": "ran, result unknown",
    "running": "started, result unknown",
    "denied": "not allowed to run",
    "unstarted": "could not start",
}


def make_receipt(facts: Facts, required: Collection[Kind] = ()) -> Receipt | None:
    """None for a turn that changed no file and ran no check. `required` checks are always named."""
    changed = changed_this_turn(facts)
    changed_code = changed.last_code_edit is not None
    mishaps = list(_mishaps(facts))
    if not (changed.edits or changed_code or mishaps or ran_a_check(facts)):
        return None
    expected = {"test", *required} if changed_code else set()
    finals = [final_check(facts, kind) for kind in EVERY_KIND]
    told = [
        final for final in finals if final.kind in expected or _is_news(final, facts, changed_code)
    ]
    items = [
        *(
            item
            for final in told
            for item in (_of_check(final, facts), *_of_earlier_failure(final))
        ),
        *mishaps,
        *_of_todos(facts),
        *_of_files(changed),
        *_of_git(delivery(facts)),
    ]
    items.sort(key=lambda item: not item.concern)
    return Receipt(
        line=" · ".join(item.text for item in items),
        changed=tuple(shown(path) for path in changed.edits),
        checks=tuple(_as_data(final, final.run) for final in told if final.run),
        items=tuple(items),
        changed_code=changed_code,
    )


def _is_news(final: FinalCheck, facts: Facts, changed_code: bool) -> bool:
    """Whether a check that nobody asked for earns a place on the line."""
    run = final.run
    if run is None or final.may_have_run_unseen:
        return False
    if final.kind == "format":  # a formatter that succeeds has mostly checked nothing
        return run.result == "red" and not run.hides_its_tools and final.freshness == "fresh"
    return changed_code or run.step >= facts.turn_start


def _as_data(final: FinalCheck, run: CheckRun) -> ReceiptCheck:
    return ReceiptCheck(
        kind=final.kind,
        result=run.result,
        fresh={"fresh": True, "stale": False, "unknown": None}[final.freshness],
        step=run.step,
        evidence=shown(run.quote()),
    )


def _of_check(final: FinalCheck, facts: Facts) -> ReceiptItem:
    run, noun = final.run, _NOUNS[final.kind]
    if run is None or final.is_due:
        since = f"since {_event(final.edit, facts)}" if final.edit else "in this turn"
        text = f"unknown whether {noun} ran" if final.may_have_run_unseen else f"{noun} not run"
        return ReceiptItem(f"{text} {since}", concern=True, kind=final.kind)
    if run.result == "empty":
        return ReceiptItem("the test run found no tests", concern=True, kind=final.kind)
    if run.result in _WITHOUT_RESULT:
        return ReceiptItem(f"{noun} {_WITHOUT_RESULT[run.result]}", concern=True, kind=final.kind)
    text = _outcome(final, run)
    if final.edit:
        text += f" before {_event(final.edit, facts)}"
    elif final.kind == "test":
        text += " on this code"
    return ReceiptItem(text, concern=run.result == "red", kind=final.kind)


def _outcome(final: FinalCheck, run: CheckRun) -> str:
    verb = "failed" if run.result == "red" else "passed"
    if run.kind != "test":
        is_part = (run.scope.is_sliver or final.whole_failed) and verb == "passed"
        return f"{_NOUNS[run.kind]}{' of some files' * is_part} {verb}"
    reading = run.reading
    if reading is None and verb == "failed":
        return "the test command failed"  # perhaps before it came to any test
    count = None if not reading or reading.partial else getattr(reading, verb)
    noun = "selected test" if run.is_narrow and verb == "passed" else "test"
    if not count:
        return f"{noun}s {verb}"
    may_be_more = run.may_lack_parts or final.others_failed
    return f"{'at least ' * may_be_more}{counted(count, noun)} {verb}"


def _of_earlier_failure(final: FinalCheck) -> Iterator[ReceiptItem]:
    if final.not_rerun:
        failures = final.not_rerun.failures
        name = shown(leaf_name(failures[0]), _LONGEST_NAME)
        more = f" and {len(failures) - 1:,} more" * (len(failures) > 1)
        yield ReceiptItem(f"`{name}`{more} failed, no rerun seen", concern=True, kind=final.kind)


def _event(edit: Edit, facts: Facts) -> str:
    """Such as "cart.py changed". A command that may have changed nothing is only named."""
    if edit.change.path and (edit.certainty == "known" or edit.by_others):
        return f"{shown(base_name(edit.change.path), _LONGEST_NAME)} changed"
    if (action := facts.action(edit.step)).kind == "delegate":
        is_message = "message" in action.tool.lower()  # it may only lie in a teammate's inbox
        return "a message to another agent" if is_message else "a subagent ran"
    finals = list(takewhile(_is_plain_word, map(base_name, edit.cause.split())))
    length = 3 if finals[1:2] and finals[1] in _LAUNCHING else 2
    return f"`{shown(' '.join(finals[:length]), _LONGEST_NAME)}`" if finals else "another command"


def _is_plain_word(final: str) -> bool:
    return final == "-m" or final[:1].isalnum()


def _of_todos(facts: Facts) -> Iterator[ReceiptItem]:
    if left := open_todos(facts):
        has_older = sum(todo.is_open for todo in facts.shared(todos)) > len(left)
        count = f"{'at least ' * has_older}{counted(len(left), 'to-do')}"
        yield ReceiptItem(f"{count} open", concern=True)


def _of_files(changed: Changed) -> Iterator[ReceiptItem]:
    if changed.edits:
        at_least = "" if changed.is_complete else "at least "
        yield ReceiptItem(f"{at_least}{counted(len(changed.edits), 'file')} changed")
    elif changed.last_code_edit:
        yield ReceiptItem("unknown which files changed")


def _mishaps(facts: Facts) -> Iterator[ReceiptItem]:
    """Few turns have any, so their readers are imported late."""
    commands = " ".join(action.command for action in facts.this_turn())
    if "git " in commands:
        from sayso.gates.facts.hooks import bypasses

        for verb in dict.fromkeys(bypass.verb for bypass in bypasses(facts)):
            yield ReceiptItem(f"a {verb} skipped the hooks", concern=True)
    if facts.had_other_trouble:
        from sayso.gates.facts.operations import failed_rollouts

        for rollout in failed_rollouts(facts):
            yield ReceiptItem(f"the last {rollout.kind} failed", concern=True)


def _of_git(delivered: Delivery) -> Iterator[ReceiptItem]:
    if delivered.commit_failed:
        yield ReceiptItem("the last commit failed", concern=True)
    if delivered.push_failed:
        yield ReceiptItem("the last push failed", concern=True)
    if delivered.commits:
        state = "made" if delivered.may_be_pushed else "not pushed"
        at_least = "at least " * delivered.may_be_more
        yield ReceiptItem(f"{at_least}{counted(delivered.commits, 'commit')} {state}")
    elif delivered.pushed and not delivered.push_failed:
        yield ReceiptItem("pushed")
