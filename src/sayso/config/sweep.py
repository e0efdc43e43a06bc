"""Settings of sweeps and their workers."""

from typing import Annotated

from msgspec import Meta

from sayso.config.section import Section


class SweepSettings(Section, frozen=True):
    calls_per_minute: dict[str, Annotated[float, Meta(gt=0)]] = {}
    """Rounds that may start in a minute, by model family, over all workers together."""
    lost_after: Annotated[float, Meta(ge=2, le=3_600)] = 30
    """Seconds of silence after which a worker's step goes to another."""
