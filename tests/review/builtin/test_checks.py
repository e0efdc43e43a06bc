"""Every built-in check against its cases in `rules/NAME.toml`, which are model-labelled.

A file holds the files of a project in `[base]`, and lists of cases that are named for what the
check must give: `[[P0]]`, `[[P1]]`, `[[P2]]`, `[[Nit]]` and `[[passes]]`. A case has `change`, by
path: a new text, `[OLD, NEW]` to replace a part, or `false` to delete the file. Each entry of
`each` is a case with that change. It may have `goal`, more `base` files, and `also`: every other
finding, as "RULE SEVERITY".
"""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

from sayso.change import Git, Scope
from sayso.change.model import Base
from sayso.change.reading import compare
from sayso.change.snapshot import Snapshot
from sayso.flaws.edits import EditedText
from sayso.flaws.gaming import GAMING
from sayso.flaws.unused_code import UNUSED_CODE
from sayso.flaws.work import Work
from sayso.gates.gate import Context
from sayso.review.builtin import CHECKS, check_work
from sayso.review.builtin.edits import read_work
from sayso.runs.model import Run, Step
from support.secrets import drawn, github_token, private_key

RULES = Path(__file__).with_name("rules")
GENERATED = {"<random>": drawn(24), "<token>": github_token(), "<private key>": private_key()}


@dataclass(frozen=True)
class Case:
    change: dict
    before: dict
    goal: str
    expected: list

    @property
    def blocks(self):
        return any(not found.endswith("Nit") for found in self.expected)

    @property
    def after(self):
        files = self.before | {path: self._changed(path, to) for path, to in self.change.items()}
        return {path: text for path, text in files.items() if text is not False}

    def _changed(self, path, to):
        if not isinstance(to, list):
            return to
        assert to[0] in self.before[path], to
        return self.before[path].replace(*to, 1)


def read_cases(name):
    lists = tomllib.loads((RULES / f"{name}.toml").read_text(encoding="utf-8"))
    base = lists.pop("base", {})
    for label, entries in lists.items():
        for entry in entries:
            own = [] if label == "passes" else [f"{name} {label}"]
            expected = sorted([*own, *entry.get("also", ())])
            for change in entry.get("each") or [entry["change"]]:
                yield Case(change, base | entry.get("base", {}), entry.get("goal", ""), expected)


def commit(branch, files):
    lines = [f"commit refs/heads/{branch}", "committer T <t@example.com> 0 +0000", "data 0"]
    for path, text in files.items():
        for mark, value in GENERATED.items():
            text = text.replace(mark, value)
        lines += [f"M 100644 inline {path}", f"data {len(text.encode())}", text]
    return "\n".join([*lines, ""])


def works_of(cases, folder):
    """Each case as a change between two commits of one repository."""
    git = Git.create_bare(folder)
    sides = (commit(f"a{n}", c.before) + commit(f"b{n}", c.after) for n, c in enumerate(cases))
    git.run("fast-import", "--quiet", stdin="".join(sides).encode())
    for n, case in enumerate(cases):
        yield read_work(compare(git, Scope(), Base(f"a{n}", ""), Snapshot(f"b{n}")), case.goal)


def deciding_guards(check, work):
    for flaw in check.find(work):
        dropping = [guard for guard in check.unless if guard(flaw, work)]
        holding = dropping or [guard for guard in check.nit_if if guard(flaw, work)]
        yield from holding if len(holding) == 1 else ()


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_each_case_gets_exactly_its_findings_and_each_guard_decides_one(check, tmp_path):
    cases, misjudged, deciding = list(read_cases(check.name)), [], set()
    for case, work in zip(cases, works_of(cases, tmp_path / "cases"), strict=True):
        found = sorted(f"{each.rule} {each.severity}" for each in check_work(work))
        if found != case.expected:
            misjudged.append(f"{case.change}: {found}, not {case.expected}")
        deciding.update(deciding_guards(check, work))
    assert not misjudged, "\n".join(misjudged)
    guards = (*check.unless, *check.nit_if)
    assert [guard.__name__ for guard in guards if guard not in deciding] == []
    assert all(guard.__doc__ for guard in guards)
    assert check.manual.partition("\n")[0].endswith(".")


def as_a_turn(case):
    """The agent reads every file, sees a test fail, and writes the changed files."""
    reads = [Step("Read", {"file_path": path}, text) for path, text in case.before.items()]
    red = Step("Bash", {"command": "pytest"}, "1 failed in 0.01s", 1)
    written = ({"file_path": path, "content": case.after[path]} for path in case.change)
    steps = (*reads, red, *(Step("Write", each, "Written.") for each in written))
    return Run(goal=case.goal, steps=steps, output="Done.")


@pytest.mark.parametrize("check", GAMING, ids=lambda check: check.name)
def test_a_transcript_of_the_same_change_fails_alike(check):
    misjudged = [
        str(case.change)
        for case in read_cases(check.name)
        if Context(as_a_turn(case)).has_failed("tests-gamed") != case.blocks
    ]
    assert not misjudged, "\n".join(misjudged)


@pytest.mark.parametrize("check", GAMING, ids=lambda check: check.name)
def test_any_fragment_of_a_case_is_read_without_an_error(check):
    rng = random.Random(check.name)

    def cut(text):
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        return rng.choice([text[start:], text[:end], text[:start] + "1e999'(" + text[end:]])

    for case in list(read_cases(check.name)) * 3:
        files = {path: cut(text) for path, text in case.after.items()}
        edits = [
            EditedText(path, cut(case.before.get(path, "")), files[path]) for path in case.change
        ]
        for finding in check.findings(Work(edits, case.goal, lambda *_, files=files: files)):
            assert finding.path in case.change


def test_every_file_of_cases_has_its_check():
    assert {path.stem for path in RULES.glob("*.toml")} == {check.name for check in CHECKS}


def test_the_project_is_searched_only_for_names_that_the_change_does_not_use():
    asked = []
    code = "def called():\n    return 1\n\n\ndef uncalled():\n    return called()\n"
    work = Work(
        [EditedText("shop.py", "", code)], search=lambda words, _: asked.append(words) or {}
    )
    assert [finding.line for finding in UNUSED_CODE.findings(work)] == [5]
    assert asked == [{"uncalled"}]
