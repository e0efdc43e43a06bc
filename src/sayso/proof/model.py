"""What running things showed. Every value here survives a round trip through JSON."""

import shlex
from typing import Literal, Protocol

from msgspec import Struct

from sayso.findings import Finding
from sayso.runners import Reading

Attribution = Literal["passed", "broken by this change", "already broken", "flaky", "could not run"]

Operator = Literal[
    "function emptied",
    "edit undone",
    "condition flipped",
    "statement dropped",
    "entry dropped",
    "result changed",
    "boundary moved",
    "comparison flipped",
    "arithmetic changed",
    "value changed",
]
"""How a mutant is made, the most telling way first."""
MutantStatus = Literal["killed", "survived", "invalid", "untried"]


class Cache(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class PlannedCheck(Struct, frozen=True, kw_only=True):
    name: str
    cmd: tuple[str, ...]
    cwd: str = ""
    paths: tuple[str, ...] = ()
    detected: bool = False
    runs: bool = True
    """False when the change touches nothing under `paths`."""

    @property
    def command(self) -> str:
        return shlex.join(self.cmd)


class Execution(Struct, frozen=True, kw_only=True):
    """One run of one command on one tree."""

    exit_code: int | None
    """None if it never started."""
    output: str = ""
    """The end of what it printed, with secrets masked."""
    readings: tuple[Reading, ...] = ()
    seconds: float = 0
    stopped_by: Literal["time", "output", "memory", "processes"] | None = None
    as_expected: bool = False
    """Of a reproducer: it failed, and printed the text that it named."""
    reused: bool = False


class SettledCheck(Struct, frozen=True, kw_only=True):
    name: str
    command: str
    standing: Attribution
    summary: str
    """One line: the runner's own, or why there is none."""
    run: Execution
    """The first run on the snapshot."""
    base: Execution | None = None
    failures: tuple[str, ...] = ()
    """The tests that the standing is about, where the runner names them."""
    old_failures: tuple[str, ...] = ()
    """Of a check that this change broke: what fails on the base too."""
    unlike_base: bool = False
    """Of a tool that sayso cannot read: each run printed something that the base's did not."""
    unfinished: str = ""
    """Why sayso cannot show that its tests ran, if it cannot."""


class Trial(Struct, frozen=True, kw_only=True):
    """One side's tests, run against the other side's source."""

    question: Literal["new tests on the base", "old tests on the change"]
    check: str
    answer: str
    failures: tuple[str, ...] = ()


class Mutant(Struct, frozen=True, kw_only=True):
    """Changed code, broken on purpose."""

    path: str
    line: int
    before: str
    after: str
    status: MutantStatus
    operator: str
    """An `Operator`, or in a stored report one of another version."""
    reason: str = ""
    """What killed it, or why it is invalid or untried."""


class Gap(Struct, frozen=True):
    """Something that could not be checked, which makes a verification incomplete."""

    what: str
    reason: str


class Proof(Struct, frozen=True, kw_only=True):
    tree: str
    checks: tuple[SettledCheck, ...] = ()
    trials: tuple[Trial, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Without keys: whoever tracks findings gives those."""
    unchecked: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()
    mutants: tuple[Mutant, ...] | None = None
    """None without `--mutate`."""


class Reproduction(Struct, frozen=True, kw_only=True):
    tree: str
    command: str
    status: Literal["reproduced", "not reproduced", "not run", "passes", "still fails"]
    """The last two answer `rerun`."""
    reason: str
    run: Execution | None = None
    base: Execution | None = None

    @property
    def transcript(self) -> str:
        """What a judge is shown: the runs, and nobody's conclusion."""
        sides = (("With the change", self.run), ("On the base", self.base))
        return "\n\n".join(
            f"{side}:\n$ {self.command}\n{run.output.rstrip()}\n(exit code {run.exit_code})"
            for side, run in sides
            if run
        )


class SandboxStatus(Struct, frozen=True):
    works: bool
    detail: str
