"""A seeded sample of turns that changed code: each receipt above the steps to read it against.

    python benchmarks/receipts.py FILE... [--seed N] [--turns N] [--not-in EARLIER_OUTPUT...]

A file holds one project's Runs, one a line, and may be xz-compressed. The files take turns, so that
a large project counts no more than a small one.
"""

import argparse
import lzma
import random
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.paths import base_name
from sayso.gates.receipt import make_receipt
from sayso.gates.results import ReceiptCheck
from sayso.runners.lines import plain
from sayso.runs.batches import run_on_line
from sayso.text import one_line

_MAY_ACT = (
    r"\b(?:rm|mv|cp|tee|touch|ln|patch)\b|sed -i|[^-=]>\s*(?!/dev/null)[^&\s]"
    r"|\b(?:commit|push|checkout|restore|reset|stash|merge|rebase|pull|apply|switch|clean)\b"
)
_RESULT = r"(?im)^(?:ok\s|FAIL|\[\S+ \w{7,}\]).*|^.*(?:\d (?:pass|fail|error|problem)|\w -> \w).*"
_UNTELLING = r"(?s)/(?:Users|home)/[^\s\"]*/|(?<=-m )\".*?(?:EOF\s*\)\"|\"(?= |$))| 2>&1"


def pages(path: str, seed: int, earlier: str) -> Iterator[str]:
    """In random order."""
    with lzma.open(path) if path.endswith(".xz") else open(path, "rb") as file:
        lines = list(enumerate(file, 1))
    random.Random(seed).shuffle(lines)
    for number, line in lines:
        if f"{path}:{number}: " in earlier:
            continue
        facts = Facts(run_on_line(line))
        receipt = make_receipt(facts)
        if receipt and receipt.changed_code:
            yield "\n".join([f"{path}:{number}: {receipt.line}", *steps(facts, receipt.checks)])


def steps(facts: Facts, checks: Sequence[ReceiptCheck]) -> Iterator[str]:
    """The turn's, and the earlier ones that the receipt rests on. Mere looks are left out."""
    told = {check.step for check in checks}
    for index in sorted(index for index in told if index < facts.turn_start):
        yield f"  (earlier) {shortened(facts.action(index), 80)}"
    turn = map(facts.action, range(facts.turn_start, len(facts.run.steps)))
    acting = (action for action in turn if not did_nothing(facts, action))
    numbers: dict[str, int] = {}
    for are_edits, group in groupby(acting, key=lambda action: action.kind == "edit"):
        actions = list(group)
        if not are_edits:
            yield from (f"  {shortened(a, 360 if a.index in told else 80)}" for a in actions)
            continue
        paths = dict.fromkeys(change.path for action in actions for change in action.changes)
        named = (f"{numbers.setdefault(p, len(numbers) + 1)}:{base_name(p)}" for p in paths)
        yield f"  {actions[-1].index} edits {' '.join(named)}"


def did_nothing(facts: Facts, action: Action) -> bool:
    if action.kind == "shell":
        is_inert = all(call.is_inert for call in facts.calls(action))
        return is_inert and not re.search(_MAY_ACT, action.command)
    return action.kind in ("read", "note") or (action.kind == "edit" and action.status != "ok")


def shortened(action: Action, room: int) -> str:
    """With the lines of its output that look like results, or else the end of it."""
    output = plain(action.output)
    results = " | ".join(re.findall(_RESULT, output))
    command = re.sub(_UNTELLING, "…", action.command) or action.tool
    shown = " ".join((results or output).split())[-room:]
    return f"{action.index} {action.status} {one_line(command, 170)} => {shown}"


def in_turns(projects: list[Iterator[str]]) -> Iterator[str]:
    while projects:
        drawn = [(project, page) for project in projects if (page := next(project, None))]
        yield from (page for _, page in drawn)
        projects = [project for project, _ in drawn]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--turns", type=int, default=100)
    parser.add_argument("--not-in", nargs="+", type=Path, default=[], help="earlier samples")
    options = parser.parse_args()
    earlier = "".join(sample.read_text() for sample in options.not_in)
    files = random.Random(options.seed).sample(sorted(options.files), len(options.files))
    drawn = in_turns([pages(path, options.seed, earlier) for path in files])
    print(*islice(drawn, options.turns), sep="\n\n")


if __name__ == "__main__":
    main()
