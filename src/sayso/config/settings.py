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
    stop_when_clean: bool = True
    auto_fix: bool = False
    fail_on: Literal["any", "agreed", "P0", "P1", "P2", "Nit"] = "any"
    judge_lone: bool = False
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 600
    budget: Annotated[int, Meta(gt=0)] = 5_000_000
    """Tokens, in and out, for one verification."""
    part_bytes: Annotated[int, Meta(ge=1_000)] = 200_000
    """The most diff that one prompt holds."""
    exclude: tuple[str, ...] = ()
    lenses: tuple[Lens, ...] | None = None
    """Unset means whichever default lenses are installed; a lens that is set must work."""
    fixer: Lens | None = None


class VerdictSettings(Section, frozen=True):
    judge: Lens | None = None


class Tier3Settings(Section, frozen=True):
    file_threshold: Annotated[int, Meta(gt=0)] = 5
    task_threshold: Annotated[int, Meta(gt=0)] = 5
    domain_keywords: tuple[str, ...] = ()


class Settings(CheckSettings, frozen=True):
    verify: VerifySettings = VerifySettings()
    verdict: VerdictSettings = VerdictSettings()
    memory: MemorySettings = MemorySettings()
    proof: ProofSettings = ProofSettings()
    sweep: SweepSettings = SweepSettings()
    tier3: Tier3Settings = Tier3Settings()
