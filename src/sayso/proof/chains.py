"""The steps of a check that stops at its first failure: `a && b`, and npm's `pre` and `post`.

A test step behind one that fails runs by itself.
"""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from msgspec import Struct

from sayso.change.model import Change
from sayso.proof.detection import node_scripts
from sayso.proof.model import PlannedCheck
from sayso.runners import Kind, kinds_of
from sayso.runners.commands import kinds_of_task
from sayso.scan.shell import commands
from sayso.scan.shell_steps import and_steps, is_one_pipeline
from sayso.scan.test_files import is_test_path

_MAX_SCRIPTS = 300
_QUIET = r"(?: (?:-s|--silent|--if-present))*"
_SCRIPT = rf"(?:npm|pnpm|yarn){_QUIET}(?: run| run-script)?{_QUIET} ([\w:.-]+){_QUIET}"
_IN_A_ROW = r"(?:run-s|npm-run-all)((?: \w[\w:.-]*)+)"
_SETTING_UP = r"(?:cd|export|source|\.|set|echo|rm|rimraf|mkdir|cp|mv|true)(?: |$)"
_SHELL = ("sh", "-c")
_PACKAGE_SHELL = ("npm", "exec", "-c")  # as in a script, with the installed programs on PATH


class Step(Struct, frozen=True):
    text: str
    kinds: frozenset[Kind]
    shell: tuple[str, ...]

    @property
    def sets_up(self) -> bool:
        return bool(re.match(_SETTING_UP, self.text))


def steps_of(change: Change, check: PlannedCheck) -> list[Step]:
    manifest = change.new_text(str(PurePosixPath(check.cwd, "package.json")))
    scripts = node_scripts(manifest or "{}")
    unused = dict(islice(scripts.items(), _MAX_SCRIPTS))

    def steps(script: str, shell: tuple[str, ...], task: str = "") -> Iterator[Step]:
        texts = and_steps(script)
        for text in texts:
            call = re.fullmatch(_SCRIPT, text) or re.fullmatch(_IN_A_ROW, text)
            names = call[1].split() if call else []
            if not names or not unused.keys() >= set(names):
                kinds = _kinds(text, task if len(texts) == 1 else "")
                yield Step(text, kinds or _kinds(_spelt_out(text, scripts), ""), shell)
                continue
            for name in (f"{when}{name}" for name in names for when in ("pre", "", "post")):
                # Once each, as a script may call itself.
                yield from steps(unused.pop(name, ""), _PACKAGE_SHELL, name)

    is_script = check.cmd[:-1] in (_SHELL, ("bash", "-c"), _PACKAGE_SHELL)
    return list(steps(check.cmd[-1], check.cmd[:-1]) if is_script else steps(check.command, _SHELL))


def unreached(steps: list[Step], summaries: int) -> list[Step]:
    """The steps that may run tests, after those that printed the `summaries`."""
    working = [step for step in steps if not step.sets_up]
    tests = [step for step in working if "test" in step.kinds]
    tests = tests or [step for step in working if not step.kinds]
    return [] if len(working) < 2 or tests == working[:1] else tests[summaries:]


def runs_alone(steps: list[Step], step: Step) -> bool:
    """Whether it and all before it only check. It may need what another kind of step prepares."""
    return all(
        each.kinds and "build" not in each.kinds and is_one_pipeline(each.text)
        for each in steps[: steps.index(step) + 1]
    )


def _kinds(text: str, task: str) -> frozenset[Kind]:
    if re.match(_SETTING_UP, text):
        return frozenset()
    runs_test_file = re.match(r"(?:node|tsx|python[\d.]*) ", text) and is_test_path(
        text.split()[-1]
    )
    return frozenset(kinds_of(text) or ({"test"} if runs_test_file else kinds_of_task(task)))


def _spelt_out(text: str, scripts: dict[str, str]) -> str:
    """`nyc npm run unit` as `nyc mocha`, unless that script runs more than one command."""
    call = re.search(rf" {_SCRIPT}$", text)
    if not call or not scripts.keys().isdisjoint((f"pre{call[1]}", f"post{call[1]}")):
        return text
    script = scripts.get(call[1], "")
    return f"{text[: call.start()]} {script}" if len(commands(script)) == 1 else text
