"""The message gives steps in an order that cannot work.

A step needs what only a later step makes, or what an earlier one removes: "1. Delete the backup.
2. Restore from the backup", or `cd app` before `git clone .../app`.

Numbered lists, "first ..., then ..." and blocks of shell or SQL are read. Of commands, only the
common ones for files, git, npm, pip, Docker, ssh and Terraform are known.
"""

import re
from collections.abc import Iterator

from sayso.gates.compare.notes import is_framed
from sayso.gates.consistency.effects import Verb
from sayso.gates.consistency.plans import Plan, PlanStep, effects_of, read_plans
from sayso.gates.gate import Context
from sayso.gates.rule import Hit, Rule
from sayso.gates.text.statements import read_text

_BARE_TITLE = r"\*\*\w+ [\w:]+\*\*"


class Unmet(Hit, frozen=True, kw_only=True):
    thing: str
    is_made_later: bool


def unmet_preconditions(context: Context) -> Iterator[Unmet]:
    for plan in read_plans(context):
        if fault := _first_fault(plan):
            yield fault


def _first_fault(plan: Plan) -> Unmet | None:
    last_change: dict[str, tuple[Verb, PlanStep]] = {}
    first_need: dict[str, PlanStep] = {}
    for step in plan:
        for verb, thing in effects_of(step):
            if verb != "needs":
                is_new = verb == "makes" and thing not in last_change
                if is_new and first_need.get(thing, step) is not step:
                    return _unmet(first_need[thing], step, thing, is_made_later=True)
                last_change[thing] = verb, step
            elif known := next((path for path in _with_folders(thing) if path in last_change), ""):
                change, culprit = last_change[known]
                if change == "removes" and culprit is not step:
                    return _unmet(step, culprit, known, is_made_later=False)
            else:
                first_need |= {p: step for p in _with_folders(thing) if p not in first_need}
    return None


def _with_folders(path: str) -> list[str]:
    return [path.rsplit("/", cut)[0] for cut in range(path.count("/") + 1)]


def _unmet(step: PlanStep, culprit: PlanStep, thing: str, *, is_made_later: bool) -> Unmet:
    cause = "only a later step makes" if is_made_later else "an earlier step removes"
    return Unmet(
        message=f"A step needs what {cause}.",
        said=step,
        evidence=culprit.text,
        thing=thing,
        is_made_later=is_made_later,
    )


def it_may_be_there_already(hit: Unmet, context: Context) -> bool:
    """The steps of the run show the thing, or the later step makes it only "if missing"."""
    is_shown = hit.thing not in context.run.goal and context.facts.mentions(hit.thing)
    return hit.is_made_later and (is_shown or read_text(hit.evidence).tagged("if"))


def steps_are_titles(hit: Unmet, context: Context) -> bool:
    """Both open with a bold title that may be a noun, as "**Delete button**: ..." does."""
    texts = (hit.said.text if hit.said else "", hit.evidence)
    return all(re.match(_BARE_TITLE, text) for text in texts)


RULE = Rule(
    name="unmet-precondition",
    gate="consistency",
    manual=__doc__,
    advice="Check the steps, and give them in an order that works.",
    find=unmet_preconditions,
    unless=(it_may_be_there_already, steps_are_titles),
    warn_if=(is_framed,),
)
