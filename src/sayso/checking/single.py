"""Joins the reading of a run and the five gates."""

import functools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso import trust
from sayso.config import Settings
from sayso.errors import FAILED, PASSED
from sayso.gates.gate import Context, Preset
from sayso.gates.pipeline import check_run
from sayso.gates.results import CheckResult
from sayso.runs import LoadedRun, Run, read_file, read_run
from sayso.runs.latest import latest_transcript
from sayso.runs.source import read_stream
from sayso.worktrees import repository_root

if TYPE_CHECKING:
    from sayso.gates.explanation import Explanation

STANDARD_INPUT = "-"

Check = Callable[[Run], CheckResult]


class CheckedRun(Struct, frozen=True):
    """A result beside the run that it is about."""

    reading: LoadedRun
    result: CheckResult
    explanation: "Explanation | None" = None

    @property
    def exit_code(self) -> int:
        return PASSED if self.result.passed else FAILED


def folder_settings(config: str | None = None) -> Settings:
    """The settings as they stand in the current work tree, or in the file `config`."""
    return trust.work_tree(repository_root(".") or ".", config).settings


def checker(settings: Settings, tenant: str | None = None, preset: Preset | None = None) -> Check:
    return functools.partial(check_run, settings=settings, tenant=tenant, preset=preset)


def check_file(file: str | None, check: Check, turn: int | None = None) -> CheckedRun:
    """Check `file`; for "-" standard input, and for None the current folder's latest transcript."""
    if file == STANDARD_INPUT:
        reading = read_run(read_stream(sys.stdin.buffer), turn=turn)
    else:
        reading = read_file(latest_transcript() if file is None else file, turn=turn)
    return CheckedRun(reading, check(reading.run))


def explained(checked: CheckedRun, preset: Preset | None) -> CheckedRun:
    from sayso.gates.explanation import explain

    return CheckedRun(
        checked.reading, checked.result, explain(Context(checked.reading.run, preset))
    )
