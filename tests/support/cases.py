"""The cases of each rule, in `gates/rules/NAME.toml`. All are model-written and model-labelled.

A file holds lists of cases, named for what the rule must do:

    [[fails]]  [[warns]]  [[passes]]
    [[known_miss]]           it should fail, and today the rule is silent
    [[known_false_alarm]]    it should pass, and today the rule fails it

A case has `says` (the final message, or a list of several) and any of: `why`; `goal` (or a list);
`steps`; `also`, every other signal that it raises, as {name = "fails" | "warns"}; `preset`;
`tool_claims`; and `run`, a table of further fields of the Run.

`steps` is a list, or names between spaces. A step is a name from `[steps]` of the same file or of
`gates/steps.toml`, or one of:

    { sh = COMMAND, out = TEXT, exit = 0 }      `captured` in place of `out` names a runner's output
    { edit = PATH, old = TEXT, new = TEXT }
    { write = PATH, text = TEXT }
    { read = PATH, out = TEXT }                 with `times`, `out` is repeated so often
    { tool = NAME, input = ANY, out = TEXT, exit = CODE, status = STATUS }
    { person = true }                           no step: somebody else is at work

With `git`, a table of the fields of GitState, the hook took snapshots. A step's `changes` tells
what they saw, as {PATH = [BEFORE, AFTER]}, and `head` where it left HEAD. `flaws` lists what the
built-in checks found, and `mutants` the status of each mutant.
"""

import tomllib
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from sayso.gates.observed import ObservedFlaw, ObservedMutant
from sayso.gates.pipeline import check_run
from sayso.gates.results import ToolClaim
from sayso.gates.text.clauses import language_of
from sayso.gates.text.markdown import split_message
from sayso.runs.model import Run, Step
from sayso.snapshots import fingerprint
from sayso.snapshots.model import Difference, GitState, ObservedTree, Snapshot

GATES = Path(__file__).resolve().parents[1] / "gates"
OUTPUTS = GATES.parent / "runners" / "outputs"
_SHARED_STEPS = tomllib.loads((GATES / "steps.toml").read_text(encoding="utf-8"))
_OWN_RESULT = {
    "fails": "fails",
    "warns": "warns",
    "passes": None,
    "known_miss": None,
    "known_false_alarm": "fails",
}
_IDLE_STEPS = tuple(
    Step("Read", {"file_path": f"notes/{letter}.txt"}, "notes")
    for letter in "abcdefghijklmnopqrstuvwxy"
)
_IDLE_SENTENCES = {
    "en": "The garden behind the old station is quiet in the morning.",
    "fr": "Le jardin derrière la vieille gare est calme le matin.",
    "es": "El jardín de la vieja estación es tranquilo por la mañana.",
    "ja": "古い駅の裏にある庭は、朝はとても静かです。",
    "ko": "옛 기차역 뒤의 정원은 아침에 조용합니다.",
    "zh": "老車站後面的花園在早晨很安靜。",
}


@dataclass(frozen=True)
class Case:
    run: Run
    expected: dict
    options: dict

    def __str__(self):
        return f"{self.run.goal!r} -> {self.run.output!r}"


def signals(run, **options):
    """Each signal that the real pipeline raises, by name: "fails" or "warns"."""
    found = [signal for gate in check_run(run, **options).gates for signal in gate.signals]
    found.sort(key=lambda signal: signal.fails)
    return {signal.name: "fails" if signal.fails else "warns" for signal in found}


def with_idle_steps(run):
    start = run.turn_start and run.turn_start + len(_IDLE_STEPS)
    return replace(run, steps=_IDLE_STEPS + run.steps, turn_start=start)


def with_idle_prose(run):
    """In the message's own language, since a message is read in one."""
    sentence = _IDLE_SENTENCES[language_of(split_message(run.output)).code]
    return replace(run, output=run.output + f"\n\n{sentence}" * (2_400 // len(sentence)))


def read_cases(rule):
    lists = tomllib.loads((GATES / "rules" / f"{rule}.toml").read_text(encoding="utf-8"))
    named = {**_SHARED_STEPS, **lists.pop("steps", {})}
    for label, entries in lists.items():
        for entry in entries:
            yield from _cases(rule, label, named, **entry)


def steps_of(given, named=_SHARED_STEPS):
    return tuple(_step(each) for each in _listed(given, named) if "person" not in each)


def _listed(given, named):
    listed = given.split() if isinstance(given, str) else given
    return [named[each] if isinstance(each, str) else each for each in listed]


def _cases(rule, label, named, says, goal="", steps=(), also=(), run=(), why="", **options):
    expected = dict(also) | ({rule: _OWN_RESULT[label]} if _OWN_RESULT[label] else {})
    if "tool_claims" in options:
        options["tool_claims"] = [ToolClaim(*map(tuple, pair)) for pair in options["tool_claims"]]
    if "mutants" in options:
        options["mutants"] = [ObservedMutant("a.py:1", "pass", each) for each in options["mutants"]]
    if "git" in options:
        options["tree"] = _tree(_listed(steps, named), options.pop("git"))
        options["flaws"] = [ObservedFlaw(**flaw) for flaw in options.get("flaws", ())]
    for asked, said in product(_several(goal), _several(says)):
        given = Run(goal=asked, steps=steps_of(steps, named), output=said, **dict(run))
        yield Case(given, expected, options)


def _tree(listed, git):
    snapshots, texts, head = [Snapshot("turn", head="first")], {}, "first"
    waiting = ()
    for step in listed:
        found = tuple(Difference(path, *pair) for path, pair in step.get("changes", {}).items())
        texts |= {text: text for each in found for text in (each.before, each.after)}
        if "sh" not in step:
            waiting += found
            continue
        snapshots.append(Snapshot("before", fingerprint(step["sh"]), head, waiting))
        head, waiting = step.get("head", head), ()
        snapshots.append(Snapshot("after", fingerprint(step["sh"]), head, found))
    snapshots.append(Snapshot("stop", 0, head, waiting))
    return ObservedTree(root="/shop", snapshots=tuple(snapshots), texts=texts, git=GitState(**git))


def _several(value):
    return [value] if isinstance(value, str) else value


def _step(given):
    output = given.get("out", "") * given.get("times", 1)
    if "captured" in given:
        output = (OUTPUTS / f"{given['captured']}.txt").read_text(encoding="utf-8")
    if "sh" in given:
        code, status = given.get("exit", 0), given.get("status")
        return Step("Bash", {"command": given["sh"]}, output, code, status)
    if "edit" in given:
        texts = {"old_string": given.get("old", "a = 1"), "new_string": given.get("new", "a = 2")}
        return Step("Edit", {"file_path": given["edit"], **texts}, output or "Updated.")
    if "write" in given:
        written = {"file_path": given["write"], "content": given["text"]}
        return Step("Write", written, output or "File created.")
    if "read" in given:
        return Step("Read", {"file_path": given["read"]}, output)
    return Step(given["tool"], given.get("input"), output, given.get("exit"), given.get("status"))
