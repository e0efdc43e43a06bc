"""Settings of `verify --prove`."""

from typing import Annotated

from msgspec import Meta

from sayso.config.section import Section

Seconds = Annotated[float, Meta(gt=0, le=86_400)]


def _require_inside(key: str, path: str) -> None:
    if path.startswith("/") or ".." in path.split("/"):
        raise ValueError(f"`{key}` must lie inside the repository, and {path!r} does not")


class Check(Section, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    """What reports call it."""
    cmd: Annotated[tuple[str, ...], Meta(min_length=1)]
    """The program and its arguments."""
    paths: tuple[str, ...] = ()
    """It runs only for a change to one of these folders, files or globs."""
    cwd: str = ""
    """The folder to run it in, from the repository's root."""

    def __post_init__(self) -> None:
        _require_inside("cwd", self.cwd)
        if any("\0" in word for word in (*self.cmd, self.cwd)):
            raise ValueError("a check's `cmd` and `cwd` cannot hold a NUL character")


class SandboxLimits(Section, frozen=True):
    """Limits for one run of a reproducer. The ceilings hold even if a change edits its settings."""

    seconds: Annotated[float, Meta(gt=0, le=1_800)] = 120
    """The time that it may take."""
    memory_mb: Annotated[int, Meta(ge=32, le=16_384)] = 2_048
    """The memory that it may use."""
    processes: Annotated[int, Meta(ge=8, le=2_048)] = 256
    """How many it may have. Threads count too."""
    output_kb: Annotated[int, Meta(ge=1, le=65_536)] = 1_024
    """How much it may print."""


class ProofSettings(Section, frozen=True):
    checks: tuple[Check, ...] | None = None
    """The project's tests, linters and builds. Unset, they are detected."""
    timeout: Seconds = 900
    """Seconds for one run of one check."""
    retries: Annotated[int, Meta(ge=0, le=10)] = 2
    """How often a failure must come back before the change is blamed for it."""
    reuse_hours: Annotated[float, Meta(ge=0)] = 24
    """How long a check's result on the same tree is used again."""
    link: tuple[str, ...] = ()
    """Ignored files and folders that the checks need, beyond the usual dependencies."""
    mutants: Annotated[int, Meta(ge=1, le=1_000)] = 20
    """The most that `--mutate` tries."""
    mutation_seconds: Seconds = 600
    """For all mutants together."""
    mutation_jobs: Annotated[int, Meta(ge=0, le=256)] = 0
    """How many mutants run at once; 0 for one to each core."""
    sandbox: SandboxLimits = SandboxLimits()

    def __post_init__(self) -> None:
        names = [check.name for check in self.checks or ()]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two checks are named {twice!r}")
        for path in self.link:
            _require_inside("link", path)
