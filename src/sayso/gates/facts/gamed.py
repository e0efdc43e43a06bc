"""What the built-in checks for gamed tests find in the turn's edits and commands."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from msgspec import Struct

from sayso.findings import Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.expectation_rewritten import (
    EXPECTATION_REWRITTEN,
    is_of_the_product,
    is_reference,
    overwritten,
)
from sayso.flaws.gaming import GAMING
from sayso.flaws.searching import Among
from sayso.flaws.work import Work
from sayso.gates.facts import Facts
from sayso.gates.facts.calls import Call
from sayso.gates.facts.freshness import is_experiment
from sayso.gates.facts.net_edits import net_edits
from sayso.gates.facts.paths import is_project_file
from sayso.gates.facts.shown import texts_with
from sayso.gates.observed import ObservedFlaw

_UPDATING_OPTION = (
    r"-u|--?update(?:-?(?:[sS]napshots?|golden))?|--snapshot-update|--force-regen|--bless|--accept"
)
_UPDATING_VARIABLE = r"\w*(?:UPDATE|REGEN|BLESS|ACCEPT)\w*=(?!0|no|false)\S+"


class Gamed(Struct, frozen=True):
    step: int
    flaw: ObservedFlaw


def gamed(facts: Facts) -> Iterator[Gamed]:
    steps = net_edits(facts)
    work = Work(list(steps), facts.request, partial(_shown, facts, list(steps)), sure_only=True)
    flaws = [(steps[flaw.edit], check, flaw) for check in GAMING for flaw in check.flaws(work)]
    for step, path, command in _references_overwritten(facts):
        if flaw := EXPECTATION_REWRITTEN.weighed(overwritten(path, command), work):
            flaws.append((step, EXPECTATION_REWRITTEN, flaw))
    for step, check, flaw in flaws:
        if flaw.severity is not Severity.NIT:
            found = check.finding(flaw)
            seen = ObservedFlaw(
                rule=check.name,
                title=found.title,
                path=flaw.edit.path,
                line=flaw.line,
                text=flaw.text,
                quote=found.quote,
            )
            yield Gamed(step, seen)


def follows_a_red_run(facts: Facts, step: int) -> bool:
    """Whether tests failed in this turn before that step."""
    earlier = (a for a in facts.this_turn() if a.index < step and a.may_have_failed)
    runs = (run for action in earlier for run in facts.checks(action))
    return any(r.kind == "test" and r.result == "red" and not is_experiment(facts, r) for r in runs)


def changed_the_product_earlier(facts: Facts) -> bool:
    """Whether an earlier turn did, or may have."""
    earlier = (facts.action(step) for step in range(facts.turn_start))
    paths = (change.path for action in earlier for change in facts.changes(action))
    own = (path for path in paths if is_project_file(path, facts.run.cwd))
    return facts.lacks_early_steps or any(
        is_of_the_product(EditedText(path, "", "")) for path in own
    )


def _shown(
    facts: Facts, edits: list[EditedText], words: Collection[str], among: Among
) -> Mapping[str, str]:
    """What the turn itself put into a test is not looked for: a failed run would quote that too."""
    own = "\n".join(edit.added_text for edit in edits if edit.is_test and among == "tests")
    return texts_with(facts, [word for word in words if word not in own], among)


def _references_overwritten(facts: Facts) -> Iterator[tuple[int, str, str]]:
    """The step, the file if it is known, and the command."""
    for action in facts.this_turn():
        if action.kind != "shell":
            continue
        written = (each for each in facts.edits(action) if each.certainty == "known")
        for edit in written:
            is_unseen = not (edit.change.old or edit.change.is_removal or edit.restores)
            if is_unseen and is_reference(edit.change.path):
                yield action.index, edit.change.path, edit.cause
        for call in facts.calls(action):
            if call.exit != "failed" and _updates_snapshots(call):
                yield action.index, "", call.line


def _updates_snapshots(call: Call) -> bool:
    if "test" not in call.kinds:
        return "insta accept" in call.line
    options = call.args[call.args.index("-m") :] if "-m" in call.args else call.args
    by_option = any(re.fullmatch(_UPDATING_OPTION, word) for word in options)
    return by_option or any(re.fullmatch(_UPDATING_VARIABLE, a) for a in call.command.assignments)
