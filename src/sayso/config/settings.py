"""All settings, and the tables that steer a verification."""

from typing import Annotated, Literal

from msgspec import Meta

from sayso.config.checking import CheckSettings
from sayso.config.lens import Lens
from sayso.config.memory import MemorySettings
from sayso.config.proof import ProofSettings
from sayso.config.section import Section
from sayso.config.sweep import SweepSettings

MAX_ROUNDS = 100


class VerifySettings(Section, frozen=True):
    rounds: Annotated[int, Meta(ge=0, le=MAX_ROUNDS)] = 3
    """Rounds of review; 0 runs the built-in checks alone."""
    stop_when_clean: bool = True
    """End at the first round that raises nothing that would fail the run."""
    auto_fix: bool = False
    """Have a fixer edit the files, as `--fix` does."""
    fail_on: Literal["any", "agreed", "P0", "P1", "P2", "Nit"] = "any"
    """What fails a run: "any" open P0-P2, only "agreed" ones, or a severity and graver ones.
    Under "agreed", built-in and reproduced findings fail too, and one family alone is incomplete.
    """
    judge_lone: bool = False
    """Have a judge rule on each P2 that only one model raised, as `--judge` does."""
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 600
    """Seconds for one call to a lens."""
    budget: Annotated[int, Meta(gt=0)] = 5_000_000
    """Tokens, in and out, for one verification."""
    part_bytes: Annotated[int, Meta(ge=1_000)] = 200_000
    """The most diff that one prompt holds. Lower it for a small local model."""
    exclude: tuple[str, ...] = ()
    """Files to leave out, in patterns as in `.gitignore`."""
    lenses: tuple[Lens, ...] | None = None
    """The reviewers, which must then work. Unset is whichever of the three CLIs are installed."""
    fixer: Lens | None = None
    """Who edits the files under `--fix`. Unset is the first agent CLI that is installed."""


class VerdictSettings(Section, frozen=True):
    judge: Lens | None = None
    """Who rules on a disputed finding. Unset prefers a family that did not write the change."""


class Tier3Settings(Section, frozen=True):
    file_threshold: Annotated[int, Meta(gt=0)] = 5
    """A change to this many files is tier 3, and due a review. Skipped files and agents'
    settings do not count.
    """
    task_threshold: Annotated[int, Meta(gt=0)] = 5
    """So is one of this many tasks, in the agent's to-do list or the request's outermost list."""
    domain_keywords: tuple[str, ...] = ()
    """So is one with any of these whole words in the request, a path or an added line: `auth`
    fits `userAuth.ts`, and not `author`.
    """


class Settings(CheckSettings, frozen=True):
    verify: VerifySettings = VerifySettings()
    verdict: VerdictSettings = VerdictSettings()
    memory: MemorySettings = MemorySettings()
    proof: ProofSettings = ProofSettings()
    sweep: SweepSettings = SweepSettings()
    tier3: Tier3Settings = Tier3Settings()
